"""The released verifier agrees with today's about the entries that today's director writes for a ruling."""

import json

import msgspec
import pytest

from meldhall.audit import verify
from meldhall.tournament.plan import Deadline
from tests.director import test_command_events as cases
from tests.director.real_cards import CardEvening
from tests.release.released import released
from tests.tournament.evening import STREAM

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]


def judged_by_the_release(evening, folder, verdict):
    (log := folder / "evening.jsonl").write_bytes(cases.log_of(evening))
    report = json.loads(released().run("verify", "--json", log, status=0 if verdict == "flagged" else 2))
    assert report["verdict"] == verdict
    return report


def sat_after_time_was_called():
    evening = cases.called_before_sitting()
    evening.sit(1)
    cases.finish_hand(evening, 1)
    return evening


def time_called_at_once():
    return cases.called_before_sitting(at_once=True)


def started_after_a_correction():
    evening = cases.corrected_after_pairing()
    evening.start()
    return evening


@pytest.mark.parametrize(
    "case",
    [
        cases.resumed_around_a_dispute,
        cases.with_an_absentee,
        started_after_a_correction,
        sat_after_time_was_called,
        time_called_at_once,
    ],
)
def test_the_release_gives_the_same_verdict_and_flags(case, tmp_path):
    evening = case()
    today = json.loads(msgspec.json.encode(verify(cases.log_of(evening))))
    report = judged_by_the_release(evening, tmp_path, today["verdict"])
    assert report["flags"] == [{name: flag[name] for name in report["flags"][0]} for flag in today["flags"]]


def test_the_release_calls_a_log_with_absentees_last_unsupported(tmp_path):
    judged_by_the_release(cases.with_an_absentee(absentees_last=True), tmp_path, "unsupported")


@pytest.mark.parametrize("plan", [{"play": "cards"}, {"play": "either"}, {"play": "online", "deadline": Deadline(7)}])
def test_the_release_calls_a_log_with_real_cards_or_a_deadline_unsupported(tmp_path, plan):
    evening = CardEvening(**plan)
    evening.says(None, 104, 61)
    evening.arrive(2, 2)
    evening.arrive(4, 2)
    judged_by_the_release(evening, tmp_path, "unsupported")


def test_the_release_calls_a_log_incomplete_whose_table_was_given_up(tmp_path):
    judged_by_the_release(cases.with_a_table_given_up(), tmp_path, "incomplete")


def test_a_plan_without_the_feature_is_written_as_the_release_writes_it(tmp_path):
    (script := tmp_path / "created.py").write_text(
        "import sys\n"
        "from meldhall.log.entry import data_of\n"
        "from meldhall.tournament.commands import Create\n"
        "from meldhall.tournament.plan import Plan\n"
        "from meldhall_services.director.decide import decide  # where the release has it\n"
        "plan = Plan(name='Club night', format='swiss', rules='basic', options={'max_hands': 1})\n"
        "sys.stdout.buffer.write(data_of(decide(None, Create(plan), None).events[0]))\n"
    )
    assert released().run_script(script) == bytes(cases.Evening(0, absentees_last=False).entries[STREAM][0][0].data)
