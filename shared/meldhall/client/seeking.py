"""Finding a game: a seek, a challenge or a rematch. Each waits for its table, and gives the invitation to it."""

import asyncio
import os
from contextlib import aclosing, suppress
from math import ceil, inf
from time import monotonic
from uuid import uuid4

from msgspec import Struct

from meldhall.bots import strategy
from meldhall.client.account import Account, Challenge, token_at
from meldhall.client.links import Link
from meldhall.client.notices import Warn, log_notice
from meldhall.client.own_tokens import seat_token
from meldhall.client.server import PATIENCE, Server, Unreachable
from meldhall.log.entry import StreamId
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock

_LONGEST_WAIT = 20  # seconds for which a server holds its answer
_TIME_TO_CANCEL = 3.0  # seconds; a seek that nobody asks about ends by itself
_REST = 0.25  # seconds, so that a server which answers at once is not asked without pause
_LAPSED = ("gone", "did_not_come")  # through nobody's wish
_ENDINGS = {
    "declined": "The challenge was declined",
    "replaced": "A later offer of the same player's has taken its place",
    "called_off": "The other player has gone",
    "cancelled": "It was cancelled",
}


class _Made(Struct):
    id: StreamId
    token: str


class _Standing(Struct):
    status: str
    table: StreamId | None = None
    invitation: str | None = None
    why: str | None = None


class _Seek:
    """One wish for a game, which `path` and `body` make."""

    def __init__(self, server: Server, path: str, body: object, token: str | None) -> None:
        self._server = server
        self._request = path, body, _Made, token
        self._key = str(uuid4())
        self._made: _Made | None = None

    async def invitation(self, again: bool = True, house_bot: str = "", after: float = inf) -> str:
        """With `again` it is made again if it lapses. It is ended if the task is cancelled."""
        house_bot_at = monotonic() + after
        try:
            while (standing := await self._outcome(house_bot, house_bot_at)).status != "matched":
                if not (again and standing.why in _LAPSED):
                    why = standing.why or "gone"
                    raise Refusal(why, _ENDINGS.get(why, "It has ended without a game"))
                self._key, self._made = str(uuid4()), None
                await asyncio.sleep(_REST)
        except asyncio.CancelledError:
            with suppress(Refusal, Unreachable, TimeoutError):
                async with asyncio.timeout(_TIME_TO_CANCEL):
                    made = await self._make()  # if its answer was on the way, the same key gets that again
                    await self._server.post(f"/seeks/{made.id}/cancel", None, object, made.token)
            raise
        return f"{self._server.url}/tables/{standing.table}#{standing.invitation}"

    async def _make(self) -> _Made:
        self._made = self._made or await self._server.post(*self._request, self._key)
        return self._made

    async def _outcome(self, house_bot: str, house_bot_at: float) -> _Standing:
        server, made = self._server, await self._make()
        while True:
            if (left := house_bot_at - monotonic()) <= 0:
                standing = await server.post(f"/seeks/{made.id}/bot", {"bot": house_bot}, _Standing, made.token)
            else:
                path = f"/seeks/{made.id}?wait={ceil(min(left, _LONGEST_WAIT))}"
                standing = await server.get(path, _Standing, made.token)
            if standing.status != "waiting":
                return standing
            await asyncio.sleep(_REST)


async def seek(
    url: str,
    rules: str,
    *,
    account: Account | None = None,
    name: str | None = None,
    rated: bool = False,
    seats: int = 2,
    clock: Clock | None = None,
    bots: bool = False,
    house_bot_after: float | None = None,
    house_bot: str = "strong",
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> str:
    """Waits for opponents, as an account or as a guest with a `name`. `play` the link that it gives at once.

    With `bots`, a person also meets bots' accounts. After `house_bot_after` seconds, house bots take the other seats.
    """
    strategy(house_bot)  # refuses an unknown one now, and not after the wait
    body = {"rules": rules, "rated": rated, "name": name, "seats": seats, "clock": clock, "bots": bots}
    async with aclosing(Server(url, patience, on_notice)) as server:
        made = _Seek(server, "/seeks", body, token_at(server, account) if account else None)
        return await made.invitation(house_bot=house_bot, after=inf if house_bot_after is None else house_bot_after)


async def challenge(
    account: Account,
    player: str,
    rules: str,
    *,
    rated: bool = False,
    clock: Clock | None = None,
    unlisted: bool = False,
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> str:
    """Waits until that player accepts, and gives the link to `play`. Refused as `declined` if they decline."""
    body = {"player": player, "rules": rules, "rated": rated, "clock": clock, "unlisted": unlisted}
    async with aclosing(Server(account.url, patience, on_notice)) as server:
        return await _Seek(server, "/challenges", body, account.token).invitation()


async def accept(
    account: Account, challenge: Challenge, *, patience: float = PATIENCE, on_notice: Warn = log_notice
) -> str:
    """The link to `play`. The challenge is one of the account's holdings."""
    async with aclosing(Server(account.url, patience, on_notice)) as server:
        return await _Seek(server, f"/challenges/{challenge.id}/accept", None, account.token).invitation(again=False)


async def rematch(
    link: str,
    *,
    account: Account | None = None,
    rated: bool = False,
    folder: str | os.PathLike[str] | None = None,
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> str:
    """Waits until every person at a finished table has asked for the same, and gives the link to `play`.

    `link`, `account` and `folder` are those that the seat was played with. A guest may play on with an `account`.
    """
    target = Link.read(link)
    async with aclosing(Server(target.url, patience, on_notice)) as server:
        token = await seat_token(server, target, account, folder)
        body = {"rated": rated, "account": token_at(server, account) if account else None}
        return await _Seek(server, f"/tables/{target.stream}/rematch", body, token).invitation()
