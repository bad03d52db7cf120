"""What the released server stored opens whole in today's, and its games go on with the tokens that it gave out."""

import asyncio
import json
import shutil
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg
import pytest

from tests.infra.servers import fresh_database, fresh_namespace
from tests.release.deployment import STORES, Deployment
from tests.release.evening import TableInPlay, TableSeating, TournamentInPlay, finished_games, lobby, open_tournament
from tests.release.released import TODAY, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]
INCOMPLETE = 2  # the status of `verify` while a game is in play


@pytest.fixture(scope="module", params=STORES)
def left(request, tmp_path_factory):
    """The release's installation, stopped in mid-play; its backup; and what the release showed of it."""
    folder, release = tmp_path_factory.mktemp(request.param), released()
    with ExitStack() as stack:
        context = Deployment(folder / "home")
        if request.param == "postgres":
            database_url = stack.enter_context(fresh_database(request.getfixturevalue("database_server")))
            broker_url = stack.enter_context(fresh_namespace(request.getfixturevalue("broker_server")))
            context = Deployment(context.home, database_url, broker_url)
        left = SimpleNamespace(context=context, backup=folder / "meldhall.backup")
        with context.served_by(release) as client:
            finished = finished_games(client)
            left.table, left.seating = TableInPlay.begin(client), TableSeating.begin(client)
            left.tournament = TournamentInPlay.begin(client)
            left.operator, left.key, left.seen = client.operator, client.get("key")["key"], left.table.seen(client)
            left.lobby = lobby(client)
            left.downloads = {path: client.download(path) for path in downloads(finished)}
            left.logs_so_far = {path: client.download(f"{path}/log") for path in in_play(left)}
        left.exports = exports(release, context, [finished[0], finished[-1], *in_play(left)])
        left.verdicts = verdicts(release, "--store", "--key", left.key, status=INCOMPLETE, **context.store)
        release.run("backup", left.backup, **context.store)
        yield left


@pytest.fixture
def empty(left, request, tmp_path):
    """A new installation of the same kind, with nothing in it."""
    urls = map(request.getfixturevalue, ["database_url", "broker_url"]) if left.context.database_url else []
    return Deployment(tmp_path / "empty", *urls)


@pytest.fixture
def upgraded(left, request, tmp_path):
    """A copy of the release's files and database, on the very queues that the release declared."""
    home = shutil.copytree(left.context.home, tmp_path / "upgraded")
    if not left.context.database_url:
        yield Deployment(home)
        return
    server = request.getfixturevalue("database_server")
    with fresh_database(server) as url:
        asyncio.run(copy_database(server, left.context.database_url, url))
        yield Deployment(home, url, left.context.broker_url)


async def copy_database(server, source_url, target_url):
    source, target = (urlsplit(url).path[1:] for url in (source_url, target_url))
    connection = await asyncpg.connect(server)
    try:
        await connection.execute(f"DROP DATABASE {target}")
        await connection.execute(f"CREATE DATABASE {target} TEMPLATE {source}")
    finally:
        await connection.close()


def in_play(left):
    return [f"tables/{left.table.id}", f"tables/{left.seating.id}", f"tournaments/{left.tournament.id}"]


def downloads(paths):
    return [f"{path}/log" for path in paths] + [f"{path}/record" for path in paths if path.startswith("tables/")]


def exports(program, context, paths):
    return {path: program.run("export", path.partition("/")[2], **context.store) for path in paths}


def verdicts(program, *arguments, **more):
    reports = map(json.loads, program.run("verify", "--json", *arguments, **more).splitlines())
    return {report["file"]: (report["verdict"], report["entries"], report["hands"]) for report in reports}


def hashes(log):
    """A line of a hand in play gains its secret once the hand is scored, but keeps its hash."""
    return {json.loads(line)["hash"] for line in log.splitlines()}


def narrowed(answer, like):
    """An answer without the fields that it has gained since the release gave `like`."""
    if isinstance(answer, dict) and isinstance(like, dict):
        return {name: narrowed(value, like[name]) for name, value in answer.items() if name in like}
    if isinstance(answer, list) and isinstance(like, list) and len(answer) == len(like):
        return list(map(narrowed, answer, like))
    return answer


def assert_store_is_whole(left, context):
    assert verdicts(TODAY, "--store", "--key", left.key, status=INCOMPLETE, **context.store) == left.verdicts
    assert exports(TODAY, context, left.exports) == left.exports


def assert_server_shows_it_all(left, client):
    assert (client.operator, client.get("key")["key"]) == (left.operator, left.key)
    assert narrowed(lobby(client), left.lobby) == left.lobby
    assert {path: client.download(path) for path in left.downloads} == left.downloads
    assert narrowed(left.table.seen(client), left.seen) == left.seen


def assert_games_carry_on(left, client, folder):
    """Both verifiers then pass the logs, which the release began and today's server finished."""
    for game in left.table, left.seating, left.tournament:
        game.finish(client)
    open_tournament(client, [{"name": "Ann"}])  # with the operator's token
    logs = [folder / f"{number}.jsonl" for number in range(len(left.logs_so_far))]
    for log, (path, so_far) in zip(logs, left.logs_so_far.items(), strict=True):
        log.write_bytes(client.download(f"{path}/log"))
        assert hashes(so_far) < hashes(log.read_bytes())
    for program in TODAY, released():
        found = verdicts(program, *logs, "--key", left.key)
        assert [verdict for verdict, _, _ in found.values()] == ["verified", "verified", "flagged"]


def test_the_release_left_something_for_each_check_to_find(left):
    assert [path for path, items in left.lobby.items() if not items] == ["tables?limit=100&player=Nobody"]
    assert sorted(verdict for verdict, _, _ in left.verdicts.values()) == (
        ["flagged"] + ["incomplete"] * 3 + ["verified"] * 5
    )
    assert [bool(view["hand"]) for view in left.seen] == [True, True, False]


def test_the_releases_store_opens_whole_and_its_games_carry_on(left, upgraded, tmp_path):
    assert_store_is_whole(left, upgraded)
    with upgraded.served_by(TODAY) as client:
        assert_server_shows_it_all(left, client)
        assert_games_carry_on(left, client, tmp_path)


def test_the_releases_backup_restores_whole_and_its_games_carry_on(left, empty, tmp_path):
    TODAY.run("restore", left.backup, **empty.store)
    assert_store_is_whole(left, empty)
    with empty.served_by(TODAY) as client:
        assert_server_shows_it_all(left, client)
        assert_games_carry_on(left, client, tmp_path)


def test_the_releases_logs_are_imported_whole(left, empty, tmp_path):
    logs = {path.removesuffix("/log"): log for path, log in left.downloads.items() if path.endswith("/log")}
    (tmp_path / "all.jsonl").write_bytes(b"".join(logs.values()))
    TODAY.run("import", tmp_path / "all.jsonl", "--key", left.key, **empty.store)
    assert exports(TODAY, empty, logs) == logs


def test_the_releases_games_carry_on_after_todays_backup_and_restore(left, upgraded, empty, tmp_path):
    """Here a server, not a command, is the first to open the release's store."""
    with upgraded.served_by(TODAY) as client:
        assert_server_shows_it_all(left, client)
        last = client.play(left.table.id, left.table.tokens, moves=1)
    TODAY.run("backup", tmp_path / "todays.backup", **upgraded.store)
    TODAY.run("restore", tmp_path / "todays.backup", **empty.store)
    with empty.served_by(TODAY) as client:
        assert client.turn(left.table.id, left.table.tokens)["hand"] == last["hand"]
        assert_games_carry_on(left, client, tmp_path)
