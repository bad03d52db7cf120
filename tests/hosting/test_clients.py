"""The Python client and the tournament commands, with a private authority and through proxies."""

import asyncio
import os

import httpx
import pytest

from meldhall.client import Refusal, Unreachable, play
from meldhall.system.network import AsyncTransport, Route, Transport
from tests.cli.running import meldhall
from tests.hall_fixtures import shared_hall_without_rate_limits
from tests.hosting.bots import invitation, lowest
from tests.hosting.proxies import hangs_up, http_proxy, in_front_of, says_nothing, socks5
from tests.infra.certificates import Certificates

__all__ = ["shared_hall_without_rate_limits"]

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(autouse=True)
def setenv(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)
    return monkeypatch.setenv


@pytest.fixture
def certificates(tmp_path):
    return Certificates(tmp_path)


async def plays(link, folder, **more):
    return (await play(link, lowest, folder=folder, **more)).tables[0].status == "ended"


async def listing(url, home):
    return await asyncio.to_thread(meldhall, "tournament", "list", url=url, home=home)


async def test_an_unknown_authority_ends_a_bot_at_once_and_its_invitation_plays_once_that_is_trusted(
    hall, certificates, setenv, tmp_path
):
    async with in_front_of(hall.url, tls=certificates.serving()) as front:
        url = f"https://localhost:{front.port}"
        link = await invitation(hall, url)
        with pytest.raises(Unreachable, match=r"certificate is not trusted.*SSL_CERT_FILE"):
            await plays(link, tmp_path / "first")
        done = await listing(url, tmp_path)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert "certificate is not trusted" in done.stderr
        assert front.sent == b""

        setenv("SSL_CERT_FILE", str(certificates.root))
        with pytest.raises(Unreachable, match="mismatch"):
            await plays(link.replace("localhost", "127.0.0.1"), tmp_path / "second")
        assert await plays(link, tmp_path / "third")
        assert (await listing(url, tmp_path)).returncode == 0


async def test_requests_and_sockets_trust_the_same_authorities():
    route = Route.to(httpx.URL("https://localhost"))
    assert route.for_requests()["verify"] is route.for_sockets()["ssl"]
    assert route.tls.cert_store_stats()["x509_ca"] > 50


async def test_a_missing_authority_and_a_port_without_tls_are_named(hall, setenv, tmp_path):
    link = await invitation(hall, hall.url.replace("http:", "https:"))
    with pytest.raises(Unreachable, match="does not speak TLS"):
        await plays(link, tmp_path)
    setenv("SSL_CERT_FILE", str(tmp_path / "absent"))
    with pytest.raises(Refusal, match=r"SSL_CERT_FILE names .*absent"):
        await plays(link, tmp_path)
    assert await plays(link.replace("https:", "http:"), tmp_path / "plain")


@pytest.mark.parametrize(
    ("variable", "address", "greet"),
    [
        ("ALL_PROXY", "socks5://127.0.0.1:{}", socks5()),
        ("all_proxy", "socks://ann:p%40ss@127.0.0.1:{}/", socks5(b"ann:p@ss")),
        ("HTTP_PROXY", "127.0.0.1:{}", http_proxy()),
        ("ALL_PROXY", "http://ann@127.0.0.1:{}", http_proxy(b"ann:")),
        ("HTTP_PROXY", "https://localhost:{}", http_proxy()),
    ],
)
async def test_requests_and_sockets_go_through_the_proxy(
    hall, certificates, setenv, tmp_path, variable, address, greet
):
    setenv("SSL_CERT_FILE", str(certificates.root))
    async with in_front_of(hall.url, greet, certificates.serving() if "https" in address else None) as proxy:
        setenv(variable, address.format(proxy.port))
        assert await plays(await invitation(hall, hall.url), tmp_path, patience=10)
        assert b"/sit " in proxy.sent
        assert b"/socket " in proxy.sent


