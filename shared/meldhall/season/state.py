"""A season's state, and how each event changes it."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from meldhall.log.entry import Entry
from meldhall.season import events
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal


class Leg(Struct, frozen=True, gc=False):
    """One event of a season. `guests` has, by player, the members who were entered as guests."""

    id: str
    number: int
    title: str
    rules: str
    counted: events.EventCounted | None = None
    counted_at: int = 0
    dropped: events.EventDropped | None = None
    guests: Mapping[int, int] = {}

    def members(self) -> Iterator[tuple[int, events.Finish]]:
        """Those who came and count, by the numbers that they had before any merger."""
        for finish in self.counted.finishes if self.counted and not self.dropped else ():
            if member := finish.member or self.guests.get(finish.player):
                yield member, finish


class Season(Struct, frozen=True, gc=False):
    id: str
    opened: events.SeasonOpened
    opened_at: int
    hash: str
    legs: Mapping[str, Leg] = {}  # in order
    names: Mapping[int, str] = {}  # of all who have come
    former_names: tuple[str, ...] = ()
    merged: Mapping[int, int] = {}  # the number that each merged member has now
    closed: events.SeasonClosed | None = None

    def leg(self, event: str) -> Leg:
        if event not in self.legs:
            raise Refusal("unknown_event", "That is not one of this season's events")
        return self.legs[event]

    def texts(self) -> Iterator[str]:
        """Every name that its audit may quote."""
        yield from (self.opened.club_name, self.opened.title, *self.names.values(), *self.former_names)
        for leg in self.legs.values():
            yield leg.title
            yield from (each.name for each in leg.counted.finishes) if leg.counted else ()

    @property
    def awaited(self) -> list[str]:
        """The events that have been neither counted nor dropped."""
        return [leg.id for leg in self.legs.values() if not leg.counted and not leg.dropped]


def evolve(season: Season | None, event: Event, entry: Entry, secret: Secret | None) -> Season:
    if season is None:
        if not isinstance(event, events.SeasonOpened):
            raise ValueError(f"a season cannot start with {entry.type}")
        return Season(entry.stream, event, entry.at, entry.hash)
    return applied(replace(season, hash=entry.hash), event, entry.at)


def applied(season: Season, event: Event, at: int) -> Season:
    match event:
        case events.EventAdded(id_, title, rules):
            return replace(season, legs={**season.legs, id_: Leg(id_, len(season.legs) + 1, title, rules)})
        case events.EventCounted():
            return _with_leg(season, event.event, counted=event, counted_at=at)
        case events.EventDropped():
            return _with_leg(season, event.event, dropped=event)
        case events.GuestCounted():
            guests = {**season.leg(event.event).guests, event.player: event.member}
            return _with_leg(season, event.event, guests=guests)
        case events.MemberNamed(member, called):
            former = (*season.former_names, season.names[member])
            return replace(season, names={**season.names, member: called}, former_names=former)
        case events.MembersMerged(kept=kept, merged=gone):
            merged = {member: kept if now == gone else now for member, now in season.merged.items()}
            return replace(season, merged={**merged, gone: kept}, names={kept: season.names[gone], **season.names})
        case events.SeasonClosed():
            return replace(season, closed=event)
    raise ValueError(f"{event.name()} cannot happen now")


def _with_leg(season: Season, event: str, **changes: Any) -> Season:
    leg = replace(season.leg(event), **changes)
    names = {member: finish.name for member, finish in leg.members()}
    return replace(season, legs={**season.legs, event: leg}, names={**names, **season.names})
