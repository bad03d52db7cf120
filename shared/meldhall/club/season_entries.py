"""What a season's stream lacks of its club's decisions and its events' results."""

from collections.abc import Iterator, Mapping

from meldhall.club.state import Club
from meldhall.season import events
from meldhall.season.counting import counted
from meldhall.season.preconditions import is_guest
from meldhall.season.standings import final_standings
from meldhall.season.state import Season, applied
from meldhall.stream.event import Event
from meldhall.tournament.state import Tournament


def due(club: Club, season: Season, tournaments: Mapping[str, Tournament]) -> Iterator[Event]:
    """`tournaments` has those of the season's uncounted events that could be read."""
    if season.closed:
        return
    for step in _added, _dropped, _counted, _guests, _mergers, _names, _closed:
        for event in step(club, season, tournaments):
            season = applied(season, event, 0)
            yield event


def _added(club: Club, season: Season, _: object) -> Iterator[Event]:
    for id_ in club.season(season.id).events[len(season.legs) :]:
        plan = club.event(id_).planned.plan
        yield events.EventAdded(id_, plan.name, plan.rules)


def _dropped(club: Club, season: Season, _: object) -> Iterator[Event]:
    for leg in season.legs.values():
        if not leg.dropped and (why := club.event(leg.id).withdrawn):
            yield events.EventDropped(event=leg.id, author=why.author, reason=why.reason)


def _counted(club: Club, season: Season, tournaments: Mapping[str, Tournament]) -> Iterator[Event]:
    """In the order of their closing, which is that of the club's ratings."""
    closed = [tournaments[id_] for id_ in season.awaited if id_ in tournaments and tournaments[id_].closed]
    return map(counted, sorted(closed, key=lambda each: each.at))


def _guests(club: Club, season: Season, _: object) -> Iterator[Event]:
    for leg in season.legs.values():
        for each in club.event(leg.id).guests:
            if is_guest(leg, each.player):
                yield events.GuestCounted(event=leg.id, player=each.player, member=each.member, author=each.author)


def _mergers(club: Club, season: Season, _: object) -> Iterator[Event]:
    """Each goes straight to the number that the member has now, however many mergers have followed."""
    for each in club.mergers:
        if each.merged in season.names and each.merged not in season.merged:
            yield events.MembersMerged(kept=club.member(each.merged).number, merged=each.merged, author=each.author)


def _names(club: Club, season: Season, _: object) -> Iterator[Event]:
    for number, name in season.names.items():
        if number not in season.merged and name != (called := club.member(number).name):
            yield events.MemberNamed(number, called)


def _closed(club: Club, season: Season, _: object) -> Iterator[Event]:
    if club.season(season.id).ended and not season.awaited:
        yield events.SeasonClosed(final_standings(season))
