"""Tables that wait for their players, and a round's deadline."""

from meldhall.stream.stream_type import Debt
from meldhall.table.commands import Rule
from meldhall.table.events import Annulled
from meldhall.tournament import commands, events
from meldhall.tournament.owed import owed
from meldhall.tournament.plan import Deadline
from tests.director.real_cards import DAY, CardEvening
from tests.tournament.evening import STREAM, refused


def week(players=4, rule="attendance", play="online", **plan):
    return CardEvening(players, play=play, deadline=Deadline(7, rule), **plan)


def test_a_table_opens_only_while_all_are_there():
    evening = week()
    assert (evening.arrive(1), evening.arrive(1)) == (["arrived"], [])
    evening.wait(3 * DAY)
    assert evening.arrive(3) + evening.arrive(3, here=False) + evening.arrive(1) == [
        "arrived",
        "stepped_away",
        "arrived",
    ]
    evening.wait(300)
    evening.arrive(1)
    evening.wait(599)
    assert list(evening.histories) == [STREAM]
    monday, thursday = evening.view().scorecard.attendance[0].visits
    assert (thursday.since - monday.since, thursday.until - thursday.since) == (3 * DAY * 1000, 900_000)
    assert evening.arrive(3) == ["arrived", "table_opened"]
    assert (evening.table(1).stage, evening.state.seating) == ("sit", evening.state.seq)
    with refused("played_online"):
        evening.says(None, 104, 61)


def test_nothing_is_due_before_the_deadline_and_nothing_at_all_if_the_director_decides():
    evening = week()
    assert owed(evening.state) == Debt("director", evening.now + 7 * DAY * 1000)
    evening = week(rule="director")
    evening.wait(8 * DAY)
    assert (owed(evening.state), len(evening.state.unfinished)) == (None, 2)
    with refused("online_only"):
        evening.says(1, 104, 61)
    assert evening.says(None, absent=(3,)) == ["result_entered"]


def test_at_the_deadline_those_who_came_beat_those_who_did_not_and_a_report_is_left_to_the_director():
    evening = week(8, play="either")
    evening.arrive(1)
    evening.arrive(2, 2)
    evening.wait(DAY)
    evening.arrive(6, 2)
    evening.says(4, 104, 61, table=4)
    evening.wait(6 * DAY - 0.001)
    assert len(evening.state.unfinished) == 4
    evening.wait(0.001)
    assert {player: row.score for player, row in evening.rows.items() if row.score} == {1: 1, 2: 0.5, 6: 0.5}
    assert (evening.result(3).absent, evening.result(4), owed(evening.state)) == ((3, 7), None, None)


def test_the_director_moves_a_deadline_and_a_pause_holds_its_rule():
    evening = week()
    for code, number, days in [("bad_deadline", 1, -1), ("bad_deadline", 1, 91), ("not_in_play", 2, 1)]:
        with refused(code):
            evening.do(commands.MoveDeadline(number, evening.now + days * DAY * 1000, "Dee"))
    evening.do(commands.MoveDeadline(1, evening.now + 9 * DAY * 1000, "Dee"))
    evening.wait(8 * DAY)
    evening.rule(events.PauseOrdered, table=evening.table_id(2))
    assert evening.do(commands.MoveDeadline(1, None, "Dee")) == ["deadline_moved", "result_decided"]
    assert evening.rule(events.ResumeOrdered) == ["resume_ordered", "result_decided", "round_ended"]


def test_a_table_that_has_begun_with_real_cards_does_not_open():
    evening = CardEvening(play="either")
    evening.arrive(1)
    evening.note(1, 1, (20, 0))
    with refused("real_cards"):
        evening.arrive(3)


def test_house_bots_are_always_there():
    evening = week(2, bot="greedy", rules="vegas", options={"max_hands": 1})
    assert evening.result().source == "online"


def test_an_annulled_table_waits_for_its_players_again():
    evening = week()
    evening.arrive(1)
    evening.arrive(3)
    annulled = evening.table_id(1)
    assert evening.do(Rule(Annulled(author="operator", reason="Restored")), annulled) == ["table_reopened"]
    assert (list(evening.log()), evening.arrive(1)) == ([STREAM, annulled], ["arrived"])
    assert evening.arrive(3) == ["arrived", "table_opened"]
