"""What both stores must do alike."""

import asyncio
import random
import sqlite3
from itertools import product

import asyncpg
import pytest
from msgspec.structs import replace

from meldhall.store.connect import open_store
from meldhall.store.interface import (
    Append,
    ClockSetting,
    Listed,
    Overdue,
    Projection,
    Row,
    Search,
    StoreUnavailable,
    StoreUnusable,
)
from meldhall.system.clocks import wall_clock
from tests.store.appends import append, listing, projection, row

REFUSED = (sqlite3.IntegrityError, asyncpg.RaiseError)


async def found(store, **filters):
    return [listed.stream for listed in await store.search(Search(**{"kind": "table", "limit": 99, **filters}))]


async def test_rows_come_back_as_written_in_order_and_by_the_page(store, rival):
    odd = Row(1, '{"name":"Zoë ♠ 🂡 \\u0000 \'; --",  "n":1.0}', '{"cards":["As"]}', None)
    first = Append("h0", [odd], projection("a", 1))
    assert await store.append([first, append("b", count=5)]) == {"a", "b"}
    assert await store.append([append("a", 2)]) == {"a"}

    assert await rival.read({"a": 0, "b": 1, "absent": 0}, 3) == {"a": [odd, row(2)], "b": [row(2), row(3), row(4)]}
    assert await rival.read({"b": 5}, 3) == {}
    assert await rival.heads(["a", "b", "absent"]) == {"a": 2, "b": 5}


async def test_asking_for_nothing_gives_nothing(store):
    await store.project([])
    assert (await store.append([]), await store.read({}, 9), await store.heads([])) == (set(), {}, {})
    assert (await store.streams("", 9), await store.overdue(["dealer", "referee"], 9, 9), await found(store)) == (
        [],
        [],
        [],
    )


async def test_an_append_to_an_unexpected_head_changes_nothing_and_spares_its_neighbours(store):
    old = ["started", "behind", "ahead", "forked", "right"]
    await store.append([append(stream, count=2) for stream in old])
    marks = {"due": 5, "listing": listing(1, "ann")}
    batch = [
        append("started", 1, **marks),
        append("behind", 2, **marks),
        append("ahead", 4, previous="h2", **marks),
        append("forked", 3, previous="another", **marks),
        append("absent", 3, **marks),
        append("right", 3, **marks),
        append("new", 1, **marks),
    ]
    assert await store.append(batch) == {"right", "new"}
    assert await store.heads([*old, "absent", "new"]) == dict.fromkeys(old, 2) | {"right": 3, "new": 1}
    assert [each.stream for each in await store.overdue(["dealer", "referee"], 9, 9)] == ["new", "right"]
    assert await found(store) == await found(store, player="ann") == ["right", "new"]


async def test_rival_writers_leave_one_history_a_stream_and_none_of_them_fails(store, rival):
    streams = [f"t{number}" for number in range(40)]

    async def write(name, through):
        chance, won = random.Random(name), set()
        for _ in range(20):
            heads = await through.heads(streams)
            batch = {
                stream: append(stream, heads.get(stream, 0) + 1, by=name, listing=listing(1, name))
                for stream in chance.sample(streams, 30)
            }
            won |= {(stream, batch[stream].rows[0]) for stream in await through.append(list(batch.values()))}
        return won

    wins = await asyncio.gather(
        *(write(name, through) for name, through in zip("abcd", [store, rival] * 2, strict=True))
    )
    stored = await store.read(dict.fromkeys(streams, 0), 999)
    assert {(stream, each) for stream, rows in stored.items() for each in rows} == set().union(*wins)
    assert all([each.seq for each in rows] == list(range(1, len(rows) + 1)) for rows in stored.values())
    assert sum(map(len, wins)) < 4 * 20 * 30, "the writers never met"
    for name in "abcd":
        last_written = {stream for stream, rows in stored.items() if rows[-1] == row(len(rows), name)}
        assert set(await found(store, player=name)) == last_written


async def test_a_faulty_or_cancelled_write_is_all_or_nothing_and_spares_other_callers(store):
    twice = Append("h0", [row(1), row(1)], projection("twice", 1))
    cancelled = asyncio.create_task(store.append([append("c", count=3), append("d")]))
    writes = asyncio.gather(store.append([append("a"), twice]), store.append([append("b")]), return_exceptions=True)
    await asyncio.sleep(0)
    cancelled.cancel()
    faulty, sound = await writes
    assert isinstance(faulty, sqlite3.IntegrityError | asyncpg.UniqueViolationError)
    assert sound == {"b"}
    assert await store.heads(["a", "b", "c", "d", "twice"]) in ({"b": 1}, {"b": 1, "c": 3, "d": 1})


