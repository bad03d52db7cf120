"""Backup, restore, annul and import, on both stores."""

import asyncio
import gzip
import stat
from contextlib import ExitStack

import pytest

from meldhall.audit import verify
from meldhall.store.interface import Search
from meldhall.table import events
from meldhall_services.cli.operate.backup import backup
from meldhall_services.runtime.keys import FILES, create_keys, load_keys
from meldhall_services.runtime.settings import Installation
from tests.audit import games
from tests.audit.forgery import as_file, entries_of, public_key, resigned
from tests.cli.inline import meldhall
from tests.cli.installations import all_rows, flags, holding, in_store
from tests.hall import as_bearer, eventually, open_hall
from tests.infra.servers import fresh_database
from tests.table.felt import Felt


@pytest.fixture
def new(tmp_path, request):
    """Makes an installation that has nothing in it yet."""
    with ExitStack() as databases:

        def new(name, kind="sqlite"):
            if kind == "sqlite":
                return Installation(tmp_path / name)
            url = databases.enter_context(fresh_database(request.getfixturevalue("database_server")))
            return Installation(tmp_path / name, url)

        yield new


def hall_of(installation):
    return open_hall(installation.home, installation.database_url, keys=load_keys(installation.home))


def exported(installation, stream):
    return meldhall("export", stream, *flags(installation)).stdout_bytes


async def seat_of(hall, path, token):
    async def look():
        return (await hall.http.get(f"{path}/me", headers=as_bearer(token))).json()["seat"]

    return await eventually(look)


async def play_a_final(hall, path, tokens, moves=None):
    """Both sit at their table, unless they have, and play so many moves or to the end. Returns the table."""
    seats = sorted([await seat_of(hall, path, token) for token in tokens], key=lambda seat: seat["seat"])
    table, keys = seats[0]["table"], [seat["token"] for seat in seats]

    async def is_open():
        return (await hall.http.get(f"/v1/tables/{table}")).is_success

    await eventually(is_open)
    for key in keys:
        await hall.post(table, "sit", key, {})
    await hall.play(table, keys, until=lambda view: moves is not None and view["seq"] >= 5 + moves)
    return table


@pytest.mark.parametrize(("first", "second"), [("sqlite", "postgres"), ("postgres", "sqlite")])
def test_a_tournament_is_backed_up_in_play_restored_elsewhere_and_played_again(new, tmp_path, first, second):
    old, restored, file = new("old", first), new("restored", second), tmp_path / "backup.gz"
    create_keys(old.home)

    async def before_the_disaster():
        async with hall_of(old) as hall:
            plan = {"name": "Cup", "format": "knockout", "rules": "vegas", "options": {"max_hands": 2}}
            plan["settings"], director = {"joining": True, "auto_close": True}, as_bearer(hall.operator)
            path = (
                "/v1/tournaments/" + (await hall.http.post("/v1/tournaments", json=plan, headers=director)).json()["id"]
            )
            tokens = [(await hall.http.post(f"{path}/join", json={"name": name})).json()["token"] for name in "AB"]
            await hall.http.post(f"{path}/start", json={"round": 1}, headers=director)
            table = await play_a_final(hall, path, tokens, moves=1)
            await hall.node.store.set_shards(2)
            await backup(old, str(file))
            await play_a_final(hall, path, tokens)
            return path, tokens, table

    path, tokens, table = asyncio.run(before_the_disaster())
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "1 table was unfinished" in meldhall("restore", file, *flags(restored)).stdout
    kept, lost = all_rows(restored), all_rows(old)
    assert all(rows == lost[stream][: len(rows)] for stream, rows in kept.items())
    assert (len(kept), len(kept[table]), in_store(restored, lambda store: store.shards())) == (2, 6, 2)
    for name in FILES:
        assert (restored.home / name).read_text() == (old.home / name).read_text()
        assert stat.S_IMODE((restored.home / name).stat().st_mode) == 0o600
    assert f"{table} annulled" in meldhall("annul", *flags(restored)).stdout

    async def after_it():
        async with hall_of(restored) as hall:

            async def reopened():
                return (await seat_of(hall, path, tokens[0]))["table"] != table

            async def closed():
                return (await hall.http.get(path)).json()["status"] == "closed"

            await eventually(reopened)
            await play_a_final(hall, path, tokens)
            await eventually(closed)
            return (await hall.http.get(f"{path}/log")).content

    report = verify(asyncio.run(after_it()), keys=[load_keys(old.home).signer.key])
    assert (report.verdict, report.tables, report.hands) == ("flagged", 2, 3)
    assert [(flag.stream, flag.author) for flag in report.flags if flag.code == "ruling"] == [(table, "operator")]


@pytest.fixture
def backed_up(tmp_path):
    return meldhall("backup", "-", *flags(holding(tmp_path / "old", Felt().dealt()))).stdout_bytes


def test_a_damaged_backup_is_refused_before_anything_is_written(new, backed_up):
    lines, target = gzip.decompress(backed_up).splitlines(keepends=True), new("restored")
    for damaged, words in [
        (backed_up[:-1], "damaged"),
        (backed_up[:-6] + bytes([backed_up[-6] ^ 1]) + backed_up[-5:], "damaged"),
        (gzip.compress(b"".join(lines[:-1])), "damaged"),
        (gzip.compress(b"".join(lines[:2] + lines[3:])), "damaged"),
        (backed_up * 2, "damaged"),
        (gzip.compress(b'{"meldhall_backup":4}\n'), "upgrade"),
        (as_file(games.short()), "not a file that"),
        (b"", "not a file that"),
    ]:
        assert words in meldhall("restore", "-", *flags(target), stdin=damaged, expect=1).stderr
        assert not target.home.exists()


