"""Making a seek and following it to its table."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from meldhall.names.spelling import HouseBot
from meldhall.reading.histories import Histories
from meldhall.reading.ratings import ratings_of
from meldhall.seeks.seating import placements
from meldhall.seeks.seek import Placement, Seek, Why
from meldhall.store.interface import Store
from meldhall.store.seeks import StoredSeek
from meldhall.stream.command import command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Now
from meldhall.table.ending import circumstances
from meldhall.table.events import Player
from meldhall.table.stream_type import TABLE
from meldhall.worker.caller import Caller, Unanswered
from meldhall_services.gateway.accounts import Accounts
from meldhall_services.gateway.batching import Batched, batched_histories
from meldhall_services.gateway.seeking.matchmaker import MOST_WAITING, Matchmaker

MOST_AN_ACCOUNT = 20  # waiting at once


class Seeks:
    def __init__(self, store: Store, histories: Histories, accounts: Accounts, caller: Caller, now: Now) -> None:
        self._seeks = store.seeks
        self._store = store
        self._table = batched_histories(histories)
        self._add = Batched(self._add_all)
        self.stored = Batched(self._read_all)
        self.rating = Batched(self._ratings)
        self._caller = caller
        self._now = now
        self._closed = False
        self.matchmaker = Matchmaker(store, accounts, now)

    async def make(self, seek: Seek) -> None:
        """A repeat changes nothing."""
        if self.matchmaker.waiting >= MOST_WAITING:
            raise Unanswered(f"This server takes {MOST_WAITING:,} seeks at once")
        await self._add(seek)
        self.matchmaker.stir()

    async def follow(self, seek: str, seconds: float = 0) -> StoredSeek | None:
        """As it stands, after up to that long if it is waiting. If it is matched, its table is open."""
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        while True:
            stored = await self.stored(seek)
            if stored and stored.placement and await self._was_called_off(stored.seek, stored.placement):
                continue
            if not stored or stored.status != "waiting":
                return stored
            self.matchmaker.asked_about(seek)
            if loop.time() >= until or self._closed:
                return stored
            with suppress(TimeoutError), self.matchmaker.watching(seek) as changed:
                async with asyncio.timeout_at(until):
                    await changed.wait()

    async def cancel(self, seek: str) -> None:
        await self._seeks.end([seek], "cancelled")

    async def fill_with_bots(self, seek: Seek, bot: HouseBot) -> None:
        """Unless it has been matched meanwhile."""
        count = len(seek.terms.seats) - 1
        names = [f"{bot.title()} bot" + f" {number + 1}" * (count > 1) for number in range(count)]
        terms = replace(seek.terms, seats=(None, *(Player(name, bot=bot) for name in names)))
        await self._seeks.place_alone(seek.id, placements([seek], terms, bot, self._now())[seek.id])

    def close(self) -> None:
        """Answer everyone who is waiting, so that they ask again elsewhere."""
        self._closed = True
        self.matchmaker.wake_all()

    async def _add_all(self, seeks: list[Seek]) -> list[Refusal | None]:
        waiting = await self._seeks.waiting_of([s.seeker.account for s in seeks if s.seeker.account], self._now())
        refusals: list[Refusal | None] = []
        for seek in seeks:
            own = waiting[seek.seeker.account] if seek.seeker.account else set()
            if seek.id not in own and len(own) >= MOST_AN_ACCOUNT:
                refusals.append(Refusal("too_many_waiting", f"An account may have {MOST_AN_ACCOUNT} seeks at once"))
            else:
                own.add(seek.id)
                refusals.append(None)
        await self._seeks.add(seek for seek, refusal in zip(seeks, refusals, strict=True) if not refusal)
        return refusals

    async def _read_all(self, ids: list[str]) -> list[StoredSeek | None]:
        return list(map((await self._seeks.several(ids)).get, ids))

    async def _ratings(self, asked: list[tuple[str, str]]) -> list[int | None]:
        """Of each game and account."""
        found = {}
        for rules in dict.fromkeys(rules for rules, _ in asked):
            found[rules] = await ratings_of(self._store, rules, [account for game, account in asked if game == rules])
        return [found[rules].get(account) for rules, account in asked]

    async def _was_called_off(self, seek: Seek, placement: Placement) -> bool:
        """Opens the table if nobody has. If it was called off, an open seek whose owner came waits again."""
        history = await self._table(placement.table)
        if not history.seq:
            await self._caller.ask(order(placement.table, placement.opening, command_id(placement.table, "open")))
            return False
        table = history.of(TABLE)
        if circumstances(table).stop != "called_off":
            return False
        came = table.seat_states[placement.seat].sat
        why: Why | None = "did_not_come" if not came else None if seek.kind == "open" else "called_off"
        await self._seeks.unplace(seek.id, placement.table, why, self._now())
        return True
