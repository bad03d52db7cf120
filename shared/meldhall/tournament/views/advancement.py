"""Who goes on and who is out, in the words that every page and terminal shows."""

from typing import Literal

from msgspec import Struct

from meldhall.tournament import schedule
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.knockout import survivors, victor, went_on
from meldhall.tournament.state import Tournament


class Onward(Struct, frozen=True, gc=False):
    """Of a knockout match: its result is in favour of `winner`, and `player` has its line in the next round.

    They differ after a correction that came too late. `plain` says that the result speaks for itself.
    """

    winner: int
    player: int
    text: str
    plain: bool


class Out(Struct, frozen=True, gc=False):
    """Why a player will not be paired again, even if they are present."""

    code: Literal["not_drawn", "missed_cut", "knocked_out"]
    text: str


def onward(tournament: Tournament, fixture: Fixture) -> Onward | None:
    """None unless it is a knockout match that has a result."""
    if not (result := fixture.result) or (round_ := tournament.rounds[fixture.round - 1]).format != "knockout":
        return None
    winner, player = victor(fixture, round_.pairing.draw), went_on(tournament, fixture)
    assert winner
    assert player
    name, last = tournament.name(winner), fixture.round == len(tournament.rounds)
    if winner != player:
        late = f"Corrected in favour of {name} after round {fixture.round + 1} had started"
        return Onward(winner, player, f"{late}, so {tournament.name(player)} keeps the place", False)
    final = len(round_.pairing.bracket) == 2
    verb = "wins the final" if final else "wins the match" if last and tournament.cut_short else "goes on"
    attendance = tournament.contestant(winner).attendance
    if last and (attendance == "disqualified" or (attendance == "withdrawn" and verb == "goes on")):
        gone = "has withdrawn" if attendance == "withdrawn" else "has been disqualified"
        return Onward(winner, player, f"{name} came through, but {gone}", False)
    if len(result.absent) == len(fixture.players):
        return Onward(winner, player, f"Neither came, so {name} {verb} as the better seed", False)
    if not result.absent and len(set(result.places)) == 1:
        return Onward(winner, player, f"The match was level, so {name} {verb} as the better seed", False)
    if result.corrected:
        return Onward(winner, player, f"The result was corrected, and {name} {verb}", False)
    return Onward(winner, player, f"{name} {verb}", True)


def outs(tournament: Tournament) -> dict[int, Out]:
    """By player."""
    rounds, plan, found = tournament.rounds, tournament.plan, dict[int, Out]()
    everyone = {each.player for each in tournament.contestants}
    if plan.cut and (finalists := finalists_of(tournament)):
        contenders = everyone if tournament.knockout_rounds else schedule.available(tournament)
        missed = Out("missed_cut", f"Only {len(finalists):,} players go on to the knockout")
        found |= dict.fromkeys(contenders - set(finalists), missed)
    if rounds and plan.format != "swiss":
        undrawn = everyone - {*rounds[0].pairing.draw, *finalists_of(tournament)}
        found |= dict.fromkeys(
            undrawn, Out("not_drawn", "The draw was made when round 1 started, and takes nobody later")
        )
    for round_ in tournament.knockout_rounds:
        for fixture in round_.fixtures:
            if told := onward(tournament, fixture):
                found |= {player: Out("knocked_out", told.text) for player in fixture.players if player != told.player}
        lines = set(round_.pairing.bracket) - {None, *survivors(round_)}
        for player in lines.difference(*(fixture.players for fixture in round_.fixtures)):
            assert player
            found[player] = Out("knocked_out", f"{tournament.name(player)} took no part in round {round_.number}")
    return found


def finalists_of(tournament: Tournament) -> tuple[int, ...]:
    """Those who have made the cut, as soon as the rounds before it have ended."""
    if not tournament.plan.cut:
        return ()
    if finals := tournament.knockout_rounds:
        return finals[0].pairing.draw
    if tournament.playing or schedule.next_format(tournament) != "knockout":
        return ()
    return tournament.offer.pairing.draw if tournament.offer else schedule.new_draw(tournament)
