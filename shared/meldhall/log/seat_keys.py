"""What a seat's own key signs: its moves, and handing the seat on to another key."""

from typing import Annotated

from msgspec import Meta, Struct

from meldhall.log.canonical import jcs
from meldhall.log.entry import Hex32

Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128, description="64 bytes in lower-case hex")]
MoveText = Annotated[str, Meta(max_length=500)]


class Signed(Struct, frozen=True, gc=False, omit_defaults=True):
    """A move as its player sent it. `key` is there only if the move gave the seat that key, unvouched."""

    after: int
    move: MoveText
    sig: Hex64
    key: Hex32 | None = None


class Rekey(Struct, frozen=True, gc=False):
    """The seat's key hands the seat on to `key`, or with null to a device that cannot sign."""

    key: Hex32 | None
    sig: Hex64


def move_message(stream: str, seat: int, after: int, digest: str, move: str) -> bytes:
    """`digest` is the hash of entry `after`, or for a resignation that of the seat's `sat`."""
    return jcs(["meldhall/1/move", stream, seat, after, digest, move])


def hand_over_message(stream: str, seat: int, earlier: int, key: str | None) -> bytes:
    """`earlier` counts the seat's hand-overs so far."""
    return jcs(["meldhall/1/key", stream, seat, earlier, key])
