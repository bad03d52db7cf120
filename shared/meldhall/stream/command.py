"""What services ask of each other, and what a service decides."""

from hashlib import sha256
from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from meldhall.log.canonical import jcs
from meldhall.log.entry import StreamId
from meldhall.stream.event import Event, Role, Secret

CommandId = Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]
NOT_YET = "not_yet"  # the code of a refusal that will pass in a moment: the sender asks again


class Command(Struct, frozen=True, gc=False):
    """A request to the service named by `role`. Its `tag` is its name on the bus."""

    role: ClassVar[Role]


class Wake(Command, frozen=True, tag="wake"):
    """Look at the stream and do what is owed. Any service takes it, and extra ones are harmless."""


C = TypeVar("C", bound=Command, covariant=True)


class Order(Struct, Generic[C], frozen=True, gc=False, array_like=True):
    """A command on its way. `id` makes it take effect once; `seen` is a seq that the stream is known to have."""

    role: Role
    stream: StreamId
    command: C
    id: CommandId | None = None
    seen: int = 0


def order(stream: str, command: Command, command_id: str, seen: int = 0) -> Order[Command]:
    return Order(command.role, stream, command, command_id, seen)


def wake(role: Role, stream: str, seen: int = 0) -> Order[Command]:
    return Order(role, stream, Wake(), None, seen)


def command_id(*parts: object) -> str:
    """128 bits of a hash of all that makes a command the same command."""
    return sha256(jcs(parts)).hexdigest()[:32]


class Moment(Struct, frozen=True, gc=False):
    """Where and when a decision is made. `outage_end` is when this service was last out of reach."""

    stream: str
    now: int
    outage_end: int = 0


class Decision(Struct, frozen=True, gc=False):
    """Events to append, the secret of the first if it has one, and orders to send once they are stored."""

    events: tuple[Event, ...] = ()
    secret: Secret | None = None
    orders: tuple[Order[Command], ...] = ()
