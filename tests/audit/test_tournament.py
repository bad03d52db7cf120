"""Each way of tampering with a tournament's log, by a forger who holds the key."""

from copy import deepcopy

import pytest

from meldhall.audit import verify
from meldhall.table.commands import Rule
from meldhall.table.events import Annulled, Forfeited, Pace
from meldhall.tournament import commands, events
from meldhall.tournament.plan import Settings
from tests.audit.forgery import as_file, entries_of, resigned
from tests.tournament.evening import STREAM, Evening

BY_ITSELF = Settings(auto_start=True, auto_close=True)


def streams_of(evening):
    return {stream: entries_of(b"".join(lines)) for stream, lines in evening.log().items()}


def bots(players=5, **plan):
    evening = Evening(players, tables=True, bot="greedy", **{"rules": "vegas", "settings": BY_ITSELF} | plan)
    evening.start()
    return evening


@pytest.fixture(scope="module")
def genuine():
    return streams_of(bots(rounds=2, cut=2))


@pytest.fixture
def log(genuine):
    """Entries by stream: the tournament's, and then five tables'."""
    return deepcopy(genuine)


def report(log):
    return verify(as_file(entry for entries in log.values() for entry in resigned(entries)))


def failure(log):
    found = report(log)
    assert found.verdict == "failed"
    return found.failure.stream, found.failure.code


def data(entries, type, index=0):
    return [entry for entry in entries if entry["type"] == type][index]["data"]


def table(log, number):
    return list(log)[number]


def test_a_log_that_is_signed_anew_unchanged_verifies(log):
    found = report(log)
    assert (found.verdict, found.tables, found.streams[0].title) == ("verified", 5, "Club night")


def test_a_table_removed_leaves_the_log_incomplete(log):
    del log[(removed := table(log, 2))]
    found = report(log)
    assert (found.verdict, [gap.message for gap in found.gaps]) == ("incomplete", [f"Table {removed} is absent"])


def test_a_table_cut_short_leaves_the_log_incomplete(log):
    log[table(log, 2)].pop()
    assert report(log).verdict == "incomplete"


def test_a_table_swapped_for_another_legal_game_of_the_same_players_fails(log):
    log[table(log, 1)][-1]["at"] += 1
    assert failure(log) == (table(log, 1), "wrong_table")


def test_two_tables_swapped_in_the_record_fail(log):
    first, second = data(log[STREAM], "round_started")["tables"]
    first["table"], second["table"] = second["table"], first["table"]
    log[STREAM] = log[STREAM][: next(entry["seq"] for entry in log[STREAM] if entry["type"] == "round_started")]
    assert failure(log) == (table(log, 1), "wrong_table")


def test_a_table_that_the_tournament_never_named_fails(log):
    other = streams_of(bots(2, rounds=1))
    log[table(other, 1)] = other[table(other, 1)]
    assert failure(log) == (table(other, 1), "wrong_table")


@pytest.mark.parametrize("field", ["places", "totals", "absent"])
def test_a_result_altered_fails_even_where_the_standings_do_not_show_it(log, field):
    log[STREAM].pop()
    recorded = data(log[STREAM], "result_recorded", -1)
    final = data(log[STREAM], "round_started", -1)["tables"][0]["players"]
    recorded[field] = {"places": [2, 2], "totals": [1, 2], "absent": final}[field]
    assert failure(log) == (STREAM, "wrong_result")


@pytest.mark.parametrize("change", [{"place": 2}, {"score": "99"}, {"tiebreaks": ["1"] * 4}, {"player": 2048}])
def test_a_standing_altered_fails(log, change):
    data(log[STREAM], "closed")["standings"][0].update(change)
    assert failure(log) == (STREAM, "bad_tournament")


def test_a_result_left_out_fails(log):
    log[STREAM].remove(next(entry for entry in log[STREAM] if entry["type"] == "result_recorded"))
    assert failure(log) == (STREAM, "bad_tournament")


def test_a_player_seated_twice_fails(log):
    pairing = data(log[STREAM], "paired")["pairing"]
    pairing["byes"] = data(log[STREAM], "round_started")["byes"] = pairing["tables"][0][:1]
    assert "exactly once" in report(log).failure.message


def test_a_finalist_who_did_not_qualify_fails(log):
    last = data(log[STREAM], "closed")["standings"][-1]["player"]
    pairing = data(log[STREAM], "paired", -1)["pairing"]
    pairing["tables"][0][1] = pairing["draw"][1] = pairing["bracket"][1] = last
    assert "who have a place in it" in report(log).failure.message


def test_fields_that_a_later_program_adds_are_passed_over(log):
    created = data(log[STREAM], "created")
    for fields in (created["plan"], created["settings"], *(entry["data"] for entry in log[STREAM])):
        fields["note"] = "new"
    assert report(log).verdict == "verified"


