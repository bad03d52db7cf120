"""The list of the types of stream, and what follows from it for an entry whose stream is not known yet."""

from typing import Any

from meldhall.account.stream_type import ACCOUNT
from meldhall.club.stream_type import CLUB
from meldhall.log.entry import Entry
from meldhall.log.features import FEATURES
from meldhall.moderation.reports.stream_type import CASE
from meldhall.moderation.stream_type import MODERATION
from meldhall.season.stream_type import SEASON
from meldhall.stream.history import History
from meldhall.stream.stream_type import StreamType
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT

STREAM_TYPES: tuple[StreamType[Any], ...] = (
    TABLE,
    TOURNAMENT,
    ACCOUNT,
    MODERATION,
    CASE,
    CLUB,
    SEASON,
)

KNOWN_FEATURES = (*FEATURES, *(stream_type.feature for stream_type in STREAM_TYPES if stream_type.feature))
EVENTS = tuple(event for stream_type in STREAM_TYPES for event in stream_type.events)
_SIGNED = {(event.by, event.name(), event.v): event.signed for event in EVENTS}
_NEVER_SIGNING = {event.by for event in EVENTS} - {event.by for event in EVENTS if event.signed}


def empty_history(stream: str) -> History:
    """Of a stream that may turn out to be of any type."""
    return History(stream, candidates=STREAM_TYPES)


def must_be_signed(entry: Entry) -> bool:
    """As its event declares. One that is not known must be, unless its author is known to sign nothing."""
    return _SIGNED.get((entry.by, entry.type, entry.v), entry.by not in _NEVER_SIGNING)
