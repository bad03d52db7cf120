"""Playing a whole tournament from a personal link."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from meldhall.client.account import Account, token_at
from meldhall.client.chain import Chain
from meldhall.client.links import Link
from meldhall.client.saved import Saved
from meldhall.client.seat import PlaySettings, SeatPlayer
from meldhall.client.server import Attempts, Server
from meldhall.log.entry import StreamId
from meldhall.stream.refusal import Refusal
from meldhall.table.view import View
from meldhall.tournament.views.overview import Overview, PlayerView
from meldhall.tournament.views.rounds import Whereabouts

OnWait = Callable[[Overview, PlayerView], None]

_OVER = ("finished", "closed")
ARRIVE_EVERY = 300.0  # seconds; an arrival holds for twice that


class _Claimed(Struct):
    token: str


class _Place(Struct):
    table: StreamId
    seat: int
    token: str


class _Me(Struct):
    tournament: Overview
    player: PlayerView
    seat: _Place | None
    whereabouts: Whereabouts | None = None


class TournamentPlayer:
    def __init__(self, player: PlaySettings, link: Link, on_wait: OnWait | None) -> None:
        server = self._server = player.server
        self._player = player
        self._link = link
        self._on_wait = on_wait
        self._path = f"/tournaments/{link.stream}"
        self._chain = Chain(link.stream, Overview, player.key, server.warn, player.receipts.entries)

    async def play(self) -> list[View]:
        """The last view of each table, once the last round has been played."""
        token = await claimed_token(self._server, self._link, self._player.folder, self._player.account)
        played: dict[str, View] = {}
        while True:
            me = await self._server.get(f"{self._path}/me", _Me, token)
            if me.seat and me.seat.table not in played:  # a seat stays until its result has been recorded
                played[me.seat.table] = await self._play_at(me.seat)
                continue
            if me.player.attendance == "expected" and me.tournament.status not in _OVER:
                await self._server.post(f"{self._path}/check-in", {"players": [me.player.player]}, object, token)
                me.player = replace(me.player, attendance="present")
            if self._on_wait and me.tournament.status not in _OVER:
                self._on_wait(me.tournament, me.player)
            with suppress(TimeoutError):
                async with asyncio.timeout(ARRIVE_EVERY if await self._arrive(me, token) else None):
                    if (await self._next_seating(me.tournament)).status in _OVER:
                        return list(played.values())

    async def _arrive(self, me: _Me, token: str) -> bool:
        """Whether the player's table is one that opens once all have arrived."""
        table = me.whereabouts and me.whereabouts.table
        if not table or not table.scorecard or table.scorecard.status != "waiting" or not table.scorecard.opens_online:
            return False
        try:
            await self._server.post(
                f"{self._path}/arrive", {"round": table.round, "table": table.number}, object, token
            )
        except Refusal as refusal:
            if refusal.code not in ("not_in_play", "played_online", "real_cards", "forfeited"):  # overtaken by events
                raise
        return True

    async def _play_at(self, place: _Place) -> View:
        seat, attempts = SeatPlayer(self._player, place.table, place.seat), Attempts(self._server)
        account = self._player.account
        while True:
            try:
                token = await (seat.sit_as(account, place.token) if account else seat.sit_by_token(place.token))
            except Refusal as refusal:
                if refusal.code != "unknown_table":  # a table opens a moment after its round starts
                    raise
                await attempts.failed(refusal)
            else:
                return await seat.play(token)

    async def _next_seating(self, known: Overview) -> Overview:
        """Follows the tournament's log until somebody may have a new table, or it is over."""
        async with aclosing(self._server.feed(f"{self._path}/feed", self._chain.position)) as messages:
            while True:
                if frame := self._chain.take(await anext(messages)):
                    self._player.receipts.keep(frame.entries)
                    if frame.view.seating != known.seating or frame.view.status in _OVER:
                        return frame.view


async def claimed_token(server: Server, link: Link, folder: Path, account: Account | None = None) -> str:
    """The file is for one link, since the director may replace it with another. A restore may undo its claim."""
    holder, path = link.holder(), f"/tournaments/{link.stream}"
    if holder.role == "player":
        return link.token
    if account:  # which finds its place again without a file
        return (await server.post(f"{path}/claim", {"account": token_at(server, account)}, _Claimed, link.token)).token
    saved = Saved(folder, f"{link.stream}.{holder.number}.{holder.generation}", link.url)
    if not saved.kept.token or not await _still_holds(server, path, saved.kept.token):
        claimed = await server.post(f"{path}/claim", None, _Claimed, link.token, saved.kept.key)
        saved.kept.token = claimed.token
        saved.save()
    return saved.kept.token


async def _still_holds(server: Server, path: str, token: str) -> bool:
    try:
        await server.get(f"{path}/me", _Me, token)
    except Refusal as refusal:
        if refusal.code != "link_replaced":
            raise
        return False
    return True