@pytest.mark.parametrize(("scheme", "greet"), [("socks5", socks5(b"ann:right")), ("http", http_proxy(b"ann:right"))])
async def test_tls_passes_through_a_proxy_and_a_wrong_login_is_not_waited_out(
    hall, certificates, setenv, tmp_path, scheme, greet
):
    setenv("SSL_CERT_FILE", str(certificates.root))
    async with (
        in_front_of(hall.url, tls=certificates.serving()) as front,
        in_front_of(url := f"https://localhost:{front.port}", greet) as proxy,
    ):
        link = await invitation(hall, url)
        for login in "", "ann:s3cret@":
            setenv("ALL_PROXY", f"{scheme}://{login}127.0.0.1:{proxy.port}")
            with pytest.raises(Unreachable, match="the proxy refuses"):
                await plays(link, tmp_path)
        setenv("ALL_PROXY", f"{scheme}://ann:right@127.0.0.1:{proxy.port}")
        assert await plays(link, tmp_path)
        before = len(proxy.sent)
        assert (await listing(url, tmp_path)).returncode == 0
        assert len(proxy.sent) > before


async def test_a_proxy_that_allows_no_tunnel_is_named_and_the_seat_is_kept(hall, setenv, tmp_path):
    link = await invitation(hall, hall.url)
    async with in_front_of(hall.url, http_proxy(tunnels=False)) as proxy:
        setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.port}")
        with pytest.raises(Unreachable, match="refuses a tunnel"):
            await plays(link, tmp_path)
        setenv("NO_PROXY", "127.0.0.1")
        assert await plays(link, tmp_path)


async def test_a_broken_proxy_ends_in_a_sentence(hall, setenv, tmp_path):
    link = await invitation(hall, hall.url)
    async with in_front_of(hall.url, hangs_up) as proxy:
        setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.port}")
        with pytest.raises(Unreachable, match="does not speak SOCKS5"):
            await plays(link, tmp_path, patience=0)
        done = await listing(hall.url, tmp_path)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    for address in "socks4://ann:s3cret@127.0.0.1:1", "http://ann:s3cret@127.0.0.1:port", "http://127.0.0.1:99999":
        setenv("ALL_PROXY", address)
        with pytest.raises(Refusal, match="ALL_PROXY must look like") as raised:
            await plays(link, tmp_path)
        assert "s3cret" not in str(raised.value)


async def test_a_silent_socks_proxy_is_given_up(hall, setenv):
    async with in_front_of(hall.url, says_nothing) as proxy:
        setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.port}")
        route = Route.to(httpx.URL(hall.url))
        with httpx.Client(transport=Transport(route, 0.05)) as http, pytest.raises(httpx.TimeoutException):
            await asyncio.to_thread(http.get, hall.url)
        async with httpx.AsyncClient(transport=AsyncTransport(route, 0.05)) as http:
            with pytest.raises(httpx.TimeoutException):
                await http.get(hall.url)


@pytest.mark.parametrize(
    ("server", "no_proxy", "is_direct"),
    [
        ("http://hall.localhost:8400", "", False),
        ("http://hall.localhost:8400", "other, .localhost", True),
        ("http://hall.localhost:8400", "hall.localhost:8400", True),
        ("http://hall.localhost:8400", "all.localhost", False),
        ("http://hall.localhost:8400", "http://hall.localhost", True),
        ("http://hall.localhost:8400", "other,*", True),
        ("http://127.0.0.9", "127.0.0.0/28", True),
        ("http://127.0.0.99", "127.0.0.0/28", False),
        ("http://[::1]:8400", "::1", True),
    ],
)
async def test_no_proxy_exempts_requests_and_sockets_alike(setenv, server, no_proxy, is_direct):
    setenv("ALL_PROXY", "socks5://127.0.0.1")
    setenv("HTTPS_PROXY", "http://127.0.0.1:3128")  # not for a server at http://
    setenv("NO_PROXY", no_proxy)
    route = Route.to(httpx.URL(server))
    assert route.proxy == route.for_sockets()["proxy"] == (None if is_direct else "socks5h://127.0.0.1:1080")
