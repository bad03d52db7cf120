"""An account's state, and the sessions that it honours."""

import hmac
from hashlib import sha256

from msgspec import Struct

from meldhall.account.events import HandOver
from meldhall.log.canonical import jcs
from meldhall.names.handles import ACCOUNT_PREFIX
from meldhall.stream.refusal import Refusal


class Session(Struct, frozen=True, gc=False):
    """One device's sign-in. Nothing is stored of it until it is signed out."""

    account: str
    epoch: str
    device: str  # random

    def __str__(self) -> str:
        return f"{self.account.removeprefix(f'{ACCOUNT_PREFIX}-')}{self.epoch}{self.device}"

    @classmethod
    def read(cls, text: str) -> "Session":
        return cls(f"{ACCOUNT_PREFIX}-{text[:16]}", text[16:32], text[32:])


class AccountKey(Struct, frozen=True, gc=False):
    """An Ed25519 public key in hex, and the time from which it was the account's."""

    key: str
    since: int


class Account(Struct, frozen=True, gc=False):
    id: str
    handle: str
    bot: bool
    created_at: int
    epoch: str
    login_hash: str | None  # absent from an exported log
    key: str | None = None  # the present secret's, if a device has given it
    keys: tuple[AccountKey, ...] = ()  # all that it has had, oldest first
    hand_overs: tuple[HandOver, ...] = ()  # to `key`
    signed_out: frozenset[str] = frozenset()  # devices, in this epoch
    blocked: tuple[str, ...] = ()
    closed: bool = False

    def has_login(self, hashed: str) -> bool:
        return hmac.compare_digest(self.login_hash or "", hashed)

    def require_login(self, hashed: str) -> None:
        if not self.has_login(hashed):
            raise wrong_login()

    def require_session(self, session: Session) -> None:
        if self.closed:
            raise Refusal("signed_out", "This account has been closed")
        if session.epoch != self.epoch or session.device in self.signed_out:
            raise signed_out()

    def avoids(self, other: "Account") -> bool:
        """Whether either has blocked the other."""
        return other.id in self.blocked or self.id in other.blocked


def hash_login(account: str, login: str) -> str:
    """A login has at least 128 random bits behind it, so a slow hash would add nothing."""
    return sha256(jcs(["meldhall/1/login-hash", account, login])).hexdigest()


def wrong_login() -> Refusal:
    return Refusal("wrong_login", "That handle and secret do not belong together")


def signed_out() -> Refusal:
    return Refusal("signed_out", "This device has been signed out; sign in again")
