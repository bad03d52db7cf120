"""Honest logs for the audit's tests, played through the services' own decisions. Each call gives a fresh copy."""

import json
from functools import cache, wraps
from random import Random

from meldhall.bots import strategy, turn_of
from meldhall.log.canonical import jcs
from meldhall.log.entry import write_entry
from meldhall.table.events import Clock, Player
from tests.audit.forgery import as_file, entries_of
from tests.table.exporting import secret_released
from tests.table.felt import Felt

BOT = Player("Bot", bot="greedy")


def exported(felt, all_secrets=False):
    """With `all_secrets`, those of the hand in play too."""
    entries = []
    for entry, event, secret in felt.entries:
        shown = secret and entry.seq > 1 and (all_secrets or secret_released(event, felt.table))
        entries.append(json.loads(write_entry(entry)) | ({"secret": json.loads(jcs(secret))} if shown else {}))
    return entries


def play_on(felt, bot="greedy", until=lambda felt: False):
    random = Random(0)
    while not felt.table.ended and not until(felt):
        felt.move(strategy(bot)(turn_of(felt.table.match, felt.mover, felt.table.plays, random)))
    return felt


def sample(play):
    text = cache(lambda *arguments: as_file(exported(play(*arguments))))
    return wraps(play)(lambda *arguments: entries_of(text(*arguments)))


@sample
def match(rules="gin", hands=2):
    """Ann and Bo both put their randomness in, and play to the end."""
    return play_on(Felt(rules, options={"max_hands": hands}).dealt())


@sample
def short():
    """Each part of the ceremony, a name that is not ASCII, and one hand of four moves."""
    return play_on(Felt("vegas", ("Zoë 🂡", BOT), {"max_hands": 1}).dealt())


@sample
def with_reshuffle():
    """Nobody melds, so the pile is reshuffled, and the hand is void when the stock runs out again."""
    felt = Felt("basic", options={"max_hands": 1}).dealt()
    while not felt.table.ended:
        felt.take_a_turn()
    return felt


@sample
def with_timeouts():
    """One player plays, and the other lets three turns run out and so is resigned."""
    felt = Felt("basic", clock=Clock(turn=10, bank=5)).dealt()
    sleeper = felt.mover
    while not felt.table.ended:
        felt.wait(15) if felt.mover == sleeper else felt.take_a_turn()
    return felt
