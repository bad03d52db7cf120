"""What each game tells its viewers about itself."""

import msgspec
import pytest

from meldhall.rules.games import game
from meldhall.table.view import view
from tests.table.felt import Felt

INDIAN = {
    "count_name": "count",
    "ace_count": 10,
    "aces_high": True,
    "joker_names": "A",
    "declaring": {"runs": 2, "pure_runs": 1, "wrong_cost": 80},
}
BETTING = {"min_bet": 5, "max_bet": 100, "qualifying": 20, "bonus_count": 12, "best_bonus_odds": 100}


@pytest.mark.parametrize(
    ("rules", "options", "stated"),
    [
        ("basic", {}, {"target": 100}),
        ("basic", {"max_hands": 99}, {"target": 100, "hands": 99}),
        ("basic", {"scoring": "penalty"}, {"target": 100, "lowest_wins": True}),
        ("basic", {"ace": "both"}, {"target": 100, "ace_count": 11, "aces_high": True}),
        ("500", {}, {"target": 500, "ace_count": 15, "aces_high": True}),
        ("gin", {"target": 250}, {"target": 250, "knocking": True}),
        ("indian", {"target": 201}, {"out_at": 201, "lowest_wins": True, **INDIAN}),
        ("indian", {"format": "deals"}, {"hands": 2, **INDIAN}),
        ("indian", {"format": "deals", "max_hands": 200}, {"hands": 200, **INDIAN}),
        ("vegas", {"min_bet": 5}, {"hands": 10, "count_name": "count", "no_stock": True, "betting": BETTING}),
    ],
)
def test_a_view_states_the_games_traits_before_the_deal_and_leaves_out_defaults(rules, options, stated):
    seen = view(Felt(rules, options=options).table, None, now=0)

    assert msgspec.to_builtins(seen)["traits"] == stated


def test_every_view_of_a_game_shares_one_statement_of_its_traits():
    gin = game("gin")

    assert gin.traits is gin.traits
