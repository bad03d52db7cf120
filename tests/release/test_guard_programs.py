"""The released client, commands and verifier work with today's server, run as the release's operators run it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.infra.servers import fresh_database, fresh_namespace
from tests.release.deployment import STORES, Deployment
from tests.release.evening import BOT, GAMES, open_table
from tests.release.released import TODAY, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]


@pytest.fixture(scope="module", params=STORES)
def server(request, tmp_path_factory):
    """Today's, on a new store. On Postgres it is the six services alone, and has said that it is ready."""
    with ExitStack() as stack:
        context = Deployment(tmp_path_factory.mktemp(request.param) / "home")
        if request.param == "postgres":
            database_url = stack.enter_context(fresh_database(request.getfixturevalue("database_server")))
            broker_url = stack.enter_context(fresh_namespace(request.getfixturevalue("broker_server")))
            context = Deployment(context.home, database_url, broker_url)
        yield stack.enter_context(context.served_by(TODAY))


@pytest.fixture
def beside():
    """Runs a command of the release in the background, and gives the future of its output."""
    threads = ThreadPoolExecutor(4)
    yield lambda *arguments, **settings: threads.submit(released().run, *arguments, **settings)
    threads.shutdown()


def verified_by_the_release(server, log, *receipts):
    flags = [word for receipt in receipts for word in ("--receipt", receipt)]
    return json.loads(released().run("verify", "--json", "--key", server.get("key")["key"], *flags, log))


def saved_log(server, table, folder):
    (log := folder / f"{table}.jsonl").write_bytes(server.download(f"tables/{table}/log"))
    return log


def test_the_releases_client_plays_and_watches_each_game_and_its_verifier_passes_the_logs(server, tmp_path):
    program = Path(__file__).with_name("client_program.py")
    printed = released().run_script(program, server.url, tmp_path, server.get("key")["key"], *GAMES)
    for rules, seen in zip(GAMES, map(json.loads, printed.splitlines()), strict=True):
        view = server.get(f"tables/{seen['id']}")
        assert (view["rules"], view["status"]) == (rules, "ended")
        assert seen["feed"] == seen["broadcast"] == list(range(1, view["seq"] + 1))
        assert (seen["places"], seen["notices"]) == ([view["places"]] * 2, [])
        report = verified_by_the_release(server, saved_log(server, seen["id"], tmp_path), *seen["receipts"])
        assert (report["verdict"], report["entries"]) == ("verified", view["seq"])


def test_the_releases_bot_and_watch_commands_play_and_follow_a_table(server, beside, tmp_path):
    body = {"rules": "gin", "seats": [{"name": "Ann"}, BOT], "options": {"max_hands": 1}}
    table = server.post("tables", body=body)
    watcher = beside("watch", f"{server.url}/tables/{table['id']}")
    assert b"Ann takes place" in released().run("bot", table["seats"][0]["link"], home=tmp_path)
    assert str(server.get(f"tables/{table['id']}")["seq"]).encode() in watcher.result().split()


def test_the_releases_verifier_passes_a_table_whose_clock_ran_out(server, tmp_path):
    table, invitations = open_table(server, "vegas", ["Ann", BOT], clock={"turn": 1, "bank": 0})
    server.seat_all(table, invitations)
    server.until(f"tables/{table}", lambda view: view["status"] == "ended")
    log = saved_log(server, table, tmp_path)
    assert b'"type":"timed_out"' in log.read_bytes()
    assert verified_by_the_release(server, log)["verdict"] == "verified"


def test_the_releases_bot_plays_against_master_and_its_verifier_passes_the_log(server, tmp_path):
    seats = [{"name": "Ann"}, {"name": "Master", "bot": "master"}]
    table = server.post("tables", body={"rules": "gin", "seats": seats, "options": {"max_hands": 2}})
    assert b"Ann takes place" in released().run("bot", table["seats"][0]["link"], home=tmp_path)
    log = saved_log(server, table["id"], tmp_path)
    assert b'"bot":"master"' in log.read_bytes()
    assert verified_by_the_release(server, log)["verdict"] == "verified"


def test_the_releases_commands_direct_and_play_a_tournament_and_its_verifier_passes_the_log(server, beside, tmp_path):
    plan = "--rules vegas --rounds 2 --cut 2 --check-in --option max_hands=2 --hand-pace 0 --bot-pace 0 --json"
    operator = {"url": server.url, "operator_token": server.operator}
    made = json.loads(released().run("tournament", "create", "Winter Open", *plan.split(), **operator))
    path, log, because = f"tournaments/{made['id']}", tmp_path / "open.jsonl", ("--reason", "For the record")

    def direct(*arguments):
        return released().run("tournament", *arguments, tournament=made["console"], home=tmp_path)

    (tmp_path / "entrants.csv").write_text("name,rating\nZoë,1900\nJosé,1800\n", "utf-8")
    direct("enter", tmp_path / "entrants.csv")
    direct("enter", "--name", "House", "--bot", "greedy")
    direct("replace-link", "Jose", *because)
    links = json.loads(direct("links", "--json"))["links"]
    bots = [beside("bot", each["link"], "--strategy", "greedy", "--patience", 30, home=tmp_path) for each in links]
    server.until(path, lambda view: view["present"] == 3)  # each bot checks itself in
    direct("pair")
    direct("start")
    server.until(path, lambda view: view["status"] == "between_rounds")
    direct("correct", 1, 1, 1, *because)
    direct("set", "--auto-start", "--intermission", 0)
    assert [b"takes place" in bot.result() for bot in bots] == [True, True]
    assert "Zoë".encode() in direct("close")
    assert json.loads(direct("status", "--json"))["tournament"]["status"] == "closed"
    assert [round_["round"] for round_ in json.loads(direct("results", "--json"))] == [1, 2, 3]
    assert len(json.loads(direct("rulings", "--json"))) == 2
    assert b"Winter Open" in direct("list")
    direct("log", "--out", log)
    report = verified_by_the_release(server, log, *tmp_path.glob("seats/*.receipts.jsonl"))
    assert (report["verdict"], {flag["code"] for flag in report["flags"]}) == ("flagged", {"ruling"})
    assert server.http.get("/readyz").status_code == 200
