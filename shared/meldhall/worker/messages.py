"""What travels on the bus: orders to one worker's queue, and announcements to gateways. Neither holds a secret."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import Raw, Struct

from meldhall.log.entry import StreamId
from meldhall.stream.command import Command, Order, Wake
from meldhall.stream.event import Role

LIFETIME_MS = 10_000  # after which an order is dropped, so that none takes effect long after its sender gave up
LONGEST_ORDER = 1 << 20  # bytes; a list of entrants is the longest there is
FAILED = "internal_error"  # an answer's code when the worker met an unexpected error, rather than refusing


class Probe(Command, frozen=True, tag="probe"):
    """Sent to every shard once a second. A worker takes a gap in them for an outage, and answers with `Alive`."""

    following: int = 0  # the `checksum` of the queue's streams that the gateway follows


class Follow(Command, frozen=True, tag="follow"):
    """A gateway wants the entries of these streams, of which it has seen so many."""

    streams: dict[StreamId, int]


class Unfollow(Command, frozen=True, tag="unfollow"):
    """A gateway no longer wants the entries of the order's stream."""


class OutageEnded(Command, frozen=True, tag="lapse"):
    """Tells a worker to restart running clocks after an outage that its probes cannot show, such as a slow commit."""


class Committed(Struct, frozen=True, gc=False, array_like=True, tag="committed"):
    """The public part of entries that have just been stored."""

    stream: str
    entries: list[Raw]


class MovedOn(Struct, frozen=True, gc=False, array_like=True, tag="moved_on"):
    """The reply to a `Follow` that came too late for some entries, which the gateway must read from the store."""

    stream: str
    seq: int


class OrderAnswer(Struct, frozen=True, gc=False, array_like=True, tag="answer"):
    """The seq of a command's last entry (or of the head, if it made none), or why it was not carried out."""

    id: str
    seq: int
    code: str | None = None
    message: str = ""


class Alive(Struct, frozen=True, gc=False, array_like=True, tag="alive"):
    """A worker's reply to a `Probe`, by which a gateway knows that this queue is being served."""

    queue: str
    # Whether it knows which streams the gateway follows. None from a worker that tells every gateway everything.
    in_step: bool | None = None


class Unprobed(Struct, frozen=True, gc=False, array_like=True, tag="unprobed"):
    """A worker that is not essential asks for probes, which gateways stop sending to a queue that nobody serves."""

    queue: str


class Said(Struct, frozen=True, gc=False, array_like=True, tag="said"):
    """A seat's phrase, from the gateway that took it."""

    table: str
    seat: int
    phrase: str


class Analysed(Struct, frozen=True, gc=False, array_like=True, tag="analysed"):
    """The analysis of a scored hand, and the edition of the program that made it. That is None if it failed."""

    key: str
    edition: str | None
    analysis: Raw


Announcement = Committed | MovedOn | OrderAnswer | Alive | Unprobed | Said | Analysed

encode = msgspec.json.Encoder().encode
read_announcement: Callable[[bytes], Announcement] = msgspec.json.Decoder(Announcement).decode


def order_reader(commands: Sequence[type[Command]]) -> Callable[[bytes], tuple[int, Order[Command]]]:
    """A decoder of (expiry, order) for a service that takes these commands."""
    known: Any = reduce(or_, commands, Wake | Probe | OutageEnded | Follow | Unfollow)
    return msgspec.json.Decoder(tuple[int, Order[known]]).decode


def queue_name(role: Role, shard: int) -> str:
    return f"{role}.{shard}"
