"""The audit of a table: it asks of each entry all that the dealer, the referee and scoring must have asked."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from meldhall.ledger.leaves import Leaf
from meldhall.log.entry import Entry
from meldhall.rules.board import Line
from meldhall.rules.cards import JOKER, PACK, quoted
from meldhall.rules.moves import Move
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.plays import Play, Seat, bare
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import FailureCode, Flag, Gap, SeatReport, StreamReport
from meldhall.stream.verifier import Fault, StreamVerifier, not_started
from meldhall.table import deal_checks, events
from meldhall.table.decide.referee import judge_move, require_unpaused
from meldhall.table.ending import ending_of
from meldhall.table.evolve import evolve
from meldhall.table.leaf import leaf_fields
from meldhall.table.narration import ruling_words
from meldhall.table.owed import deadline, idle_deadline, no_shows
from meldhall.table.result import hand_result, match_result
from meldhall.table.rulings import forced_play, require_fitting
from meldhall.table.signing_checks import Signatures, forged
from meldhall.table.state import Table

_NAMING_CARDS = ("card", "cards", "took", "stands_for", "melds", "groups", "up", "wild")


class TableVerifier(StreamVerifier):
    def __init__(self, entry: Entry, opened: events.Opened) -> None:
        super().__init__()
        try:
            self.table = evolve(None, opened, entry, None)
        except Refusal as refusal:
            raise not_started(refusal, "No such table can be opened") from None
        if missing := self.table.match.game.options.keys() - opened.options.keys():
            raise Fault("bad_data", f"Every option must be given, and {min(missing)} is not")
        if needless := opened.options.keys() - self.table.match.game.options.keys():
            raise Fault("bad_data", f"At its default, {min(needless)} must be left out")
        if opened.requires != self.table.match.game.features:
            raise Fault("bad_data", "`requires` must name the features that the options use, and no others")
        self._deals = deal_checks.Deals(opened.commitment)
        self._signatures = Signatures()
        self._seats = tuple(SeatReport(player.name, "not_dealt") for player in opened.seats)

    @property
    def finished(self) -> bool:
        return self.table.ended is not None

    @property
    def owner(self) -> str | None:
        return self.table.opened.tournament

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        table = self.table
        if (seat := getattr(event, "seat", None)) is not None and not 0 <= seat < len(table.seat_states):
            raise Fault("bad_data", f"This table has no seat {seat}")
        if table.timed_out and not table.blind and not isinstance(event, Play):
            raise Fault("bad_timeout", "A turn that has timed out is played to its end before anything else happens")
        match event:
            case Play():
                _check_play(table, event, self._signatures.check_play(table, event))
            case events.Dealt():
                self._deals.check_deal(table, entry.seq, event, secret)
                if event.hand == 1:
                    self._seats, flags = deal_checks.contributions(table, entry.seq)
                    self.flags += flags
            case events.Reshuffled():
                self._deals.check_reshuffle(table, entry.seq, event, secret)
            case events.HandScored():
                self._deals.require_secrets()
                _check_score(table, event)
            case events.MatchEnded():
                _check_result(table, event)
            case events.Sat() | events.SeatingClosed() | events.Revealed():
                deal_checks.check_step(table, event)
            case events.TimedOut() | events.ClockRestarted():
                _check_clock(table, event, entry.at)
            case events.Ruling():
                _check_ruling(table, event, entry.at)
                words = ruling_words(event, [player.name for player in table.opened.seats])
                self.flags.append(Flag(table.id, entry.seq, "ruling", words, event.author, event.reason))
                if event.cites and isinstance(event, events.Ordered) and not isinstance(event, events.Annulled):
                    self.cites[entry.seq] = event.cites
            case _:
                raise Fault("out_of_place", "The table is open already")
        self.table = evolve(table, event, entry, secret)
        self._signatures.follow(table, event, entry)
        if self.table.blind:
            _require_real_cards(tuple(getattr(event, name, None) for name in _NAMING_CARDS))

    def leaf_fields(self) -> Leaf:
        return leaf_fields(self.table)

    def gaps(self) -> Iterable[Gap]:
        if seq := self._deals.withheld_at:
            message = "The hand in play has its secrets withheld, so its cards and moves from here on are unchecked"
            yield Gap(self.table.id, seq, "unchecked_hand", message)

    def report(self, last: Entry) -> StreamReport:
        table = self.table
        hands = table.scored.hand if table.scored else 0
        title, ending, keys = table.match.game.title, ending_of(table), self._signatures.report()
        unsigned = tuple(self._signatures.unsigned[seat] for seat in range(len(self._seats)))
        return StreamReport(
            table.id, "table", title, last.seq, last.hash, self.finished, hands, self._seats, ending, keys, unsigned
        )


def _check_play(table: Table, play: Play, move: Move) -> None:
    try:
        if table.blind:  # with the hand's cards withheld, there is nothing else to ask
            require_unpaused(table, move)
            return
        judged = judge_move(table, play.seat, move)
    except Refusal as refusal:
        raise _wrong_play(table, play, "illegal_move", refusal.message) from None
    if judged != bare(play):
        if play.signed_move:
            raise forged(table, play, "the rules resolve the move that was signed otherwise than the entry says")
        raise _wrong_play(table, play, "illegal_move", "the rules resolve that move otherwise than the entry says")
    if table.timed_out and play != forced_play(table):
        raise _wrong_play(table, play, "bad_timeout", "time had run out, and the referee must play another move")


def _wrong_play(table: Table, play: Play, code: FailureCode, why: str) -> Fault:
    move = write_move(move_of(play))
    return Fault(
        code, f"{table.opened.seats[play.seat].name} may not play “{move[:120]}”: {why[:1].lower()}{why[1:200]}"
    )


def _require_real_cards(named: object) -> None:
    """All that can be asked of the cards in a hand whose secrets are withheld."""
    if isinstance(named, tuple):
        for each in named:
            _require_real_cards(each)
    elif named not in (None, JOKER, *PACK):
        raise Fault("bad_data", f"{quoted(named)} is not a card")


def _check_score(table: Table, scored: events.HandScored) -> None:
    if table.stage != "score":
        raise Fault("out_of_place", "No hand has ended that could be scored")
    right = hand_result(table)
    if scored == right:
        return
    if replace(scored, sheet=right.sheet) != right:
        raise Fault("wrong_score", _difference(scored, right))
    if scored.sheet and Counter(map(_substance, scored.sheet)) != Counter(map(_substance, right.sheet)):
        raise Fault("wrong_score", "The score sheet lacks the seats, cards, counts or sums that the rules give")


def _substance(line: Line) -> tuple[object, ...]:
    """A line without its words and its choice among equally good melds, neither of which is a rule."""
    cards = sorted(chain(*line.melds, line.laid_off, line.deadwood))
    return line.seat, tuple(cards), line.count, sum(points for _, points in line.terms)


def _check_result(table: Table, ended: events.MatchEnded) -> None:
    if table.stage != "over":
        raise Fault("out_of_place", "The match is not over by its rules, and no entry of the referee's has ended it")
    if ended != (right := match_result(table)):
        raise Fault("wrong_result", _difference(ended, right))


def _difference(logged: Event, right: Event) -> str:
    name = next(name for name in logged.__struct_fields__ if getattr(logged, name) != getattr(right, name))
    return f"The entry has {name} {_shown(getattr(logged, name))}, and the rules give {_shown(getattr(right, name))}"


def _shown(value: object) -> str:
    return ", ".join(map(str, value[:10])) if isinstance(value, tuple) else "null" if value is None else str(value)


def _check_clock(table: Table, event: events.TimedOut | events.ClockRestarted, at: int) -> None:
    """The times may be false, but they must at least agree with the clock."""
    if table.paused:
        raise Fault("bad_timeout", "No clock runs while the table is paused")
    if table.blind:
        return
    limit = deadline(table)
    if isinstance(event, events.ClockRestarted):
        if table.stage not in ("sit", "reveal", "move"):
            raise Fault("bad_timeout", "No time is running that could start afresh")
        if limit is not None and event.since <= table.since:
            raise Fault("bad_timeout", "A clock that starts afresh may not take time away")
    elif event.seat != table.match.to_move or limit is None:
        raise Fault("bad_timeout", f"No clock is running for {table.opened.seats[event.seat].name}")
    elif at < limit:
        raise Fault("bad_timeout", f"{table.opened.seats[event.seat].name} still had {limit - at:,} ms")


def _check_ruling(table: Table, ruling: events.Ruling, at: int) -> None:
    if isinstance(ruling, events.NoShow):
        _require_absent(table, ruling.seats)
    if isinstance(ruling, events.Abandoned) and at < idle_deadline(table):
        raise Fault("bad_ruling", "The table had not been idle for long enough to be abandoned")
    if table.blind:
        return
    try:
        require_fitting(table, ruling)
    except Refusal as refusal:
        raise Fault("bad_ruling", f"The ruling does not fit. {refusal}") from None


def _require_absent(table: Table, seats: tuple[Seat, ...]) -> None:
    if not seats or seats != no_shows(table):
        raise Fault("bad_ruling", "These are not the seats that a tournament's seating closed without")
