"""Accounts as a type of stream."""

from meldhall.account.decide import evolve
from meldhall.account.events import EVENTS, FEATURE, SignedUp
from meldhall.account.state import Account
from meldhall.log.entry import Entry
from meldhall.names.handles import ACCOUNT_PREFIX, handle_key
from meldhall.names.spelling import name_key
from meldhall.stream.event import Event, Secret
from meldhall.stream.report import StreamReport
from meldhall.stream.stream_type import Listing, StreamType
from meldhall.stream.verifier import Fault, StreamVerifier


class AccountVerifier(StreamVerifier):
    """For `verify --store`, since no account's log is given out."""

    must_end = False

    def __init__(self, entry: Entry, signed_up: SignedUp) -> None:
        super().__init__()
        self._account = evolve(None, signed_up, entry, None)

    @property
    def finished(self) -> bool:
        return self._account.closed

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        if isinstance(event, SignedUp) or self._account.closed:
            raise Fault("out_of_place", "An account is made once, and nothing follows its closing")
        self._account = evolve(self._account, event, entry, None)

    def report(self, last: Entry) -> StreamReport:
        return StreamReport(last.stream, "account", self._account.handle, last.seq, last.hash, self.finished)


def search_keys(handle: str) -> tuple[str, ...]:
    """The first never changes. The second follows Unicode's list of look-alikes."""
    return name_key(handle), f"L:{handle_key(handle)}"


def listing(account: Account) -> Listing:
    return Listing("account", "", account.closed, account.created_at, search_keys(account.handle), "{}")


ACCOUNT = StreamType(
    noun="account",
    events=EVENTS,
    evolve=evolve,
    owed=lambda _: None,
    summary=lambda account: account.closed,
    listing=listing,
    verifier=AccountVerifier,
    feature=FEATURE,
    followed_by_all=True,
    never_exported=("login_hash",),
    private_ids=f"{ACCOUNT_PREFIX}-",
)
