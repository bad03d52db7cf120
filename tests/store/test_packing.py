"""What both stores must do alike with packed and erased streams."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random

import asyncpg
import pytest

from meldhall.reading.erasing import ErasurePlan, Target, erase
from meldhall.reading.ledger import edge_of
from meldhall.reading.packing import Packer, pack_stream
from meldhall.store.connect import open_store
from meldhall.store.interface import Append, Row, Search
from meldhall.store.ledger import StoredLeaf
from meldhall.store.packing import blocks
from meldhall.store.packing.packed_stream import LOST, PackedStream
from meldhall.stream.history import tombstone_in
from meldhall.throttle.cpu_share import CpuShare
from tests.store.appends import append, listing, projection, row
from tests.store.test_contract import REFUSED, found


async def enter(store, stream, at=1):
    edge, leaf = await edge_of(store, await store.ledger.size()), f'{{"at":{at}}}'
    assert await store.ledger.append([StoredLeaf(edge.size, leaf, edge.add(leaf.encode()), stream)])


async def finished(store, stream, count=3, at=1):
    await store.append([append(stream, count=count, listing=listing(1, "ann", ended=True))])
    await enter(store, stream, at)


async def pack(store, stream):
    return await pack_stream(store, stream, CpuShare())


async def erased(store, stream):
    plan = ErasurePlan(Target(stream, "table", 0, False))
    assert [count async for count in erase(store, plan, 5, "operator", "Asked for")] == [1]


async def rows_in(store, table="events"):
    return dict(await store.ledger._sql.fetch(f"SELECT stream, count(*) FROM {table} GROUP BY stream"))


def unguarded(location, table):
    on = f"{table}_refuse_change ON {table}" if isinstance(location, str) else f"{table}_refuse_update"
    return f"DROP TRIGGER {on};"


async def test_a_packed_stream_reads_as_before_from_any_seq_and_beside_others(store, rival):
    await finished(store, "long", 1_201)
    await finished(store, "a")
    await store.append([append("b", count=2), append("z")])
    asked = [({"long": after, "b": 0}, limit) for after in (0, 499, 500, 1_200, 1_201) for limit in (1, 600, 5_000)]
    before = [await store.read(*each) for each in asked]
    assert await pack(store, "long")
    assert await pack(store, "a")

    assert await rows_in(store) == {"b": 2, "z": 1}
    assert [await rival.read(*each) for each in asked] == before
    assert await rival.heads(["long", "b", "absent"]) == {"long": 1_201, "b": 2}
    assert (await rival.streams("", 3), await rival.streams("b", 9)) == (["a", "b", "long"], ["long", "z"])
    assert await rival.ledger.was_played_here("long")


async def test_a_packed_stream_is_not_opened_anew_and_its_projections_are_rebuilt(store, by_hand):
    await finished(store, "a")
    await pack(store, "a")
    await store.reset_projections()
    assert await found(store, player="ann") == ["a"]
    assert await store.has_commands()

    await by_hand("DROP TABLE heads; DROP TABLE listings")
    await store.reset_projections()
    assert await store.append([append("a")]) == set()
    await store.project([projection("a", 3, listing=listing(1, "ann"))])
    assert await found(store) == ["a"]


async def test_entries_that_come_after_the_packing_follow_the_packed_ones(store):
    await finished(store, "a")
    await pack(store, "a")
    assert await store.append([append("a", 4, 2)]) == {"a"}
    assert await store.read({"a": 1}, 3) == {"a": [row(2), row(3), row(4)]}
    assert (await store.read({"a": 4}, 3), await store.heads(["a"])) == ({"a": [row(5)]}, {"a": 5})
    assert await store.streams("", 9) == ["a"]
    assert not await pack(store, "a")


async def test_a_stream_is_left_if_it_has_no_leaf_or_has_grown_or_does_not_unpack(store, monkeypatch):
    await store.append([append("unentered", count=3)])
    assert not await pack(store, "unentered")

    await finished(store, "grown", 4)
    assert not await store.packed.add(PackedStream.of("grown", [(3, b"")]), 3)

    monkeypatch.setattr(blocks.BlockWriter, "add", lambda writer, each, add=blocks.BlockWriter.add: add(writer, row(1)))
    assert [outcome async for _, outcome in Packer(store, CpuShare()).pack(9)] == ["failed"]
    assert (await rows_in(store), await rows_in(store, "packed_streams")) == ({"unentered": 3, "grown": 4}, {})


async def test_no_row_goes_if_what_was_stored_does_not_read_back(store, by_hand, location):
    await finished(store, "a")
    spoil = """
        CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN new.data = 'x'; RETURN new; END $$;
        CREATE TRIGGER spoil BEFORE INSERT ON packed_streams FOR EACH ROW EXECUTE FUNCTION spoil();
    """
    if not isinstance(location, str):
        spoil = "CREATE TRIGGER spoil AFTER INSERT ON packed_streams BEGIN UPDATE packed_streams SET data = x'00'; END"
    await by_hand(unguarded(location, "packed_streams") + spoil)
    assert not await pack(store, "a")
    assert (await rows_in(store), await rows_in(store, "packed_streams")) == ({"a": 3}, {})


async def test_only_streams_of_that_age_are_packed_and_the_others_when_they_reach_it(store):
    for stream, at in [("old", 10), ("young", 30), ("late", 20)]:
        await finished(store, stream, at=at)
    packer = Packer(store, CpuShare())
    for ended_by, packed in [(9, []), (20, ["old", "late"]), (20, []), (30, ["young"])]:
        assert [each.stream async for each, _ in packer.pack(ended_by, thorough=False)] == packed
    assert await rows_in(store) == {}


async def test_the_database_refuses_every_other_change(store, by_hand, location):
    for stream in ("packed", "erased", "entered"):
        await finished(store, stream)
    await store.append([append("playing")])
    await pack(store, "packed")
    await store.append([append("packed", 4)])
    await erased(store, "erased")
    everything = dict.fromkeys(await store.streams("", 9), 0)
    before = await store.read(everything, 9)
    for change in [
        *(f"DELETE FROM events WHERE stream = '{stream}'" for stream in everything),
        *(f"INSERT INTO events VALUES ('{stream}', 1, '', NULL, NULL)" for stream in ("packed", "erased")),
        *(f"INSERT INTO packed_streams VALUES ('{stream}', 9, '')" for stream in ("playing", "erased")),
        "UPDATE events SET entry = '' WHERE stream = 'erased'",
        "UPDATE packed_streams SET seq = 4",
        "DELETE FROM packed_streams",
        *["TRUNCATE packed_streams"] * isinstance(location, str),
    ]:
        with pytest.raises(REFUSED, match=r"never|only a stream"):
            await by_hand(change)
    assert await store.read(everything, 9) == before


async def test_readers_and_rivals_that_race_the_packing_see_the_whole_stream(store, rival):
    streams = [f"s{number}" for number in range(12)]
    for stream in streams:
        await finished(store, stream, 20)
    whole = await store.read(dict.fromkeys(streams, 0), 99)

    async def pack_all(by):
        return [await pack(by, stream) for stream in streams]

    packing = asyncio.gather(pack_all(store), pack_all(rival))
    while not packing.done():
        assert await rival.read(dict.fromkeys(streams, 0), 99) == whole
        assert await rival.streams("", 99) == sorted(streams)
    assert [one + other for one, other in zip(*packing.result(), strict=True)] == [1] * len(streams)


async def test_nothing_is_left_of_a_stream_that_is_erased_while_it_is_packed(store, rival):
    streams = [f"s{number}" for number in range(10)]
    for number, stream in enumerate(streams):
        await finished(store, stream, 1 + number * 10)

    async def pack_all():
        return [outcome async for _, outcome in Packer(rival, CpuShare()).pack(9)]

    outcomes, *_ = await asyncio.gather(pack_all(), *(erased(store, stream) for stream in streams))
    assert set(outcomes) <= {"packed", "left"}
    assert (await rows_in(store), await rows_in(store, "packed_streams")) == (dict.fromkeys(streams, 1), {})
    assert await store.ledger.size() == 20


@pytest.mark.parametrize("damage", ["data = substr(data, 1, 20)", "data = 'text'", "seq = 4"])
async def test_a_damaged_packed_stream_spares_the_others_of_a_read(store, by_hand, location, damage):
    for stream in "ab":
        await finished(store, stream)
        await pack(store, stream)
    await store.read({"a": 0}, 9)  # so that a cache could hide the damage
    await by_hand(f"{unguarded(location, 'packed_streams')} UPDATE packed_streams SET {damage} WHERE stream = 'a'")
    lost = [Row(seq, LOST, None, None) for seq in (2, 3)]
    assert await store.read({"a": 1, "b": 1}, 2) == {"a": lost, "b": [row(2), row(3)]}


@pytest.mark.parametrize("is_packed", [False, True])
async def test_an_erased_stream_keeps_only_a_tombstone_which_every_reader_meets(store, by_hand, is_packed):
    await finished(store, "a")
    await finished(store, "b")
    assert not is_packed or await pack(store, "a")
    await erased(store, "a")
    await erased(store, "a")

    for after in (0, 3):
        [tombstone] = (await store.read({"a": after}, 9))["a"]
        assert (tombstone.seq, tombstone_in(tombstone).reason) == (4, "Asked for")
    assert await store.append([append("a")]) == await store.append([append("a", 4)]) == set()
    await store.project([projection("a", 3, listing=listing(1, "ann"))])
    assert await found(store) == await found(store, player="ann") == ["b"]
    await by_hand("INSERT INTO listings VALUES ('a', 'table', 'basic', TRUE, 1, '{}', NULL)")
    await store.reset_projections()
    assert [each.stream for each in await store.search(Search(kind="table", limit=9))] == ["b"]
    assert await store.erasures.among(["a", "b"]) == {"a"}
    assert [await store.erasures.since(start) for start in (0, 2, 3)] == [(3, ["a"]), (3, ["a"]), (3, [])]


async def test_the_space_of_packed_rows_is_used_again(location):
    store, random, sizes = await open_store(location), Random(1), []
    for batch in range(4):
        for stream in (f"{random.random()}" for _ in range(5)):
            rows = [Row(seq, "x" * 400, None, None) for seq in range(1, 301)]
            await store.append([Append("h0", rows, projection(stream, 300))])
            await enter(store, stream, batch)
        sizes.append(await size_of(location))
        assert len([each async for each in Packer(store, CpuShare()).pack(batch)]) == 5
        await store.reclaim(rewrite=False)
    await store.reclaim(rewrite=True)
    shrunk = await size_of(location)
    await store.close()
    assert sizes[-1] < 1.3 * sizes[0]
    assert shrunk < 0.4 * sizes[0]


async def size_of(location):
    if isinstance(location, str):
        connection = await asyncpg.connect(location)
        size = await connection.fetchval("SELECT pg_total_relation_size('events')")
        await connection.close()
        return size
    with closing(sqlite3.connect(location)) as db:
        return db.execute("PRAGMA page_count").fetchone()[0]
