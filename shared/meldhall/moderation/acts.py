"""The events of the one stream that holds every act of the operator."""

from typing import Annotated, ClassVar

from msgspec import Meta

from meldhall.log.entry import StreamId
from meldhall.names.handles import ACCOUNT_ID
from meldhall.stream.event import Event, Role
from meldhall.tournament.events import Reason, RulingAuthor

STREAM = "moderation"
FEATURE = "moderation"
MASK_LENGTH = 1_000  # characters: the longest that the limit on names can be set to

AccountId = Annotated[str, Meta(pattern=rf"^{ACCOUNT_ID}$(?!\n)")]
MaskedText = Annotated[str, Meta(max_length=MASK_LENGTH)]


class ModerationBegan(Event, frozen=True, tag="moderation_began"):
    by: ClassVar[Role] = "registrar"
    format: int
    requires: tuple[str, ...]


class Act(Event, frozen=True, kw_only=True):
    by: ClassVar[Role] = "registrar"
    author: RulingAuthor
    reason: Reason


class NameMasked(Act, frozen=True, kw_only=True, tag="name_masked"):
    """The name and its look-alikes are replaced wherever the server shows them. They remain in the logs."""

    text: MaskedText


class NameUnmasked(Act, frozen=True, kw_only=True, tag="name_unmasked"):
    """The name is shown again."""

    text: MaskedText


class StreamHidden(Act, frozen=True, kw_only=True, tag="stream_hidden"):
    """The table, the club, or the tournament with its tables, is in no list. Its link still opens it."""

    stream: StreamId


class StreamShown(Act, frozen=True, kw_only=True, tag="stream_shown"):
    """The table, club or tournament is listed again."""

    stream: StreamId


class TableEnded(Act, frozen=True, kw_only=True, tag="table_ended"):
    """The table is annulled. Its public log has the author and the reason too."""

    stream: StreamId


class AccountSuspended(Act, frozen=True, kw_only=True, tag="account_suspended"):
    """The account cannot sign in, and the tokens of its sessions stop working."""

    player: AccountId


class AccountReinstated(Act, frozen=True, kw_only=True, tag="account_reinstated"):
    """The suspension is over."""

    player: AccountId


class GamesStruck(Act, frozen=True, kw_only=True, tag="games_struck"):
    """The account's games leave the ratings. It becomes a leaf of the ledger, and so cannot be undone."""

    player: AccountId


AnyAct = (
    NameMasked | NameUnmasked | StreamHidden | StreamShown | TableEnded | AccountSuspended | AccountReinstated
    | GamesStruck
)  # fmt: skip
