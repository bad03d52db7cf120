"""The manual's upgrade, one process at a time, in the middle of an evening."""

from pathlib import Path

import httpx
import pytest

from infra.process import Process, free_port
from tests.release.deployment import SIX_SERVICES, Client, is_ready, stop_in_order
from tests.release.evening import TableInPlay, TableSeating, TournamentInPlay, ledger_of
from tests.release.released import TODAY, environment, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]


def test_games_go_on_while_the_workers_and_then_the_gateway_are_replaced(database_url, broker_url, tmp_path):
    release, home, port = released(), tmp_path / "home", free_port()
    release.run("keys", "create", home=home)
    env = environment(home=home, database_url=database_url, broker_url=broker_url, port=port)
    running = {}

    def serve(program, names):
        for name in names:
            if name in running:
                stop_in_order([running[name]])
            log = Path(f"{home}.{program.name}.{name}.log")
            running[name] = Process(name, program.command("service", name), log=log, env=env)
            running[name].start()
        running["gateway"].wait_until(lambda: is_ready(http, running.values()))

    def playing():
        return {each["id"] for each in client.get("tables?played_by=people&status=live")["items"]}

    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
        try:
            serve(release, SIX_SERVICES)
            client = Client(http, (home / "operator.token").read_text().strip())
            games = [each.begin(client) for each in (TableInPlay, TableSeating, TournamentInPlay)]
            serve(TODAY, ["house"])  # which migrates the store under the others
            dealt_by_the_release = TableInPlay.begin(client)
            TableInPlay.begin(client).finish(client)  # with a scoring that knows of no ledger
            serve(TODAY, ["dealer", "referee", "scoring", "director"])
            for game in games:
                game.finish(client)
            assert client.get(f"tournaments/{games[-1].id}/audit")["verdict"] == "flagged"
            dealt_today = TableInPlay.begin(client)
            serve(TODAY, ["gateway"])
            TODAY.run("rebuild", home=home, database_url=database_url)
            assert playing() == {dealt_by_the_release.id, dealt_today.id}
            for game in dealt_by_the_release, dealt_today:
                game.finish(client)
                assert client.get(f"tables/{game.id}/audit")["verdict"] == "verified"
            ended = [games[-1].id, *(each["id"] for each in client.get("tables?status=ended&limit=100")["items"])]
            assert sorted(leaf["stream"] for leaf in ledger_of(client, len(ended))) == sorted(ended)
        finally:
            stop_in_order(list(running.values()))
