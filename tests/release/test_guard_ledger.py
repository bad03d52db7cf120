"""The games that ended under the release enter today's ledger, oldest first, with no service beyond its six."""

import json

import pytest

from tests.release.deployment import STORES, Deployment
from tests.release.evening import TableInPlay, finished_games, ledger_of, open_table
from tests.release.released import TODAY, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]


def last_entries(client, paths):
    """Of every stream in those logs, in the order of their ends."""
    lines = (line for path in paths for line in client.download(f"{path}/log").splitlines())
    last = {entry["stream"]: entry for entry in map(json.loads, lines)}
    return sorted(map(ending, last.values()))


def ending(entry_or_leaf):
    return tuple(entry_or_leaf[name] for name in ("at", "stream", "seq", "hash"))


def import_a_game(context, folder):
    """The release plays it elsewhere and imports it. Returns its id."""
    with Deployment(folder / "elsewhere").served_by(released()) as client:
        table, invitations = open_table(client, "gin", ["Far", "Away"])
        client.play(table, client.seat_all(table, invitations))
        (log := folder / "imported.jsonl").write_bytes(client.download(f"tables/{table}/log"))
        key = client.get("key")["key"]
    released().run("import", log, "--key", key, **context.store)
    return table


@pytest.mark.parametrize("store", STORES)
def test_the_releases_finished_games_are_entered_oldest_first_and_its_imports_are_not(store, request, tmp_path):
    urls = map(request.getfixturevalue, ["database_url", "broker_url"]) if store == "postgres" else []
    context, restored = Deployment(tmp_path / "home", *urls), Deployment(tmp_path / "restored")
    with context.served_by(released()) as client:
        opened_first, in_play = TableInPlay.begin(client), TableInPlay.begin(client)
        finished = [*finished_games(client), f"tables/{opened_first.id}"]
        opened_first.finish(client)
        ended, key = last_entries(client, finished), client.get("key")["key"]
    imported = import_a_game(context, tmp_path)
    released().run("backup", tmp_path / "backup", **context.store)

    with context.served_by(TODAY) as client:
        assert list(map(ending, ledger_of(client, len(ended)))) == ended
        assert client.refusal("GET", f"tables/{in_play.id}/proof", None) == "no_leaf"
        in_play.finish(client)
        finished.append(f"tables/{in_play.id}")
        assert list(map(ending, ledger_of(client, len(ended) + 1))) == last_entries(client, finished)
        TODAY.run("rebuild", **context.store)
        assert client.refusal("GET", f"tables/{imported}/proof", None) == "imported"
        client.until("ledger", lambda ledger: sum(ledger["matches"].values()) == ledger["size"] - 1)

        (tmp_path / "log").write_bytes(client.download(f"{finished[0]}/log"))
        (tmp_path / "proof").write_bytes(client.download(f"{finished[0]}/proof"))
        TODAY.run("verify", tmp_path / "log", "--proof", tmp_path / "proof", "--key", key)
        TODAY.run("monitor", client.url, "--once", "--logs", "--key", key, "--state", tmp_path / "monitor")
        assert client.get("ledger")["size"] == len(ended) + 1

    TODAY.run("restore", tmp_path / "backup", **restored.store)
    with restored.served_by(TODAY) as client:
        assert list(map(ending, ledger_of(client, len(ended)))) == ended
        assert client.refusal("GET", f"tables/{imported}/proof", None) == "imported"
