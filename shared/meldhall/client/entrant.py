"""Playing a whole tournament from a personal link."""

from collections.abc import Callable
from contextlib import aclosing

from msgspec import Struct
from msgspec.structs import replace

from meldhall.client.account import token_at
from meldhall.client.chain import Chain
from meldhall.client.links import Link
from meldhall.client.saved import Saved
from meldhall.client.seat import PlaySettings, SeatPlayer
from meldhall.client.server import Attempts
from meldhall.log.entry import StreamId
from meldhall.stream.refusal import Refusal
from meldhall.table.view import View
from meldhall.tournament.views.overview import Overview, PlayerView

OnWait = Callable[[Overview, PlayerView], None]

_OVER = ("finished", "closed")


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
        token = await self._claim()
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
            if (await self._next_seating(me.tournament)).status in _OVER:
                return list(played.values())

    async def _claim(self) -> str:
        """The file is for one link, since the director may replace it with another. A restore may undo its claim."""
        link, holder = self._link, self._link.holder()
        if holder.role == "player":
            return link.token
        if account := self._player.account:  # which finds its place again without a file
            body = {"account": token_at(self._server, account)}
            return (await self._server.post(f"{self._path}/claim", body, _Claimed, link.token)).token
        saved = Saved(self._player.folder, f"{link.stream}.{holder.number}.{holder.generation}", link.url)
        if not saved.kept.token or not await self._still_holds(saved.kept.token):
            claimed = await self._server.post(f"{self._path}/claim", None, _Claimed, link.token, saved.kept.key)
            saved.kept.token = claimed.token
            saved.save()
        return saved.kept.token

    async def _still_holds(self, token: str) -> bool:
        try:
            await self._server.get(f"{self._path}/me", _Me, token)
        except Refusal as refusal:
            if refusal.code != "link_replaced":
                raise
            return False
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
