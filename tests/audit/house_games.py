"""Signed logs with every house rule, and ways of tampering with them that need no rules to be caught."""

from tests.audit.forgery import find, resigned
from tests.audit.games import play_on, sample
from tests.rules.random_play import EVERY_HOUSE_RULE
from tests.table.signed_felt import SignedFelt

SEED = 19  # with which 500 Rum has each kind of play with a joker


@sample
def played(rules):
    return play_on(SignedFelt(rules, options=EVERY_HOUSE_RULE[rules] | {"max_hands": 1}, seed=SEED).dealt())


def first_with(log, kind, has):
    return next(entry for entry in log if entry["type"] == kind and has(entry["data"]))


def opened_with(**options):
    return lambda log: log[0]["data"]["options"].update(options)


def another_name(log):
    first_with(log, "laid_off", lambda data: "stands_for" in data)["data"]["stands_for"] = ["Ac"]


def another_place(log):
    run = first_with(log, "melded", lambda data: "X=" in data["signed"]["move"])["data"]["melds"][0]
    run[:] = [*run[1:], "X"] if run[0] == "X" else ["X", *[card for card in run if card != "X"]]


TAMPERINGS = {
    "the feature left out": ("bad_data", lambda log: log[0]["data"].update(requires=[])),
    "an option at its default": ("bad_data", opened_with(values="pips")),
    "too many jokers": ("bad_data", opened_with(jokers=10**9)),
    "a hand size that is no number": ("bad_data", opened_with(hand_size="7")),
    "fewer jokers than were dealt": ("bad_shuffle", opened_with(jokers=1)),
    "another hand size": ("bad_shuffle", opened_with(hand_size=8)),
    "another swap": ("forged_move", lambda log: find(log, "swapped")["data"].update(on=9)),
    "a joker laid off as another card": ("forged_move", another_name),
    "a joker melded in another place": ("forged_move", another_place),
}


def tampered(name):
    log = played("500")
    TAMPERINGS[name][1](log)
    if name.startswith(("fewer", "another hand")):  # the moves were signed for the true chain
        log = log[: find(log, "dealt")["seq"]]
    return resigned(log)
