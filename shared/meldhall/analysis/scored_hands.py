"""A scored hand as a value that stands alone: all that its analysis needs, and no name.

Nothing else is ever analysed, so nothing that is said can depend on a hand in play.
"""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from meldhall.log.entry import Entry
from meldhall.rules.cards import Cards
from meldhall.rules.games import game
from meldhall.rules.match import Match
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.places import Departures
from meldhall.rules.plays import Play, Seat
from meldhall.stream.event import Event, Secret
from meldhall.stream.history import History
from meldhall.table.events import Dealt, HandScored, Reshuffled, Ruling
from meldhall.table.playback import LONGEST_REPLAY
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.table.visibility import released

PAGE = 2_500  # entries. A page ends with the hand that passes this


class Moved(Struct, frozen=True, array_like=True, tag="moved"):
    """A draw is `unnamed` if a record does not say what it brought."""

    seq: int
    seat: Seat
    move: str
    timed_out: bool
    unnamed: bool


class Shuffled(Struct, frozen=True, array_like=True, tag="shuffled"):
    seq: int
    cards: Cards


class Ruled(Struct, frozen=True, array_like=True, tag="ruled"):
    """What a ruling did to the match."""

    seq: int
    leaving: tuple[Seat, ...]
    is_void: bool
    is_last: bool


HandStep = Moved | Shuffled | Ruled


class ScoredHand(Struct, frozen=True):
    """`totals` and `departures` are those before the deal. `steps` is None if there are too many."""

    rules: str
    version: int
    options: dict[str, int | bool | str]
    totals: tuple[int, ...]
    departures: Departures
    hand: int
    dealer: Seat | None
    cards: Cards
    first_seq: int
    last_seq: int
    steps: tuple[HandStep, ...] | None

    @property
    def entries(self) -> int:
        return self.last_seq - self.first_seq + 1

    def dealt(self) -> Match:
        rules = game(self.rules, self.options, self.version)
        return Match(rules, self.totals, self.departures, hands=self.hand - 1).dealt(self.dealer, self.cards)


class Gatherer:
    """Is given a table's entries from between two hands on, and hands over each hand when it has been scored."""

    def __init__(self, history: History, unnamed_draws: Collection[int] = ()) -> None:
        self._history = history
        self._unnamed_draws = unnamed_draws
        self._deal: tuple[Table, Seat | None, Cards] | None = None
        self._steps: list[HandStep] = []

    def add(self, entry: Entry, secret: Secret | None) -> ScoredHand | None:
        event, before = TABLE.event(entry), self._history.state
        self._history = self._history.then(entry, secret, event)
        table = self._history.of(TABLE)
        if isinstance(event, Dealt):
            self._deal, self._steps = (before, event.dealer, tuple(secret["cards"])) if secret else None, []
        elif self._deal is None or table.blind:
            return None
        elif isinstance(event, HandScored):
            (opening, dealer, cards), self._deal = self._deal, None
            return self._scored(opening, dealer, cards, table) if released(table, event.hand) else None
        elif len(self._steps) <= LONGEST_REPLAY and (step := self._step(event, secret, before, table)):
            self._steps.append(step)
        return None

    def _step(self, event: Event, secret: Secret | None, before: Table, table: Table) -> HandStep | None:
        if isinstance(event, Play):
            move = write_move(move_of(event))
            return Moved(table.seq, event.seat, move, before.timed_out, table.seq in self._unnamed_draws)
        if isinstance(event, Reshuffled) and secret:
            return Shuffled(table.seq, tuple(secret["cards"]))
        if isinstance(event, Ruling) and (match := table.match) != before.match:
            left = [seat for seat in range(len(match.totals)) if match.has_left(seat) != before.match.has_left(seat)]
            return Ruled(table.seq, tuple(left), match.is_void, match.is_closing)
        return None

    def _scored(self, opening: Table, dealer: Seat | None, cards: Cards, table: Table) -> ScoredHand:
        opened, match = opening.opened, opening.match
        rules = opened.rules, opened.rules_version, opened.options
        steps = tuple(self._steps) if len(self._steps) <= LONGEST_REPLAY else None
        return ScoredHand(
            *rules, match.totals, match.departures, match.hands + 1, dealer, cards, opening.seq + 1, table.seq, steps
        )


def scored_hands(
    entries: Iterable[tuple[Entry, Secret | None]], unnamed_draws: Collection[int] = ()
) -> Iterator[ScoredHand]:
    """Of a whole table's entries. `unnamed_draws` are seqs."""
    gatherer = None
    for entry, secret in entries:
        gatherer = gatherer or Gatherer(History(entry.stream, candidates=(TABLE,)), unnamed_draws)
        if hand := gatherer.add(entry, secret):
            yield hand


def first_page(hands: Iterable[ScoredHand]) -> list[ScoredHand]:
    page: list[ScoredHand] = []
    for hand in hands:
        page.append(hand)
        if hand.last_seq - page[0].first_seq >= PAGE:
            break
    return page
