"""The meters, and limits, proxies and logs as an operator sets them."""

import json
import os
from dataclasses import fields
from types import SimpleNamespace

import httpx
import pytest
from websockets.asyncio.client import connect

from meldhall.stream.refusal import Refusal
from meldhall.throttle.bucket import MOST_CLIENTS
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import RateLimit, TooMany
from meldhall_services.gateway.route_context import RouteContext
from meldhall_services.runtime.settings import changed_limits, trusted_networks
from tests.cli.running import serving
from tests.gateway.versions import claiming
from tests.hall import Visitor, as_bearer

OPERATOR = "the-operators-token"


def test_a_meter_allows_a_burst_and_then_its_rate_to_each_client():
    time = SimpleNamespace(now=0)
    meter = RateLimit("too_many", "calls a minute", 6, 60, lambda: time.now)
    meter.spend("one", 6)
    meter.spend("other")
    for time.now, wait in ((0, 10), (9_001, 1)):
        with pytest.raises(TooMany) as refused:
            meter.spend("one")
        assert refused.value.retry_after == wait
    time.now = 10_000
    meter.spend("one")


def test_a_request_that_costs_more_than_a_low_limit_is_met_once_and_then_waited_for():
    meter = RateLimit("too_many", "calls a minute", 6, 60, lambda: 0)
    meter.spend("one")
    meter.spend("one", 100)
    with pytest.raises(TooMany):
        meter.spend("one")


def test_a_meter_remembers_only_so_many_clients():
    meter = RateLimit("too_many", "calls a minute", 1, 60, lambda: 0)
    for client in range(MOST_CLIENTS + 1):
        meter.spend(str(client))
    meter.spend("0")
    with pytest.raises(TooMany):
        meter.spend(str(MOST_CLIENTS))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2001:db8::1", "2001:db8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_one_ipv6_network_is_one_client(one, other, same):
    context = RouteContext(SimpleNamespace(now=None), None, "", "")
    one, other = (
        context.client(SimpleNamespace(headers={}, client=SimpleNamespace(host=host))) for host in (one, other)
    )
    assert (one == other) == same


def test_every_limit_can_be_set():
    names = [limit.name for limit in fields(Limits)]
    assert changed_limits(f"{name}=7" for name in names) == Limits(*[7] * len(names))


@pytest.mark.parametrize("change", ["body", "bodies=5", "body=0", "body=-1", "body=1e3", "idle=99999999"])
def test_a_limit_that_cannot_be_is_refused(change):
    with pytest.raises(Refusal, match="limit"):
        changed_limits([change])


@pytest.mark.parametrize("proxies", ["proxy.example", "10.0.0.1/8", "10.0.0.0/8;10.1.1.1", "*"])
def test_a_proxy_that_would_never_match_or_always_is_refused(proxies):
    with pytest.raises(Refusal, match="trusted proxy"):
        trusted_networks(proxies)


async def test_a_trusted_proxy_names_the_client_and_no_log_line_holds_a_secret(tmp_path, capfd, monkeypatch, fast_path):
    if not fast_path:
        monkeypatch.setenv("PYTHONPATH", str(claiming(tmp_path, "uvicorn", "0.999.0")), prepend=os.pathsep)
    settings = {"home": tmp_path, "operator_token": OPERATOR, "log_level": "debug", "trusted_proxies": "127.0.0.0/8"}
    with serving("--limits", "tables=1", "--limits", "body=400", **settings) as url:
        async with httpx.AsyncClient(base_url=url, trust_env=False, verify=False) as http:
            statuses = []
            for chain in ("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1", "192.0.2.2, 127.0.0.5"):
                table = {"rules": "vegas", "seats": [{"name": "Ann"}]}
                statuses.append(
                    (await http.post("/v1/tables", json=table, headers={"X-Forwarded-For": chain})).status_code
                )
            assert statuses == [201, 201, 429, 429]
            secrets = await misbehave(Visitor(http), url)
    logged = capfd.readouterr().err
    assert "seat_taken" in logged
    assert "stale" in logged
    assert logged.count("Serving on plain ASGI") == (0 if fast_path else 1)
    keys = [(tmp_path / name).read_text().strip() for name in ("signing.key", "token.key")]
    assert [secret for secret in (*secrets, *keys, OPERATOR) if secret in logged] == []
    assert all(json.loads(line) for line in logged.splitlines())


async def misbehave(visitor, url):
    """Sends tokens where they belong and where they do not. Returns all that was secret at the time."""
    table, tokens = await visitor.seated(options={"max_hands": 1, "max_turns": 2})
    view, entropy = await visitor.turn(table, tokens), "5e" * 32
    for token in (*tokens, OPERATOR, tokens[0] + "x"):
        for route, body in (("sit", {}), ("reveal", {"entropy": entropy}), ("moves", {"after": 0, "move": "draw"})):
            await visitor.post(table, route, token, body)
        for move in (token, f"discard {token}", token * 9, f"discard {view['hand'][0]}"):
            await visitor.move(table, token, view["seq"], move)
        await visitor.http.get(f"/v1/tables/{table}/{token}?token={token}", headers=as_bearer(token))
        await visitor.http.get("/v1/key", headers={"Authorization": token, "Cookie": token * 999})
        async with connect(f"ws{url[4:]}/v1/tables/{table}/socket?token={token}") as socket:
            await socket.send(json.dumps({"token": token, token: 1}))
            await socket.recv()
    await visitor.play(table, tokens)
    link = next(entry["secret"]["link"] for entry in await visitor.log(table) if entry["type"] == "dealt")
    return [entropy, link, *(token.rpartition(".")[2] for token in tokens), json.dumps(view["hand"][:3])[1:-1]]
