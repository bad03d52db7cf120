"""Reading a club with its seasons, and making good whatever they lack.

A secretary's decision is one entry in the club's stream. The tournament or the season's entries that follow from it are
asked for by whoever next reads the club, so no crash can leave half an event.
"""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache
from msgspec.structs import replace

from meldhall.club.entries import creation
from meldhall.club.results import Results
from meldhall.club.season_entries import due
from meldhall.club.state import Club
from meldhall.club.stream_type import CLUB
from meldhall.reading.histories import Histories
from meldhall.season.decide import OpenSeason, UpdateSeason
from meldhall.season.standings import added_up, awards_by_event
from meldhall.season.state import Season
from meldhall.season.stream_type import SEASON
from meldhall.season.views import SeasonTable
from meldhall.stream.command import Command, command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.throttle.cpu_share import CpuShare
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.worker.caller import Caller, Unanswered
from meldhall_services.gateway.grants import random_nonce
from meldhall_services.gateway.timekeeper import Timekeeper

MOST_CLUBS = 256  # whose tables and ratings are kept
MOST_TABLES = 1_024
LIVE_FRIENDLIES = 10  # the latest, which are looked at to see whether they are still in play
ROUNDS = 3  # passes that a season can need: one opens it, one brings it up to date, and one reads it


@dataclass
class Records:
    """A club and all that is derived from it, as of the heads in `edition`. A damaged season has no table.

    `results` moves on with the next edition, so use it before awaiting anything.
    """

    club: Club
    edition: tuple[str, ...]
    tables: dict[str, SeasonTable]
    results: Results
    unopened: list[str]
    behind: list[str]  # seasons that lack a decision of the club's
    is_current: bool = True
    members: int = field(init=False)
    newest: list[str] = field(init=False)  # the events
    awaited: dict[str, str] = field(init=False)  # the season of each event that has yet to be counted
    unsettled: list[str] = field(init=False)  # those, and the latest friendlies, oldest first

    def __post_init__(self) -> None:
        self.members = len(self.club.present("member"))
        self.newest = list(self.club.events)[::-1]
        self.awaited = {event: id_ for id_, table in self.tables.items() for event in table.awaited}
        events = self.club.events
        friendlies = [id_ for id_, each in events.items() if not each.planned.season and not each.withdrawn]
        latest = set(friendlies[-LIVE_FRIENDLIES:])
        self.unsettled = [id_ for id_ in events if id_ in self.awaited or id_ in latest]


@dataclass
class _Kept:
    records: Records | None = None
    results: Results = field(default_factory=Results)
    building: asyncio.Lock = field(default_factory=asyncio.Lock)


class Clubs:
    def __init__(self, histories: Histories, caller: Caller, timekeeper: Timekeeper, share: CpuShare) -> None:
        self._histories = histories
        self._caller = caller
        self._timekeeper = timekeeper
        self._share = share
        self._kept: LRUCache[str, _Kept] = LRUCache(MOST_CLUBS)
        self._tables: LRUCache[str, SeasonTable] = LRUCache(MOST_TABLES)  # by the season's hash

    async def club(self, club: str) -> Club:
        return (await self._histories.current(club)).of(CLUB)

    async def records(self, club: str, or_older: bool = True) -> Records:
        """Up to date. With `or_older`, a worker that is absent or silent leaves the reader with what is stored."""
        records = await self._read(club)
        try:
            for _ in range(ROUNDS):
                if (or_older and self._timekeeper.is_absent(UpdateSeason.role, club)) or not await self._make_good(
                    records
                ):
                    break
                records = await self._read(club)
        except Unanswered:
            if not or_older:
                raise
        while not records.is_current:
            records = await self._read(club)
        return records

    async def season(self, season: str) -> tuple[SeasonTable, Club | None]:
        """A season that was imported has no club here."""
        state = (await self._histories.current(season)).of(SEASON)
        with suppress(Refusal):
            records = await self.records(state.opened.club)
            if season in records.tables:
                return records.tables[season], records.club
        return await self._table(state), None

    async def tournaments(self, club: Club, events: list[str]) -> dict[str, Tournament]:
        """Any that is absent is created first. One that is damaged is left out."""
        found = await self._histories.several(events)
        if absent := [event for event, history in found.items() if not history.seq]:
            for event in absent:
                with suppress(Refusal):  # a rival has created it, or a newer program no longer would
                    await self._ask(event, replace(creation(club, club.event(event).planned), nonce=random_nonce()))
            found |= await self._histories.several(absent)
        return {event: history.state for event, history in found.items() if history.stream_type is TOURNAMENT}

    async def _make_good(self, records: Records) -> bool:
        """Whether any season was changed."""
        club = records.club
        for season in records.unopened:
            announced = club.season(season).announced
            await self._ask(season, OpenSeason(club.id, club.name, announced.title, announced.scoring))
        tournaments = await self.tournaments(club, list(records.awaited))
        behind = {*records.behind, *(records.awaited[id_] for id_, each in tournaments.items() if each.closed)}
        for season in sorted(behind):
            await self._ask(season, UpdateSeason())
        return bool(behind or records.unopened)

    async def _ask(self, stream: str, command: Command) -> None:
        await self._caller.ask(order(stream, command, command_id(stream, secrets.token_hex(16))))

    async def _read(self, id_: str) -> Records:
        club = await self.club(id_)
        kept = self._kept.setdefault(id_, _Kept())
        async with kept.building:  # the ratings are one fold, which nobody may read half-way
            club = self._histories.get(id_).history.state or club
            tables = kept.records.tables if kept.records else {}
            ended = {each: tables[each].season for each, told in club.seasons.items() if told.ended and each in tables}
            seasons = {each: season for each, season in ended.items() if season.closed}
            read = await self._histories.several(each for each in club.seasons if each not in seasons)
            seasons |= {each: history.state for each, history in read.items() if history.stream_type is SEASON}
            ordered = [seasons[each] for each in club.seasons if each in seasons]
            edition = club.hash, *(each.hash for each in ordered)
            if not kept.records or kept.records.edition != edition:
                if kept.records:
                    kept.records.is_current, kept.records = False, None
                async for _ in self._share.slices(id_, kept.results.catch_up(club, ordered)):
                    pass
                tables = {each.id: await self._table(each) for each in ordered}
                unopened = [each for each, history in read.items() if not history.seq]
                behind = [each.id for each in ordered if next(due(club, each, {}), None)]
                kept.records = Records(club, edition, tables, kept.results, unopened, behind)
            return kept.records

    async def _table(self, season: Season) -> SeasonTable:
        if (table := self._tables.get(season.hash)) is None:
            awards = [each async for some in self._share.slices(season.id, awards_by_event(season)) for each in some]
            async with self._share.turn(season.id):
                self._tables[season.hash] = table = SeasonTable(season, added_up(season, awards))
        return table
