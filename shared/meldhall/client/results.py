"""Giving the result of a tournament's match that was played with real cards."""

import os
from collections.abc import Sequence
from contextlib import aclosing

from msgspec import Struct

from meldhall.client.entrant import claimed_token
from meldhall.client.links import Link
from meldhall.client.notices import log_notice
from meldhall.client.saved import seats_folder
from meldhall.client.server import PATIENCE, Server
from meldhall.stream.refusal import Refusal
from meldhall.tournament.views.rounds import FixtureView


class _Stored(Struct):
    table: FixtureView


async def report_result(
    link: str,
    round: int,
    table: int,
    totals: Sequence[int] | None = None,
    *,
    places: Sequence[int] | None = None,
    absent: Sequence[int] = (),
    record: str | None = None,
    folder: str | os.PathLike[str] | None = None,
    patience: float = PATIENCE,
) -> FixtureView:
    """A player's report, by their personal link, which it claims as `play` does. The same from another confirms it.

    `table` is its number in the round. `totals` and `places` are by seat, and `absent` has players' numbers.
    """
    target = _tournament(link)
    body = {"round": round, "table": table, "totals": totals, "places": places, "absent": absent, "record": record}
    async with aclosing(Server(target.url, patience, log_notice)) as server:
        token = await claimed_token(server, target, seats_folder(folder))
        return (await server.post(f"/tournaments/{target.stream}/report", body, _Stored, token)).table


async def enter_result(
    link: str,
    round: int,
    table: int,
    totals: Sequence[int] | None = None,
    *,
    places: Sequence[int] | None = None,
    absent: Sequence[int] = (),
    record: str | None = None,
    author: str = "director",
    replace: bool = False,
    patience: float = PATIENCE,
) -> FixtureView:
    """The same by the director's link. It needs no confirming, and with `replace` takes the place of an earlier one."""
    target = _tournament(link)
    body = {"round": round, "table": table, "totals": totals, "places": places, "absent": absent, "record": record}
    async with aclosing(Server(target.url, patience, log_notice)) as server:
        path, signed = f"/tournaments/{target.stream}/results", body | {"author": author, "replace": replace}
        return (await server.post(path, signed, _Stored, target.token)).table


def _tournament(link: str) -> Link:
    target = Link.read(link)
    if target.kind != "tournament":
        raise Refusal("bad_link", "A result needs a tournament's link, and this is a table's")
    return target
