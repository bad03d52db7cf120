"""The analysis of one scored hand. The same hand always gets the same."""

from collections.abc import Callable

from meldhall.analysis.draws import draw_luck, draw_values
from meldhall.analysis.findings import (
    CardLuck,
    GradedMove,
    HandAnalysis,
    UngradedMove,
    WinChance,
    rounded,
    skill_and_luck,
)
from meldhall.analysis.judge import Judge
from meldhall.analysis.scored_hands import HandStep, Moved, Ruled, ScoredHand, Shuffled
from meldhall.analysis.vegas import VegasJudge
from meldhall.bots.house import ENGINE_GAMES
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Drew, Play, Resigned, Seat
from meldhall.rules.vegas import Vegas


def analyse(hand: ScoredHand, is_out_of_time: Callable[[], bool] = lambda: False) -> HandAnalysis:
    """A hand of gin loads Numba."""
    walk, too_long = _Walk(hand), hand.steps is None
    for step in hand.steps or ():
        if too_long := is_out_of_time():
            break
        walk.take(step)
    if too_long:
        return _Walk(hand).findings(too_long=True)
    walk.finish()
    return walk.findings(too_long=False)


def judge_of(rules: str) -> Judge:
    if rules in ENGINE_GAMES:
        from meldhall.analysis.gin import GinJudge

        return GinJudge()
    return VegasJudge() if rules == Vegas.name else Judge()


class _Walk:
    """Once a card is drawn that a record does not name, the stock and that seat's cards are no longer known."""

    def __init__(self, hand: ScoredHand) -> None:
        self._hand, self._judge = hand, judge_of(hand.rules)
        self._match, self._seq = hand.dealt(), hand.first_seq
        self._plays: list[Play] = []
        self._unknown: set[Seat] = set()
        self._decisions: list[GradedMove] = []
        self._ungraded: list[UngradedMove] = []
        self._luck: list[CardLuck] = []
        self._chances: list[WinChance] = []

    def take(self, step: HandStep) -> None:
        self._note_chance()
        match step:
            case Moved():
                self._move(step)
            case Shuffled():
                self._match = self._match.reshuffled(step.cards)
            case Ruled():
                self._match = self._match.without(step.leaving)
                self._match = self._match.voided() if step.is_void else self._match
                self._match = self._match.last_hand() if step.is_last else self._match
        self._seq = step.seq

    def finish(self) -> None:
        hand = self._hand
        self._luck += self._judge.luck(hand.dealt(), self._match, hand.first_seq, hand.last_seq)
        self._note_chance()

    def findings(self, too_long: bool) -> HandAnalysis:
        hand, method = self._hand, self._judge.method
        decisions, luck = tuple(self._decisions), tuple(sorted(self._luck, key=lambda each: each.seq))
        seats = tuple(skill_and_luck(method, seat, decisions, luck) for seat in range(len(hand.totals)))
        ungraded, chances = tuple(self._ungraded), tuple(self._chances)
        return HandAnalysis(
            hand.hand, hand.first_seq, hand.last_seq, method, decisions, ungraded, luck, chances, seats, too_long
        )

    def _move(self, step: Moved) -> None:
        match, seat = self._match, step.seat
        play = match.judge(seat, parse_move(step.move))
        if not isinstance(play, Resigned) and len(match.legal(seat)) > 1:
            if step.timed_out or seat in self._unknown:
                self._ungraded.append(UngradedMove(step.seq, seat, "timed_out" if step.timed_out else "unnamed_card"))
            else:
                self._decisions.append(GradedMove(step.seq, seat, *self._judge.verdict(match, self._plays, play)))
        if step.unnamed:
            self._unknown.add(seat)
        if isinstance(play, Drew) and match.hand and not self._unknown:
            luck = draw_luck(draw_values(match, self._plays), match.hand.stock)
            self._luck.append(CardLuck(step.seq, seat, "draw", match.hand.stock[0], rounded(luck)))
        self._plays.append(play)
        self._match = match.played(play)

    def _note_chance(self) -> None:
        if not self._unknown and (win := self._judge.chance(self._match, self._plays)) is not None:
            self._chances.append(WinChance(self._seq, rounded(win, 3)))
