"""Reaching a running server from a command: the settings that lead to it, and requests that take effect once."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

import httpx
import msgspec

from meldhall.stream.refusal import Refusal
from meldhall.system import network
from meldhall.system.network import lasting_cause
from meldhall_services.cli import flags
from meldhall_services.runtime.keys import OPERATOR_TOKEN, load_operator_token
from meldhall_services.runtime.settings import Installation

SECONDS = 30.0  # to wait for a server or a proxy
TRIES = 5  # of a request whose outcome is unknown

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class OwnServer(flags.ServerAddress):
    operator_token: flags.OperatorToken = None
    home: flags.Home = None

    def token(self) -> str:
        home = Installation(self.home).home
        try:
            return self.operator_token or load_operator_token(home)
        except Refusal as refusal:  # whose advice is for a server: a token that is made here would open nothing
            advice = "Give the server's home as --home, or its token as MELDHALL_OPERATOR_TOKEN"
            raise Refusal(refusal.code, f"There is no {OPERATOR_TOKEN} in {home}. {advice}") from None


def client_for(server: str, token: str | None) -> httpx.Client:
    if token and not (token.isascii() and token.isprintable()):
        raise Refusal("bad_setting", "The token holds characters that no token has; copy the link again")
    if not server.lower().startswith(("http://", "https://")):
        raise Refusal("bad_setting", f"{server!r} is no address: one looks like http://HOST:PORT")
    try:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        transport = network.Transport(network.Route.to(httpx.URL(server)), SECONDS)
        return httpx.Client(base_url=server, headers=headers, timeout=SECONDS, transport=transport)
    except httpx.InvalidURL as error:
        raise Refusal("bad_setting", f"{server!r} is no address: {error}") from None


class Requests:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    @contextmanager
    def answer(
        self, method: str, path: str, body: object = None, query: Mapping[str, Any] | None = None
    ) -> Iterator[httpx.Response]:
        """A request is sent again under one key while its outcome is unknown, so that it takes effect once."""
        headers = {"Idempotency-Key": str(uuid4()), "Content-Type": "application/json"}
        content = None if body is None else msgspec.json.encode(body)
        params = {name: value for name, value in (query or {}).items() if value}
        try:
            for tries_left in reversed(range(TRIES)):
                with self._http.stream(method, path, content=content, headers=headers, params=params) as answer:
                    if answer.is_success:
                        yield answer
                        return
                    if answer.status_code != 503 or not tries_left:
                        raise _refusal(answer)
                time.sleep(1)
        except httpx.HTTPError as error:
            where = self._http.base_url
            if cause := lasting_cause(error):
                raise Refusal("unreachable", f"Cannot reach {where}: {cause}") from None
            raise Refusal("unreachable", f"No answer from {where} ({error}). Start it, or set --url") from None


class _Problem(msgspec.Struct):
    code: str
    detail: str


def _refusal(answer: httpx.Response) -> Refusal:
    """The server's own words, unless they are for the writer of a request."""
    problem = decoded(answer, _Problem)
    words = {
        "no_token": problem.detail.partition(" as `Authorization")[0]
        + ". A director's is in their whole link, and the operator's comes from --home or MELDHALL_OPERATOR_TOKEN",
        "not_found": f"The server has no route {answer.url}. "
        "Either --url is not its front page, or it is older than this program",
    }
    return Refusal(problem.code, words.get(problem.code, problem.detail))


def decoded(answer: httpx.Response, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(answer.read(), type=shape)
    except msgspec.DecodeError:
        raise Refusal("unreachable", f"{answer.url} answered {answer.status_code}, but not as Meldhall does") from None
