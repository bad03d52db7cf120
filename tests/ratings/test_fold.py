"""What leaves do to ratings, with no store."""

import pytest

from meldhall.ratings.boards import WEEK, recent_matches
from meldhall.ratings.history import MOST_POINTS, is_kept, up_to
from meldhall.ratings.model import START, Skill
from meldhall.ratings.standing import SETTLED_AFTER, Standing, Tally
from tests.ratings.leaves import MONDAY, match, mixed, recomputed, strike

GOLDEN = {
    ("basic", "ann"): Skill(1556.136, 23.101),
    ("basic", "bo"): Skill(1493.02, 22.813),
    ("basic", "cy"): Skill(1508.197, 22.828),
    ("basic", "house:greedy"): Skill(1515.308, 22.784),
    ("basic", "house:strong"): Skill(1536.931, 22.444),
    ("basic", "robot"): Skill(1524.304, 22.652),
    ("gin", "ann"): Skill(1496.53, 48.56),
    ("gin", "bo"): Skill(1439.942, 52.908),
    ("gin", "cy"): Skill(1511.584, 50.043),
    ("gin", "house:greedy"): Skill(1580.264, 47.957),
    ("gin", "house:strong"): Skill(1511.318, 40.314),
    ("gin", "robot"): Skill(1475.177, 50.271),
}


def gin(*leaves):
    return recomputed(leaves).standings["gin"]


def board(leaves, now=MONDAY, kind="people"):
    return [player for player, _ in recomputed(leaves).board("gin", kind, now)]


def test_the_librarys_arithmetic_is_as_it_was():
    """If this fails after an upgrade of openskill, then every rating on every server would change."""
    standings = recomputed(list(mixed("golden", 300, ["ann", "bo", "cy", "robot"]))).standings
    assert {(rules, player): each.skill for rules in standings for player, each in standings[rules].items()} == GOLDEN


def test_a_win_between_newcomers_moves_both_alike_and_only_in_that_game():
    standings = recomputed([match("ann", "bo")]).standings
    ann, bo = standings["gin"]["ann"], standings["gin"]["bo"]
    assert (ann.skill.rating, bo.skill.rating, ann.skill.deviation) == (1533, 1467, 121)
    assert (ann.tally, bo.tally, list(standings)) == (Tally(wins=1), Tally(losses=1), ["gin"])


def test_a_tie_moves_the_two_towards_each_other():
    before, after = gin(match("ann", "bo")), gin(match("ann", "bo"), match("ann", "bo", places=[1, 1]))
    assert START < after["ann"].skill.mu < before["ann"].skill.mu
    assert after["bo"].tally == Tally(draws=1, losses=1)


def test_six_seats_are_rated_by_place_and_only_the_first_wins():
    standings = gin(match(*"abcdef", places=[3, 1, 6, 3, 2, 5]))
    a, b, c, d, e, f = (standings[player].skill.mu for player in "abcdef")
    assert b > e > a == d == START > f > c
    assert [player for player in standings if standings[player].tally.wins] == ["b"]


def test_a_house_bot_in_several_seats_plays_one_match_and_gets_their_mean():
    standings, apart = gin(match("strong", "strong", "ann")), gin(match("x", "y", "ann"))
    assert standings["house:strong"].tally == Tally(wins=1)
    assert standings["house:strong"].skill.mu == pytest.approx((apart["x"].skill.mu + apart["y"].skill.mu) / 2)
    assert standings["ann"].skill == apart["ann"].skill


@pytest.mark.parametrize(
    "change",
    [
        {"rated": False},
        {"rated": 1},
        {"type": "unlisted"},
        {"players": ["ann", None]},
        {"players": ["ann", "ann"]},
        {"players": ["ann", "a/b"]},
        {"players": [None, None], "bots": ["strong", "strong"]},
        {"players": ["ann", None], "bots": [None, "account"]},
        {"places": [1]},
        {"places": None},
        {"at": "noon"},
    ],
    ids=str,
)
def test_a_leaf_that_is_no_rated_match_is_passed_over(change):
    assert gin(match("ann", "bo") | change) == {}


def test_a_rating_is_provisional_at_first():
    assert [gin(*[match("ann", "bo")] * games)["ann"].provisional for games in (SETTLED_AFTER - 1, SETTLED_AFTER)] == [
        True,
        False,
    ]


def test_a_strike_takes_out_every_match_of_that_player_earlier_and_later():
    honest = [match("ann", "bo"), match("bo", "strong")]
    leaves = [match("cheat", "ann"), honest[0], strike("cheat"), match("ann", "cheat", "bo"), honest[1]]
    assert gin(*leaves) == gin(*honest)


def test_a_place_needs_ten_matches_against_people_in_this_week_and_the_eight_before():
    leaves = [match("ann", "bo", at=MONDAY), *[match("ann", "bo", at=MONDAY + 3 * WEEK)] * 9]
    assert board(leaves[1:], MONDAY + 4 * WEEK) == []
    assert board(leaves, MONDAY + 9 * WEEK - 1) == ["ann", "bo"]
    assert board(leaves, MONDAY + 9 * WEEK) == []
    assert recent_matches(gin(*leaves)["ann"], MONDAY + 9 * WEEK) == 9


@pytest.mark.parametrize("bot", ["strong", "robot"])
def test_beating_bots_gives_no_place_and_nor_does_it_raise_one(bot):
    farming = [match("farmer", bot)] * 300
    regulars = [match("ann", "bo"), match("ann", "bo"), match("bo", "ann")] * 10
    least = [match("bo", "farmer"), match("farmer", "bo"), match("ann", "farmer")] * 3 + [match("ann", "farmer")]
    assert board([*farming, *regulars, *least[:9]]) == ["ann", "bo"]
    leaves = [*farming, *regulars, *least]
    standings = gin(*leaves)
    assert max(standings, key=lambda player: standings[player].skill.mu) == "farmer"
    assert board(leaves) == board([*regulars, *least]) == ["ann", "bo", "farmer"]
    assert standings["farmer"].score == gin(*regulars, *least)["farmer"].skill


def test_bots_at_a_table_of_people_are_left_out_of_the_score():
    assert gin(match("ann", "bo", "random", "robot"))["bo"].score == gin(match("ann", "bo"))["bo"].skill


def test_bots_have_a_board_of_their_own():
    leaves = [match("robot", "ann", "greedy")] * 10
    assert (board(leaves, kind="bots"), board(leaves)) == (["robot", "house:greedy"], [])


def test_a_history_keeps_its_first_and_latest_points_and_evenly_spaced_ones_between():
    kept = []
    for games in range(1, 900):
        standing = Standing("people", tally=Tally(games))
        kept = up_to(kept, standing) if is_kept(standing) else kept
        points = up_to(kept, standing)
        *between, latest = [point.games for point in points]
        assert min(games, MOST_POINTS // 2) <= len(points) <= MOST_POINTS
        assert latest == games
        assert games < 3 or between == list(range(1, games, between[1] - 1))
