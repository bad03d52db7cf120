"""How a tournament's match ended, after any correction by the director."""

from msgspec.structs import replace

from meldhall.stream.ending import Ending
from meldhall.table.ending import Circumstances, corrected, ending
from meldhall.tournament.events import ResultCorrected
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.scorecards import provenance


def fixture_ending(tournament: Tournament, fixture: Fixture) -> Ending | None:
    result, recorded = fixture.result, fixture.recorded
    if not result:
        return None
    names = [tournament.contestant(player).name for player in fixture.players]
    given = recorded or fixture.scorecard.settled[-1].outcome
    facts = recorded.circumstances if recorded else None
    if not facts or len(facts.exits) != len(names):
        facts = Circumstances(tuple("no_show" if player in given.absent else None for player in fixture.players))
    played = ending(names, given.places, given.totals, facts, in_tournament=True)
    if not recorded:
        played = replace(played, detail=f"{provenance(tournament, fixture.scorecard.settled[-1])}.")
    if not result.corrected:
        return played
    absent = [player in result.absent for player in fixture.players]
    return corrected(names, result.places, result.totals, absent, played)


def correction_at(tournament: Tournament, table: str) -> Ending | None:
    """The ending that counts at a table, if it is not the one in the table's own log."""
    for ruled in tournament.rulings:
        if ruled.fixture and ruled.fixture.table == table and isinstance(ruled.ruling, ResultCorrected):
            return fixture_ending(tournament, tournament.fixture(table))
    return None
