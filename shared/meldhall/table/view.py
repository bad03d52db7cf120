"""A table as one viewer sees it. It names what may be seen, so that no client needs the rules."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Exposed, Line, Terms, WrongDeclaration
from meldhall.rules.cards import Card, Cards
from meldhall.rules.notation import write_move
from meldhall.rules.plays import Outcome, Seat
from meldhall.rules.traits import Traits
from meldhall.stream.ending import Ending
from meldhall.table.commentary import Commentary
from meldhall.table.ending import ending_of, exit_label
from meldhall.table.events import Ruling
from meldhall.table.owed import abandons_at, deadline
from meldhall.table.rated import is_rated
from meldhall.table.rulings import STRIKES
from meldhall.table.state import Signing, Stage, Status, Table
from meldhall.table.visibility import exposed_cards, own_cards

Contribution = Literal["none", "committed", "revealed"]


class SeatView(Struct, frozen=True, gc=False):
    """`entropy` says how far the seat's own randomness has gone into the deal. `exit` is how it left, in words.

    `account` is null for a guest, whatever their name.
    """

    name: str
    bot: str | None
    player: str | None
    sat: bool
    entropy: Contribution
    left: bool
    exit: str | None = None
    account: str | None = None
    bot_account: bool = False


class ClockView(Struct, frozen=True, gc=False):
    """`turn` and `bank` are the table's seconds; `banks_ms` is what each seat had left when this turn began.

    `time_outs` is how many turns in a row each seat has let run out. At `most_time_outs` the seat resigns.
    """

    turn: int
    bank: int
    banks_ms: tuple[int, ...]
    time_outs: tuple[int, ...] = ()
    most_time_outs: int = STRIKES


class ScoreView(Struct, frozen=True, gc=False):
    hand: int
    outcome: Outcome
    winner: Seat | None
    points: tuple[int, ...]
    sheet: tuple[Line, ...]
    wild: Card | None = None  # the card that named that hand's wild rank
    wrong_declarations: tuple[WrongDeclaration, ...] = ()


class RulingView(Struct, frozen=True, gc=False):
    type: str
    seat: Seat | None
    author: str
    reason: str


class BroadcastView(Struct, frozen=True, gc=False):
    """`behind_ms` is more than the delay once a hand has outlasted it; `waiting` is for a hand to be scored.

    `first_deal_at` is when the first hand was dealt, which may lie ahead of the view's `now`.
    """

    delay: int
    behind_ms: int
    waiting: bool
    first_deal_at: int | None = None
    commentary: Commentary | UnsetType = UNSET


class View(Struct, frozen=True, gc=False):
    """A table at one point of its log. Times are the server's, in milliseconds since 1970."""

    id: str
    seq: int
    now: int
    status: Status
    stage: Stage
    rules: str
    options: dict[str, int | bool | str]
    tournament: str | None
    seats: tuple[SeatView, ...]
    seat: Seat | None  # the viewer's
    to_move: Seat | None
    awaited: tuple[Seat, ...]
    totals: tuple[int, ...]
    hand_number: int
    hand: Cards
    legal: tuple[str, ...]
    arrangement: Arrangement | None
    board: Board | None
    exposed: Exposed | None  # all the cards, once this hand has been scored
    arrangements: tuple[Arrangement | None, ...] | None  # of each seat's cards, whenever they are exposed
    score: ScoreView | None  # of the latest hand that was scored
    places: tuple[int, ...] | None
    clock: ClockView | None
    deadline: int | None  # when the awaited seats' time is up; while paused, as it stood at `paused_at`
    paused_at: int | None
    ruling: RulingView | None  # the latest
    broadcast: BroadcastView | None = None
    ending: Ending | None = None
    abandons_at: int | None = None  # if nobody acts until then, at a table where no other time runs
    traits: Traits = Traits()
    hash: str | None = None  # of entry `seq`; a game record has none
    signing: Signing | None = None  # the viewer's seat's, if it has a key or may give one
    rated: bool = False  # whether the match counts, as things stand
    unlisted: bool = False
    masked: bool | UnsetType = UNSET  # the operator has masked a name here, so show none from the entries
    bonuses: tuple[Terms, ...] | UnsetType = UNSET  # that the end of the match has added to each seat's total


def view(table: Table, seat: Seat | None, now: int, latest: Table | None = None) -> View:
    """`latest` is the table at the end of its log, when `table` is an earlier point of it."""
    public = public_view(table, now, latest)
    return public if seat is None else seat_view(table, seat, public)


def public_view(table: Table, now: int, latest: Table | None = None) -> View:
    """A spectator's, which every seat's starts from."""
    match, opened = table.match, table.opened
    exposed = exposed_cards(table, latest or table)
    return View(
        id=table.id,
        seq=table.seq,
        now=now,
        status=table.status,
        stage=table.stage,
        rules=opened.rules,
        options=opened.options,
        tournament=opened.tournament,
        seats=_seats(table),
        seat=None,
        to_move=match.to_move,
        awaited=table.awaited,
        totals=match.totals,
        hand_number=match.hands,
        hand=(),
        legal=(),
        arrangement=None,
        board=match.board(),
        exposed=exposed,
        arrangements=tuple(map(match.arrangement, range(len(table.seat_states)))) if exposed else None,
        score=_score(table),
        places=table.ended.places if table.ended else None,
        clock=_clock(table),
        deadline=deadline(table),
        paused_at=table.paused_at,
        abandons_at=abandons_at(table),
        ruling=_ruling(table.rulings[-1]) if table.rulings else None,
        ending=ending_of(table),
        traits=match.game.traits,
        hash=None if table.typed else table.hash,
        rated=is_rated(table),
        unlisted=bool(opened.unlisted),
        masked=True if table.masked else UNSET,
        bonuses=match.bonuses or UNSET,
    )


def seat_view(table: Table, seat: Seat, public: View) -> View:
    """The public view, with what this seat alone may see."""
    match, hand = table.match, own_cards(table, seat)
    legal = tuple(map(write_move, match.legal(seat))) if seat == public.to_move and not table.paused else ()
    arrangement, signing = match.arrangement(seat) if hand else None, table.seat_states[seat].signing
    shown = signing if signing.key or signing.may_give_key else None
    return replace(public, seat=seat, hand=hand, legal=legal, arrangement=arrangement, signing=shown)


def _seats(table: Table) -> tuple[SeatView, ...]:
    seats = []
    for seat, player in enumerate(table.opened.seats):
        seat_state = table.seat_states[seat]
        entropy: Contribution = "revealed" if seat_state.entropy else "committed" if seat_state.commitment else "none"
        way = exit_label(table, seat) if table.match.departures[seat] else None
        sat, account, is_bot = seat_state.occupied, player.account or None, bool(player.bot_account)
        seats.append(SeatView(player.name, player.bot, player.player, sat, entropy, bool(way), way, account, is_bot))
    return tuple(seats)


def _score(table: Table) -> ScoreView | None:
    score = table.match.last_score
    if not table.scored or not score:
        return None
    hand = table.scored.hand
    return ScoreView(hand, score.outcome, score.winner, score.points, score.sheet, score.wild, score.wrong_declarations)


def _clock(table: Table) -> ClockView | None:
    clock, seat_states = table.opened.clock, table.seat_states
    if not clock:
        return None
    return ClockView(
        clock.turn, clock.bank, tuple([c.bank for c in seat_states]), tuple([c.strikes for c in seat_states])
    )


def _ruling(ruling: Ruling) -> RulingView:
    return RulingView(ruling.name(), ruling.seat, ruling.author, ruling.reason)
