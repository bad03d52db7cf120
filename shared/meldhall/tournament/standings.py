"""The standings: scores, then tie-breaks in the plan's order, with a knockout's progress above both."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeVar

from msgspec import Struct

from meldhall.rules.games import game
from meldhall.tournament.events import FinalPlace
from meldhall.tournament.knockout import progress
from meldhall.tournament.scores import HALF, MISSED, Outing, exact
from meldhall.tournament.state import Contestant, Round, Tournament
from meldhall.tournament.tiebreaks import Tally, card, tallies

T = TypeVar("T")


class Standing(Struct, frozen=True, gc=False):
    """`outings` has every round, the finals too; the score and tie-breaks leave the finals out."""

    place: int
    contestant: Contestant
    score: int
    tiebreaks: tuple[Tally, ...]
    outings: tuple[Outing, ...]
    absentee: bool = False  # placed below all who came, as the plan asks


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Players who share a place are in the order of their seeding."""
    plan, main, score = tournament.plan, tournament.main_rounds, scores(tournament)
    lowest_wins = game(plan.rules, plan.options, plan.rules_version).lowest_wins
    rounds = [round_.outings for round_ in tournament.rounds]
    played = {player: tuple([found.get(player, MISSED) for found in rounds]) for player in score}
    worth = _worth(score, main)
    cards = [card(player, played[player][: len(main)], score[player], worth) for player in score]

    groups = _split([cards], lambda each: each.score)
    found: dict[int, list[Tally]] = {player: [] for player in score}
    for name in plan.tiebreaks or ():
        for tied in groups:
            for each, tally in zip(tied, tallies(name, tied, lowest_wins), strict=True):
                found[each.player].append(tally)
        groups = _split(groups, lambda each: found[each.player][-1].total or 0)

    reached = progress(tournament)
    rank = {each.player: index for index, tied in enumerate(groups) for each in tied}

    absent = {player for player in score if plan.absentees_last and rounds and _never_came(played[player])}

    def merit(player: int) -> tuple[bool, bool, int, int]:
        allowed = tournament.contestant(player).attendance != "disqualified"
        return allowed, player not in absent, reached.get(player, 0), -rank[player]

    table: list[Standing] = []
    for level in _split([list(rank)], merit):
        place = len(table) + 1
        table += [
            Standing(place, tournament.contestant(p), score[p], tuple(found[p]), played[p], p in absent) for p in level
        ]
    return table


def scores(tournament: Tournament) -> dict[int, int]:
    """Each player's score, less penalties and without the finals, in the order of their seeding."""
    found = {each.player: -each.penalty * HALF for each in sorted(tournament.contestants, key=seeding)}
    for round_ in tournament.main_rounds:
        for player, outing in round_.outings.items():
            found[player] += outing.points
    return found


def leaders(tournament: Tournament) -> tuple[int, ...]:
    """The players in first place."""
    return tuple(each.contestant.player for each in standings(tournament) if each.place == 1)


def final_places(tournament: Tournament) -> tuple[FinalPlace, ...]:
    return tuple(
        FinalPlace(
            each.contestant.player,
            each.place,
            exact(each.score),
            tuple(None if tally.total is None else exact(tally.total) for tally in each.tiebreaks),
        )
        for each in standings(tournament)
    )


def seeding(contestant: Contestant) -> tuple[int, int]:
    """A sort key: by rating, the unrated last, and then in order of entry."""
    return (1 if contestant.rating is None else -contestant.rating), contestant.player


def _never_came(outings: Sequence[Outing]) -> bool:
    """A bye, or a match still in play, counts as having come until the player fails to come to one."""
    ways = {outing.how for outing in outings}
    return not ways & {"played", "forfeit_win"} and ("no_show" in ways or ways <= {"missed"})


def _worth(score: Mapping[int, int], rounds: Sequence[Round]) -> dict[int, int]:
    """Scores as opponents count them: each round after a withdrawal that still stands is half a point."""
    worth, gone = dict(score), frozenset(score)
    for round_ in reversed(rounds):
        gone &= round_.departed
        for player in gone:
            worth[player] += HALF
    return worth


def _split(groups: Iterable[list[T]], key: Callable[[T], Any]) -> list[list[T]]:
    """Each group as smaller ones with equal keys, the highest first, and otherwise in the order that they had."""
    found = []
    for group in groups:
        if len(group) == 1:
            found.append(group)
        else:
            found += [list(equal) for _, equal in groupby(sorted(group, key=key, reverse=True), key)]
    return found
