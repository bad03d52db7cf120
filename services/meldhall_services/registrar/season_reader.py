"""The registrar's I/O: it reads a season's club and events before it brings the season up to date."""

from meldhall.club.season_entries import due
from meldhall.club.stream_type import CLUB
from meldhall.reading.histories import Histories
from meldhall.season.decide import UpdateSeason, UpdateWithEvents
from meldhall.season.state import Season
from meldhall.stream.command import Command
from meldhall.tournament.stream_type import TOURNAMENT


class SeasonReader:
    def __init__(self, histories: Histories) -> None:
        self._histories = histories

    async def prepare(self, season: Season, command: Command) -> Command:
        if season.closed or not isinstance(command, UpdateSeason):
            return command
        club = (await self._histories.current(season.opened.club)).of(CLUB)
        uncounted = [*season.awaited, *club.season(season.id).events[len(season.legs) :]]
        found = await self._histories.several(uncounted)
        tournaments = {id_: each.state for id_, each in found.items() if each.stream_type is TOURNAMENT}
        return UpdateWithEvents(tuple(due(club, season, tournaments)))
