"""The events of an account. Its log is not public, and the hash of its login is a secret even there."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from meldhall.log.entry import Hex32, StreamId
from meldhall.log.seat_keys import Hex64
from meldhall.stream.event import Event, Role

FEATURE = "accounts"

# Every session holds the account's latest one, so a new one signs out all devices.
Epoch = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]


class AccountEvent(Event, frozen=True):
    by: ClassVar[Role] = "registrar"


class SignedUp(AccountEvent, frozen=True, tag="signed_up"):
    has_secret: ClassVar[bool] = True
    format: int
    requires: tuple[str, ...]
    handle: str
    bot: bool
    key: Hex32 | None
    epoch: Epoch


class HandOver(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """`sig` is the signature with which the key of the account's seat at that table hands it on to the new key."""

    table: StreamId
    sig: Hex64


class SecretReplaced(AccountEvent, frozen=True, tag="secret_replaced"):
    """Whichever device moves next at a table takes its hand-over from here, since it may never have had the old key."""

    has_secret: ClassVar[bool] = True
    key: Hex32 | None
    epoch: Epoch
    hand_overs: tuple[HandOver, ...]


class KeyGiven(AccountEvent, frozen=True, tag="key_given"):
    """The secret was drawn on a device that could not sign."""

    key: Hex32


class SignedOut(AccountEvent, frozen=True, tag="signed_out"):
    device: str


class SignedOutEverywhere(AccountEvent, frozen=True, tag="signed_out_everywhere"):
    epoch: Epoch


class Blocked(AccountEvent, frozen=True, tag="blocked"):
    account: StreamId


class Unblocked(AccountEvent, frozen=True, tag="unblocked"):
    account: StreamId


class AccountClosed(AccountEvent, frozen=True, tag="account_closed"):
    """The handle stays taken, since the logs of its games keep it."""


EVENTS: tuple[type[Event], ...] = (
    SignedUp, SecretReplaced, KeyGiven, SignedOut, SignedOutEverywhere, Blocked, Unblocked, AccountClosed,
)  # fmt: skip
