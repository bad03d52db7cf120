"""The latest standings of a few tournaments and who is out of them, kept since a whole hall asks for them at once."""

from cachetools import LRUCache

from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.advancement import Out, outs

MOST_RANKED = 16

Edition = tuple[str, int]  # the hash of a tournament's last entry, and the version of its masks


class Rankings:
    def __init__(self) -> None:
        self._ranked: LRUCache[Edition, list[Standing]] = LRUCache(MOST_RANKED)
        self._outs: LRUCache[Edition, dict[int, Out]] = LRUCache(MOST_RANKED)

    def of(self, tournament: Tournament) -> list[Standing]:
        if (key := (tournament.hash, tournament.masked)) not in self._ranked:
            self._ranked[key] = standings(tournament)
        return self._ranked[key]

    def outs(self, tournament: Tournament) -> dict[int, Out]:
        if (key := (tournament.hash, tournament.masked)) not in self._outs:
            self._outs[key] = outs(tournament)
        return self._outs[key]
