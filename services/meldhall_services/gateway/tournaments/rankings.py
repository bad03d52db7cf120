"""The latest standings of a few tournaments, kept since a whole hall asks for them at once."""

from collections import OrderedDict

from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament

MOST_RANKED = 16  # tournaments


class Rankings:
    def __init__(self) -> None:
        self._ranked: OrderedDict[str, tuple[str, list[Standing]]] = OrderedDict()  # by id, with the hash they are for

    def of(self, tournament: Tournament) -> list[Standing]:
        known = self._ranked.pop(tournament.id, None)
        if not known or known[0] != tournament.hash:
            known = tournament.hash, standings(tournament)
        self._ranked[tournament.id] = known
        if len(self._ranked) > MOST_RANKED:
            self._ranked.popitem(last=False)
        return known[1]
