"""`meldhall analyse`."""

import json
import os
import subprocess
import sys

import pytest

from tests.analysis.test_hands import SHORT_GIN
from tests.audit import games
from tests.audit.forgery import as_file
from tests.cli.inline import meldhall


def lines(record):
    return [json.loads(line) for line in meldhall("analyse", "-", "--json", stdin=record).stdout.splitlines()]


def test_it_names_the_mistakes_and_sums_up_each_player():
    said = meldhall("analyse", "-", stdin=SHORT_GIN.replace("discard 2d", "discard 4c")).stdout
    assert "Ann: discard 4♣ loses " in said
    assert "Ann's chance of the match goes from" in said
    assert "Luck: draws" in said


def test_after_a_draw_that_a_record_does_not_name_only_the_other_seat_is_graded():
    named = SHORT_GIN.replace("Kh 2s", "Ac 2c")
    unnamed = SHORT_GIN.replace("stock: Kh 2s\n", "")  # so pack order brings the same cards, and the hand is void
    assert [line["move"] for line in lines(named)] == ["pass", "pass", "discard 2d", "draw", "discard 9d"]
    assert lines(unnamed) == [line for line in lines(named) if "discard" not in line["move"]]
    said = meldhall("analyse", "-", stdin=unnamed)
    assert "1 move of Ann, made with a card that the record does not name" in said.stderr
    assert [row.split()[-1] for row in said.stdout.splitlines() if row.startswith(("  Ann", "  Bo"))] == ["+0.0"] * 2


def test_a_hand_that_has_not_ended_is_not_analysed_and_a_wrong_file_is_refused():
    said = meldhall("analyse", "-", "--json", stdin=SHORT_GIN.replace("Ann resign", ""))
    assert (said.stdout, "nothing to analyse" in said.stderr) == ("", True)
    assert "line 12" in meldhall("analyse", "-", stdin=SHORT_GIN.replace("discard 2d", "discard 9d"), expect=1).stderr


@pytest.mark.soak
@pytest.mark.parametrize("rules", ["gin", "vegas", "basic", "500", "indian"])
def test_a_log_gives_the_same_lines_in_every_process(rules):
    def run(seed):
        command = [sys.executable, "-m", "meldhall_services.cli", "analyse", "-", "--json"]
        log, env = as_file(games.match(rules)), os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.run(command, input=log, env=env, capture_output=True, check=True).stdout

    assert (first := run("1")) == run("2")
    assert json.loads(first.splitlines()[0]).keys() >= {"hand", "seat", "move", "best", "loss"}
