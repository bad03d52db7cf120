"""Scores that no play gives. `test_random_play.py` shows that none which it does give is refused."""

import pytest

from meldhall.rules import game


@pytest.mark.parametrize(
    ("name", "options", "points", "words"),
    [
        ("gin", {}, (20, 5), "only one player"),
        ("gin", {}, (300, 0), "nobody scores 300"),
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
        ("indian", {"format": "deals"}, (161, -161), "in 2 hands"),
        ("vegas", {}, (-1, 1000), "fewer than 0 chips"),
    ],
)
def test_a_match(name, options, totals, words):
    assert words in game(name, options).impossible(totals)
