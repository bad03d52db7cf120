"""What the second release stored opens, replays and verifies. These files are never made again.

`make_format_2.py` made them, and says what happens in each. Their keys are for this test alone.
"""

import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest

from infra.process import free_port
from meldhall import client
from meldhall.audit import verify
from meldhall.bots import strategy
from meldhall.ledger.checkpoints import read_checkpoint
from meldhall.ledger.notes import WITNESS_KEY, read_vkey
from meldhall.ledger.witnessing import Witness
from meldhall.reading.backup import LeafLine, ledger_in, streams_in
from meldhall.record import check
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.oversight.copy import open_copy
from meldhall_services.oversight.witness import open_witness
from meldhall_services.runtime.keys import load_keys
from meldhall_services.runtime.settings import SQLITE_FILE, Installation
from meldhall_services.runtime.wiring import stored
from tests.clubs.secretary import Secretary
from tests.dataset.reading import KINDS, dataset, rows_in
from tests.hall import open_hall
from tests.infra.servers import fresh_database
from tests.ledger.conftest import _brisk
from tests.ledger.scenes import command, finish, proof
from tests.moderation.operating import Operator
from tests.packing.scenes import flags
from tests.players.people import Person, Seek, refusal
from tests.ratings.scenes import folded, get
from tests.release.make_format_2 import unzipped

__all__ = ["_brisk"]

KEPT = Path(__file__).parent / "format-2"
FILES = {
    file.relative_to(KEPT).as_posix().removesuffix(".gz"): unzipped(file) for file in KEPT.rglob("*") if file.is_file()
}
EXPECTED = json.loads(FILES["expected.json"])
CHECKPOINT = read_checkpoint(FILES["checkpoint.txt"])
LOGS = {  # each with its verdict and its number of entries
    "hand-overs.jsonl": ("verified", 55),
    "house-500.jsonl": ("verified", 27),
    "house-basic.jsonl": ("verified", 15),
    "house-gin.jsonl": ("verified", 51),
    "house-indian.jsonl": ("verified", 55),
    "own-games.jsonl": ("flagged", 32),
    "rated-evening.jsonl": ("incomplete", 5),
    "rated.jsonl": ("flagged", 8),
    "season.jsonl": ("flagged", 38),
    "signed.jsonl": ("flagged", 12),
}
POSTGRES_SCHEMA = """
    SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
    UNION SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace
"""


@pytest.fixture
def copy(tmp_path):
    """The kept folder, unzipped."""
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path


@pytest.fixture
async def installation(request, copy):
    """A home, and a database's URL or None."""
    if request.param == "backup":
        await command("restore", copy / "meldhall.backup", "--home", copy / "restored")
        return copy / "restored", None
    if request.param == "sqlite":
        return copy / "home", None
    database = await asyncpg.connect(database_url := request.getfixturevalue("database_url"))
    await database.execute(FILES["postgres.sql"].decode())
    await database.close()
    return copy / "home", database_url


on_both_stores = pytest.mark.parametrize("installation", ["sqlite", "postgres"], indirect=True)
also_restored = pytest.mark.parametrize("installation", ["sqlite", "postgres", "backup"], indirect=True)


def served(home, database_url=None, **more):
    return open_hall(home, database_url, keys=load_keys(home), now=lambda: EXPECTED["at"], rate_limits=False, **more)


def contents(backup):
    """Without the eras, since each restore begins one."""
    streams = [(list(each.packed.rows()) if each.packed else [], each.rows) for each in streams_in(io.BytesIO(backup))]
    leaves = [line for line in ledger_in(io.BytesIO(backup)) if isinstance(line, LeafLine)]
    return leaves, sorted(streams, key=repr)


async def assert_all_is_as_it_was(hall):
    ann, operator = Person(hall.http, "Ann", **EXPECTED["ann"]), Operator(hall)
    for name, path in EXPECTED["answers"].items():
        assert (await ann.ask(path)).content == FILES[name], name

    await folded(hall, strikes=1)
    assert (await get(hall, "/v1/players/Ann"))["ratings"]["gin"].items() >= EXPECTED["ratings"]["gin"].items()
    assert (await (await ann.other_device()).get("/v1/account"))["id"] == ann.id
    assert {refusal(await ann.ask("/v1/account", token)) for token in EXPECTED["revoked"]} == {(401, "signed_out")}

    club = Secretary(hall, EXPECTED["club"])
    assert list(map(list, await club.table(EXPECTED["club"]["season"]))) == EXPECTED["club"]["table"]
    assert (await club.get("", club.token))["name"] == "The Corner Club"
    await club.get("me", EXPECTED["club"]["member"])

    assert (await hall.view(EXPECTED["hidden"]))["seats"][0]["name"].startswith("Masked ")
    listed = {each["id"] for each in (await get(hall, "/v1/tables", limit=100))["items"]}
    assert listed & {EXPECTED[each] for each in ("packed", "hidden", "erased")} == {EXPECTED["packed"]}
    assert refusal(await hall.http.get(f"/v1/tables/{EXPECTED['erased']}")) == (410, "erased")
    assert [each["subject"]["name"] for each in (await operator.read("reports", status="open"))["items"]] == ["Di"]


@also_restored
async def test_a_store_gives_the_same_answers_before_and_after_a_rebuild_and_the_same_backup(installation, copy):
    async with served(*installation) as hall:
        await assert_all_is_as_it_was(hall)
    await command("rebuild", *flags(*installation))
    said = await command("verify", "--store", *flags(*installation), expect=2)  # some are still in play
    assert "9 verified, 8 flagged, 3 incomplete" in said
    async with served(*installation) as hall:
        await assert_all_is_as_it_was(hall)
        await command("monitor", hall.url, "--once", "--state", copy / "monitor.sqlite")
    await command("backup", copy / "again", *flags(*installation))
    assert contents((copy / "again").read_bytes()) == contents(FILES["meldhall.backup"])


