"""Sending one of the fixed phrases to the other seats."""

import os
from contextlib import aclosing

from meldhall.client.account import Account
from meldhall.client.links import Link
from meldhall.client.notices import log_notice
from meldhall.client.own_tokens import seat_token
from meldhall.client.server import PATIENCE, Server


async def send_phrase(
    link: str,
    phrase: str,
    *,
    account: Account | None = None,
    folder: str | os.PathLike[str] | None = None,
    patience: float = PATIENCE,
) -> None:
    """Such as `good_game`. `link`, `account` and `folder` are those that the seat is played with."""
    target = Link.read(link)
    async with aclosing(Server(target.url, patience, log_notice)) as server:
        token = await seat_token(server, target, account, folder)
        await server.post(f"/tables/{target.stream}/phrases", {"phrase": phrase}, object, token)
