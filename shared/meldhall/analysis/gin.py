"""Gin as the engine judges it. Importing this loads Numba."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from meldhall.analysis.findings import CardLuck, rounded
from meldhall.analysis.judge import Judge, Verdict
from meldhall.bots.master import grade, value_moves
from meldhall.bots.turn import turn_of
from meldhall.engine.outlook import outlook
from meldhall.rules.match import Match
from meldhall.rules.moves import Knock
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.plays import Knocked, Play


class GinJudge(Judge):
    method = "engine"

    def verdict(self, match: Match, plays: Sequence[Play], play: Play) -> Verdict:
        """A knock is judged by its discard, as if the melds had been left to the referee."""
        hands_left = 0 if match.is_closing else match.game.max_hands - match.hands
        values = value_moves(turn_of(match, play.seat, plays, Random(0)), hands_left)
        move = write_move(Knock(play.card) if isinstance(play, Knocked) else move_of(play))
        loss, is_mistake = grade(values, move)
        error = next(each.error for each in values if each.move == move)
        return Verdict(move, values[0].move, rounded(loss), rounded(error), is_mistake)

    def luck(self, dealt: Match, ended: Match, first_seq: int, last_seq: int) -> Iterator[CardLuck]:
        """Half of what changing hands would change. That deal was as likely, so the mean is exactly 0."""
        assert dealt.hand
        changed = replace(dealt, hand=replace(dealt.hand, held=dealt.hand.held[::-1]))
        luck = (outlook(dealt, ()).points - outlook(changed, ()).points) / 2
        yield CardLuck(first_seq, 0, "deal", None, rounded(luck))
        yield CardLuck(first_seq, 1, "deal", None, rounded(-luck))

    def chance(self, match: Match, plays: Sequence[Play]) -> float:
        return outlook(match, plays).win
