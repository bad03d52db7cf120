"""Refereeing a record, line by line, with the rules of live play."""

from collections import deque
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from meldhall.record.deal import out_of_place, read_deal, read_reshuffle
from meldhall.record.head import read_head, seat_of
from meldhall.record.lines import BadLine, Line, decode, lines_of, split, uncommented, unreadable
from meldhall.record.steps import Record, Step
from meldhall.refusal import Refusal
from meldhall.rules.board import Score
from meldhall.rules.match import start
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Seat


class Legal(Struct, frozen=True):
    """A record that keeps the rules, and where it leaves the match."""

    ok: ClassVar[Literal[True]] = True
    record: Record  # with every move resolved and every card named
    hands: tuple[Score, ...]  # those that have ended
    totals: tuple[int, ...]
    over: bool
    winners: tuple[Seat, ...]  # none until the match is over
    to_move: Seat | None


class Illegal(Struct, frozen=True):
    """A record's first bad line."""

    ok: ClassVar[Literal[False]] = False
    line: int
    code: str
    message: str
    text: str = ""  # the line itself, unless the record is no text


Report = Legal | Illegal


def check(data: bytes | str) -> Report:
    """Judges any input at all; a fault in it is reported, never raised."""
    text = ""
    try:
        text = decode(data)
        return _Referee(text).judge()
    except BadLine as bad:
        return Illegal(bad.line, bad.code, bad.message, split(text)[bad.line - 1].strip())


def read_record(data: bytes | str) -> Record:
    """The record, if it is legal; else raises `BadLine`."""
    return _Referee(decode(data)).judge().record


class _Referee:
    def __init__(self, text: str) -> None:
        self.lines = deque(lines_of(text))
        self.head = read_head(self._section())
        self.players = self.head.players
        self.match = start(self.head.game, len(self.players), self.head.scores)
        self.steps: list[Step] = []
        self.hands: list[Score] = []

    def judge(self) -> Legal:
        while self.lines:
            line = self.lines.popleft()
            try:
                if line.shape == "hand":
                    self._deal(line)
                elif line.shape == "move":
                    self._move(line)
                else:
                    raise unreadable(out_of_place(line))
            except BadLine:
                raise
            except Refusal as refusal:
                raise BadLine(line.number, refusal.code, refusal.message) from None
        match = self.match
        record = replace(self.head, steps=tuple(self.steps))
        return Legal(
            record, tuple(self.hands), tuple(match.totals), match.stage == "over", match.winners, match.to_move
        )

    def _section(self) -> list[Line]:
        """The lines of a head or a deal: all up to the next hand or readable move."""
        lines = []
        while self.lines and self.lines[0].shape != "hand" and not _is_move(self.lines[0]):
            lines.append(self.lines.popleft())
        return lines

    def _deal(self, hand: Line) -> None:
        if self.match.stage == "over":
            raise Refusal("match_over", "the match is over, so no more hands are dealt")
        if self.match.to_move is not None:
            raise Refusal("wrong_phase", f"the last hand has not ended: {self.players[self.match.to_move]} is to move")
        first = len(self.players) - 1 if self.head.dealer is None else self.head.dealer
        deal = read_deal(hand, self._section(), self.match, self.match.next_dealer(first), self.players)
        self.steps.append(deal)
        self.match = self.match.dealt(deal.dealer, deal.cards)

    def _move(self, line: Line) -> None:
        seat = seat_of(line.word, self.players)
        move = parse_move(uncommented(line.rest))
        try:
            play = self.match.judge(seat, move)
        except Refusal as refusal:
            if refusal.code == "not_your_turn" and self.match.to_move is not None:
                raise Refusal(refusal.code, f"{self.players[self.match.to_move]} is to move, not {line.word}") from None
            raise
        self.steps.append(play)
        self.match = self.match.played(play)
        if self.match.stage == "reshuffle":
            self._reshuffle()
        if self.match.stage == "score":
            self.hands.append(self.match.score())
            self.match = self.match.scored(self.hands[-1])

    def _reshuffle(self) -> None:
        named = bool(self.lines) and (self.lines[0].shape, self.lines[0].word) == ("field", "reshuffle")
        reshuffle = read_reshuffle(self.lines.popleft() if named else None, self.match)
        self.steps.append(reshuffle)
        self.match = self.match.reshuffled(reshuffle.cards)


def _is_move(line: Line) -> bool:
    if line.shape != "move":
        return False
    try:
        parse_move(uncommented(line.rest))
    except Refusal:
        return False
    return True