@on_both_stores
async def test_seeks_still_wait(installation):
    async with served(*installation) as hall:
        for made in EXPECTED["seeks"]:
            assert (await Seek(Person(hall.http, "Anyone"), **made).look())["status"] == "waiting"


async def test_a_seek_that_was_met_still_names_its_table(copy):
    async with served(copy / "home") as hall:
        table = (await Seek(Person(hall.http, "Ann"), **EXPECTED["met"]).look())["table"]
        assert {seat["name"] for seat in (await hall.view(table))["seats"]} == {"Ann", "Bo"}


@on_both_stores
async def test_a_proof_has_the_stored_cosignature_of_a_witness_that_has_gone(installation):
    gone = Witness(read_vkey(EXPECTED["witness"], WITNESS_KEY), f"http://127.0.0.1:{free_port()}")
    async with served(*installation, witnesses=[gone]) as hall:
        given = await proof(hall, EXPECTED["packed"])
    assert witnesses_of(given) == [gone.key.name]


@on_both_stores
async def test_an_upgraded_store_has_the_schema_of_a_new_one(installation, tmp_path, request):
    """So a script that was released has not been edited. A change needs the next numbered one."""

    async def schema(home, database_url):
        async with stored(Installation(home, database_url), create=True):
            pass
        if not database_url:
            with closing(sqlite3.connect(home / SQLITE_FILE)) as db:
                return {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master")}
        database = await asyncpg.connect(database_url)
        try:
            return {line for (line,) in await database.fetch(POSTGRES_SCHEMA)}
        finally:
            await database.close()

    upgraded = await schema(*installation)
    assert any("packed_streams" in (line or "") for line in upgraded)
    if installation[1]:
        with fresh_database(request.getfixturevalue("database_server")) as url:
            assert upgraded == await schema(tmp_path / "new", url)
    else:
        assert upgraded == await schema(tmp_path / "new", None)


@pytest.mark.parametrize("name", LOGS)
def test_a_log_verifies(name):
    report = verify(FILES[name])
    assert (report.verdict, report.entries) == LOGS[name]


@pytest.mark.parametrize("rules", ["basic", "500", "gin", "indian"])
async def test_a_log_with_every_house_rule_gives_the_same_record_and_that_the_same_totals(rules, copy):
    last, record = json.loads(FILES[f"house-{rules}.jsonl"].splitlines()[-1]), FILES[f"house-{rules}.rummy"]
    await command("import", copy / f"house-{rules}.jsonl", "--home", copy / "new")
    assert await command("export", last["stream"], "--record", "--home", copy / "new") == record.decode()
    assert list(check(record).totals) == last["data"]["totals"]


def witnesses_of(given):
    report = verify(FILES["signed.jsonl"], keys=[EXPECTED["key"]], proof=given, witnesses=[EXPECTED["witness"]])
    assert (report.failure, report.gaps) == (None, [])
    return [each.name for each in report.inclusion.witnesses]


def test_a_kept_proof_holds_with_its_witness():
    assert witnesses_of(FILES["signed.proof"]) == ["witness.example/w"]


def test_a_witness_keeps_its_key_and_remembers_what_it_cosigned(copy):
    with open_witness(copy / "witness", "witness.example/w", []) as witness:
        latest = witness.latest(CHECKPOINT.origin)
        assert (str(witness.key), latest.size, latest.root) == (EXPECTED["witness"], CHECKPOINT.size, CHECKPOINT.root)


def test_a_monitor_remembers_the_ledger(copy):
    with open_copy(copy / "monitor.sqlite") as ledger:
        key, latest = ledger.latest()
        assert (key, latest.size, ledger.edge(latest.size).root) == (EXPECTED["key"], CHECKPOINT.size, CHECKPOINT.root)


async def test_a_dataset_is_added_to_and_then_has_the_rows_of_a_new_one(copy):
    kept = rows_in(copy / "dataset")
    async with served(copy / "home") as hall:
        [table] = await finish(hall, 1)
    await dataset(copy / "dataset", *flags(copy / "home"))
    await dataset(copy / "new", *flags(copy / "home"))
    rows = rows_in(copy / "dataset")
    assert rows == rows_in(copy / "new")
    for kind in KINDS:
        assert [row for row in rows[kind] if row["table_id"] != table] == kept[kind] != rows[kind]


async def test_a_bot_plays_on_from_its_files_and_its_old_receipts_hold(copy):
    """Its secret was replaced in the middle of the hand, so its next move hands the seat over to the new key."""
    url, table = EXPECTED["bot"]["url"], EXPECTED["bot"]["table"]
    account, _ = AccountFile(url, copy / "bot").stored()
    seat, receipts = copy / f"bot/seats/{table}.0.json", copy / "receipts"
    receipts.write_bytes(FILES[f"bot/seats/{table}.0.receipts.jsonl"])
    async with served(copy / "home") as hall:
        seat.write_text(seat.read_text().replace(url, hall.url))
        account = await client.sign_in(hall.url, account.handle, account.secret)
        link = f"{hall.url}/tables/{table}"
        played = await client.play(link, strategy("greedy"), account=account, folder=seat.parent)
        (copy / "log").write_bytes((await hall.http.get(f"/v1/tables/{table}/log")).content)
    assert (played.tables[0].status, played.notices) == ("ended", ())
    assert b'"rekey"' in (copy / "log").read_bytes()
    await command("verify", copy / "log", "--receipt", receipts, "--key", EXPECTED["key"])
