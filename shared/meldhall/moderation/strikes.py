"""A strike as a leaf of the ledger."""

from meldhall.ledger.leaves import Leaf
from meldhall.log.entry import Entry
from meldhall.moderation import acts
from meldhall.moderation.stream_type import MODERATION

_PREFIX = f"{acts.STREAM}/"


def strike_leaf(entry: Entry) -> Leaf | None:
    """None unless the entry is a strike."""
    event = MODERATION.event(entry)
    return {"type": "struck", "player": event.player, "at": entry.at} if isinstance(event, acts.GamesStruck) else None


def stored_as(seq: int) -> str:
    """What the store has as the `stream` of a strike's leaf. That is unique there, so no strike is entered twice."""
    return f"{_PREFIX}{seq}"


def strike_seq(stream: str) -> int | None:
    """The reverse of `stored_as`, and None for a real stream."""
    seq = stream.removeprefix(_PREFIX)
    return int(seq) if seq != stream and seq.isdecimal() else None
