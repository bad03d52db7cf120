"""The examples of docs/hosting.md."""

import asyncio
import json
import re
import shutil
import ssl
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import httpx
import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.asyncio.client import connect

from infra.process import Process, free_port, listening
from infra.programs import programs
from meldhall.streams import ROLES
from tests.cli.running import serving
from tests.hall import Visitor, eventually, open_hall

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/hosting.md").read_text("utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def launch(tmp_path):
    """Runs a program from conda-forge until the test ends."""
    started = []

    def start(name, port, *arguments):
        command = [programs([name]) / "bin" / name, *arguments]
        started.append(process := Process(name, command, log=tmp_path / f"{name}.log", env={"HOME": str(tmp_path)}))
        process.start()
        process.wait_until(partial(listening, port))

    yield start
    for process in started:
        process.kill()


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_prometheus_evaluates_every_alert_and_raises_the_one_for_a_missing_worker(tmp_path, launch):
    async with open_hall(tmp_path, roles=ROLES[1:]) as hall:
        config, port = yaml.safe_load(examples("yaml")[0]), free_port()
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["scrape_configs"][0]["static_configs"][0]["targets"] = [hall.url.removeprefix("http://")]
        (tmp_path / "prometheus.yml").write_text(yaml.dump(config))
        shutil.copy(ROOT / "infra/alerts.yml", tmp_path)
        flags = f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"
        await asyncio.to_thread(launch, "prometheus", port, *flags, f"--web.listen-address=127.0.0.1:{port}")

        async def once_one_is_raised():
            await asyncio.sleep(0.5)
            answer = await hall.http.get(f"http://127.0.0.1:{port}/api/v1/rules")
            rules = (
                [rule for group in answer.json()["data"]["groups"] for rule in group["rules"]]
                if answer.is_success
                else []
            )
            return any(rule["alerts"] for rule in rules) and rules

        rules = await eventually(once_one_is_raised, 60)
    assert {rule["health"] for rule in rules} == {"ok"}
    assert [rule["name"] for rule in rules if rule["alerts"]] == ["QueueSilent"]


def self_signed(path):
    """Writes a key and certificate for localhost, and returns a client's context that trusts them."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=localhost"),
        datetime.now(UTC),
    )
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem = serialization.Encoding.PEM
    certificate = draft.sign(key, hashes.SHA256()).public_bytes(pem)
    path.write_bytes(
        certificate + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return ssl.create_default_context(cadata=certificate.decode())


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_behind_caddy_feeds_and_sockets_are_live_and_clients_are_told_apart(tmp_path, launch):
    port, trust = free_port(), self_signed(pem := tmp_path / "localhost.pem")
    site = f"localhost:{port}"
    settings = dict(re.findall(r"MELDHALL_(\w+)=(\S+)", examples("env")[0].replace("rummy.example.org", site)))
    with serving("--port", inside := free_port(), home=tmp_path, limits="tables=1", **settings):
        config = examples("caddyfile")[0].replace(":8400", f":{inside}")
        config = config.replace("rummy.example.org {", f"https://{site} {{\n\tbind 127.0.0.1\n\ttls {pem} {pem}")
        (tmp_path / "Caddyfile").write_text("{\n\tadmin off\n\tauto_https off\n}\n" + config)
        await asyncio.to_thread(launch, "caddy", port, "run", "--config", tmp_path / "Caddyfile")

        def client(address):
            transport = httpx.AsyncHTTPTransport(verify=trust, local_address=address)
            return httpx.AsyncClient(base_url=f"https://{site}", transport=transport, trust_env=False, timeout=30)

        async with client("127.0.0.2") as one, client("127.0.0.3") as other:
            table, tokens = await Visitor(one).seated()
            assert (await Visitor(other).create())["seats"][0]["link"].startswith(f"https://{site}/")
            again = await one.post("/v1/tables", json={"rules": "vegas", "seats": [{"name": "Ann"}]})
            assert (again.status_code, (await one.get("/metrics")).status_code) == (429, 404)

            turn, feed = await Visitor(one).turn(table, tokens), Visitor(other).frames(f"/v1/tables/{table}/feed")
            assert (await anext(feed))["seq"] == turn["seq"]
            async with connect(f"wss://{site}/v1/tables/{table}/socket", ssl=trust, proxy=None) as socket:
                await socket.send(json.dumps({"token": tokens[turn["seat"]]}))
                await socket.send(json.dumps({"after": turn["seq"], "move": "draw"}))
                assert (await asyncio.wait_for(anext(feed), 10))["entries"][-1]["type"] == "drew"
            await feed.aclose()
