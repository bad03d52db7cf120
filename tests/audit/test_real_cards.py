"""What the audit says of results that no table gave, and each way of forging one."""

from copy import deepcopy

import pytest

from meldhall.audit import verify
from meldhall.stream.report import ResultCounts
from tests.audit.forged_results import FORGERIES, mixed_week
from tests.audit.forgery import as_file, entries_of, failure_of, find, resigned, without
from tests.cli.inline import meldhall
from tests.director.real_cards import CardEvening
from tests.tournament.evening import STREAM


@pytest.fixture(scope="module")
def genuine():
    return entries_of(mixed_week())


def test_the_report_says_which_results_were_refereed_and_whose_word_the_others_are(genuine):
    report = verify(as_file(resigned(genuine)))
    assert (report.tables, report.streams[0].results, report.gaps) == (1, ResultCounts(1, 1, 3), [])
    assert (report.verdict, {flag.code for flag in report.flags}) == ("flagged", {"no_entropy"})  # at the online table
    assert [(note.message, *note.changes) for note in report.notes] == [
        ("The deadline of round 1 was moved 1 day later by Dee",),
        (
            "Table 1 of round 1: Player 1 72, Player 6 0. Reported by Player 1 and confirmed by Player 6; "
            "refereed from its game record",
        ),
        ("Table 2 of round 1: Player 2 30, Player 7 0. Reported by Player 2 and confirmed by Player 7; not refereed",),
        (
            "Table 3 of round 1: Player 3 0, Player 8 52. Entered by Dee; not refereed",
            "Player 3 reported Player 3 25, Player 8 0",
            "Player 8 disputed a report",
            "It replaces Player 3 0, Player 8 25. Entered by Dee; not refereed",
        ),
        ("Table 5 of round 1: Player 5 0, Player 10 absent. Not played, and decided at the deadline by who had come",),
    ]


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_fails_at_the_entry_that_cannot_follow(genuine, name):
    log = deepcopy(genuine)
    forge, (kind, nth) = FORGERIES[name]
    log = resigned(forge(log) or log)
    assert failure_of(log)[0] == find(log, kind, nth)["seq"]


def test_a_table_that_was_opened_must_be_in_the_log(genuine):
    tables = [entry for entry in genuine if entry["stream"] != genuine[0]["stream"]]
    assert [gap.code for gap in verify(as_file(without(genuine, *tables))).gaps] == ["absent_table"]


def test_replaying_an_evening_with_real_cards_says_why_there_is_no_table(tmp_path):
    (log := tmp_path / "evening.jsonl").write_bytes(b"".join(CardEvening().log()[STREAM]))
    assert "none of its matches has been played online" in meldhall("replay", log, expect=1).output
