"""What a season takes from a tournament that has closed. The registrar writes it, and the audit works it out again."""

from collections.abc import Iterator
from itertools import groupby

from meldhall.season.events import EventCounted, Finish, Meeting
from meldhall.tournament.scores import HALF, exact
from meldhall.tournament.standings import Standing, standings
from meldhall.tournament.state import Tournament


def counted(tournament: Tournament) -> EventCounted:
    finishes: list[Finish] = []
    for _, level in groupby(filter(_came, standings(tournament)), lambda each: each.place):
        place = len(finishes) + 1
        finishes += [_finish(each, place) for each in level]
    return EventCounted(tournament.id, tournament.seq, tournament.hash, tuple(finishes), tuple(_meetings(tournament)))


def _came(standing: Standing) -> bool:
    """A bye proves nothing of somebody who then failed to come to a match."""
    ways = {outing.how for outing in standing.outings}
    return bool(ways & {"played", "forfeit_win"}) or ("bye" in ways and "no_show" not in ways)


def _finish(standing: Standing, place: int) -> Finish:
    who = standing.contestant
    wins = sum(outing.points for outing in standing.outings) - who.penalty * HALF
    return Finish(who.player, who.member, who.name, place, exact(wins), who.attendance == "disqualified")


def _meetings(tournament: Tournament) -> Iterator[Meeting]:
    for fixture in (fixture for round_ in tournament.rounds for fixture in round_.fixtures):
        if (result := fixture.result) and not result.unplayed:
            seats = zip(fixture.players, result.places, result.totals, strict=True)
            came = [seat for seat in seats if seat[0] not in result.absent]
            if len(came) > 1:
                players, places, totals = zip(*came, strict=True)
                yield Meeting(fixture.round, players, places, totals, result.source)
