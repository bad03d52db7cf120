"""The channel: which game in play is the best to watch. It is looked for only while somebody asks."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import msgspec

from meldhall.reading.histories import Histories
from meldhall.reading.ratings import ratings_of
from meldhall.store.interface import Search, Store
from meldhall.stream.stream_type import Now, PlayedBy
from meldhall.table.events import Player
from meldhall.table.state import Table
from meldhall.table.stream_type import TableSummary
from meldhall.throttle.cpu_share import CpuShare
from meldhall.tournament.state import Tournament
from meldhall_services.gateway.moderation import Moderation

FRESH_MS = 2_000  # for which one look at the store answers everybody
STALLED_MS = 200_000  # without an entry: more than a turn and a whole bank on a tournament's usual clock
BOTS_KEEP_MS = 300_000  # after this a game without people gives way to one with, since anyone can open an endless one
MOST_RANKED = 200  # the newest tables, with people and again with house bots alone
MOST_TRIED = 40  # of each of those, from the best down, to find one that has not stalled
TRIED_AT_ONCE = 8

Left = Literal["ended", "dropped"]


class Featured(NamedTuple):
    table: Table
    tournament: Tournament | None

    @property
    def is_final(self) -> bool:
        return _is_final(self.tournament)


class Channel:
    def __init__(self, store: Store, histories: Histories, moderation: Moderation, now: Now, share: CpuShare) -> None:
        self._store = store
        self._histories = histories
        self._moderation = moderation
        self._now = now
        self._share = share
        self._featured: Featured | None = None
        self._since = 0
        self._looked_at: int | None = None
        self._looking = asyncio.Lock()

    async def featured(self, watching: str | None) -> tuple[Featured | None, Left | None]:
        """The game to show, and if it is not the one that the asker is `watching`, what became of that.

        Each gateway chooses for itself. An asker keeps its game while that is fit, so no other gateway moves it.
        """
        chosen = await self._chosen()
        if not watching or (chosen and chosen.table.id == watching):
            return chosen, None
        tables = await self._tables([watching])
        if not tables or not self._is_public(table := tables[0]):
            return chosen, "dropped"
        if table.ended:
            return chosen, "ended"
        if not self._is_fit(table) or (chosen and _gives_way(table, chosen.table)):
            return chosen, "dropped"
        return await self._with_tournament(table), None

    async def _chosen(self) -> Featured | None:
        async with self._looking:
            is_fresh = self._looked_at is not None and 0 <= self._now() - self._looked_at < FRESH_MS
            if not is_fresh or (self._featured and not self._is_public(self._featured.table)):
                await self._look()
                self._looked_at = self._now()
            return self._featured

    async def _look(self) -> None:
        before = self._featured and self._featured.table.id
        table = next(filter(self._is_fit, await self._tables([before] if before else [])), None)
        if not table:
            table = await self._best("people") or await self._best("bots")
        elif not _people(table.opened.seats) and self._now() - self._since >= BOTS_KEEP_MS:
            rival = await self._best("people")
            table = rival if rival and _gives_way(table, rival) else table
        self._featured = await self._with_tournament(table) if table else None
        if table and table.id != before:
            self._since = self._now()

    async def _best(self, played_by: PlayedBy) -> Table | None:
        found = await self._store.search(Search(kind="table", ended=False, played_by=played_by, limit=MOST_RANKED))
        listed = await self._share.mapper(None)(
            lambda each: msgspec.json.decode(each.summary, type=TableSummary), found
        )
        ranked = await self._ranked(
            [each for each in listed if not self._moderation.is_hidden(each.id, each.tournament)]
        )
        for start in range(0, min(len(ranked), MOST_TRIED), TRIED_AT_ONCE):
            for table in await self._tables(ranked[start : start + TRIED_AT_ONCE]):
                if self._is_fit(table) and not table.paused:
                    return table
        return None

    async def _ranked(self, listed: Sequence[TableSummary]) -> list[str]:
        """Their ids, the best first. Equals stay as they were listed, which is the newest first."""
        tournaments = await self._histories.several({each.tournament for each in listed if each.tournament})
        finals = {stream for stream, history in tournaments.items() if _is_final(history.state)}
        accounts = defaultdict[str, set[str]](set)
        for each in listed:
            accounts[each.rules].update(seat.account for seat in each.seats if seat.account)
        ratings = {rules: await ratings_of(self._store, rules, ids) for rules, ids in accounts.items() if ids}

        def merit(table: TableSummary) -> tuple[float, ...]:
            known = ratings.get(table.rules, {})
            rating = fmean(known.get(seat.account or "", 0) for seat in table.seats)
            return min(_people(table.seats), 2), table.tournament in finals, table.rated, rating, bool(table.tournament)

        return [each.id for each in sorted(listed, key=merit, reverse=True)]

    async def _tables(self, ids: Sequence[str]) -> list[Table]:
        return [each.state for each in (await self._histories.several(ids)).values() if isinstance(each.state, Table)]

    async def _with_tournament(self, table: Table) -> Featured:
        found = await self._histories.several(filter(None, [table.opened.tournament]))
        return Featured(table, next((each.state for each in found.values()), None))

    def _is_public(self, table: Table) -> bool:
        return not table.opened.unlisted and not self._moderation.is_hidden(table.id, table.opened.tournament)

    def _is_fit(self, table: Table) -> bool:
        return self._is_public(table) and table.status == "playing" and self._now() - table.at < STALLED_MS


def _people(seats: Sequence[Player]) -> int:
    return sum(not seat.bot and not seat.bot_account for seat in seats)


def _gives_way(table: Table, rival: Table) -> bool:
    return not _people(table.opened.seats) and _people(rival.opened.seats) > 0


def _is_final(tournament: Tournament | None) -> bool:
    """Whether its round in play is the last of a knockout."""
    playing = tournament.playing if tournament else None
    return bool(playing and playing.format == "knockout" and len(playing.fixtures) == 1 and not playing.pairing.byes)
