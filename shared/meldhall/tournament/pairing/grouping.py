"""Swiss pairing for three or more seats: like scores together, then a bounded search that parts old opponents."""

from collections import Counter
from random import Random

from meldhall.tournament.pairing.field import Field

STEPS = 100  # of the search at most, and some more for each player
STEPS_A_PLAYER = 10
NEAREST = 64  # places away that a player may be moved in one step
TABU = 7  # steps for which a player who was moved stays put, so that the search leaves a dead end


def table_sizes(players: int, seats: int) -> list[int]:
    tables = -(-players // seats)
    size, larger = divmod(players, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def group(field: Field) -> list[tuple[int, ...]]:
    room = _Room(field)
    chance = Random(0)  # only breaks ties, so the same field is always seated in the same way
    best, fewest = room.seated(), room.repeats
    resting: dict[int, int] = {}
    for step in range(STEPS + STEPS_A_PLAYER * len(field.candidates)):
        if not room.repeats:
            break
        place = chance.choice(sorted(room.crowded))
        swaps = [
            (change, room.distance(place, other), chance.random(), other)
            for other, change in room.swaps(place)
            if resting.get(room.player[other], -1) < step or room.repeats + change < fewest
        ]
        if swaps:
            other = min(swaps)[-1]
            resting[room.player[place]] = resting[room.player[other]] = step + chance.randrange(TABU)
            room.swap(place, other)
        if room.repeats < fewest:
            best, fewest = room.seated(), room.repeats
    return best


class _Room:
    """Places at tables, numbered through the room, and who is at each."""

    def __init__(self, field: Field) -> None:
        order = field.dealt_out()
        self.player = [candidate.player for candidate in order]
        self._score = {candidate.player: candidate.score for candidate in order}
        self._due = [candidate.score for candidate in order]  # the score that belongs at each place
        self._met = {candidate.player: Counter(candidate.met) for candidate in order}
        self._tables: list[range] = []
        for size in table_sizes(len(order), field.seats):
            first = self._tables[-1].stop if self._tables else 0
            self._tables.append(range(first, first + size))
        self._table_at = [table for table in self._tables for _ in table]
        meetings = [self._meetings(player, place) for place, player in enumerate(self.player)]
        self.repeats = sum(meetings) // 2
        self.crowded = {place for place, count in enumerate(meetings) if count}

    def seated(self) -> list[tuple[int, ...]]:
        return [tuple(self.player[table.start : table.stop]) for table in self._tables]

    def swaps(self, place: int) -> list[tuple[int, int]]:
        """Each nearby place at another table, with the change in repeat meetings if the two players swapped."""
        nearby = range(max(0, place - NEAREST), min(len(self.player), place + NEAREST + 1))
        return [(other, self._change(place, other)) for other in nearby if other not in self._table_at[place]]

    def distance(self, place: int, other: int) -> int:
        """How far a swap leaves both players from their own scores."""
        one, two = self._score[self.player[place]], self._score[self.player[other]]
        return (one - self._due[other]) ** 2 + (two - self._due[place]) ** 2

    def swap(self, place: int, other: int) -> None:
        self.repeats += self._change(place, other)
        self.player[place], self.player[other] = self.player[other], self.player[place]
        touched = {*self._table_at[place], *self._table_at[other]}
        self.crowded -= touched
        self.crowded |= {each for each in touched if self._meetings(self.player[each], each)}

    def _change(self, place: int, other: int) -> int:
        one, two = self.player[place], self.player[other]
        before = self._meetings(one, place) + self._meetings(two, other)
        return self._meetings(one, other) + self._meetings(two, place) - before

    def _meetings(self, player: int, place: int) -> int:
        """How often the player has met those at the other places of that table."""
        met = self._met[player]
        return sum([met.get(self.player[other], 0) for other in self._table_at[place] if other != place])
