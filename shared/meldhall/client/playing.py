"""Playing whatever a link leads to."""

import os
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path

from msgspec import Struct

from meldhall.bots import Strategy
from meldhall.client.account import Account
from meldhall.client.chain import Frame
from meldhall.client.entrant import OnWait, TournamentPlayer
from meldhall.client.links import Link
from meldhall.client.notices import Notice, Warn, log_notice
from meldhall.client.own_tokens import link_of
from meldhall.client.saved import Receipts, seats_folder
from meldhall.client.seat import PlaySettings, SeatPlayer
from meldhall.client.server import PATIENCE, Server
from meldhall.table.view import View


class Report(Struct, frozen=True):
    """`tables` has the seat's last view of each table that this run played at, in order."""

    tables: tuple[View, ...]
    notices: tuple[Notice, ...]
    receipts: Path


async def play(
    link: str,
    strategy: Strategy,
    *,
    account: Account | None = None,
    folder: str | os.PathLike[str] | None = None,
    key: str | None = None,
    patience: float = PATIENCE,
    on_frame: Callable[[Frame[View]], None] | None = None,
    on_wait: OnWait | None = None,
    on_notice: Warn = log_notice,
) -> Report:
    """Play a table from its invitation, or a whole tournament from a personal link. Call it again to resume.

    `folder` keeps the seat's secrets and receipts. With `key`, no other key may sign the log. `patience` is how many
    seconds a server that is out of reach is waited for. `on_wait` is called whenever an entrant has no table.

    With `account` the seat or place is that account's, and once it is, any link to the table or tournament will do.
    """
    target, notices = Link.read(link), []

    def warn(notice: Notice) -> None:
        notices.append(notice)
        on_notice(notice)

    async with aclosing(Server(target.url, patience, warn)) as server:
        if account:
            target = await link_of(server, account, target)
        holder, carried, folder = target.holder(), target.carried(), seats_folder(folder)
        receipts = Receipts(folder, f"{target.stream}.{holder.number}")
        player = PlaySettings(server, strategy, folder, receipts, key, on_frame, carried, account)
        if target.kind == "tournament":
            tables = await TournamentPlayer(player, target, on_wait).play()
        else:
            seat = SeatPlayer(player, target.stream, holder.number)
            sit = seat.sit_by_invitation if holder.role == "invitation" else seat.sit_by_token
            tables = [await seat.play(await (seat.sit_as(account, target.token) if account else sit(target.token)))]
    return Report(tuple(tables), tuple(notices), receipts.path)
