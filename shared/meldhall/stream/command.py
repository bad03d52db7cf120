"""Commands (what a worker is asked to do), orders (a command addressed to a stream), and a worker's decisions."""

from hashlib import sha256
from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from meldhall.log.canonical import jcs
from meldhall.log.entry import StreamId
from meldhall.stream.event import Event, Role, Secret

Address = Annotated[str, Meta(pattern="^[0-9a-f]*$", max_length=32)]  # of a gateway on the bus
CommandId = Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]
NOT_YET = "not_yet"  # the code of a refusal that will pass in a moment: the sender asks again


class Command(Struct, frozen=True, gc=False):
    """A request to the service named by `role`. Its `tag` is its name on the bus."""

    role: ClassVar[Role]


class Wake(Command, frozen=True, tag="wake"):
    """Asks a worker to do whatever the stream's `owed` says is due. Every worker takes it, and spares do no harm."""


C = TypeVar("C", bound=Command, covariant=True)


class Order(Struct, Generic[C], frozen=True, gc=False, array_like=True):
    """A command addressed to one worker and one stream.

    Orders with the same `id` take effect once, and one without an `id` gets no answer. `seen` is a seq that the sender
    knows the stream to have reached, so a worker whose cache is behind that reads the store first. The answer goes to
    `asker`, which is filled in when a gateway sends the order.
    """

    role: Role
    stream: StreamId
    command: C
    id: CommandId | None = None
    seen: int = 0
    asker: Address = ""


def order(stream: str, command: Command, command_id: str, seen: int = 0) -> Order[Command]:
    return Order(command.role, stream, command, command_id, seen)


def wake(role: Role, stream: str, seen: int = 0) -> Order[Command]:
    return Order(role, stream, Wake(), None, seen)


def command_id(*parts: object) -> str:
    """The id of a command: 128 bits of a hash of `parts`, which must be equal exactly when it is a repeat."""
    return sha256(jcs(parts)).hexdigest()[:32]


class Moment(Struct, frozen=True, gc=False):
    """The stream and the time of a decision. `outage_end` is when this worker's last outage ended."""

    stream: str
    now: int
    outage_end: int = 0


class Decision(Struct, frozen=True, gc=False):
    """Events to append, the secret of the first if it has one, and orders to send once they are stored."""

    events: tuple[Event, ...] = ()
    secret: Secret | None = None
    orders: tuple[Order[Command], ...] = ()
