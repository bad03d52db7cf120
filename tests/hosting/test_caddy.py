"""A server behind a real Caddy with the manual's Caddyfile, on a loopback name and with Caddy's own authority."""

import asyncio
import json
import re
import socket
import ssl
from contextlib import suppress
from itertools import product
from types import SimpleNamespace

import httpx
import pytest
from websockets.asyncio.client import connect

from infra.process import free_port
from meldhall.client import Unreachable, play
from tests.cli.running import meldhall, serving
from tests.hall import Visitor
from tests.hosting.bots import invitation, lowest
from tests.hosting.manual import PAGE, example

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]

# No admin port, no port 80, and nothing added to the machine's trust stores.
PRIVATE = "{\n\tadmin off\n\tskip_install_trust\n\tauto_https disable_redirects\n}\n"


@pytest.fixture
def context(tmp_path, launch):
    port, inside = free_port(), free_port()
    name, root = f"localhost:{port}", tmp_path / "caddy" / re.search(r"`(pki/\S+)`", PAGE)[1]
    settings = dict(re.findall(r"MELDHALL_(\w+)=(\S+)", example("env").replace("rummy.example.org", name)))
    config = example("caddyfile").replace(":8400", f":{inside}")
    config = config.replace("rummy.example.org {", f"https://{name} {{\n\tbind 127.0.0.1\n\ttls internal")
    assert "example.org" not in config, "Caddy would ask a public authority for that name"
    (tmp_path / "Caddyfile").write_text(PRIVATE + config)

    def has_certificate():
        with suppress(OSError):
            return answer(port, "/healthz", ssl.create_default_context(cafile=root))

    with serving("--port", inside, home=tmp_path, limits="tables=1", **settings):
        launch("caddy", port, "run", "--config", tmp_path / "Caddyfile").wait_until(has_certificate)
        trust = ssl.create_default_context(cafile=root)
        yield SimpleNamespace(url=f"https://{name}", port=port, inside=inside, root=root, trust=trust)


def answer(port, target, trust=None):
    """By a bare socket, since a client library would tidy the target."""
    link = socket.create_connection(("127.0.0.1", port), 30)
    with trust.wrap_socket(link, server_hostname="localhost") if trust else link as link:
        link.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost:{port}\r\nConnection: close\r\n\r\n".encode())
        return link.makefile("rb").read()


def client(context, address):
    transport = httpx.AsyncHTTPTransport(verify=context.trust, local_address=address)
    return httpx.AsyncClient(base_url=context.url, transport=transport, trust_env=False, timeout=30)


def test_no_spelling_of_the_metrics_gets_through(context):
    before = ["/", "//", "/%2f", "/%20", "/%20/", "/%09", "/%c2%a0", "/./", "/v1/../", f"{context.url}/"]
    after = ["", "/", "//", "%2f", "%20", "/%20", "%0a", "%c2%a0", "?a", "/?a", "#a", "%3fa", ";a", "/.", "/.."]
    spellings = list(map("".join, product(before, ["metrics", "%6detrics", "%256detrics", "METRICS"], after)))
    answered = [each for each in spellings if b"meldhall_watchers" in answer(context.inside, each)]
    assert {"/metrics", "/metrics/"} <= set(answered)
    assert [each for each in spellings if b"meldhall_watchers" in answer(context.port, each, context.trust)] == []
    assert b" 200 " in answer(context.port, "/v1/rules", context.trust)[:20]


async def test_feeds_and_sockets_are_live_and_clients_are_told_apart(context):
    async with client(context, "127.0.0.2") as one, client(context, "127.0.0.3") as other:
        table, tokens = await Visitor(one).seated()
        assert (await Visitor(other).create())["seats"][0]["link"].startswith(f"{context.url}/")
        again = await one.post("/v1/tables", json={"rules": "vegas", "seats": [{"name": "Ann"}]})
        assert again.status_code == 429

        turn, feed = await Visitor(one).turn(table, tokens), Visitor(other).frames(f"/v1/tables/{table}/feed")
        assert (await anext(feed))["seq"] == turn["seq"]
        address = f"ws{context.url.removeprefix('http')}/v1/tables/{table}/socket"
        async with connect(address, ssl=context.trust, proxy=None) as seat:
            await seat.send(json.dumps({"token": tokens[turn["seat"]]}))
            await seat.send(json.dumps({"after": turn["seq"], "move": "draw"}))
            assert (await asyncio.wait_for(anext(feed), 10))["entries"][-1]["type"] == "drew"
        await feed.aclose()


async def test_a_bot_and_the_commands_work_once_caddys_authority_is_named(context, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    async with client(context, "127.0.0.1") as http:
        link = await invitation(Visitor(http), context.url)
    with pytest.raises(Unreachable, match="SSL_CERT_FILE"):
        await asyncio.wait_for(play(link, lowest, folder=tmp_path / "first"), 60)
    assert "SSL_CERT_FILE" in meldhall("tournament", "list", url=context.url, home=tmp_path).stderr

    monkeypatch.setenv("SSL_CERT_FILE", str(context.root))
    assert (await play(link, lowest, folder=tmp_path / "second")).tables[0].status == "ended"
    assert meldhall("tournament", "list", url=context.url, home=tmp_path).returncode == 0
