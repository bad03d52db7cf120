"""The latest standings of a few tournaments, kept since a whole hall asks for them at once."""

from cachetools import LRUCache

from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament

MOST_RANKED = 16


class Rankings:
    def __init__(self) -> None:
        self._ranked: LRUCache[str, list[Standing]] = LRUCache(MOST_RANKED)  # by the hash of the entry they follow

    def of(self, tournament: Tournament) -> list[Standing]:
        if tournament.hash not in self._ranked:
            self._ranked[tournament.hash] = standings(tournament)
        return self._ranked[tournament.hash]
