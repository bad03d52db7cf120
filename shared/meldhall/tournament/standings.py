"""The standings: scores, then tie-breaks in the plan's order, with a knockout's progress above both."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, TypeVar

from msgspec import Struct

from meldhall.rules.games import game
from meldhall.tournament.events import FinalPlace
from meldhall.tournament.knockout import progress
from meldhall.tournament.scores import HALF, MISSED, Outing, exact, outings
from meldhall.tournament.state import Contestant, Round, Tournament
from meldhall.tournament.tiebreaks import Card, Tally, tallies

T = TypeVar("T")


class Standing(Struct, frozen=True, gc=False):
    """`outings` has every round, the finals too; the score and tie-breaks leave the finals out."""

    place: int
    contestant: Contestant
    score: int
    tiebreaks: tuple[Tally, ...]
    outings: tuple[Outing, ...]


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. Players who share a place are in the order of their seeding."""
    plan, main = tournament.plan, tournament.main_rounds
    lowest_wins = game(plan.rules, plan.options, plan.rules_version).lowest_wins
    rounds = [outings(round_, lowest_wins) for round_ in tournament.rounds]
    seeded = sorted(tournament.contestants, key=seeding)
    played = {each.player: tuple([found.get(each.player, MISSED) for found in rounds]) for each in seeded}
    cards = {each.player: _card(each, played[each.player][: len(main)], main) for each in seeded}

    groups = _split([list(cards.values())], lambda card: card.score)
    found: dict[int, list[Tally]] = {player: [] for player in cards}
    for name in plan.tiebreaks or ():
        for tied in groups:
            for card, tally in zip(tied, tallies(name, tied, cards), strict=True):
                found[card.player].append(tally)
        groups = _split(groups, lambda card: found[card.player][-1].total or 0)

    reached = progress(tournament)
    ranked = [(-index, card) for index, tied in enumerate(groups) for card in tied]

    def merit(item: tuple[int, Card]) -> tuple[bool, int, int]:
        player = item[1].player
        return tournament.contestants[player - 1].attendance != "disqualified", reached.get(player, 0), item[0]

    table: list[Standing] = []
    for level in _split([ranked], merit):
        place = len(table) + 1
        for _, card in level:
            contestant = tournament.contestants[card.player - 1]
            table.append(Standing(place, contestant, card.score, tuple(found[card.player]), played[card.player]))
    return table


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


def _card(contestant: Contestant, played: tuple[Outing, ...], rounds: Sequence[Round]) -> Card:
    score = sum([outing.points for outing in played]) - contestant.penalty * HALF
    worth = score
    for round_ in reversed(rounds):
        if contestant.player not in round_.departed:
            break
        worth += HALF
    return Card(contestant.player, played, score, worth)


def _split(groups: Iterable[list[T]], key: Callable[[T], Any]) -> list[list[T]]:
    """Each group as smaller ones with equal keys, the highest first, and otherwise in the order that they had."""
    return [list(equal) for group in groups for _, equal in groupby(sorted(group, key=key, reverse=True), key)]
