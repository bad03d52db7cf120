"""Refereeing a record, line by line, with the rules of live play."""

from collections import Counter, deque
from itertools import chain
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from meldhall.files.kinds import HEAD, kind_of_file, wrong_file
from meldhall.record.deal import out_of_place, read_deal, read_reshuffle
from meldhall.record.head import read_head, seat_of
from meldhall.record.lines import BadLine, RecordLine, decode, lines_of, split, uncommented, unreadable
from meldhall.record.steps import Record, Step
from meldhall.record.unnamed import UnnamedCard, counted_in, still_unnamed
from meldhall.rules.board import Score, Terms
from meldhall.rules.match import start
from meldhall.rules.moves import Declare, Knock, Meld, Move
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Drew, Groups, Seat
from meldhall.stream.refusal import Refusal


class Legal(Struct, frozen=True):
    """A record that keeps the rules, and where it leaves the match."""

    ok: ClassVar[Literal[True]] = True
    record: Record  # with every move resolved and every card named
    hands: tuple[Score, ...]  # those that have ended
    totals: tuple[int, ...]
    over: bool
    winners: tuple[Seat, ...]  # none until the match is over
    to_move: Seat | None
    unnamed: tuple[UnnamedCard, ...] = ()
    places: tuple[int, ...] = ()  # as the match stands
    bonuses: tuple[Terms, ...] = ()  # that the end of the match has added to each total, if to any
    unnamed_draws: tuple[int, ...] = ()  # the steps that drew a card which no line names, counted or not


class Illegal(Struct, frozen=True):
    """A record's first bad line."""

    ok: ClassVar[Literal[False]] = False
    line: int
    code: str
    message: str
    text: str = ""  # the line itself, unless the record is no text


Report = Legal | Illegal

_MAY_BE_A_RECORD = ("record", "text", "wide_text", "binary")  # of these, the first bad line says more


def check(data: bytes | str) -> Report:
    """Judges any input at all; a fault in it is reported, never raised."""
    text = ""
    try:
        text = decode(data)
        return _Referee(text).judge()
    except BadLine as bad:
        head = data[:HEAD].encode(errors="replace") if isinstance(data, str) else data
        if (kind := kind_of_file(head)) not in _MAY_BE_A_RECORD:
            return Illegal(1, "bad_record", wrong_file(kind, "record"))
        return Illegal(bad.line, bad.code, bad.message, split(text)[bad.line - 1].strip())


def read_record(data: bytes | str) -> Record:
    """The record, if it is legal; else raises `BadLine`."""
    report = check(data)
    if isinstance(report, Illegal):
        raise BadLine(report.line, report.code, report.message)
    return report.record


class _Referee:
    def __init__(self, text: str) -> None:
        self.lines = deque(lines_of(text))
        self.head = read_head(self._section())
        self.players = self.head.players
        self.match = start(self.head.game, len(self.players), self.head.scores)
        self.steps: list[Step] = []
        self.hands: list[Score] = []
        self.unnamed = 0  # the cards at the bottom of the stock that no line names
        self.assumed: dict[Seat, int] = {}  # the line at which a seat first drew one of those in this hand
        self.held_unnamed: list[UnnamedCard] = []
        self.counted_unnamed: list[UnnamedCard] = []
        self.ever_unnamed: list[UnnamedCard] = []  # of the hands that have ended
        self.step_at: dict[int, int] = {}  # by the line of each such draw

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
        over, unnamed = match.stage == "over", (*self.counted_unnamed, *self.held_unnamed)
        return Legal(
            record,
            tuple(self.hands),
            match.totals,
            over,
            match.winners,
            match.to_move,
            unnamed,
            match.places,
            match.bonuses,
            tuple(self.step_at[each.line] for each in (*self.ever_unnamed, *self.held_unnamed)),
        )

    def _section(self) -> list[RecordLine]:
        """The lines of a head or a deal: all up to the next hand or readable move."""
        lines = []
        while self.lines and self.lines[0].shape != "hand" and not _is_move(self.lines[0]):
            lines.append(self.lines.popleft())
        return lines

    def _deal(self, hand: RecordLine) -> None:
        if self.match.stage == "over":
            raise Refusal("match_over", "the match is over, so no more hands are dealt")
        if self.match.to_move is not None:
            raise Refusal("wrong_phase", f"the last hand has not ended: {self.players[self.match.to_move]} is to move")
        first = len(self.players) - 1 if self.head.dealer is None else self.head.dealer
        deal, self.unnamed = read_deal(hand, self._section(), self.match, self.match.next_dealer(first), self.players)
        self.assumed = {}
        self.steps.append(deal)
        self.match = self.match.dealt(deal.dealer, deal.cards)

    def _move(self, line: RecordLine) -> None:
        seat = seat_of(line.word, self.players)
        move = parse_move(uncommented(line.rest))
        try:
            play = self.match.judge(seat, move)
        except Refusal as refusal:
            raise Refusal(refusal.code, self._explained(refusal, seat, move)) from None
        self.steps.append(play)
        self.match = self.match.played(play)
        if type(play) is Drew and self.match.hand and len(self.match.hand.stock) < self.unnamed:
            self.assumed.setdefault(seat, line.number)
            self.step_at[line.number] = len(self.steps) - 1
            self.held_unnamed.append(UnnamedCard(self.match.hands, line.number, seat, self.match.shown(seat)[-1]))
        elif self.held_unnamed:
            held = Counter(self.match.shown(seat)) - Counter(chain(*_groups_named(move)))
            self.held_unnamed = still_unnamed(self.held_unnamed, seat, held.elements())
        if self.match.stage == "reshuffle":
            self._reshuffle()
        if self.match.stage == "score":
            self.hands.append(self.match.score())
            self.counted_unnamed += counted_in(self.hands[-1], self.held_unnamed)
            self.ever_unnamed += self.held_unnamed
            self.held_unnamed = []
            self.match = self.match.scored(self.hands[-1])

    def _explained(self, refusal: Refusal, seat: Seat, move: Move) -> str:
        """The rules' own words, with what only a record knows: the names, and how it may have been mistyped."""
        if refusal.code == "not_your_turn" and self.match.to_move is not None:
            return f"{self.players[self.match.to_move]} is to move, not {self.players[seat]}"
        if refusal.code == "card_not_held" and seat in self.assumed:
            unnamed = f'no "stock:" or "reshuffle:" line names the card drawn at line {self.assumed[seat]}'
            return f"{refusal.message}; {unnamed}, so the next in pack order stands for it"
        if refusal.code == "not_a_meld" and isinstance(move, Meld) and max(map(len, move.melds)) == 1:
            return f"{refusal.message}; a comma parts one meld from the next, so put only spaces between its cards"
        return refusal.message

    def _reshuffle(self) -> None:
        named = bool(self.lines) and (self.lines[0].shape, self.lines[0].word) == ("field", "reshuffle")
        reshuffle, self.unnamed = read_reshuffle(self.lines.popleft() if named else None, self.match)
        self.steps.append(reshuffle)
        self.match = self.match.reshuffled(reshuffle.cards)


def _groups_named(move: Move) -> Groups:
    """Cards that a move names though they stay in the player's hand."""
    return move.melds if isinstance(move, Knock) else move.groups if isinstance(move, Declare) else ()


def _is_move(line: RecordLine) -> bool:
    if line.shape != "move":
        return False
    try:
        parse_move(uncommented(line.rest))
    except Refusal:
        return False
    return True
