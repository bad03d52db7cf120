import pytest

from meldhall.table.events import Clock
from meldhall.tournament import commands, events
from meldhall.tournament.plan import MOST_ENTRANTS, Applicant, Settings
from tests.tournament.evening import Evening, refused


def test_the_first_event_fixes_every_default():
    plan = Evening(rules="gin", options={}).state.plan
    assert (plan.rounds, plan.rules_version, plan.options["knock"], plan.clock) == (5, 1, 10, Clock(60, 120))
    assert plan.tiebreaks == ("buchholz-cut1", "buchholz", "sonneborn-berger", "spread")


@pytest.mark.parametrize(
    "plan",
    [
        {"rules": "gin", "seats": 3},
        {"format": "knockout", "seats": 4},
        {"format": "round-robin", "rounds": 3},
        {"cycles": 2},
        {"format": "knockout", "cut": 4},
        {"tiebreaks": ("spread", "spread")},
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(plan):
    with refused("bad_plan"):
        Evening(**plan)


def test_a_list_with_a_name_that_is_taken_enters_nobody():
    evening = Evening(2)
    with refused("name_taken"):
        evening.do(commands.Enter((Applicant("Ann"), Applicant("PLAYER  2"))))
    assert len(evening.state.contestants) == 2


@pytest.mark.parametrize(("format", "most"), [("swiss", MOST_ENTRANTS), ("round-robin", 64)])
def test_a_full_tournament_takes_nobody_more(format, most):
    evening = Evening(most, format)
    with refused("tournament_full"):
        evening.enter("One more")


def test_joining_needs_the_setting_and_checks_the_player_in():
    evening = Evening(0, check_in=True)
    with refused("joining_closed"):
        evening.do(commands.Join("Ann"))
    evening.do(commands.Configure({"joining": True}))
    assert evening.do(commands.Join("Ann")) == ["entered", "checked_in", "link_claimed"]
    assert evening.state.settings == Settings(joining=True)


def test_only_those_who_have_checked_in_are_paired():
    evening = Evening(4, check_in=True)
    evening.attend(2)
    with refused("too_few_players"):
        evening.start()
    evening.attend(4)
    evening.start()
    assert evening.pairs == [(2, 4)]


def test_a_late_entrant_misses_the_rounds_so_far_and_cannot_enter_for_none():
    evening = Evening(3, rounds=2, check_in=True)
    evening.attend(1, 2, 3)
    evening.start()
    late = evening.enter("Latecomer")
    evening.finish()
    evening.start()
    assert [outing.how for outing in evening.rows[late].rounds] == ["missed", "playing"]
    with refused("entry_closed"):
        evening.enter("Later still")


def test_a_requested_bye_is_worth_what_the_director_says_and_can_be_taken_back():
    evening = Evening(5)
    for player, half_points in (1, 2), (2, 1), (3, 0), (4, 1):
        evening.record(events.ByeGranted(player, 1, half_points))
    evening.record(events.ByeCancelled(4, 1))
    evening.start()
    assert evening.pairs == [(4, 5)]
    assert [evening.rows[player].score for player in (1, 2, 3)] == [1, 0.5, 0]
    with refused("round_started"):
        evening.record(events.ByeGranted(4, 1, 1))
    with refused("no_bye"):
        evening.record(events.ByeGranted(4, 6, 1))


def test_a_link_is_claimed_once_until_it_is_replaced():
    evening = Evening()
    evening.record(events.LinkClaimed(1, 0))
    with refused("link_claimed"):
        evening.record(events.LinkClaimed(1, 0))
    evening.rule(events.LinkReissued, player=1)
    with refused("link_replaced"):
        evening.record(events.LinkClaimed(1, 0))
    with refused("link_replaced"):
        evening.do(commands.Attend((1,), False, generation=0))
    assert evening.record(events.LinkClaimed(1, 1)) == ["link_claimed"]


def test_a_player_who_keeps_coming_and_going_needs_the_director_to_return():
    evening = Evening()
    for present in (False, True) * 3 + (False,):
        evening.do(commands.Attend((1,), present, generation=0))
    with refused("ask_the_director"):
        evening.do(commands.Attend((1,), True, generation=0))
    assert evening.attend(1) == ["checked_in"]
