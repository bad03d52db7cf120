"""Whether a Swiss's later rounds can all be paired with no rematch and no second bye: a bounded, exact search."""

from collections.abc import Iterable, Iterator, Sequence

from meldhall.tournament.pairing.field import Field

BYE = 0  # stands for the bye as if it were a player, whom nobody should meet twice
MOST_STEPS = 200_000  # for one round's pairing, which take a few tenths of a second
MOST_STEPS_A_TRY = 20_000

Pairs = Sequence[tuple[int, int]]


class OutOfSteps(Exception):
    pass


def may_get_stuck(field: Field) -> bool:
    """If everyone can still meet half of the field in every round, there is a pairing whatever came before (Dirac)."""
    if field.seats != 2 or not field.later:
        return False
    smallest = min(map(len, field.later))
    used = max(len(set(each.met)) + each.byes for each in field.candidates + field.resting)
    byes = sum(bool(each.byes) for each in field.candidates + field.resting)
    return 2 * (max(used, byes) + len(field.later)) > smallest - 2


class LookAhead:
    """Sets of players are bit masks."""

    def __init__(self, field: Field) -> None:
        everyone = field.candidates + field.resting
        self._index = {player: n for n, player in enumerate([BYE, *(each.player for each in everyone)])}
        self._unmet = (
            self._mask(each.player for each in everyone if not each.byes),
            *(self._mask(self._index) & ~self._mask([each.player, *each.met, *[BYE] * each.byes]) for each in everyone),
        )
        rounds = [[each.player for each in field.candidates], *field.later]
        self._rounds = [self._mask([*players, *[BYE] * (len(players) % 2)]) for players in rounds]
        self._stuck: set[tuple[tuple[int, ...], int, int]] = set()
        self._steps, self._step_limit = 0, 0

    @property
    def is_spent(self) -> bool:
        return self._steps >= MOST_STEPS

    def longest_run(self) -> tuple[int, Pairs]:
        """For how many rounds, this one among them, rematches can be avoided; and a first round that does so."""
        players = list(self._index)
        for rounds in range(len(self._rounds), 0, -1):
            if (pairs := self._try(self._unmet, 0, rounds)) is not None:
                return rounds, [(players[one], players[other]) for one, other in pairs]
        return 0, ()

    def allows(self, pairs: Pairs, rounds: int) -> bool:
        """Whether, with these pairs now, so many rounds are known to need no rematch."""
        indexes = [(self._index[one], self._index[other]) for one, other in pairs]
        return self._try(_without(self._unmet, indexes), 1, rounds) is not None

    def _mask(self, players: Iterable[int]) -> int:
        return sum({1 << self._index[player] for player in players if player in self._index})

    def _try(self, unmet: tuple[int, ...], first: int, end: int) -> Pairs | None:
        self._step_limit = self._steps + MOST_STEPS_A_TRY
        try:
            return self._pair_rounds(unmet, first, end)
        except OutOfSteps:
            return None

    def _pair_rounds(self, unmet: tuple[int, ...], first: int, end: int) -> Pairs | None:
        """The pairs of round `first`, if it and all up to `end` can be paired."""
        if first == end:
            return ()
        rounds = self._rounds[first:end]
        is_short = any(each.bit_count() < sum(mask >> n & 1 for mask in rounds) for n, each in enumerate(unmet))
        if is_short or (unmet, first, end) in self._stuck:
            return None
        for pairs in self._pairings(unmet, self._rounds[first]):
            if self._pair_rounds(_without(unmet, pairs), first + 1, end) is not None:
                return pairs
        self._stuck.add((unmet, first, end))
        return None

    def _pairings(self, unmet: tuple[int, ...], players: int) -> Iterator[Pairs]:
        """Every way to pair these players. Whoever has the least choice goes first, which finds dead ends soonest."""
        if not players:
            yield ()
            return
        self._steps += players.bit_count()
        if self._steps > self._step_limit:
            raise OutOfSteps
        one = min(_members(players), key=lambda each: (unmet[each] & players).bit_count())
        for other in _members(unmet[one] & players):
            for rest in self._pairings(unmet, players ^ (1 << one | 1 << other)):
                yield ((one, other), *rest)


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _without(unmet: tuple[int, ...], pairs: Pairs) -> tuple[int, ...]:
    left = list(unmet)
    for one, other in pairs:
        left[one] &= ~(1 << other)
        left[other] &= ~(1 << one)
    return tuple(left)
