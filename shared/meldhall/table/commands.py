"""What may be asked of a table."""

from typing import ClassVar

from msgspec import UNSET
from msgspec.structs import asdict

from meldhall.log.entry import Hex32, StreamId
from meldhall.log.seat_keys import Hex64, Rekey
from meldhall.rules.plays import Seat
from meldhall.stream.command import Command, Order, command_id, order
from meldhall.stream.event import Nonce, Role
from meldhall.table.events import Clock, Ordered, Pace, Player, Waits

BY_OPERATOR = "operator"  # the opener whose house bots have no allowance to use up


class Open(Command, frozen=True, tag="open"):
    """Options left out get their defaults; with no `rules_version` the newest is played.

    `opener` stands for the client whose allowance the table's house bots use up.
    """

    role: ClassVar[Role] = "dealer"
    rules: str
    options: dict[str, int | bool | str]
    seats: tuple[Player, ...]
    clock: Clock | None = None
    pace: Pace = Pace()
    waits: Waits = Waits()
    tournament: str | None = None
    rules_version: int | None = None
    opener: str | None = None
    nonce: Nonce = UNSET


class OpenWithTerms(Open, frozen=True, tag="open_with_terms"):
    """It has a tag of its own, like `SitWithKey`. `Opened` explains the fields."""

    rated: bool = False
    unlisted: bool = False
    needs_all: bool = False


class Sit(Command, frozen=True, tag="sit"):
    role: ClassVar[Role] = "dealer"
    seat: Seat
    commitment: Hex32 | None = None
    generation: int = 0
    nonce: Nonce = UNSET


class SitWithKey(Sit, frozen=True, kw_only=True, tag="sit_with_key"):
    """It has a tag of its own, like `SignedMove`, since an older worker would pass over a new field without a word."""

    key: Hex32


class SitAs(Sit, frozen=True, tag="sit_as"):
    """As an account whose session the gateway has checked, or under a name of one's own."""

    key: Hex32 | None = None
    name: str | None = None
    account: StreamId | None = None
    bot_account: bool = False


class Reveal(Command, frozen=True, tag="reveal"):
    role: ClassVar[Role] = "dealer"
    seat: Seat
    entropy: Hex32
    generation: int = 0


class MakeMove(Command, frozen=True, tag="move"):
    """`after` is the seq of the view that the move answers."""

    role: ClassVar[Role] = "referee"
    seat: Seat
    after: int
    move: str
    generation: int = 0


class SignedMove(MakeMove, frozen=True, tag="signed_move"):
    """A move that comes with a signature, a hand-over or a key. `move` is the text as it was sent."""

    sig: Hex64 | None = None
    rekey: Rekey | None = None
    key: Hex32 | None = None


class Rule(Command, frozen=True, tag="rule"):
    role: ClassVar[Role] = "referee"
    ruling: Ordered


class Cancel(Command, frozen=True, tag="cancel"):
    """The host's."""

    role: ClassVar[Role] = "referee"


class Reinvite(Command, frozen=True, tag="reinvite"):
    """The host's: a new invitation to the seat, which whoever has sat there loses."""

    role: ClassVar[Role] = "referee"
    seat: Seat
    nonce: Nonce = UNSET


class TakeOver(Command, frozen=True, tag="take_over"):
    """In place of `Sit`, with an invitation to a seat in which somebody else had sat."""

    role: ClassVar[Role] = "referee"
    seat: Seat
    generation: int
    nonce: Nonce = UNSET


def with_terms(command: Open, *, rated: bool = False, unlisted: bool = False, needs_all: bool = False) -> Open:
    if not (rated or unlisted or needs_all):
        return command
    return OpenWithTerms(**asdict(command), rated=rated, unlisted=unlisted, needs_all=needs_all)


def move_order(table: str, move: MakeMove) -> Order[Command]:
    """The same move in answer to the same view is the same command, so a retry or a double tap plays once.

    A resignation holds whichever view it answers, so all those of one holder of the seat are the same command.

    A signed move is repeated only by the same request. If a false or absent signature shared a true one's id, either
    could be given the other's answer.
    """
    if isinstance(move, SignedMove):
        return order(table, move, command_id(table, move), move.after)
    same = (move.move, move.generation) if move.move == "resign" else (move.after, move.move)
    return order(table, move, command_id(table, move.seat, *same), move.after)
