"""`meldhall bot --seek`: a bot's account finds games and plays them, one after another."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from meldhall.bots import Strategy
from meldhall.client import Account, Challenge, Clock, Refusal, View, accept, play, seek
from meldhall.client.account import holdings_of
from meldhall.client.links import Link
from meldhall.client.server import Server
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.cli.play.player import result_word
from meldhall_services.cli.play.watch import Narrator, show_notice
from meldhall_services.cli.terminal.output import counted, say, warn

# Seconds.
LOOK_EVERY = 2.0  # for challenges, and for a table that an earlier run's seek has led to
TIME_TO_ACCEPT = 20.0
TIME_TO_RATE = 10.0
RATED_YET_EVERY = 0.2

_TABLE_LOST = ("match_over", "unknown_table", "link_replaced", "no_seat", "other_key")  # which spoil no other game


@dataclass(frozen=True)
class Wanted:
    """The games to seek. `games` is how many to play, or None for no end."""

    rules: str
    rated: bool
    seats: int
    clock: Clock
    games: int | None
    house_bot_after: int | None
    house_bot: str

    def __str__(self) -> str:
        kind, clock = "rated" if self.rated else "casual", self.clock
        return f"{kind} {self.rules} for {self.seats}, with {clock.turn} s a turn and a bank of {clock.bank} s"

    def suits(self, challenge: Challenge) -> bool:
        """With another clock a challenger could hold the bot for days, or leave it no time to think."""
        return challenge.clock == self.clock and (self.rated or not challenge.rated)


@dataclass(frozen=True)
class Playing:
    strategy: Strategy
    folder: Path
    key: str | None
    patience: float
    verbose: bool


class _Change(Struct):
    before: int
    after: int
    provisional: bool


class _Changes(Struct):
    status: str
    seats: list[_Change]


async def run(file: AccountFile, wanted: Wanted, playing: Playing) -> None:
    """Until its games are played, or a signal comes."""
    seeker, loop = SeekingBot(file, wanted, playing), asyncio.get_running_loop()
    work = asyncio.create_task(seeker.run())
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(work.cancel))
    with suppress(asyncio.CancelledError):
        await work
    say(
        f"Played {counted(seeker.played, 'game')}. Receipts for `meldhall verify --receipt` are in {playing.folder}",
        "dim",
    )
    for table in seeker.unfinished:
        warn(f"The clock runs on at {file.url}/tables/{table}. Run this again to resume")


class SeekingBot:
    """It takes only the account's seats at its own game and outside tournaments, so that others may run beside it."""

    def __init__(self, file: AccountFile, wanted: Wanted, playing: Playing) -> None:
        self._file = file
        self._wanted = wanted
        self._playing = playing
        self._done: set[str] = set()  # tables and challenges that have come to nothing, and may still be listed
        self._account: Account
        self._server: Server
        self.played = 0
        self.unfinished: set[str] = set()

    async def run(self) -> None:
        self._account = await self._file.bots_account(self._playing.patience)
        say(f"{self._account.handle} seeks {self._wanted}, at {self._file.url}")
        async with aclosing(Server(self._file.url, self._playing.patience, show_notice)) as self._server:
            while self._wanted.games is None or self.played < self._wanted.games:
                try:
                    await _all(*map(self._play, await self._next_tables()))
                except Refusal as refusal:
                    if refusal.code != "signed_out":
                        raise
                    # The file has another token if the secret was replaced from this home.
                    self._account = await self._file.bots_account(self._playing.patience)

    async def _next_tables(self) -> list[str]:
        """Their links. There are none if something has come up that the next call will find."""
        tables, challenge = await self._look()
        for table in tables:
            say(f"Resuming {self._file.url}/tables/{table}")
        if tables:
            return [f"{self._file.url}/tables/{table}" for table in tables]
        return await (self._accept(challenge) if challenge else self._seek())

    async def _look(self) -> tuple[list[str], Challenge | None]:
        """The tables in play, and a challenge to accept. Any other is declined, so that nobody waits in vain."""
        held, wanted = await holdings_of(self._server, self._account), self._wanted
        tables = [each.id for each in held.tables if each.rules == wanted.rules and not each.tournament]
        challenges = [each for each in held.challenges if each.rules == wanted.rules and each.id not in self._done]
        for each in challenges:
            if not wanted.suits(each):
                with suppress(Refusal):
                    await self._account.decline(each)
                say(f"Declined a challenge by {each.name} on other terms")
        return [each for each in tables if each not in self._done], next(filter(wanted.suits, challenges), None)

    async def _accept(self, challenge: Challenge) -> list[str]:
        try:
            async with asyncio.timeout(TIME_TO_ACCEPT):
                link = await accept(self._account, challenge, patience=self._playing.patience, on_notice=show_notice)
        except (Refusal, TimeoutError):  # it was withdrawn; anything worse will stop the next request too
            self._done.add(challenge.id)
            return []
        say(f"Accepted a challenge by {challenge.name}")
        return [link]

    async def _seek(self) -> list[str]:
        wanted = self._wanted
        seeking = asyncio.create_task(
            seek(
                self._file.url,
                wanted.rules,
                account=self._account,
                rated=wanted.rated,
                seats=wanted.seats,
                clock=wanted.clock,
                house_bot_after=wanted.house_bot_after,
                house_bot=wanted.house_bot,
                patience=self._playing.patience,
                on_notice=show_notice,
            )
        )
        try:
            while not (await asyncio.wait([seeking], timeout=LOOK_EVERY))[0]:
                if any(await self._look()) and not seeking.done():
                    return []
            return [seeking.result()]
        finally:
            seeking.cancel()
            await asyncio.gather(seeking, return_exceptions=True)

    async def _play(self, link: str) -> None:
        playing, table = self._playing, Link.read(link).stream
        self.unfinished.add(table)
        try:
            report = await play(
                link,
                playing.strategy,
                account=self._account,
                folder=playing.folder,
                key=playing.key,
                patience=playing.patience,
                on_frame=Narrator().show if playing.verbose else None,
                on_notice=show_notice,
            )
        except Refusal as refusal:
            if refusal.code not in _TABLE_LOST:
                raise
            self._done.add(table)
            self.unfinished.discard(table)
            warn(f"meldhall: Left {table}: {refusal.message}")
            return
        self.unfinished.discard(table)
        [view], change = report.tables, ""
        self.played += bool(view.ending and view.ending.places)
        try:
            change = await self._rating_change(view)
        finally:
            say(f"{_outcome(view)}{change}  {self._file.url}/tables/{table}")

    async def _rating_change(self, view: View) -> str:
        if not (view.ending and view.ending.places):
            return ""
        path = f"/tables/{view.id}/ratings"
        try:
            async with asyncio.timeout(TIME_TO_RATE):
                while (changes := await self._server.get(path, _Changes)).status == "pending":  # noqa: ASYNC110
                    await asyncio.sleep(RATED_YET_EVERY)
        except TimeoutError:
            return " Not rated yet."
        if changes.status != "rated":
            return " Not rated."
        own = changes.seats[view.seat or 0]
        return f" Rating {own.after}{'?' * own.provisional} ({own.after - own.before:+})."


def _outcome(view: View) -> str:
    ending, seat = view.ending, view.seat or 0
    if not (ending and ending.places):
        return str(ending or "The match has ended.")
    others = [number for number in range(len(view.seats)) if number != seat]
    names = ", ".join(
        view.seats[each].name + f" ({(ending.seats[each] or '').lower()})" * bool(ending.seats[each]) for each in others
    )
    totals = " to ".join(str(ending.totals[each]) for each in (seat, *others))
    own = f" ({way.lower()})" if (way := ending.seats[seat]) else ""
    return f"{result_word(ending.places, seat)}{own} against {names}, {totals}."


async def _all(*games: Awaitable[None]) -> None:
    """The first failure stops the others, and is raised as it is."""
    tasks = [asyncio.ensure_future(game) for game in games]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
