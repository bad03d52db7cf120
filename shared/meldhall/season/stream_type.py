"""Seasons as a type of stream."""

from meldhall.season.events import EVENT_PREFIX, EVENTS, FEATURE
from meldhall.season.state import Season, evolve
from meldhall.season.verifier import SeasonVerifier
from meldhall.stream.stream_type import Listing, StreamType


def listing(season: Season) -> Listing:
    """A season is found through its club."""
    return Listing("season", "", bool(season.closed), season.opened_at, (), "{}")


SEASON = StreamType(
    noun="season",
    events=EVENTS,
    evolve=evolve,
    owed=lambda _: None,
    summary=lambda season: bool(season.closed),
    listing=listing,
    verifier=SeasonVerifier,
    feature=FEATURE,
    parts=lambda season: [leg.id for leg in season.legs.values() if not leg.dropped],
    part_prefix=EVENT_PREFIX,
    parts_have_parts=True,
)
