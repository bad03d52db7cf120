"""The events of a table, besides the plays that the rules define."""

from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, Struct, UnsetType, field

from meldhall.log.entry import Hex32, StreamId
from meldhall.rules.board import Line
from meldhall.rules.cards import Card
from meldhall.rules.plays import PLAYS, Outcome, RefereeEvent, Seat
from meldhall.stream.event import Event, Nonce, Role

DAY = 86_400
Seconds = Annotated[int, Meta(ge=1, le=7 * DAY)]


class Player(Struct, frozen=True, gc=False):
    """`player` is a tournament's id for the entrant, and `bot` the name of a house bot.

    `account` is the id of the account that has the seat, or for which it is kept. A guest has none.
    """

    name: str
    player: str | None = None
    bot: str | None = None
    account: StreamId | UnsetType = UNSET
    bot_account: bool | UnsetType = UNSET


class Clock(Struct, frozen=True, gc=False):
    """Seconds for each turn, and a bank for the match that longer turns draw on."""

    turn: Seconds
    bank: Annotated[int, Meta(ge=0, le=7 * DAY)] = 0


class Pace(Struct, frozen=True, gc=False):
    """The wait before a house bot's move and between hands, in milliseconds, since a log holds no fractions."""

    bot_ms: int = 0
    hand_ms: int = 0


class Waits(Struct, frozen=True, gc=False):
    """Seconds to sit and to reveal (null for as long as the table lasts), and of silence before it is abandoned."""

    sit: Seconds | None = None
    reveal: Seconds | None = None
    idle: Seconds = DAY


class Opened(Event, frozen=True, tag="opened"):
    """With `needs_all`, the table is called off if seating closes without somebody."""

    by: ClassVar[Role] = "dealer"
    has_secret: ClassVar[bool] = True
    format: int
    requires: tuple[str, ...]
    rules: str
    rules_version: int
    options: dict[str, int | bool | str]
    seats: tuple[Player, ...]
    clock: Clock | None
    commitment: Hex32
    tournament: str | None
    pace: Pace = Pace()
    waits: Waits = Waits()
    nonce: Nonce = UNSET
    rated: bool | UnsetType = UNSET
    unlisted: bool | UnsetType = UNSET
    needs_all: bool | UnsetType = UNSET


class Sat(Event, frozen=True, tag="sat"):
    by: ClassVar[Role] = "dealer"
    seat: Seat
    commitment: Hex32 | None
    nonce: Nonce = UNSET
    key: Hex32 | UnsetType = UNSET  # with which the seat signs its moves
    account: StreamId | UnsetType = UNSET
    bot_account: bool | UnsetType = UNSET
    own_name: str | UnsetType = field(default=UNSET, name="name")  # in place of the one in `opened`


class SeatingClosed(Event, frozen=True, tag="seating_closed"):
    by: ClassVar[Role] = "dealer"


class Revealed(Event, frozen=True, tag="revealed"):
    by: ClassVar[Role] = "dealer"
    seat: Seat
    entropy: Hex32


class Dealt(Event, frozen=True, tag="dealt"):
    by: ClassVar[Role] = "dealer"
    has_secret: ClassVar[bool] = True
    hand: int
    dealer: Seat | None
    up: Card | None
    wild: Card | None


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    by: ClassVar[Role] = "dealer"
    has_secret: ClassVar[bool] = True
    hand: int
    count: int


class HandScored(Event, frozen=True, tag="hand_scored"):
    by: ClassVar[Role] = "scoring"
    releases_secrets: ClassVar[bool] = True
    hand: int
    outcome: Outcome
    winner: Seat | None
    points: tuple[int, ...]
    totals: tuple[int, ...]
    sheet: tuple[Line, ...] = ()


class MatchEnded(Event, frozen=True, tag="match_ended"):
    by: ClassVar[Role] = "scoring"
    releases_secrets: ClassVar[bool] = True
    totals: tuple[int, ...]
    places: tuple[int, ...]


class TimedOut(RefereeEvent, frozen=True, tag="timed_out"):
    """The seat's time ran out. The plays up to the end of its turn are the referee's."""

    seat: Seat


class ClockRestarted(RefereeEvent, frozen=True, tag="clock_restarted"):
    """The server was out of reach, so the time that was running counts afresh from `since`."""

    since: int
    seat: None = None


class Ruling(RefereeEvent, frozen=True, kw_only=True):
    """A step outside the rules, which the audit flags. `cites` is the seq of the tournament's entry that ordered it."""

    author: str
    reason: str
    cites: int | None = None
    seat: Seat | None = None


class Paused(Ruling, frozen=True, kw_only=True, tag="paused"):
    pass


class Resumed(Ruling, frozen=True, kw_only=True, tag="resumed"):
    pass


class TimeAdded(Ruling, frozen=True, kw_only=True, tag="time_added"):
    """To one seat's bank or to all; before the first deal, to the time to sit or reveal."""

    seconds: Seconds


class HandVoided(Ruling, frozen=True, kw_only=True, tag="hand_voided"):
    """With `hand`, an order that arrives late is refused rather than void the next one."""

    hand: int | None = None


class Forfeited(Ruling, frozen=True, kw_only=True, tag="forfeited"):
    """The seat leaves the match as if it had resigned."""

    seat: Seat


class NoShow(Ruling, frozen=True, kw_only=True, tag="no_show"):
    """These seats of a tournament's table did not sit in time, and forfeit together."""

    seats: tuple[Seat, ...]


class LastHandCalled(Ruling, frozen=True, kw_only=True, tag="last_hand_called"):
    """The match ends as it stands once the hand in play is scored."""


class LinkReplaced(Ruling, frozen=True, kw_only=True, tag="link_replaced"):
    """The seat's tokens of an earlier generation stop working.

    With a `nonce` it is a host's, and gives out a new invitation. A seat sits only once in a log, so if somebody had
    sat, the use of that invitation is a second such entry, with `taken`, which gives out the seat's token.
    """

    seat: Seat
    generation: int
    nonce: Nonce = UNSET
    taken: bool | UnsetType = UNSET


class Abandoned(Ruling, frozen=True, kw_only=True, tag="abandoned"):
    """Nobody acted for the idle time. A hand in play is void and the match ends as it stands."""


class Annulled(Ruling, frozen=True, kw_only=True, tag="annulled"):
    """Ends the table like `abandoned`, but the result does not count: its tournament plays the game again."""


# The rulings that a person may order; the referee makes the others unasked.
Ordered = Paused | Resumed | TimeAdded | HandVoided | Forfeited | LastHandCalled | LinkReplaced | Annulled


EVENTS: tuple[type[Event], ...] = (
    Opened, Sat, SeatingClosed, Revealed, Dealt, Reshuffled, HandScored, MatchEnded, TimedOut, ClockRestarted,
    Paused, Resumed, TimeAdded, HandVoided, Forfeited, NoShow, LastHandCalled, LinkReplaced, Abandoned, Annulled,
    *PLAYS,
)  # fmt: skip