async def test_overdue_streams_come_by_due_time_and_by_the_page(store):
    dues = {"late": 10**12 + 1, "b": 20, "a": 20, "exact": 10**12, "first": 0, "never": None, "paid": 5, "moved": 1}
    await store.append([append(stream, due=due) for stream, due in dues.items()])
    await store.append([append("paid", 2), append("moved", 2, due=21)])

    page = await store.overdue(["dealer", "referee"], 10**12, 2)
    assert page == [Overdue("first", 1, "referee", 0), Overdue("a", 1, "referee", 20)]
    rest = await store.overdue(["dealer", "referee"], 10**12, 9, page[-1])
    assert [(each.stream, each.seq) for each in rest] == [("b", 1), ("moved", 2), ("exact", 1)]


async def test_overdue_streams_can_be_asked_for_by_role(store):
    debts = {"a": ("house", 3), "b": ("referee", 2), "c": ("dealer", 1), "d": ("house", 0)}
    for stream, (role, due) in debts.items():
        await store.append([Append("h0", [row(1)], Projection(stream, 1, "h1", role, due, None))])
    assert [each.stream for each in await store.overdue(["house"], 9, 9)] == ["d", "a"]
    assert [each.stream for each in await store.overdue(["referee", "dealer"], 9, 1)] == ["c"]


async def test_the_lobby_finds_tables_by_who_has_played(store):
    for stream, played_by in {"a": "people", "b": "bots", "c": None}.items():
        await store.append([append(stream, listing=replace(listing(1, "ann"), played_by=played_by))])
    for player in (None, "ann"):
        found = await store.search(Search(kind="table", played_by="bots", player=player, limit=9))
        assert [each.stream for each in found] == ["b"]


async def test_the_clock_and_the_keys_are_set_only_by_one_who_knows_what_they_were(store):
    before = wall_clock()
    wall, setting = await store.clock()
    assert before - 1_000 <= wall <= wall_clock() + 1_000
    assert [await store.set_clock(setting, ClockSetting(offset, wall)) for offset in (-5, 7)] == [True, False]
    assert (await store.clock())[1] == ClockSetting(-5, wall)

    assert [await store.set_key_fingerprint(None, each) for each in "ab"] == [True, False]
    assert await store.set_key_fingerprint("a", "c")
    assert await store.key_fingerprint() == "c"


async def test_imported_entries_do_not_count_as_commands(store):
    await store.append([Append("h0", [Row(1, "{}", None, None)], projection("imported", 1))])
    assert not await store.has_commands()
    await store.append([append("played")])
    assert await store.has_commands()


async def test_the_lobby_pages_newest_first_under_every_mix_of_filters(store):
    shapes = product(["table", "tournament"], ["basic", "gin"], [False, True], [("ann",), ("ann", "bo"), ()])
    listings = {
        f"s{'-_a0'[number % 4]}{number}": listing(number % 3, *players, kind=kind, rules=rules, ended=ended)
        for number, (kind, rules, ended, players) in enumerate(shapes)
    }
    await store.append([append(stream, listing=each) for stream, each in listings.items()])

    for rules, ended, player in product([None, "gin"], [None, False, True], [None, "ann", "bo"]):
        expected = [
            (each.opened_at, stream)
            for stream, each in listings.items()
            if each.kind == "table" and rules in (None, each.rules) and ended in (None, each.ended)
            if player in (None, *each.players)
        ]
        seen = []
        filters = {"kind": "table", "rules": rules, "ended": ended, "player": player, "limit": 5}
        while page := await store.search(Search(**filters, before=seen[-1] if seen else None)):
            assert len(page) <= 5
            seen += [(each.opened_at, each.stream) for each in page]
        assert seen == sorted(expected, reverse=True)


async def test_a_listing_stays_until_another_replaces_it(store):
    await store.append([append("a", listing=listing(7, "ann", "bo", summary='{"é": "\\""}'))])
    await store.append([append("a", 2)])
    assert await store.search(Search(kind="table", player="bo", limit=1)) == [Listed("a", 7, '{"é": "\\""}')]

    await store.append([append("a", 3, listing=listing(7, "ann", "cy", ended=True, summary="[]"))])
    assert await store.search(Search(kind="table", ended=True, limit=1)) == [Listed("a", 7, "[]")]
    assert [await found(store, player=name, ended=True) for name in ("ann", "cy")] == [["a"], ["a"]]
    assert await found(store, player="bo") == await found(store, player="ann", ended=False) == []


