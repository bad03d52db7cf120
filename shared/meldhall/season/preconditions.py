"""When an event may follow a season's state. The registrar asks before it appends, and the audit asks again."""

from meldhall.season import events
from meldhall.season.standings import final_standings
from meldhall.season.state import Leg, Season
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal


def require_fitting(season: Season, event: Event) -> None:
    _require(not season.closed, "The season has ended")
    match event:
        case events.EventAdded(id_):
            _require(id_.startswith(season.id + events.EVENT_PREFIX), "An event's id starts with its season's")
            _require(id_ not in season.legs, "The season has that event already")
            _require(len(season.legs) < events.MOST_EVENTS, f"A season has at most {events.MOST_EVENTS} events")
        case events.EventCounted(event=id_):
            leg = season.leg(id_)
            _require(not leg.counted and not leg.dropped, "That event has been counted or dropped already")
        case events.EventDropped(event=id_):
            _require(not season.leg(id_).dropped, "That event has been dropped already")
        case events.GuestCounted(event=id_, player=player):
            _require(is_guest(season.leg(id_), player), "That player was no guest at an event that counts")
        case events.MemberNamed(member):
            _require(member in season.names, "That member has not come to this season")
        case events.MembersMerged(kept=kept, merged=gone):
            _require(gone in season.names, "The merged member has not come to this season")
            _require(kept != gone and not season.merged.keys() & {kept, gone}, "Those are not two members")
        case events.SeasonClosed(standings):
            _require(not season.awaited, "An event has been neither counted nor dropped")
            if standings != final_standings(season):
                raise Refusal("wrong_standings", "The final table does not follow from the events")
        case _:
            _require(False, "A season is opened once")


def is_guest(leg: Leg, player: int) -> bool:
    finishes = leg.counted.finishes if leg.counted and not leg.dropped else ()
    return player not in leg.guests and any(each.player == player and not each.member for each in finishes)


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise Refusal("bad_season", message)
