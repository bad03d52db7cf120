"""What the director writes, or holds back, so that a ruling does no more than was meant."""

import json

import pytest

from meldhall.audit import verify
from meldhall.tournament import commands, events
from meldhall.tournament.views.notes import notes
from tests.director.test_rulings import finish_hand, paused
from tests.tournament.evening import STREAM, Evening, refused

LONG_MATCH = {"max_hands": 5, "max_turns": 2, "target": 10_000}


def log_of(evening):
    return b"".join(line for lines in evening.log().values() for line in lines)


def resumed_around_a_dispute():
    evening = Evening(4, tables=True)
    evening.start()
    evening.rule(events.PauseOrdered, table=evening.table_id(1), reason="A dispute")
    evening.rule(events.PauseOrdered)
    evening.rule(events.ResumeOrdered)
    return evening


def corrected_after_pairing():
    evening = Evening(4, tables=True, rounds=2)
    evening.start()
    for number, loser in ((1, 3), (2, 4)):
        evening.rule(events.ForfeitOrdered, table=evening.table_id(number), player=loser)
    assert evening.pair().tables == ((1, 2), (3, 4))
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1))
    return evening


def called_before_sitting(**ruling):
    evening = Evening(2, tables=True, options=LONG_MATCH)
    evening.start()
    evening.sit(1, [0])
    evening.rule(events.TimeCalled, round=1, **ruling)
    return evening


def with_a_table_given_up():
    evening = Evening(2, tables=True, rounds=1)
    evening.start()
    evening.damaged.add(evening.table_id(1))
    evening.do(commands.Reopen(evening.table_id(1), "Dee", "Bad disk"))
    evening.rule(events.ForfeitOrdered, table=evening.table_id(1), player=2)
    evening.do(commands.Close())
    return evening


def with_an_absentee(**plan):
    """Player 1 never comes, and player 3 comes, loses and is penalised."""
    evening = Evening(4, tables=True, rounds=1, options=LONG_MATCH, **plan)
    evening.start_as((1, 2), (3, 4))
    evening.sit(2)
    evening.rule(events.ForfeitOrdered, table=evening.table_id(2), player=3)
    evening.sit(1, [1])
    evening.wait(301)
    evening.rule(events.Penalised, player=3, half_points=1)
    evening.do(commands.Close())
    return evening


def test_resuming_all_leaves_a_tables_own_pause_until_that_is_lifted():
    evening = resumed_around_a_dispute()
    evening.wait(10)
    assert (paused(evening), evening.state.paused) == ([True, False], False)
    kept = notes(evening.state)[-1]
    assert (kept.text, kept.reason) == ("Kept table 1 of round 1 paused", "A dispute")
    evening.rule(events.PauseOrdered)
    evening.rule(events.ResumeOrdered)
    assert paused(evening) == [True, False]
    evening.rule(events.ResumeOrdered, table=evening.table_id(1))
    assert paused(evening) == [False, False]


def test_with_only_tables_paused_resuming_all_resumes_them():
    evening = resumed_around_a_dispute()
    evening.rule(events.ResumeOrdered)
    assert paused(evening) == [False, False]


def test_a_correction_pairs_the_next_swiss_round_on_the_new_scores():
    assert set(map(frozenset, corrected_after_pairing().state.offer.pairing.tables)) == {
        frozenset({2, 3}),
        frozenset({1, 4}),
    }


def test_a_penalty_pairs_again_and_a_correction_of_card_points_alone_does_not():
    evening = corrected_after_pairing()
    written = evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1), totals=(0, 9))
    assert written == ["result_corrected"]
    assert evening.rule(events.Penalised, player=2, half_points=2) == ["pairing_asked", "penalised", "paired"]


def test_whoever_sits_in_time_after_time_is_called_plays_one_hand():
    evening = called_before_sitting()
    evening.wait(200)
    evening.sit(1)
    finish_hand(evening, 1)
    assert (evening.table(1).match.hands, evening.state.rounds[0].fixtures[0].result.absent) == (1, ())


def test_whoever_does_not_sit_is_absent_when_their_own_time_is_up_or_at_once_if_so_ruled():
    waited = called_before_sitting()
    waited.wait(301)
    for evening in (waited, called_before_sitting(at_once=True)):
        assert evening.state.rounds[0].fixtures[0].result.absent == (2,)


def test_a_table_that_can_be_replayed_cannot_be_given_up():
    evening = Evening(2, tables=True)
    evening.start()
    with refused("table_is_sound"):
        evening.do(commands.Reopen(evening.table_id(1), "Dee", "I dislike the cards"))


def test_the_log_of_a_tournament_that_gave_up_a_table_is_never_complete_and_says_why():
    evening = with_a_table_given_up()
    report = verify(log_of(evening))
    assert (report.verdict, [gap.code for gap in report.gaps]) == ("incomplete", ["absent_table"])
    told = "Gave up table 1 of round 1, whose log could not be replayed", "Dee", "Bad disk"
    assert [(each.message, each.author, each.reason) for each in (report.flags[0], report.notes[0])] == [told] * 2


@pytest.mark.parametrize(("asked", "last", "requires"), [(False, 3, []), (True, 1, ["absentees-last"])])
def test_absentees_are_last_only_by_a_plan_that_names_the_feature(asked, last, requires):
    evening = with_an_absentee(absentees_last=asked)
    created = json.loads(evening.lines(STREAM)[0])["data"]
    assert (list(evening.rows)[-1], created["requires"], "absentees_last" in created["plan"]) == (last, requires, asked)
    assert verify(log_of(evening)).verdict == "flagged"


def test_a_bye_counts_as_having_come_until_the_player_misses_a_match():
    evening = Evening(3, absentees_last=True)
    evening.start()
    evening.finish()
    assert not evening.rows[3].absentee
    evening.start_as((1, 3), byes=(2,))
    evening.report(1, (1, 2), absent=(3,))
    assert [(player, row.absentee) for player, row in evening.rows.items()] == [(1, False), (2, False), (3, True)]


def test_a_plan_that_uses_a_feature_without_naming_it_fails():
    evening = Evening(0, absentees_last=True)
    created = evening.entries.pop(STREAM)[0][1]
    evening.histories.clear()
    evening._append(STREAM, events.Created(created.format, (), created.plan, created.settings), None)
    assert verify(log_of(evening)).failure.code == "bad_data"


def test_the_audit_tells_a_ruling_once_and_flags_it_at_each_table_too():
    evening = Evening(4, tables=True)
    evening.start()
    evening.rule(events.PauseOrdered)
    evening.enter("Ana")
    report = verify(log_of(evening))
    assert len(report.flags) == 3
    assert [(note.code, len(note.carried_out)) for note in report.notes] == [("ruling", 2), ("late_entry", 0)]
    alone = verify(b"".join(evening.lines(evening.table_id(1))))
    assert [note.stream for note in alone.notes] == [evening.table_id(1)]


def test_a_late_entry_changes_no_verdict():
    evening = Evening(2, tables=True, bot="greedy", rounds=2)
    evening.start()
    evening.do(commands.Enter((commands.Applicant("Ana", bot="greedy"),)))
    evening.start()
    evening.do(commands.Close())
    report = verify(log_of(evening))
    assert (report.verdict, [note.code for note in report.notes]) == ("verified", ["late_entry"])
