import sys
from collections import Counter
from math import comb

import pytest

from meldhall.arena.match import play
from meldhall.arena.refereeing import Finish, Forfeit, referee
from meldhall.arena.results import Scoreboard, interval
from meldhall.arena.schedule import planned
from meldhall.bots import STRATEGIES
from meldhall.record import Deal
from meldhall.rules import game
from meldhall.stream.refusal import Refusal

GIN = game("gin", {"max_hands": 2})


def test_in_each_set_every_bot_of_a_group_has_every_seat_once_on_the_same_deals():
    plan = planned(game("basic", {}), ("a", "b", "c", "a"), seats=3, matches=7, seed=5)
    fixtures = list(plan.fixtures())
    seated = Counter((each.deals, frozenset(each.bots), *place) for each in fixtures for place in enumerate(each.bots))
    assert (len(fixtures), plan.matches, len(seated), set(seated.values())) == (36, 36, 108, {1})
    assert len({(each.deals, plan.seed_of(each)) for each in fixtures}) == len(set(map(plan.seed_of, fixtures))) == 3
    assert plan.names == ["a", "b", "c", "a (2)"]


def test_the_deals_do_not_depend_on_the_play():
    records = [play(GIN, [STRATEGIES[name]] * 2, 1).record for name in ("greedy", "random")]
    first, second = ([step.cards for step in record.steps if isinstance(step, Deal)] for record in records)
    assert first == second
    assert len(first) == 2


@pytest.mark.parametrize(
    ("bots", "seats", "matches", "said"),
    [(1, 2, 1, "Name 2 to 16 bots"), (17, 2, 1, "not 17"), (3, 3, 1, "is for 2 players"), (3, 2, 400_000, "1,200,000")],
)
def test_a_plan_that_cannot_be_played_is_refused(bots, seats, matches, said):
    with pytest.raises(Refusal, match=said):
        planned(GIN, ("greedy",) * bots, seats, matches, 1)


@pytest.mark.parametrize(
    ("bot", "fault", "said"),
    [
        (lambda turn: 1 / 0, "raised", "ZeroDivisionError: division by zero (" + __file__),
        (lambda turn: sys.exit(3), "raised", "SystemExit: 3"),
        (lambda turn: None, "not_a_move", "returned None"),
        (lambda turn: turn.legal, "not_a_move", "type tuple"),
        (lambda turn: "shuffle" * 9_999, "not_a_move", "played 'shuffle"),
        (lambda turn: "", "not_a_move", "played ''"),
        (lambda turn: "fold", "illegal", "fold is not a move of Gin Rummy"),
    ],
)
def test_a_bot_that_errs_forfeits_and_is_told_why(bot, fault, said):
    outcome = referee(GIN, 2, lambda turn: (bot if turn.seat else STRATEGIES["greedy"])(turn), "1")
    assert (outcome.seat, outcome.fault) == (1, fault)
    assert said in outcome.why
    assert len(outcome.why) < 400


def scored(plan, outcome_of):
    scoreboard = Scoreboard(plan)
    told = [scoreboard.add(fixture, outcome_of(fixture)) for fixture in plan.fixtures()]
    return scoreboard.results(), list(filter(None, told))


def test_the_interval_is_of_sets_and_not_of_matches():
    plan = planned(GIN, ("a", "b"), 2, 400, 1)
    by_cards, _ = scored(plan, lambda fixture: Finish((0,), (100, 0)))
    by_sets, _ = scored(plan, lambda fixture: Finish((fixture.bots.index(fixture.deals % 2),), (0, 0)))
    assert (by_cards.bots[0].share, by_cards.bots[0].interval, by_cards.bots[0].mean_total) == (
        0.5,
        (0.4906, 0.5094),
        50,
    )
    assert (by_sets.bots[0].share, by_sets.bots[0].interval) == (0.5, (0.4312, 0.5688))


def test_the_others_share_a_forfeited_match_and_the_reason_is_given_once():
    plan = planned(game("basic", {}), ("a", "b", "c"), 3, 6, 1)
    results, told = scored(plan, lambda fixture: Forfeit(fixture.bots.index(0), "died", "went"))
    assert [(each.bot, each.wins, each.forfeits) for each in results.bots] == [("b", 3, 0), ("c", 3, 0), ("a", 0, 6)]
    assert (len(told), [each.count for each in results.forfeits]) == (1, [6])


@pytest.mark.parametrize("sets", [1, 3, 10, 40])
def test_the_interval_holds_the_true_share_about_as_often_as_it_says(sets):
    """Exactly, over every way in which the sets can be won, split and lost."""
    counts = [(won, split, sets - won - split) for won in range(sets + 1) for split in range(sets + 1 - won)]
    intervals = {each: interval([1] * each[0] + [0.5] * each[1] + [0] * each[2]) for each in counts}
    for wins, splits in (0.25, 0.5), (0.05, 0.9), (0.5, 0.4), (0.85, 0.14), (0.6, 0), (0.02, 0.97):
        held = sum(
            comb(sets, won) * comb(sets - won, split) * wins**won * splits**split * (1 - wins - splits) ** lost
            for (won, split, lost), (low, high) in intervals.items()
            if low <= wins + splits / 2 <= high
        )
        assert held > 0.93, (wins, splits)
