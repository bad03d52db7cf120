"""Following a server's ledger: every table and tournament that has ended, once each and in one order."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from meldhall.client.notices import Notice, Warn, log_notice
from meldhall.client.server import PATIENCE, Server, decoded
from meldhall.ledger.eras import NewEra
from meldhall.stream.refusal import Refusal


class Followed(Struct, frozen=True):
    """To go on later, keep `index` and `origin`. Pass over a leaf's `type`, or a field, that you do not know."""

    index: int
    leaf: dict[str, Any]
    origin: str = ""


class LedgerFacts(Struct, frozen=True):
    origin: str
    vkey: str
    size: int


async def ledger_facts(server: Server, origin: str | None = None) -> LedgerFacts:
    """Raises `NewEra` if `origin` is not the ledger's."""
    try:
        return await server.get("/ledger" + (f"?{urlencode({'origin': origin})}" if origin else ""), LedgerFacts)
    except Refusal as refusal:
        if refusal.code == "not_found":
            raise Refusal(
                "no_ledger", f"There is no ledger at {server.url}. Is that the server's front page?"
            ) from None
        if refusal.code == "bad_answer":
            raise Refusal(refusal.code, f"{refusal.message}. Is {server.url} a Meldhall server's front page?") from None
        raise


async def follow(
    url: str,
    start: int = 0,
    *,
    origin: str | None = None,
    wait: bool = True,
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> AsyncGenerator[Followed, None]:
    """The leaves from index `start` on, and with `wait` each new one as it comes. It resumes after any interruption.

    `origin` is that of the leaves before `start`. If the ledger has since lost any of those, `NewEra` is raised.
    """
    if start < 0:
        raise Refusal("bad_request", "The first leaf has the index 0")
    async with aclosing(Server(url, patience, on_notice)) as server:
        while True:
            try:
                facts = await ledger_facts(server, origin)
                origin = facts.origin
                async with aclosing(_leaves(server, origin, start, None if wait else facts.size)) as leaves:
                    async for each in leaves:
                        yield each
                        start += 1
                return
            except NewEra as era:
                if era.inherited < start:
                    raise
                kept = "which has every leaf that has been followed so far"
                on_notice(Notice("new_era", f"The ledger has begun a new era, {era.origin}, {kept}"))
                origin = era.origin


async def _leaves(server: Server, origin: str, start: int, end: int | None) -> AsyncGenerator[Followed, None]:
    if end is not None and start >= end:
        return
    path = f"/ledger/feed?{urlencode({'from': start, 'origin': origin})}"
    last: int | None = None
    async with aclosing(server.feed(path, lambda: last)) as messages:
        async for message in messages:
            found = decoded(message, Followed)
            if found.index != (last := start if last is None else last + 1):
                raise Refusal("bad_answer", f"The server sent leaf {found.index:,} in place of leaf {last:,}")
            yield replace(found, origin=origin)
            if last + 1 == end:
                return
