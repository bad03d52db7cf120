"""Creating a table, and watching one."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing

from msgspec import Struct

from meldhall.client.chain import Chain, Frame
from meldhall.client.links import Link
from meldhall.client.notices import Warn, log_notice
from meldhall.client.server import PATIENCE, Server
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall.table.view import View


class HouseBot(Struct, frozen=True):
    """A seat that the server plays: `random`, `greedy`, `strong` or `master`."""

    strategy: str
    name: str | None = None


class NewTable(Struct, frozen=True):
    """`link` is for watching. `invitations` has a link for each seat that is no house bot's, in order.

    `host` is the token for `cancel_table` and `replace_invitation`.
    """

    id: str
    link: str
    invitations: tuple[str, ...]
    host: str = ""


class _Invited(Struct):
    link: str | None = None


class _Created(Struct):
    id: str
    seats: list[_Invited]
    host: str = ""  # an older server gives none


async def create_table(
    url: str,
    rules: str,
    seats: Sequence[str | HouseBot],
    *,
    options: Mapping[str, int | bool | str] | None = None,
    clock: Clock | None = None,
    rated: bool = False,
    unlisted: bool = False,
    token: str | None = None,
    patience: float = PATIENCE,
) -> NewTable:
    """A seat is a player's name or a house bot. `token` is the operator's, for a server that asks for it."""
    asked = [
        {"name": seat}
        if isinstance(seat, str)
        else {"name": seat.name or f"{seat.strategy.title()} bot", "bot": seat.strategy}
        for seat in seats
    ]
    body: dict[str, object] = {"rules": rules, "seats": asked, "options": dict(options or {}), "clock": clock}
    body |= {name: True for name, holds in (("rated", rated), ("unlisted", unlisted)) if holds}  # for older servers
    async with aclosing(Server(url, patience, log_notice)) as server:
        created = await server.post("/tables", body, _Created, token)
    invitations = tuple(seat.link for seat in created.seats if seat.link)
    return NewTable(created.id, f"{server.url}/tables/{created.id}", invitations, created.host)


async def cancel_table(table: NewTable, *, patience: float = PATIENCE) -> None:
    """Refused once every person has moved."""
    async with aclosing(Server(Link.read(table.link).url, patience, log_notice)) as server:
        await server.post(f"/tables/{table.id}/cancel", None, object, table.host)


async def replace_invitation(table: NewTable, seat: int, *, patience: float = PATIENCE) -> str:
    """A new link to the seat, counted from 0, which whoever has sat there loses. Refused after the deal."""
    async with aclosing(Server(Link.read(table.link).url, patience, log_notice)) as server:
        return (await server.post(f"/tables/{table.id}/invitations", {"seat": seat}, _Invited, table.host)).link or ""


async def watch(
    link: str,
    *,
    delay: int | None = None,
    key: str | None = None,
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> AsyncGenerator[Frame[View], None]:
    """A table's frames as a spectator sees them, from its first entry to its last.

    With `delay`, in seconds, it is the broadcast, in which all cards are face up.
    """
    target = Link.read(link)
    if target.kind != "table":
        raise Refusal("bad_link", "Watching needs a table's link; the tournament's page has one for each table")
    path = f"/tables/{target.stream}/" + ("feed" if delay is None else f"broadcast?delay={delay}")
    chain = Chain(target.stream, View, key, on_notice)
    async with (
        aclosing(Server(target.url, patience, on_notice)) as server,
        aclosing(server.feed(path, chain.position)) as messages,
    ):
        async for message in messages:
            if frame := chain.take(message):
                yield frame
                if frame.view.status == "ended":
                    return
