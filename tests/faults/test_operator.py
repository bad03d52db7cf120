"""What an operator sees and does: readiness, metrics, logs, dead letters, and a stream that cannot be loaded."""

import asyncio
import json
import re
import socket
import sqlite3
from contextlib import closing

import httpx
import pytest
import yaml
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from infra.services import Services
from meldhall.bus.connect import open_bus
from meldhall.bus.interface import DeadLetter
from meldhall.table.commands import MakeMove, move_order
from meldhall.worker.caller import WorkerFailed
from meldhall_services.runtime.keys import create_keys, temporary_keys
from meldhall_services.runtime.workers import ROLES
from tests.cli.running import meldhall
from tests.faults.reckoning import require_clean_logs
from tests.hall import eventually, open_hall
from tests.infra.relay import Relay


async def test_every_metric_that_an_alert_names_is_served_from_the_start(tmp_path, pytestconfig):
    rules = yaml.safe_load((pytestconfig.rootpath / "infra/alerts.yml").read_text())["groups"][0]["rules"]
    async with open_hall(tmp_path) as hall:
        await eventually(lambda: _is_ready(hall))
        served = (await hall.http.get("/metrics")).text.splitlines()
    for rule in rules:
        selectors = re.findall(r"\b(meldhall_\w+)(?:\{(\w+=\S+?)\})?", rule["expr"])
        assert selectors or 'job="meldhall"' in rule["expr"], rule
        for name, label in selectors:
            assert any(re.match(rf"{name}[ {{]", line) and label in line for line in served), rule


async def _is_ready(hall):
    return (await hall.http.get("/readyz")).is_success


async def test_readiness_names_the_service_that_is_missing(tmp_path):
    async with open_hall(tmp_path, roles=[role for role in ROLES if role != "scoring"]) as hall:

        async def only_scoring_is_missing():
            answer = await hall.http.get("/readyz")
            return answer.status_code == 503 and answer.json()["detail"].startswith("No answer from scoring.0;")

        await eventually(only_scoring_is_missing)
        assert (await hall.http.get("/healthz")).is_success


@pytest.mark.parametrize("damage", ["entry = 'not JSON'", "entry = replace(entry, '\"v\":1', '\"v\":9')", "seq = -seq"])
async def test_a_stream_that_cannot_be_loaded_is_set_aside_and_reported_while_the_rest_play_on(tmp_path, damage):
    keys = temporary_keys()
    async with open_hall(tmp_path, keys=keys) as hall:
        (bad, tokens), good = [await hall.seated(options={"max_hands": 1, "max_turns": 2}) for _ in range(2)]
        turn = await hall.turn(bad, tokens)
    with closing(sqlite3.connect(tmp_path / "meldhall.sqlite")) as db, db:
        db.execute("DROP TRIGGER events_refuse_update")
        db.execute(f"UPDATE events SET {damage} WHERE stream = ? AND seq = 2", (bad,))
    before = REGISTRY.get_sample_value("meldhall_streams_set_aside_total")
    with capture_logs() as lines:
        async with open_hall(tmp_path, keys=keys) as hall:
            for _ in range(3):
                moved = await hall.move(bad, tokens[turn["seat"]], turn["seq"], "draw")
                viewed = await hall.http.get(f"/v1/tables/{bad}")
                assert [answer.json()["code"] for answer in (moved, viewed)] == ["internal_error"] * 2
                with pytest.raises(WorkerFailed):
                    await hall.node.backend.caller.ask(move_order(bad, MakeMove(turn["seat"], turn["seq"], "draw")))
            assert (await hall.play(*good))["status"] == "ended"
            await eventually(lambda: _is_ready(hall))
    assert [line["stream"] for line in lines if line["log_level"] == "error"] == [bad] * 2  # referee and gateway
    assert REGISTRY.get_sample_value("meldhall_streams_set_aside_total") == before + 2


@pytest.mark.soak
async def test_dead_letters_are_listed_as_harmless_text_and_stay_until_they_are_discarded(broker_url):
    bus = await open_bus(broker_url)
    for message in (b"\x1b[2J\xff" + b"x" * 500, b"second"):
        await bus.add_dead_letter(DeadLetter("referee.0", "not JSON", message))
    await bus.close()

    def run(*arguments):
        done = meldhall("dead-letters", *arguments, broker_url=broker_url)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    head, message, more = run("--limit", 1)
    assert (head, more) == ("referee.0: not JSON", "There are more: raise --limit to see them")
    assert re.fullmatch(r"  \\x1b\[2J\\xffx{192}\.\.\.", message)
    assert json.loads(run("--json")[1]) == {"queue": "referee.0", "reason": "not JSON", "message": "second"}
    assert run("--discard") == ["Discarded 2 dead letters"]
    assert run() == ["There are no dead letters"]


def test_dead_letters_need_a_broker():
    done = meldhall("dead-letters")
    assert (done.returncode, "MELDHALL_BROKER_URL" in done.stderr) == (1, True)


async def test_a_service_waits_for_its_database_and_then_its_broker_and_says_so(tmp_path, database_url, broker_url):
    create_keys(tmp_path)
    async with Relay(database_url) as database, Relay(broker_url) as broker, httpx.AsyncClient(trust_env=False) as http:
        database.cut()
        broker.cut()
        services = Services(tmp_path, database.url, broker.url, ["referee", "referee"], logs=tmp_path)
        patient, impatient = services.all

        async def told(service, words):
            await asyncio.to_thread(service.wait_until, lambda: words in service.output())

        try:
            patient.start()
            impatient.start()
            await told(impatient, "Waiting for the database")
            await asyncio.to_thread(impatient.stop)
            await told(patient, "Waiting for the database")
            await database.mend()
            await told(patient, "Waiting for the broker")
            await broker.mend()
            await told(patient, "Started")
            assert 'meldhall_entries_total{role="referee"} 0.0' in (await http.get(f"{patient.url}/metrics")).text
        finally:
            await asyncio.to_thread(services.stop)
    assert (patient.exit_code, impatient.exit_code) == (0, 0)
    require_clean_logs(services.all)
    passwords = [httpx.URL(url).password for url in (database_url, broker_url)]
    assert [password for password in passwords if f":{password}@" in patient.output()] == []


def test_a_metrics_port_that_is_taken_is_named(tmp_path):
    create_keys(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = meldhall("service", "referee", home=tmp_path, broker_url=f"amqp://127.0.0.1:{port}", metrics_port=port)
    assert done.returncode == 1
    assert re.fullmatch(rf"meldhall: Cannot listen on 127.0.0.1 port {port}: .*--metrics-port\n", done.stderr)
