"""Scores that no play gives. `test_random_play.py` shows that none which it does give is refused."""

import pytest

from meldhall.rules import game

BONUSES = {"game_bonus": 100, "box_bonus": 25, "shutout": True}


@pytest.mark.parametrize(
    ("name", "options", "points", "words"),
    [
        ("gin", {}, (20, 5), "only one player"),
        ("gin", {}, (300, 0), "nobody scores 300"),
        ("gin", {"oklahoma": True, "spades_double": True}, (251, 0), "nobody scores 251"),
        ("basic", {}, (20, 5, 0), "only one player"),
        ("basic", {}, (-20, 0), "less than 0"),
        ("basic", {"scoring": "penalty"}, (20, 5), "winner of a hand scores 0"),
        ("500", {}, (-5000, 5), "nobody loses 5,000"),
        ("indian", {}, (81, 0), "nobody scores 81"),
        ("indian", {}, (20, 20), "winner of a hand scores 0"),
        ("indian", {"format": "deals"}, (40, -20), "add up to 0"),
        ("vegas", {}, (-301, 0), "nobody loses 301"),
    ],
)
def test_a_hand(name, options, points, words):
    assert words in game(name, options).score_limits(len(points)).fault(points, 1)


@pytest.mark.parametrize(
    ("name", "options", "totals", "words"),
    [
        ("gin", {}, (100, 100), "both cannot"),
        ("gin", {}, (1000, 0), "no hand leads"),
        ("gin", {"max_hands": 1}, (30, 20), "only one player"),
        ("gin", BONUSES, (108, 45), "once its bonuses"),
        ("gin", BONUSES | {"box_bonus": 0}, (301, 0), "once its bonuses"),  # a shutout leaves it even
        ("gin", BONUSES, (250, 20), "once its bonuses"),  # the loser has points, and so a box
        ("indian", {"format": "deals"}, (161, -161), "in 2 hands"),
        ("vegas", {}, (-1, 1000), "fewer than 0 chips"),
    ],
)
def test_a_match(name, options, totals, words):
    assert words in game(name, options).impossible(totals)


@pytest.mark.parametrize("totals", [(99, 20), (225, 26), (325, 0), (145, 260), (225, 400)])
def test_totals_that_gins_bonuses_can_give(totals):
    assert game("gin", BONUSES).impossible(totals) is None
