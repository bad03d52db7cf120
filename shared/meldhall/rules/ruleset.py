"""What a game must say for a match to be played by it, and the answers that most games share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Exposed, Line, Phase, Score, Terms
from meldhall.rules.cards import PACK, Cards, quoted
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.moves import Move
from meldhall.rules.options import Option, OtherDefault, Preset, Setting, Value, number
from meldhall.rules.plays import Groups, Outcome, Play, Seat, Sequel
from meldhall.rules.traits import Traits
from meldhall.stream.refusal import Refusal

Seats = tuple[Seat, ...]
OwnHand = Any  # Each game has its own subclass of Hand, and is only ever given back a hand that it made.
T = TypeVar("T")

MOST_HANDS = 1000
BACKSTOP_HANDS = 100  # in a match played to a total, a limit of this many hands or more is not expected to end it


class Layout(Struct, frozen=True, gc=False):
    """Where the cards of a shuffled pack go, as indices into it. The stock is every card from `stock` on."""

    hands: tuple[tuple[int, ...], ...]  # one for each seat at the table
    up: int | None
    wild: int | None
    house: tuple[int, ...]
    stock: int


class Deal(Struct, frozen=True, gc=False):
    """What a hand starts from."""

    cards: Cards
    layout: Layout
    dealer: Seat | None
    seats: Seats
    totals: tuple[int, ...]

    def at(self, indices: tuple[int, ...]) -> Cards:
        return tuple(map(self.cards.__getitem__, indices))

    @property
    def held(self) -> Groups:
        return tuple(map(self.at, self.layout.hands))

    @property
    def stock(self) -> Cards:
        return self.cards[self.layout.stock :]


class Hand(Struct, frozen=True, gc=False, kw_only=True):
    """One deal as it stands, hidden cards and all."""

    dealer: Seat | None
    seats: Seats  # those who were dealt in
    held: Groups  # one for each seat at the table
    stock: Cards  # top first
    pile: Cards = ()  # bottom first
    reshuffles: int = 0
    to_move: Seat
    phase: Phase


def left_of(seat: Seat, seats: Seats) -> Seat:
    """The next of `seats` clockwise; `seat` need not be among them."""
    for other in seats:
        if other > seat:
            return other
    return seats[0]


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def hands_limit(default: int, unless: OtherDefault | None = None) -> Setting[int]:
    explanation = "The match ends as it stands after this many hands, void ones included."
    if unless:
        explanation += f" The default is {unless.default} when {unless.option} is {unless.value}."
    told = {"1": "The match is a single hand.", "*": "The match ends after {} hands at most."}
    return number(default, explanation, maximum=MOST_HANDS, unless=unless).told(told)


class Game(ABC):
    """A rule set with a value for each of its options. It keeps no state: hands go in and come out."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[int] = 1
    min_players: ClassVar[int] = 2
    max_players: ClassVar[int]
    unit: ClassVar[Literal["points", "chips"]] = "points"
    has_ratings: ClassVar[bool] = True
    presets: ClassVar[tuple[Preset, ...]] = ()

    max_hands = hands_limit(BACKSTOP_HANDS)
    max_turns = number(300, "A hand is void if it would go on after this many discards.").told(
        "A hand is void after {} discards."
    )

    def __init__(self, options: Mapping[str, object]) -> None:
        given = {name: self.option(name).checked(value) for name, value in options.items()}
        self.options: dict[str, Value] = {option.name: option.default for option in self.offered()} | given
        for option in self.offered():
            if option.unless and option.name not in given and self.options[option.unless.option] == option.unless.value:
                self.options[option.name] = option.unless.default
        features = set()
        for name, value in list(self.options.items()):
            setattr(self, name, value)
            setting = getattr(type(self), name)
            if setting.feature and value == setting.option.default:
                del self.options[name]
            elif setting.feature:
                features.add(setting.feature)
        self.features = tuple(sorted(features))  # that a log of this game requires

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and type(other) is type(self) and other.options == self.options

    def __hash__(self) -> int:
        return hash((type(self), *self.options.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.options})"

    @classmethod
    def offered(cls) -> tuple[Option, ...]:
        """The game's own options first, then those that it inherits."""
        found: dict[str, Option] = {}
        for ancestor in cls.__mro__:
            for name, member in vars(ancestor).items():
                if type(member) is Setting:
                    found.setdefault(name, member.option)
        return tuple(found.values())

    @classmethod
    def option(cls, name: str) -> Option:
        setting = getattr(cls, name, None)
        if not isinstance(setting, Setting):
            names = ", ".join(option.name for option in cls.offered())
            raise Refusal("bad_option", f"{cls.name} has no option {quoted(name)}; its options are {names}")
        return setting.option

    # The match

    @property
    def lowest_wins(self) -> bool:
        return False

    @property
    def first_total(self) -> int:
        return 0

    def is_out(self, total: int) -> bool:
        """Does this total put a player out of the match?"""
        return False

    def sits_out(self, total: int) -> bool:
        """Is a player with this total dealt no cards, though still in the match?"""
        return False

    def require_playable(self) -> None:  # noqa: B027
        """Refuses options with which a new match would be over before its first deal. A log may hold them."""

    def require_room(self, players: int) -> None:  # noqa: B027
        """Refuses options with which so many cannot play."""

    def is_decided(self, totals: Sequence[int]) -> bool:
        """Do these totals, of the players still in it, end the match?"""
        return False

    def bonuses(self, totals: Sequence[int], hands_won: Sequence[int]) -> tuple[Terms, ...]:
        """What each seat adds to totals that have decided the match; nothing at all, if no seat adds any."""
        return ()

    @abstractmethod
    def score_limits(self, players: int) -> ScoreLimits: ...

    def impossible(self, totals: Sequence[int]) -> str | None:
        """Why no match can stand at these totals, if that is so. It need not have been played to its end."""
        return self.score_limits(len(totals)).fault([total - self.first_total for total in totals], self.max_hands)

    # The deal

    def pack(self, players: int) -> Cards:
        return PACK

    @abstractmethod
    def dealer_after(self, last: tuple[Hand, Score] | None, first: Seat, seats: Seats) -> Seat | None:
        """Which of `seats` deals after the `last` hand. Before any hand, the deal falls to `first`."""

    @abstractmethod
    def layout(self, dealer: Seat | None, seats: Seats, table_size: int) -> Layout: ...

    @abstractmethod
    def dealt(self, deal: Deal) -> Hand: ...

    # The play

    @abstractmethod
    def judge(self, hand: OwnHand, move: Move) -> Play:
        """The play for a move of the seat whose turn it is, without its `then`; or a refusal."""

    @abstractmethod
    def played(self, hand: OwnHand, play: Play) -> Hand:
        """Applies a play and judges nothing."""

    def abandoned(self, hand: OwnHand, seat: Seat) -> Hand | None:
        """The hand once this seat has left the match, or None if it cannot go on."""
        return None

    @abstractmethod
    def sequel(self, hand: OwnHand) -> Sequel | None:
        """What is due in a hand that a play or a resignation has just changed."""

    @abstractmethod
    def legal(self, hand: OwnHand) -> list[Move]: ...

    @abstractmethod
    def least_move(self, hand: OwnHand) -> Move:
        """What is played for a seat whose time has run out."""

    @abstractmethod
    def score(self, hand: OwnHand) -> Score:
        """For a hand that has ended and is not void."""

    def explained(self, hand: OwnHand, score: Score) -> Score:
        """The score, with whatever else of the hand is needed to read its sheet."""
        return score

    # The view

    @abstractmethod
    def own_traits(self) -> Traits:
        """All but `hands` and `lowest_wins`, which `traits` works out in the same way for every game."""

    @cached_property
    def traits(self) -> Traits:
        own = self.own_traits()
        is_backstop = (own.target or own.out_at) and self.max_hands >= BACKSTOP_HANDS
        return replace(own, hands=None if is_backstop else self.max_hands, lowest_wins=self.lowest_wins)

    @abstractmethod
    def board(self, hand: OwnHand) -> Board: ...

    @abstractmethod
    def arrangement(self, hand: OwnHand, cards: Cards) -> Arrangement: ...

    def may_look(self, hand: OwnHand) -> bool:
        """May the players see their own cards yet?"""
        return True

    def exposed(self, hand: OwnHand) -> Exposed:
        return Exposed(hand.held, (), hand.stock)


def has_sole_leader(totals: Sequence[int], target: int, *, lowest_wins: bool = False) -> bool:
    """The end of a match played to a target: a total has reached it, and nobody is level with the leader."""
    return max(totals) >= target and totals.count(min(totals) if lowest_wins else max(totals)) == 1


def score_of(hand: Hand, outcome: Outcome, winner: Seat | None, sheet: Sequence[Line]) -> Score:
    """A seat's points are the sum of its line, so the sheet cannot disagree with them."""
    points = {line.seat: sum(amount for _, amount in line.terms) for line in sheet}
    return Score(outcome, winner, tuple(points.get(seat, 0) for seat in range(len(hand.held))), tuple(sheet))
