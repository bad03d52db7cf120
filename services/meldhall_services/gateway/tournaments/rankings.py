"""The latest standings of a few tournaments, kept since a whole hall asks for them at once."""

from cachetools import LRUCache

from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament

MOST_RANKED = 16  # tournaments


class Rankings:
    def __init__(self) -> None:
        self._ranked: LRUCache[str, tuple[str, list[Standing]]] = LRUCache(MOST_RANKED)  # with the hash they are for

    def of(self, tournament: Tournament) -> list[Standing]:
        known = self._ranked.get(tournament.id)
        if not known or known[0] != tournament.hash:
            known = self._ranked[tournament.id] = tournament.hash, standings(tournament)
        return known[1]
