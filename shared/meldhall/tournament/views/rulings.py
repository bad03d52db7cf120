"""A tournament's rulings, each with a sentence. One that may reach its table too late is told as an order."""

from msgspec import Struct

from meldhall.tournament import events
from meldhall.tournament.state import Ruled, Tournament


class RuledView(Struct, frozen=True, gc=False):
    seq: int
    at: int
    text: str
    ruling: events.AnyRuling


def ruled_view(tournament: Tournament, ruled: Ruled) -> RuledView:
    return RuledView(ruled.seq, ruled.at, sentence(tournament, ruled), ruled.ruling)


def sentence(tournament: Tournament, ruled: Ruled) -> str:
    def name(player: int) -> str:
        return tournament.contestant(player).name

    ruling, fixture = ruled.ruling, ruled.fixture
    where = f"table {fixture.number} of round {fixture.round}" if fixture else "every table"
    match ruling:
        case events.PauseOrdered():
            return f"Paused {where}"
        case events.ResumeOrdered():
            return f"Resumed {where}"
        case events.TimeGranted(player=player):
            return f"Ordered {ruling.seconds:,} seconds added " + (f"for {name(player)}" if player else f"at {where}")
        case events.VoidOrdered():
            return f"Ordered hand {ruling.hand} voided at {where}"
        case events.ForfeitOrdered():
            return f"Ordered {name(ruling.player)} to forfeit at {where}"
        case events.Penalised(player=player, half_points=half_points):
            points = f"{abs(half_points) / 2:g} point{'s' * (abs(half_points) != 2)}"
            return f"Took {points} from {name(player)}" if half_points > 0 else f"Gave {points} back to {name(player)}"
        case events.Disqualified():
            return f"Disqualified {name(ruling.player)}"
        case events.Reinstated():
            return f"Reinstated {name(ruling.player)}"
        case events.ResultCorrected():
            assert fixture
            told = (
                f"{name(player)} absent" if player in ruling.absent else f"{name(player)} in place {place}"
                for place, player in sorted(zip(ruling.places, fixture.players, strict=True))
            )
            return f"Corrected {where}: {', '.join(told)}"
        case events.TimeCalled():
            return f"Called time in round {ruling.round}"
        case events.LinkReissued():
            return f"Replaced the link of {name(ruling.player)}"
        case events.CutShort():
            return "Cut the tournament short"
