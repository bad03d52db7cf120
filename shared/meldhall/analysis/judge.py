"""What a game's judge is asked, and the one that any game has: it claims no loss, and says what `strong` would play."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar, NamedTuple

from meldhall.analysis.findings import CardLuck, Method
from meldhall.bots.house import strong
from meldhall.bots.turn import turn_of
from meldhall.rules.match import Match
from meldhall.rules.moves import may_become
from meldhall.rules.notation import move_of, parse_move, write_move
from meldhall.rules.plays import Play


class Verdict(NamedTuple):
    move: str
    best: str
    loss: float | None = None
    error: float | None = None
    mistake: bool = False


class Judge:
    method: ClassVar[Method] = "strong"

    def verdict(self, match: Match, plays: Sequence[Play], play: Play) -> Verdict:
        """On the next play, from what its seat could know."""
        made, advised = move_of(play), strong(turn_of(match, play.seat, plays, Random(0)))
        return Verdict(write_move(made), write_move(made) if may_become(parse_move(advised), made) else advised)

    def luck(self, dealt: Match, ended: Match, first_seq: int, last_seq: int) -> Iterator[CardLuck]:
        """All but that of the draws."""
        return iter(())

    def chance(self, match: Match, plays: Sequence[Play]) -> float | None:
        """That seat 0 wins the match."""
        return None
