"""From a link to the token that its player has there: an account's from the server, and a guest's from their file."""

import os
from dataclasses import replace

from msgspec import Struct

from meldhall.client.account import Account, own_seat, token_at
from meldhall.client.links import Link
from meldhall.client.saved import saved_token, seats_folder
from meldhall.client.server import Server
from meldhall.stream.refusal import Refusal


class _Claimed(Struct):
    token: str


async def link_of(server: Server, account: Account, link: Link) -> Link:
    """With the account's own token if it has a seat or place there, and else with the one by which it is to get one."""
    what = "seat at" if link.kind == "table" else "place in"
    if token := await _own_token(server, account, link):
        own = replace(link, token=token, rest="")
        if link.token and link.holder().number != own.holder().number:
            raise Refusal("other_seat", f"{account.handle} has another {what} {link.stream} than this link's")
        return own
    if not link.token or link.holder().role not in ("invitation", "link"):
        raise Refusal("no_seat", f"{account.handle} has no {what} {link.stream}, and this link invites to none")
    return link


async def seat_token(server: Server, link: Link, account: Account | None, folder: str | os.PathLike[str] | None) -> str:
    """Of a seat that has been taken."""
    if link.kind != "table":
        raise Refusal("bad_link", "This needs a table's link")
    if account and (own := await own_seat(server, account, link.stream)):
        token = own.token if own.sat else None
    elif account and not link.token:
        token = None
    elif (holder := link.holder()).role == "seat":
        token = link.token
    else:
        token = saved_token(seats_folder(folder), f"{link.stream}.{holder.number}", server.url)
    if not token:
        raise Refusal("no_seat", f"No seat at {link.stream} has been taken by this account, or from this folder")
    return token


async def _own_token(server: Server, account: Account, link: Link) -> str | None:
    if link.kind == "table":
        seat = await own_seat(server, account, link.stream)
        return seat.token if seat else None
    place = await server.find(f"/tournaments/{link.stream}/player", _Claimed, token_at(server, account))
    return place.token if place else None
