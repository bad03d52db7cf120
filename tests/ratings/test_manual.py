"""The manual's own arithmetic, which uses no library, gives the server's numbers."""

import re
from pathlib import Path

from tests.ratings.leaves import mixed, recomputed, strike

PAGE = (Path(__file__).parents[2] / "docs/ratings.md").read_text("utf-8")
[CODE] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_a_stranger_who_follows_the_manual_gets_every_rating_and_score_to_the_last_decimal():
    exec(CODE, names := {})
    leaves = [*mixed("manual", 1_000, [*"abcdefg", "robot"]), strike("g")]
    standings = recomputed(leaves).standings
    ours = {(rules, player): each for rules in standings for player, each in standings[rules].items()}
    assert names["ratings"](leaves) == {key: (each.skill.mu, each.skill.sigma) for key, each in ours.items()}
    scores = names["ratings"]([without_bots(leaf) for leaf in leaves[:-1] if "g" not in leaf["players"]])
    assert scores == {key: (each.score.mu, each.score.sigma) for key, each in ours.items() if each.kind == "people"}


def without_bots(leaf):
    people = [seat for seat, bot in enumerate(leaf["bots"]) if not bot]
    return leaf | {name: [leaf[name][seat] for seat in people] for name in ("players", "places", "bots")}