def paired(format):
    """A tournament's entries up to the offer of its first round, and that pairing."""
    evening = Evening(4, format)
    evening.pair()
    log = streams_of(evening)
    return log, data(log[STREAM], "paired")["pairing"]


@pytest.mark.parametrize(
    ("format", "change", "verdict"),
    [
        ("round-robin", {"tables": [[1, 2], [3, 4]]}, "incomplete"),
        ("round-robin", {"tables": [[1, 2], [3, 1]]}, "failed"),
        ("round-robin", {"tables": [[1, 2, 3, 4]]}, "failed"),
        ("round-robin", {"tables": [[1, 2]], "draw": [1, 2]}, "failed"),
        ("round-robin", {"bracket": [1, 4, 2, 3]}, "failed"),
        ("knockout", {"tables": [[1, 2], [3, 4]], "bracket": [1, 2, 3, 4]}, "incomplete"),
        ("knockout", {"tables": [[1, 2], [3, 4]]}, "failed"),
        ("knockout", {"tables": [], "byes": [1, 2, 3, 4]}, "failed"),
        ("knockout", {"tables": [[1, 2]], "bracket": [1, 2, None, None]}, "failed"),
        ("knockout", {"tables": [], "bracket": []}, "failed"),
    ],
)
def test_a_drawn_pairing_is_checked_and_not_computed_again(format, change, verdict):
    log, pairing = paired(format)
    pairing.update(change)
    assert report(log).verdict == verdict


def test_a_player_who_was_knocked_out_cannot_go_on():
    evening = Evening(4, "knockout")
    evening.start()
    evening.finish()
    evening.pair()
    log = {STREAM: entries_of(b"".join(evening.lines(STREAM)))}
    data(log[STREAM], "paired", -1)["pairing"].update(tables=[[1, 3]], bracket=[1, 3])
    assert "still in it" in report(log).failure.message


def test_names_and_the_size_of_a_round_robin_are_no_part_of_a_verdict():
    log = streams_of(Evening(64, "round-robin"))
    data(log[STREAM], "created")["plan"]["name"] = "\U000e0fff"  # a character that Unicode has yet to assign
    data(log[STREAM], "entered")["entrants"].append({"player": 65, "name": "PLAYER 1", "rating": None, "bot": None})
    assert report(log).verdict == "incomplete"


def test_a_tournament_closed_a_round_early_fails(log):
    final = max(n for n, entry in enumerate(log[STREAM]) if entry["type"] == "paired")
    del log[STREAM][final:-1]
    assert "Rounds are left" in report(log).failure.message


@pytest.mark.parametrize(
    "change",
    [
        lambda entries: data(entries, "entered")["entrants"][0].update(name="Someone else"),
        lambda entries: data(entries, "created")["plan"]["options"].update(chips=5),
        lambda entries: data(entries, "created")["plan"].update(clock=None),
    ],
)
def test_tables_that_were_not_played_as_the_tournament_says_fail(log, change):
    change(log[STREAM])
    assert failure(log) == (table(log, 1), "wrong_table")


def test_a_plan_that_leaves_its_tie_breaks_open_fails(log):
    data(log[STREAM], "created")["plan"]["tiebreaks"] = None
    assert failure(log) == (STREAM, "bad_data")


def test_a_ruling_at_a_table_that_the_tournament_did_not_order_fails():
    evening = bots(2, rounds=1, pace=Pace(bot_ms=1_000))
    evening.do(Rule(Forfeited(seat=0, author="Dee", reason="Quietly", cites=1)), evening.table_id(1))
    assert failure(streams_of(evening)) == (evening.table_id(1), "bad_ruling")


def test_a_correction_is_flagged_with_its_author_and_reason():
    evening = bots(2, rounds=1, settings=Settings())
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(1, 1), reason="A misdeal")
    evening.do(commands.Close())
    found = report(streams_of(evening))
    assert (found.verdict, [(f.code, f.author, f.reason) for f in found.flags]) == (
        "flagged",
        [("ruling", "Dee", "A misdeal")],
    )


def test_a_game_played_again_after_an_annulment_needs_both_tables():
    evening = bots(2, rounds=1, pace=Pace(bot_ms=1_000))
    evening.do(Rule(Annulled(author="operator", reason="Restored")), evening.table_id(1))
    assert report(streams_of(evening)).verdict == "incomplete"
    for _ in range(4):
        evening.wait(1)
    log = streams_of(evening)
    assert (report(log).verdict, report(log).tables) == ("flagged", 2)
    del log[table(log, 1)]
    assert report(log).verdict == "incomplete"


def test_a_table_in_play_may_show_a_ruling_that_the_exported_tournament_does_not_have_yet():
    evening = bots(2, rounds=1, pace=Pace(bot_ms=1_000))
    earlier = streams_of(evening)[STREAM]
    evening.rule(events.PauseOrdered)
    assert report(streams_of(evening) | {STREAM: earlier}).verdict == "incomplete"
