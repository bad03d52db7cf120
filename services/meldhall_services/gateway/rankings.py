"""The latest standings of a few tournaments and who is out of them, kept since a whole hall asks for them at once."""

from cachetools import LRUCache

from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.advancement import Out, outs

MOST_RANKED = 16


class Rankings:
    def __init__(self) -> None:
        self._ranked: LRUCache[str, list[Standing]] = LRUCache(MOST_RANKED)  # by the hash of the entry they follow
        self._outs: LRUCache[str, dict[int, Out]] = LRUCache(MOST_RANKED)

    def of(self, tournament: Tournament) -> list[Standing]:
        if tournament.hash not in self._ranked:
            self._ranked[tournament.hash] = standings(tournament)
        return self._ranked[tournament.hash]

    def outs(self, tournament: Tournament) -> dict[int, Out]:
        if tournament.hash not in self._outs:
            self._outs[tournament.hash] = outs(tournament)
        return self._outs[tournament.hash]
