"""All that a Swiss pairing depends on."""

from itertools import groupby

from msgspec import Struct


class Candidate(Struct, frozen=True, gc=False):
    """`score` is in any one unit. `met` has each earlier opponent, once a meeting."""

    player: int
    score: int
    byes: int
    met: tuple[int, ...]


class Field(Struct, frozen=True, gc=False):
    """The players to be seated, best first, and the size of table asked for.

    `later` has the players of each Swiss round after this one, as far as is known. `resting` sit out only this one.
    """

    candidates: tuple[Candidate, ...]
    seats: int
    later: tuple[tuple[int, ...], ...] = ()
    resting: tuple[Candidate, ...] = ()

    def dealt_out(self) -> list[Candidate]:
        """By score, with each group of equal scores dealt over its tables like cards, so that its best do not meet."""
        order: list[Candidate] = []
        for _, equals in groupby(self.candidates, key=lambda candidate: candidate.score):
            group = list(equals)
            tables = len(group) // self.seats
            whole = tables * self.seats
            order += [candidate for table in range(tables) for candidate in group[table:whole:tables]]
            order += group[whole:]
        return order
