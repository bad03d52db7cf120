"""One seeded match between strategies."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from meldhall.bots.turn import Strategy, Turn, turn_of
from meldhall.record.steps import Deal, Record, Reshuffle, Step
from meldhall.rules.board import Score
from meldhall.rules.match import Match, start
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Play, Seat
from meldhall.rules.ruleset import Game


class Played(NamedTuple):
    match: Match
    record: Record
    scores: list[Score]


def play(rules: Game, strategies: Sequence[Strategy], seed: object, first: Seat = 0) -> Played:
    """The deals depend on the seed alone, not on the play. `first` deals the first hand."""

    def decide(match: Match, turn: Turn) -> Play:
        return match.judge(turn.seat, parse_move(strategies[turn.seat](turn)))

    return play_by(rules, len(strategies), decide, seed, first)


def play_by(rules: Game, seats: int, decide: Callable[[Match, Turn], Play], seed: object, first: Seat = 0) -> Played:
    """For a caller that stands between the strategies and the referee. `decide` is shown the hidden cards too."""
    deals, chance = Random(f"deals {seed}"), Random(f"chance {seed}")
    match = start(rules, seats)
    steps: list[Step] = []
    plays: list[Play] = []
    scores = []
    while match.stage != "over":
        if match.stage == "deal":
            steps.append(deal := Deal(match.next_dealer(first), tuple(deals.sample(match.pack, len(match.pack)))))
            match, plays = match.dealt(deal.dealer, deal.cards), []
        elif match.stage == "reshuffle":
            steps.append(reshuffle := Reshuffle(tuple(chance.sample(match.to_reshuffle, len(match.to_reshuffle)))))
            match = match.reshuffled(reshuffle.cards)
        elif (seat := match.to_move) is not None:
            plays.append(decide(match, turn_of(match, seat, plays, chance)))
            steps.append(plays[-1])
            match = match.played(plays[-1])
        else:
            scores.append(match.score())
            match = match.scored(scores[-1])
    players = tuple(f"P{seat}" for seat in range(seats))
    return Played(match, Record(rules, players, first, steps=tuple(steps)), scores)
