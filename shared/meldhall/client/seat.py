"""Playing one seat at one table, from sitting down to the end of the match."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from msgspec import Struct

from meldhall.bots import Strategy, Turn
from meldhall.client.account import Account, own_seat, token_at
from meldhall.client.account_secret import draw_entropy, seeds_at
from meldhall.client.chain import Chain, Frame
from meldhall.client.links import Carried, generation_of
from meldhall.client.own_key import OwnKey
from meldhall.client.saved import Receipts, Saved, Sent
from meldhall.client.seat_checks import SeatChecks
from meldhall.client.server import Server
from meldhall.client.table_socket import IllegalMove, TableSocket
from meldhall.rules.notation import parse_move, write_move
from meldhall.stream.refusal import Refusal
from meldhall.table.view import View


@dataclass(frozen=True)
class PlaySettings:
    """What stays the same from table to table."""

    server: Server
    strategy: Strategy
    folder: Path
    receipts: Receipts
    key: str | None
    on_frame: Callable[[Frame[View]], None] | None
    carried: Carried
    account: Account | None = None


class _Seated(Struct):
    token: str


class SeatPlayer:
    """One task reads the table and another answers it, so that a slow strategy holds up nothing but its own move."""

    def __init__(self, player: PlaySettings, table: str, seat: int) -> None:
        server = self._server = player.server
        self._player = player
        self._table = table
        self._saved = Saved(player.folder, f"{table}.{seat}", server.url)
        self._seat = seat
        kept, secret = self._saved.kept, player.account.secret if player.account else None
        if secret:
            own, lent = seeds_at(secret, table, seat)
            self._key = OwnKey(table, seat, own, spare=(lent, kept.seed))
        else:
            self._key = OwnKey(table, seat, *self._take_carried(player.carried))
        self._checks = SeatChecks(table, seat, kept, server.warn, self._key, secret)
        self._chain = Chain(table, View, player.key, server.warn, player.receipts.entries)
        self._news = asyncio.Event()
        self._may_reveal = asyncio.Event()
        self._view: View  # the latest, once there has been news

    async def sit_by_invitation(self, invitation: str) -> str:
        """The seat's token. One that was saved before the host replaced the invitation is of no use."""
        kept = self._saved.kept
        if not kept.token or generation_of(kept.token) < generation_of(invitation):
            kept.token = await self._sit(invitation)
            self._saved.save()
        return kept.token

    async def sit_by_token(self, token: str) -> str:
        """A seat's own token is good whether or not it gets to sit: it may be taking over, or too late."""
        try:
            await self._sit(token)
        except Refusal as refusal:
            if refusal.code not in ("seat_taken", "match_over"):
                raise
            self._checks.takes_over = True
        return token

    async def sit_as(self, account: Account, invitation: str) -> str:
        """The seat's token, whichever of the account's devices sits. The invitation is needed if none has."""
        kept, own = self._saved.kept, await own_seat(self._server, account, self._table)
        if not (own and own.sat):
            if not kept.sat_key and not kept.token:
                kept.entropy = draw_entropy(account.secret, self._table, self._seat)
            kept.sat_key = self._key.key
            self._saved.save()
            try:
                return await (self._sit(own.token) if own else self.sit_by_invitation(invitation))
            except Refusal as refusal:
                if refusal.code not in ("seat_taken", "match_over"):
                    raise
                if not (own := await own_seat(self._server, account, self._table)):
                    raise
                if not own.sat and not own.token.startswith("seat."):  # a tournament's is good all the same
                    raise
                kept.sat_key = None
        self._checks.takes_over = not kept.sat_key
        self._key.hand_over = own.rekey.sig if own.rekey else None
        return own.token

    async def play(self, token: str) -> View:
        """The last view of the match."""
        socket = TableSocket(self._server, self._table, token)
        try:
            async with asyncio.TaskGroup() as tasks:
                answering = tasks.create_task(self._answer(socket))
                revealing = tasks.create_task(self._reveal(token))
                await self._follow(socket)
                answering.cancel()
                revealing.cancel()
        except ExceptionGroup as failures:
            failure = failures.exceptions[0]
            if isinstance(failure, IllegalMove):
                self._forget_move()
            if isinstance(failure, Refusal) and failure.code == "link_replaced":
                await self._check_public_log()
            raise failure from failure.__cause__
        return self._view

    def _take_carried(self, carried: Carried) -> tuple[str, str | None]:
        """The seed of the key to sign with, and the hand-over to it if the link has one for this table."""
        kept = self._saved.kept
        if carried.entropy:  # the other device has sat
            kept.entropy, kept.sits_with_key = carried.entropy, carried.has_key
        kept.seed = carried.seed or kept.seed
        return kept.seed, carried.hand_over if carried.table == self._table else None

    async def _sit(self, token: str) -> str:
        kept = self._saved.kept
        body = {"commitment": self._checks.commitment} | ({"key": self._key.key} if kept.sits_with_key else {})
        if account := self._player.account:
            body["account"] = token_at(self._server, account)
        try:
            return (await self._server.post(f"/tables/{self._table}/sit", body, _Seated, token, kept.key)).token
        except Refusal as refusal:
            if refusal.code != "bad_request" or not kept.sits_with_key or account:
                raise
        kept.sits_with_key = False  # an older server refuses a field that it does not know
        self._saved.save()
        return await self._sit(token)

    async def _check_public_log(self) -> None:
        """A server that has taken back its history disowns the token too, and the receipts must still show it."""
        async with aclosing(self._server.feed(f"/tables/{self._table}/feed", self._chain.position)) as messages:
            while not self._chain.take(await anext(messages)):
                pass

    async def _follow(self, socket: TableSocket) -> None:
        async with aclosing(socket.frames(self._chain.position)) as messages:
            async for message in messages:
                if frame := self._chain.take(message):
                    self._see(frame)
                    if frame.view.status == "ended":
                        return

    def _see(self, frame: Frame[View]) -> None:
        kept = self._saved.kept
        if self._checks.takes_over and not kept.sent:  # the moves so far were another device's to make
            kept.sent = Sent(frame.seq, None)
        self._player.receipts.keep(frame.entries)
        for entry in frame.entries:
            self._checks.see(entry)
        self._view = frame.view
        self._news.set()
        if self._checks.should_reveal:
            self._may_reveal.set()
        if self._player.on_frame:
            self._player.on_frame(frame)

    async def _answer(self, socket: TableSocket) -> None:
        answered = 0
        while True:
            await self._news.wait()
            self._news.clear()
            if self._view.legal and self._view.seq > answered and (move := await self._choose()):
                answered = self._view.seq
                request = self._key.request(move)
                if "sig" not in request and not self._checks.takes_over:
                    self._checks.warn_of_key()
                await socket.move(request)

    async def _reveal(self, token: str) -> None:
        """In a task of its own: the cards may be dealt, and the clock run, while the answer is still missing."""
        await self._may_reveal.wait()
        kept = self._saved.kept
        try:
            await self._server.post(f"/tables/{self._table}/reveal", {"entropy": kept.entropy}, object, token, kept.key)
        except Refusal as refusal:
            if refusal.code not in ("already_revealed", "too_late", "match_over"):
                raise

    async def _choose(self) -> str | None:
        """None if the turn passed meanwhile. A decision is made once: after a pause or a restart it is sent again."""
        kept, view = self._saved.kept, self._view
        if not kept.sent or not kept.sent.move or kept.sent.after < self._checks.changed:
            move = await _think(self._player.strategy, self._checks.turn(view))
            if self._checks.changed > view.seq:
                return None
            kept.sent = Sent(view.seq, _readable(move))
            self._saved.save()
        return kept.sent.move if self._view.legal else None

    def _forget_move(self) -> None:
        """So that a strategy that has been mended is asked again."""
        kept = self._saved.kept
        kept.sent = kept.sent and Sent(kept.sent.after, None)
        self._saved.save()


async def _think(strategy: Strategy, turn: Turn) -> object:
    """On a daemon thread, since a pool's would keep the process from ending until the strategy did."""
    thought: Future[str] = Future()
    thought.set_running_or_notify_cancel()

    def think() -> None:
        try:
            thought.set_result(strategy(turn))
        except StopIteration as error:  # which an asyncio future refuses
            failure = RuntimeError("The strategy raised StopIteration")
            failure.__cause__ = error
            thought.set_exception(failure)
        except BaseException as error:
            thought.set_exception(error)

    Thread(target=think, name="strategy", daemon=True).start()
    return await asyncio.wrap_future(thought)


def _readable(move: object) -> str:
    if not isinstance(move, str):
        raise IllegalMove("bad_record", move, "a move is text, such as one of `turn.legal`")
    try:
        return write_move(parse_move(move))
    except Refusal as refusal:
        raise IllegalMove(refusal.code, move, refusal.message) from None
