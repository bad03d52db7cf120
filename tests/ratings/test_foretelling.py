"""The ratings find a known order, and foretell later results better than a coin and than Elo.

The parameters were chosen by `tests.bench.rating_models`, on other seeds than these.
"""

from itertools import pairwise

import pytest

from tests.ratings.leagues import BLENDS, Coin, Elo, Ours, drawn, log_loss, played

STRENGTHS = {"a": -200, "b": -100, "c": 0, "d": 100, "e": 200}


def judge(results, weakest_first):
    ours = Ours()
    losses = [log_loss(rater, results) for rater in (ours, Elo(), Coin())]
    print(
        "ours, Elo, a coin:", *(f"{loss:.4f}" for loss in losses), {each: ours.rating(each) for each in weakest_first}
    )
    assert all(ours.rating(weaker) < ours.rating(stronger) for weaker, stronger in pairwise(weakest_first))
    assert losses[0] < losses[1] < losses[2]


@pytest.mark.parametrize("seats", [(2,), (2, 3, 4, 5)], ids=str)
def test_on_drawn_results(seats):
    judge(list(drawn("held out", 3_000, STRENGTHS, seats)), STRENGTHS)


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("rules", "unordered"), [("gin", ()), ("500", ("hasty",))], ids=["gin", "500"])
def test_on_real_matches_of_house_bots_and_blends_of_them(rules, unordered):
    """In 500 Rum `hasty` wins as often as `greedy`, so those two have no order to find."""
    judge(list(played("held out", 3_000, rules)), [name for name in BLENDS if name not in unordered])
