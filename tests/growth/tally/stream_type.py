"""A small type of stream: a tally counts up to its goal, and then closes."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from meldhall.log.entry import FORMAT
from meldhall.stream.command import Command, Decision
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import StreamReport
from meldhall.stream.stream_type import Debt, Listing, StreamType
from meldhall.stream.verifier import Fault, StreamVerifier


class Begun(Event, frozen=True, tag="tally_begun"):
    by: ClassVar[str] = "counter"
    format: int
    requires: tuple[str, ...]
    goal: int


class Counted(Event, frozen=True, tag="counted"):
    by: ClassVar[str] = "counter"
    signed: ClassVar[bool] = False
    has_secret: ClassVar[bool] = True
    amount: int


class Reached(Event, frozen=True, tag="reached"):
    by: ClassVar[str] = "counter"
    releases_secrets: ClassVar[bool] = True


class Begin(Command, frozen=True, tag="begin"):
    role: ClassVar[str] = "counter"
    goal: int


class Count(Command, frozen=True, tag="count"):
    role: ClassVar[str] = "counter"
    amount: int
    note: str = ""


class Tally(Struct, frozen=True):
    begun_at: int
    goal: int
    total: int = 0
    notes: tuple[str, ...] = ()
    closed: bool = False


def decide(tally, command, moment):
    if tally is None:
        return Decision((Begun(FORMAT, ("tally",), command.goal),))
    if not isinstance(command, Count):
        return Decision((Reached(),) if owed(tally) else ())
    if tally.total + command.amount > tally.goal:
        raise Refusal("past_the_goal", "That would pass the goal")
    return Decision((Counted(command.amount),), {"note": command.note})


def evolve(tally, event, entry, secret):
    match event:
        case Begun():
            return Tally(entry.at, event.goal)
        case Counted(amount):
            return replace(tally, total=tally.total + amount, notes=(*tally.notes, secret and secret["note"]))
    return replace(tally, closed=True)


def owed(tally):
    return Debt("counter") if tally.total == tally.goal and not tally.closed else None


def listing(tally):
    return Listing("tally", "", tally.closed, tally.begun_at, (), "{}")


class TallyVerifier(StreamVerifier):
    def __init__(self, entry, begun):
        super().__init__()
        self.tally = evolve(None, begun, entry, None)

    def take(self, entry, event, secret):
        try:
            decided = decide(self.tally, Count(event.amount) if isinstance(event, Counted) else None, None)
        except Refusal as refusal:
            raise Fault("illegal_move", str(refusal)) from None
        if decided.events != (event,):
            raise Fault("out_of_place", "The counter would not have written this")
        self.tally = evolve(self.tally, event, entry, secret)

    @property
    def finished(self):
        return self.tally.closed

    def report(self, last):
        return StreamReport(last.stream, "tally", "A tally", last.seq, last.hash, self.finished)


TALLY = StreamType(
    "tally", (Begun, Counted, Reached), evolve, owed, lambda tally: tally.closed, listing, TallyVerifier, "tally"
)