def test_a_restore_overwrites_neither_entries_nor_keys(new, backed_up):
    used, keyed = new("used"), new("keyed")
    meldhall("restore", "-", *flags(used), stdin=backed_up)
    assert "not empty" in meldhall("restore", "-", *flags(used), stdin=backed_up, expect=1).stderr
    create_keys(keyed.home)
    assert "not the backup's" in meldhall("restore", "-", *flags(keyed), stdin=backed_up, expect=1).stderr


def test_a_backup_needs_the_keys_and_never_takes_the_place_of_the_store(tmp_path):
    old = holding(tmp_path / "old", Felt())
    assert "own files" in meldhall("backup", old.store_location, *flags(old), expect=1).stderr
    assert "own files" in meldhall("backup", old.home / FILES[0], *flags(old), expect=1).stderr
    for _ in range(2):
        assert "Backed up" in meldhall("backup", old.home / "nightly.backup", *flags(old)).stdout
    assert {file.name for file in old.home.iterdir()} == {*FILES, "meldhall.sqlite", "nightly.backup"}
    (old.home / FILES[0]).unlink()
    assert "no signing.key" in meldhall("backup", tmp_path / "file", *flags(old), expect=1).stderr


def test_a_stream_that_cannot_be_replayed_is_kept_and_annul_names_it(new, tmp_path):
    old, restored = holding(tmp_path / "old", Felt(), change=lambda text: text.replace("basic", "?")), new("restored")
    backed_up = meldhall("backup", "-", *flags(old)).stdout_bytes
    assert "cannot be replayed" in meldhall("restore", "-", *flags(restored), stdin=backed_up).stderr
    assert all_rows(restored) == all_rows(old)
    assert "are left: t-felt" in meldhall("annul", *flags(restored), expect=1).stderr


def stopped_at(stage, hands):
    """A table at which the service that is owed has not yet acted."""
    felt = Felt(options={"max_hands": hands})
    if stage != "sit":
        felt.dealt()
    if stage == "paused":
        felt.rule(events.Paused)
    while felt.table.stage != stage != "paused":
        if felt.table.stage == "move":
            felt.move(felt.legal()[0 if felt.table.match.board().phase == "draw" else -1], settle=False)
        else:
            felt.wake("scoring" if felt.table.stage == "score" else "dealer")
    return felt


@pytest.mark.parametrize(
    ("stage", "hands", "added"),
    [
        ("sit", 2, "annulled match_ended"),
        ("move", 2, "annulled hand_scored match_ended"),
        ("paused", 2, "annulled hand_scored match_ended"),
        ("reshuffle", 2, "reshuffled annulled hand_scored match_ended"),
        ("score", 2, "hand_scored annulled match_ended"),
        ("deal", 2, "annulled match_ended"),
        ("score", 1, "hand_scored match_ended"),
        ("ended", 1, ""),
    ],
)
def test_annul_ends_a_table_at_any_stage_without_a_deal_or_a_move_and_only_once(tmp_path, stage, hands, added):
    felt = stopped_at(stage, hands) if stage != "ended" else games.play_on(Felt(options={"max_hands": 1}).dealt())
    installation = holding(tmp_path, felt)
    meldhall("annul", "--author", "Dee", "--reason", "The disk died", *flags(installation))
    assert "Annulled 0 tables" in meldhall("annul", *flags(installation)).stdout
    log = exported(installation, "t-felt")
    assert [entry["type"] for entry in entries_of(log)[felt.table.seq :]] == added.split()
    report = verify(log, keys=[public_key()])
    assert report.verdict == ("flagged" if "annulled" in added else "verified")
    assert "annulled" not in added or report.flags[-1].reason == "The disk died"


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_an_import_is_listed_replays_exports_as_it_came_and_may_be_repeated(new, tmp_path, kind):
    installation, file, log = new("home", kind), tmp_path / "log", games.short()
    file.write_bytes(b"\xef\xbb\xbf" + as_file(log).replace(b'":', b'": ').replace(b"\n", b"\r\n"))
    assert "Imported 1 " in meldhall("import", file, "--key", public_key(), *flags(installation)).stdout
    assert "1 was there already" in meldhall("import", file, *flags(installation)).stdout
    assert exported(installation, "t-felt") == as_file(log)
    assert "Zoë 🂡 bets" in meldhall("replay", "t-felt", *flags(installation)).stdout
    search = Search(kind="table", ended=True, player="bot", limit=5)
    assert [each.stream for each in in_store(installation, lambda store: store.search(search))] == ["t-felt"]


def test_an_import_that_is_refused_writes_nothing(tmp_path):
    installation, file = holding(tmp_path / "home", Felt()), tmp_path / "log"
    before, resigning = all_rows(installation), Felt()
    resigning.move("resign", seat=0)
    sound = resigned([entry | {"stream": "t-sound"} for entry in games.exported(resigning)])
    nameless = games.short()
    nameless[0]["data"]["seats"][0]["name"] = "\0"
    typed = games.short()
    typed[1]["data"]["type"] = "extra"
    for rest, more, words in [
        (games.exported(resigning), (), "another history"),
        (games.short(), (), "another history"),
        (games.short()[:-1], (), "must be complete"),
        (games.short()[1:], (), "fails its audit"),
        (resigned(nameless), (), "cannot list"),
        (resigned(typed), (), "cannot be replayed"),
        ([], ("--key", "0" * 64), "not among the keys"),
    ]:
        file.write_bytes(as_file(sound + rest))
        assert words in meldhall("import", file, *more, *flags(installation), expect=1).stderr
        assert all_rows(installation) == before
