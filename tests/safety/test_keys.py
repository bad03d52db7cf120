"""Keys are never replaced in silence beside a store that has games."""

import shutil
from pathlib import Path

import pytest

from meldhall.audit import verify
from tests.hall import as_bearer

KEYS = ("signing.key", "token.key")


@pytest.fixture
async def table(server):
    """A table in play and its tokens, on a server that has been backed up and stopped, and has lost its keys."""
    async with server.serving() as visitor:
        seated = await visitor.seated(options={"max_hands": 1, "max_turns": 2})
    server.run("backup", server.folder / "backup")
    for name in KEYS:
        (server.home / name).unlink()
    return seated


async def test_lost_keys_stop_the_server_until_a_backup_gives_them_back(server, table):
    for command in (["keys", "create"], ["serve", "--port", "0"]):
        said = server.run(*command, status=1)
        assert "has no signing.key and no token.key" in said
        assert "meldhall keys restore" in said
    assert not any((server.home / name).exists() for name in KEYS)

    server.run("keys", "restore", server.folder / "backup")
    async with server.serving() as visitor:
        await visitor.play(*table)
        assert verify((await visitor.http.get(f"/v1/tables/{table[0]}/log")).content).verdict == "verified"


@pytest.mark.soak
async def test_new_keys_must_be_asked_for_and_the_old_backup_is_kept(server, table):
    old = (server.folder / "backup").read_bytes()
    assert "no earlier link or token works" in server.run("keys", "replace")
    async with server.serving() as visitor:
        assert (await visitor.http.get(f"/v1/tables/{table[0]}", headers=as_bearer(table[1][0]))).status_code == 401
        await visitor.seated()
    assert "is kept as" in server.run("backup", server.folder / "backup")
    assert "is kept as" not in server.run("backup", server.folder / "backup")
    assert [path.read_bytes() for path in server.folder.glob("backup.old-*")] == [old]
    assert "other keys than this backup" in server.run("keys", "restore", server.folder / "backup.old-1", status=1)


@pytest.mark.soak
async def test_keys_that_were_made_out_of_the_stores_sight_are_refused_and_never_deleted(server, database_url):
    """As under Compose, when the keys' volume is lost and the database's is not."""
    server.database_url = database_url
    async with server.serving() as visitor:
        table, tokens = await visitor.seated()
    server.run("backup", server.folder / "backup")
    shutil.rmtree(server.home)
    server.database_url = None
    server.run("keys", "create")
    server.database_url, new = database_url, (server.home / "token.key").read_text()

    for command in (["backup", server.folder / "backup"], ["annul"], ["end", table], ["serve", "--port", "0"]):
        assert "another signing.key and token.key" in server.run(*command, status=1)
    server.run("keys", "restore", server.folder / "backup")
    assert (server.home / "token.key.old-1").read_text() == new
    async with server.serving() as visitor:
        assert (await visitor.view(table, tokens[0]))["seat"] == 0


async def test_a_store_of_imported_games_is_given_keys_and_says_so(server):
    server.run("import", Path(__file__).parents[1] / "release/format-1/gin.jsonl")
    async with server.serving() as visitor:
        assert len((await visitor.http.get("/v1/tables")).json()["items"]) == 1
    assert "Made new keys beside a store that has entries" in server.log()
