"""Which round comes next, who plays in it, and its pairing where no search is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import gcd

from meldhall.tournament.events import Pairing
from meldhall.tournament.knockout import survivors
from meldhall.tournament.pairing.berger import berger, rounds_in_a_cycle
from meldhall.tournament.pairing.bracket import bracket, depth
from meldhall.tournament.pairing.field import Candidate, Field
from meldhall.tournament.plan import Format
from meldhall.tournament.standings import scores, seeding, standings
from meldhall.tournament.state import Round, Tournament


def main_length(tournament: Tournament) -> int:
    """The number of rounds before any finals. Until the draw is made it goes by those present."""
    plan = tournament.plan
    if plan.rounds:
        return plan.rounds
    players = len(tournament.rounds[0].pairing.draw) if tournament.rounds else max(2, len(_present(tournament)))
    return depth(players) if plan.format == "knockout" else rounds_in_a_cycle(players) * plan.cycles


def length(tournament: Tournament) -> int:
    """The number of rounds in all, as far as it can be known."""
    if tournament.cut_short:
        return len(tournament.rounds)
    cut, finals = tournament.plan.cut, tournament.knockout_rounds
    if not cut:
        return main_length(tournament)
    finalists = len(finals[0].pairing.draw) if finals else max(2, min(cut, len(_present(tournament))))
    return main_length(tournament) + depth(finalists)


def next_format(tournament: Tournament) -> Format | None:
    """How the round after the last one started is played, or None if there is no other."""
    if len(tournament.rounds) >= length(tournament):
        return None
    return tournament.plan.format if len(tournament.rounds) < main_length(tournament) else "knockout"


def available(tournament: Tournament) -> set[int]:
    """Those who may be seated in the next round."""
    return set(_present(tournament)) - requested_byes(tournament).keys()


def requested_byes(tournament: Tournament) -> dict[int, int]:
    """The half points of each player who is present but sits out the next round."""
    if next_format(tournament) == "knockout":
        return {}
    return {
        player: half_points
        for (number, player), half_points in tournament.granted.items()
        if number == len(tournament.rounds) + 1 and tournament.contestant(player).attendance == "present"
    }


def is_short_of_players(tournament: Tournament) -> bool:
    """Once a draw is made its rounds go on whoever has left; a Swiss round, or a draw, takes two."""
    if next_format(tournament) == "swiss":
        return len(available(tournament)) < 2
    return not standing_draw(tournament) and len(_present(tournament)) < 2


def standing_draw(tournament: Tournament) -> tuple[int, ...]:
    """The draw that the next round follows, if an earlier round has made it."""
    last = tournament.rounds[-1] if tournament.rounds else None
    return last.pairing.draw if last and last.format == next_format(tournament) else ()


def swiss_field(tournament: Tournament) -> Field:
    """Ranked by score and then by seeding, as is usual for pairing: tie-breaks play no part."""
    score, seatable, met = scores(tournament), available(tournament), opponents(tournament.rounds)
    byes = Counter(player for round_ in tournament.rounds for player in round_.pairing.byes)
    ranked = sorted((player for player in score if player in seatable), key=lambda player: -score[player])
    unit = gcd(*score.values()) or 1
    present = _present(tournament)
    later = tuple(
        tuple(player for player in present if (number, player) not in tournament.granted)
        for number in range(len(tournament.rounds) + 2, main_length(tournament) + 1)
    )

    def candidates(players: Iterable[int]) -> tuple[Candidate, ...]:
        return tuple(Candidate(p, score[p] // unit, byes[p], tuple(met[p])) for p in players)

    return Field(candidates(ranked), tournament.plan.seats, later, candidates(requested_byes(tournament)))


def drawn_pairing(tournament: Tournament) -> Pairing:
    """The next round of a round robin or a knockout. Whoever is left without an opponent has a bye."""
    standing = standing_draw(tournament)
    draw = standing or new_draw(tournament)
    lines: tuple[int | None, ...] = ()
    pairs: Iterable[Sequence[int | None]]
    if next_format(tournament) == "knockout":
        lines = survivors(tournament.rounds[-1]) if standing else bracket(draw)
        pairs = zip(lines[::2], lines[1::2], strict=True)
    else:
        positions = (*draw, None)
        pairs = ([positions[n - 1] for n in pair] for pair in berger(len(draw), len(tournament.rounds) + 1))
    seatable = available(tournament)
    seated = [tuple(player for player in pair if player and player in seatable) for pair in pairs]
    byes = tuple(pair[0] for pair in seated if len(pair) == 1)
    return Pairing(tuple(pair for pair in seated if len(pair) == 2), byes, draw, lines)


def opponents(rounds: Iterable[Round]) -> defaultdict[int, list[int]]:
    """Whom each player has been seated with, once for each time."""
    met = defaultdict[int, list[int]](list)
    for round_ in rounds:
        for fixture in round_.fixtures:
            for one, other in combinations(fixture.players, 2):
                met[one].append(other)
                met[other].append(one)
    return met


def new_draw(tournament: Tournament) -> tuple[int, ...]:
    """Those with a place in a draw that is made now, best first."""
    if not tournament.rounds:
        ranked = sorted(tournament.contestants, key=seeding)
        return tuple(each.player for each in ranked if each.attendance == "present")
    present = (each.contestant.player for each in standings(tournament) if each.contestant.attendance == "present")
    return tuple(present)[: tournament.plan.cut]


def _present(tournament: Tournament) -> list[int]:
    return [each.player for each in tournament.contestants if each.attendance == "present"]
