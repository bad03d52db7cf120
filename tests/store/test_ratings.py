"""The ratings' rows in each store, against the same leaves folded in memory."""

import asyncio
from collections import Counter

import pytest

from meldhall.ratings.boards import WEEK
from meldhall.ratings.model import START
from meldhall.ratings.projection import MOST_OPPONENTS, RATINGS
from meldhall.ratings.standing import Tally
from meldhall.reading import folding
from meldhall.reading.folding import fold_a_step
from meldhall.reading.ratings import board_of, career_of, changes_by, head_to_head, ratings_of
from tests.ratings.leaves import MONDAY, enter, match, mixed, recomputed, strike

PEOPLE = [f"p-{number}" for number in range(12)]


@pytest.fixture(autouse=True)
def _short_steps(monkeypatch):
    monkeypatch.setattr(folding, "LEAVES_A_STEP", 60)


async def catch_up(store):
    while await fold_a_step(store, RATINGS):
        pass


async def served(store, now=MONDAY, limit=100):
    return list((await board_of(store, "gin", "people", now, limit)).standings.items())


async def test_rivals_leave_the_rows_that_follow_from_the_leaves(store, rival):
    assert (await served(store), await changes_by(store, 0)) == ([], None)
    leaves = list(mixed(1, 400, [*PEOPLE, "robot"]))
    await enter(store, leaves)
    await asyncio.gather(catch_up(store), catch_up(rival))
    right = recomputed(leaves)
    weeks = [MONDAY + weeks * WEEK for weeks in (0, 7, 8, 9)]
    boards = [await served(store, now) for now in weeks]
    assert boards == [right.board("gin", "people", now) for now in weeks]
    assert len(boards[0]) > len(boards[2]) >= len(boards[3]) == 0
    assert await served(store, limit=3) == boards[0][:3]
    own = {rules: right.standings[rules]["p-0"] for rules in ("basic", "gin")}
    assert await ratings_of(store, "gin", ["p-0", "p-new"]) == {"p-0": own["gin"].skill.rating}
    career = await career_of(store, "p-0")
    assert career.standings == own
    assert [point.games for point in career.histories["gin"]] == list(range(1, own["gin"].tally.games + 1))
    assert career.histories["gin"][-1].rating == own["gin"].skill.rating
    met = Counter(
        other
        for leaf in leaves
        if "p-0" in leaf["players"]
        for other in {each or f"house:{bot}" for each, bot in zip(leaf["players"], leaf["bots"], strict=True)} - {"p-0"}
    )
    most = sorted(met.items(), key=lambda each: (-each[1], each[0]))[:MOST_OPPONENTS]
    assert [(other, tally.games) for other, tally in career.opponents] == most


async def test_head_to_head_and_the_change_that_a_match_made(store):
    unrated = match("bo", "ann") | {"rated": False}
    await enter(store, [match("bo", "ann"), unrated, match("cy", "ann", "bo", places=[1, 2, 2], rules="500")])
    await catch_up(store)
    assert await head_to_head(store, "bo", "ann") == {"gin": Tally(wins=1), "500": Tally(draws=1)}
    assert await head_to_head(store, "ann", "bo") == {"gin": Tally(losses=1), "500": Tally(draws=1)}
    assert await changes_by(store, 0) == [("bo", START, 1533, True), ("ann", START, 1467, True)]
    assert [await changes_by(store, index) for index in (1, 3)] == [[], None]


async def test_the_old_ratings_are_kept_up_and_served_until_those_without_the_struck_are_ready(store):
    leaves, stages = list(mixed(2, 200, PEOPLE[:6])), []
    await enter(store, leaves)
    await catch_up(store)
    for more in (strike("p-0"), match("p-0", "p-1"), strike("p-1"), *[match("p-2", "p-3")] * 7):
        await enter(store, [more])
        leaves.append(more)
        await fold_a_step(store, RATINGS)
        board = await board_of(store, "gin", "people", MONDAY, 100)
        heeded = [leaf for leaf in leaves[: board.size] if leaf["type"] != "struck" or board.strikes]
        assert list(board.standings.items()) == recomputed(heeded).board("gin", "people", MONDAY)
        stages.append((board.strikes, len(leaves) - board.size))
    assert stages == [(0, 1), (0, 0), (0, 1), (0, 0), (0, 0), (0, 0), (2, 0), (2, 0), (2, 0), (2, 0)]
    await catch_up(store)
    assert await career_of(store, "p-0") == ({}, {}, [])
    assert len(await store.derived.builds(RATINGS.name)) == 1
