"""What the director writes for a command, and so what its preview applies.

The meaning of a stored event is fixed, so whatever else must go with a ruling takes entries of its own.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from meldhall.stream.event import Event
from meldhall.table.events import Paused
from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture, Result, Source
from meldhall.tournament.schedule import next_format
from meldhall.tournament.scores import outing_at
from meldhall.tournament.state import Tournament


def entries_for(tournament: Tournament, ruling: events.Ruling) -> tuple[Event, ...]:
    """For a ruling that fits. The last is always a ruling, since a client looks up the seq that it is answered with."""
    if isinstance(ruling, events.ResumeOrdered) and not ruling.table and tournament.paused:
        kept = own_pauses(tournament)
        return ruling, *(events.PauseOrdered(table=f.table, author=ruling.author, reason=why) for f, why in kept)
    if tournament.offer and next_format(tournament) == "swiss" and _changes_scores(tournament, ruling):
        return tournament.asked or events.PairingAsked(len(tournament.rounds) + 1), ruling
    return (ruling,)


def attendance_change(tournament: Tournament, players: Iterable[int], present: bool) -> Event | None:
    """Only those whose attendance changes are named, so that asking twice does not undo a pairing."""
    wanted = "present" if present else "withdrawn"
    named = tuple(player for player in dict.fromkeys(players) if tournament.contestant(player).attendance != wanted)
    if not named:
        return None
    return events.CheckedIn(named) if present else events.Withdrew(named)


def own_pauses(tournament: Tournament) -> list[tuple[Fixture, str]]:
    """The tables that were paused by themselves and still are, each with the reason."""
    by_name = {each.seq for each in tournament.rulings if each.fixture}
    found = []
    for fixture in tournament.unfinished:
        pauses = [order for order in fixture.orders if isinstance(order, Paused)]
        if fixture.paused and pauses[-1].cites in by_name:
            found.append((fixture, pauses[-1].reason))
    return found


def corrected(fixture: Fixture, ruling: events.ResultCorrected) -> Fixture:
    assert fixture.result
    totals = ruling.totals or fixture.result.totals
    source: Source = "online" if fixture.online else "reported"  # a game record does not bear the new result out
    return replace(fixture, result=Result(totals, ruling.places, ruling.absent, True, source))


def _changes_scores(tournament: Tournament, ruling: events.Ruling) -> bool:
    if not isinstance(ruling, events.ResultCorrected):
        return isinstance(ruling, events.Penalised)
    old = tournament.fixture(ruling.table)
    new = corrected(old, ruling)
    return any(outing_at(old, seat).points != outing_at(new, seat).points for seat in range(len(old.players)))
