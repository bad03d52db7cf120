"""Seeded matches between bots, on the rules alone."""

from random import Random

from meldhall.arena.match import play as play
from meldhall.bots import turn_of
from meldhall.record import read_record
from meldhall.rules.games import catalogue, game
from meldhall.rules.match import start
from tests.rules.random_play import EVERY_HOUSE_RULE, first_options

GAME_NAMES = [description.name for description in catalogue()]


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