async def test_search_text_is_only_text(store):
    await store.append([append("a", listing=listing(1, "o'neil", "null"))])
    assert await found(store, player="o'neil") == await found(store, player="null") == ["a"]
    for text in ["%", "o_neil", "' OR ''='", "o'neil\0", ""]:
        assert await found(store, player=text) == await found(store, rules=text) == []


async def test_streams_come_in_byte_order_without_any_projection(store, by_hand):
    names = ["a-b", "a0", "a_a", "aa", "b"]
    await store.append([append(name, count=3) for name in reversed(names)])
    await by_hand("DROP TABLE heads")
    assert await store.streams("", 3) == names[:3]
    assert await store.streams("a_a", 3) == names[3:]


async def test_events_cannot_be_changed_or_removed(store, by_hand, location):
    await store.append([append("a")])
    truncate = "TRUNCATE events" if isinstance(location, str) else "DELETE FROM events"
    for change in ["UPDATE events SET entry = ''", "DELETE FROM events WHERE seq = 1", truncate]:
        with pytest.raises(REFUSED, match="never changed or removed"):
            await by_hand(change)
    assert await store.read({"a": 0}, 9) == {"a": [row(1)]}


async def test_dropped_projections_are_missed_and_then_refilled(store, by_hand):
    projected = {"due": 5, "listing": listing(1, "ann")}
    await store.append([append("a", count=2, **projected)])
    await by_hand("DROP TABLE heads; DROP TABLE listings; DROP TABLE players")
    with pytest.raises(StoreUnavailable, match="meldhall rebuild"):
        await store.append([append("a", 3)])

    await store.reset_projections()
    assert await store.append([append("a", 1), append("a2")]) == {"a2"}
    assert await store.append([append("a", 2)]) == set()
    await store.project([projection("a", 2, **projected)])
    assert await store.overdue(["dealer", "referee"], 9, 9) == [Overdue("a", 2, "referee", 5)]
    assert await found(store, player="ann") == ["a"]
    assert await store.append([append("a", 3)]) == {"a"}


async def test_a_rebuild_mends_wrong_projections_and_leaves_a_stream_that_has_grown(store, by_hand):
    await store.append([append(stream, count=2, due=5, listing=listing(1, "ann")) for stream in ("wrong", "grown")])
    await by_hand("""
        UPDATE heads SET seq = 99, due = 1 WHERE stream = 'wrong';
        UPDATE players SET player = 'eve' WHERE stream = 'wrong';
        INSERT INTO heads (stream, seq, hash, owed_by, due) VALUES ('ghost', 1, 'h1', 'dealer', 1);
        INSERT INTO listings VALUES ('ghost', 'table', 'basic', FALSE, 1, '{}', NULL);
        INSERT INTO players VALUES ('ghost', 'ann', 'table', 'basic', FALSE, 1);
    """)
    await store.reset_projections()
    await store.project(
        [projection("wrong", 2, due=5, listing=listing(1, "ann")), projection("grown", 1, listing=listing(1, "eve"))]
    )
    assert await store.overdue(["dealer", "referee"], 9, 9) == [
        Overdue("grown", 2, "referee", 5),
        Overdue("wrong", 2, "referee", 5),
    ]
    assert await found(store) == await found(store, player="ann") == ["wrong", "grown"]
    assert await found(store, player="eve") == []


async def test_a_rebuild_beside_a_writer_never_moves_a_head_back(store, rival):
    await store.append([append("a")])
    for seq in range(1, 60):
        _, written = await asyncio.gather(rival.project([projection("a", seq)]), store.append([append("a", seq + 1)]))
        assert written == {"a"}


async def test_the_shard_count_starts_at_one_and_is_shared(store, rival):
    assert await rival.shards() == 1
    await store.set_shards(4)
    assert await rival.shards() == 4


async def test_processes_that_start_together_migrate_once(location):
    stores = await asyncio.gather(*(open_store(location) for _ in range(5)))
    assert [await store.shards() for store in stores] == [1] * 5
    await asyncio.gather(*(store.close() for store in stores))


async def test_a_store_newer_than_the_program_is_refused(store, by_hand, location):
    await by_hand(
        "UPDATE schema_version SET version = 999" if isinstance(location, str) else "PRAGMA user_version = 999"
    )
    with pytest.raises(StoreUnusable, match=r"schema version 999.*upgrade Meldhall"):
        await open_store(location)


async def test_another_programs_database_is_refused(by_hand, location):
    await by_hand("CREATE TABLE events (name text)")
    with pytest.raises(StoreUnusable, match="some other program"):
        await open_store(location)


async def test_a_closed_store_is_unavailable(store):
    await store.close()
    for call in (store.append([append("a")]), store.heads(["a"])):
        with pytest.raises(StoreUnavailable):
            await call
