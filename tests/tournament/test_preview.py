"""What the director is told before a command, and what the record says afterwards."""

import pytest

from meldhall.tournament import events
from meldhall.tournament.plan import Settings
from meldhall.tournament.views.notes import notes
from meldhall.tournament.views.preview import preview, preview_start
from tests.tournament.evening import Evening, refused


def foreseen(evening, ruling, **fields):
    tables = {stream: history.state for stream, history in evening.histories.items()}
    return preview(evening.state, ruling(author="", reason="", **fields), tables)


def texts(seen, ask=False):
    return [upset.text for upset in seen.upsets if upset.ask or not ask]


def played(players=4, format="swiss", **plan):
    evening = Evening(players, format, **plan)
    evening.start()
    evening.report(1, (1, 2), (40, 10))
    evening.finish()
    return evening


def test_a_correction_tells_what_it_replaces_and_the_record_repeats_it():
    evening = played()
    correction = {"table": evening.table_id(1), "places": (2, 1), "totals": (40, 25)}
    seen = foreseen(evening, events.ResultCorrected, **correction)
    assert seen.changes == (
        "It was: Player 1 in place 1, Player 3 in place 2",
        "Player 1: points for the round from 1 to 0",
        "Player 3: card points from 10 to 25, and points for the round from 0 to 1",
    )
    assert texts(seen, ask=True) == ["Player 3 is placed above Player 1 with fewer card points: 25 against 40"]
    evening.rule(events.ResultCorrected, **correction)
    assert notes(evening.state)[-1].changes == (*seen.changes, *texts(seen))


def test_where_a_low_total_wins_it_is_the_higher_one_that_is_remarked():
    evening = played(rules="indian", options={"format": "pool"})
    table = evening.table_id(1)
    assert texts(foreseen(evening, events.ResultCorrected, table=table, places=(2, 1))) == []
    assert "where fewer are better" in texts(foreseen(evening, events.ResultCorrected, table=table, places=(1, 2)))[0]


def test_reversing_a_match_whose_winner_has_played_on_is_asked_about():
    evening = played(4, "knockout")
    reversal = {"table": evening.table_id(1), "places": (2, 1), "totals": (0, 5)}
    assert foreseen(evening, events.ResultCorrected, **reversal).changes[-1] == "Player 4 goes on in place of Player 1"
    evening.start()
    assert texts(foreseen(evening, events.ResultCorrected, **reversal), ask=True) == [
        "Round 2 has started, so Player 1 keeps the place and Player 4 stays out"
    ]


def test_a_ruling_that_moves_the_cut_or_first_place_says_from_whom_to_whom():
    evening = played(rounds=1, cut=2)
    assert texts(foreseen(evening, events.Disqualified, player=2)) == [
        "Player 4 will make the cut in place of Player 2"
    ]
    evening.start()
    assert "seeds stay as they are" in texts(foreseen(evening, events.Penalised, player=1, half_points=4))[0]
    evening.finish()
    assert texts(foreseen(evening, events.Disqualified, player=1)) == ["First place goes from Player 1 to Player 2"]


def test_an_early_end_says_how_many_rounds_go_and_who_is_first():
    seen = foreseen(played(), events.CutShort)
    assert seen.changes == ("The number of rounds goes from 5 to 1",)
    assert texts(seen) == ["First place goes to Player 1, by the standings as they are"]


@pytest.mark.parametrize(
    "change",
    [
        events.CheckedIn((5,)),
        events.Withdrew((4,)),
        events.Entered((events.Entrant(6, "Late", None, None),)),
        events.ByeGranted(1, 1, 1),
        events.PairingAsked(1),
    ],
    ids=lambda event: event.name(),
)
def test_swaps_that_a_change_undoes_are_named_before_it_and_again_before_the_start(change):
    evening = Evening(5, check_in=True)
    evening.attend(1, 2, 3, 4)
    evening.pair()
    evening.record(events.Swapped(1, (2, 3)))
    swap = "the swap of Player 2 with Player 3"
    assert texts(preview(evening.state, change, {}), ask=True) == [
        f"Round 1 will be paired afresh, which undoes {swap}"
    ]
    evening.append(change)
    assert f"Pairing afresh has undone {swap}" in texts(preview_start(evening.state, 1))
    evening.start()
    evening.finish()
    assert "swaps" not in [upset.code for upset in preview_start(evening.state, 2).upsets]


def test_a_draw_that_leaves_someone_out_is_asked_about_and_so_is_their_late_check_in():
    evening = Evening(4, "round-robin", bot=None, check_in=True, settings=Settings(joining=True))
    evening.attend(1, 2, 3)
    assert [(upset.code, upset.ask) for upset in preview_start(evening.state, 1).upsets] == [
        ("not_checked_in", True),
        ("no_link", False),
        ("entries_close", False),
    ]
    evening.start()
    (told,) = texts(preview(evening.state, events.CheckedIn((4,)), {}), ask=True)
    assert told.startswith("Player 4 will not be paired. The draw was made")


def test_a_call_of_time_names_those_who_have_not_sat():
    evening = Evening(2, tables=True)
    evening.start()
    evening.sit(1, [0])
    assert texts(foreseen(evening, events.TimeCalled, round=1))[0].startswith("Not seated yet: Player 2. ")
    assert texts(foreseen(evening, events.TimeCalled, round=1, at_once=True), ask=True) == [
        "Not seated yet, and so recorded as absent: Player 2"
    ]


def test_a_preview_is_refused_as_its_command_would_be():
    with refused("no_change"):
        foreseen(Evening(), events.Reinstated, player=1)


def test_late_entries_and_late_check_ins_are_told_and_early_ones_are_not():
    evening = Evening(3, check_in=True)
    evening.attend(1, 2)
    evening.start()
    evening.enter("Ana")
    evening.attend(3)
    assert [(note.code, note.text) for note in notes(evening.state)] == [
        ("late_entry", "Late entry: Ana, after round 1 had started"),
        ("late_entry", "Late check-in: Player 3, after round 1 had started"),
    ]
