"""Seeded matches between bots, on the rules alone."""

from random import Random

from meldhall.bots import turn_of
from meldhall.record import Deal, Record, Reshuffle, read_record
from meldhall.rules.games import catalogue, game
from meldhall.rules.match import start
from meldhall.rules.notation import parse_move
from tests.rules.random_play import EVERY_HOUSE_RULE, first_options

GAME_NAMES = [description.name for description in catalogue()]


def play(rules, strategies, seed, first=0):
    """The finished match, its record and its hands' scores. The deals depend on the seed alone, not on the play."""
    deals, chance = Random(f"deals {seed}"), Random(f"chance {seed}")
    match = start(rules, len(strategies))
    steps, plays, scores = [], [], []
    while match.stage != "over":
        if match.stage == "deal":
            steps.append(Deal(match.next_dealer(first), tuple(deals.sample(match.pack, len(match.pack)))))
            match, plays = match.dealt(steps[-1].dealer, steps[-1].cards), []
        elif match.stage == "reshuffle":
            steps.append(Reshuffle(tuple(chance.sample(match.to_reshuffle, len(match.to_reshuffle)))))
            match = match.reshuffled(steps[-1].cards)
        elif match.stage == "score":
            scores.append(match.score())
            match = match.scored(scores[-1])
        else:
            seat = match.to_move
            plays.append(match.judge(seat, parse_move(strategies[seat](turn_of(match, seat, plays, chance)))))
            steps.append(plays[-1])
            match = match.played(plays[-1])
    players = tuple(f"P{seat}" for seat in range(len(strategies)))
    return match, Record(rules, players, first, steps=tuple(steps)), scores


def turn_after(text):
    """The turn at which a record stops, in its first hand."""
    record = read_record(text)
    deal, *plays = record.steps
    match = start(record.game, len(record.players), record.scores).dealt(deal.dealer, deal.cards)
    for made in plays:
        match = match.played(made)
    return turn_of(match, match.to_move, plays, Random(0))


def variants(name, **fixed):
    """The game at its defaults; with each value of each first option that is a choice or that changes the play; and
    with all its house rules."""
    numbers = {"big_gin": [31], "knock": [0], "target": [201], "min_bet": [100], "chips": [30]}
    yield game(name, fixed)
    for option in first_options(name):
        values = (
            [not option.default] if isinstance(option.default, bool) else option.choices or numbers.get(option.name, [])
        )
        yield from (game(name, {**fixed, option.name: value}) for value in values if value != option.default)
    if name in EVERY_HOUSE_RULE:
        yield game(name, fixed | EVERY_HOUSE_RULE[name])
