"""How a client gets to a server: whom it trusts, and through which proxy.

The HTTP and WebSocket libraries each read the environment in a way of their own. It is read here once for both, so that
a seat that was taken by a request can be played over a socket.
"""

import asyncio
import os
import re
import ssl
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
from socksio import SOCKSError

from meldhall.stream.refusal import Refusal
from meldhall.system.tls import causes, lasting_tls_error

# The proxy always looks up the server's name, which may be known only on its side.
_SCHEMES = {"http": "http", "https": "https", "socks": "socks5h", "socks5": "socks5h", "socks5h": "socks5h"}
_USUAL_PORTS = {"http": 80, "https": 443, "socks5h": 1080}
# The libraries tell a proxy's refusal from its other failures only in words.
_PROXY_REFUSES = re.compile(r"^40[357] |username|password|authentication", re.IGNORECASE)
_NOT_SOCKS = "the proxy hung up, or does not speak SOCKS5"


@dataclass(frozen=True, repr=False)
class Route:
    tls: ssl.SSLContext | None  # for a server at https://
    proxy: httpx.URL | None
    socket_proxy: httpx.URL | None

    @classmethod
    def to(cls, server: httpx.URL) -> "Route":
        secure = server.scheme == "https"
        proxies = getproxies()
        if _is_exempt(server, proxies.get("no", "")):
            proxies = {}
        proxy = _proxy(proxies, server.scheme) or _proxy(proxies, "all")
        return cls(_trust() if secure else None, proxy, _proxy(proxies, "wss" if secure else "ws") or proxy)

    def for_requests(self) -> dict[str, Any]:
        """Arguments for httpx's transports. Without TLS there is nothing to verify, and no certificate is read."""
        proxy = self.proxy and httpx.Proxy(self.proxy, ssl_context=_trust() if self.proxy.scheme == "https" else None)
        return {"verify": self.tls or False, "proxy": proxy}

    def for_sockets(self) -> dict[str, Any]:
        """Arguments for websockets' `connect`."""
        options: dict[str, Any] = {"proxy": None, "ssl": self.tls} if self.tls else {"proxy": None}
        if proxy := self.socket_proxy:
            login = f"{quote(proxy.username, safe='')}:{quote(proxy.password, safe='')}@" if proxy.username else ""
            options["proxy"] = f"{proxy.scheme}://{login}{proxy.netloc.decode()}"
            if proxy.scheme == "https":
                options["proxy_ssl"] = _trust()
        return options


class Transport(httpx.HTTPTransport):
    """httpx lets the SOCKS library's errors through as they are, and would wait for a silent SOCKS proxy for ever."""

    def __init__(self, route: Route, seconds: float) -> None:
        super().__init__(**route.for_requests())
        self._seconds = seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        request.extensions["trace"] = self._limit_the_greeting
        try:
            return super().handle_request(request)
        except SOCKSError:
            raise httpx.ProxyError(_NOT_SOCKS) from None

    def _limit_the_greeting(self, event: str, details: dict[str, Any]) -> None:
        if event == "socks.setup_socks5_connection.started":  # later reads name a time-out of their own
            details["stream"].read = partial(details["stream"].read, timeout=self._seconds)


class AsyncTransport(httpx.AsyncHTTPTransport):
    """The same for a client that does not block: an answer must begin within `seconds`."""

    def __init__(self, route: Route, seconds: float) -> None:
        super().__init__(**route.for_requests())
        self._seconds = seconds

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            async with asyncio.timeout(self._seconds):
                return await super().handle_async_request(request)
        except SOCKSError:
            raise httpx.ProxyError(_NOT_SOCKS) from None
        except TimeoutError:
            raise httpx.ConnectTimeout("no answer in time") from None


def lasting_cause(error: Exception) -> str | None:
    """Why trying again will not help, if that is so."""
    if cause := lasting_tls_error(error):
        remedy = "; for a private authority, set SSL_CERT_FILE to its certificate"
        return cause + remedy * ("issuer" in cause or "signed" in cause)
    for each in causes(error):
        if type(each).__name__ == "ProxyError" and _PROXY_REFUSES.search(str(each)):  # each library has its own
            return f"the proxy refuses ({str(each).rstrip('.')})"
    return None


def _trust() -> ssl.SSLContext:
    return _trusting(os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None)


@cache  # reading the certificates takes longer than playing a hand
def _trusting(file: str | None, folder: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=file, capath=folder)
    except OSError as error:
        raise Refusal("bad_setting", f"SSL_CERT_FILE names {file}, which cannot be used: {error.strerror}") from None
    if not file and not folder:  # some Pythons, as on macOS, find none of the system's
        context.load_verify_locations(certifi.where())
    return context


def _is_exempt(server: httpx.URL, no_proxy: str) -> bool:
    """The standard library knows names and domains, and the system's own list. The other forms are added here."""
    for entry in map(str.strip, no_proxy.lower().split(",")):
        if entry in ("*", f"{server.scheme}://{server.host}", f"{server.scheme}://{server.netloc.decode()}"):
            return True
        with suppress(ValueError):
            if ip_address(server.host) in ip_network(entry.strip("[]"), strict=False):
                return True
    return bool(proxy_bypass(server.netloc.decode()))


def _proxy(proxies: dict[str, str], name: str) -> httpx.URL | None:
    """The refusal does not repeat the address, which may hold a password."""
    if not (text := proxies.get(name)):
        return None
    with suppress(httpx.InvalidURL):
        given = httpx.URL(text if "://" in text else f"http://{text}")
        if (scheme := _SCHEMES.get(given.scheme)) and given.host and 0 < (given.port or 1) < 2**16:
            return given.copy_with(scheme=scheme, port=given.port or _USUAL_PORTS[scheme])
    raise Refusal("bad_setting", f"{name.upper()}_PROXY must look like http://HOST:PORT, https://… or socks5://…")
