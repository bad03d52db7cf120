"""The examples of docs/records.md."""

import re
from pathlib import Path

import pytest

from meldhall.rules.notation import parse_move, write_move
from meldhall_services.cli.audit.check import run

PAGE = (Path(__file__).parents[2] / "docs" / "records.md").read_text()


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def friday(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("friday.rummy").write_text(blocks("rummy")[0])
    return Path("friday.rummy")


@pytest.mark.parametrize(("session", "last_line"), [(0, "Mia knock Ks"), (1, "Mia knock Kh")])
def test_check_prints_what_the_page_shows(friday, capsys, session, last_line):
    friday.write_text(friday.read_text().replace("Mia knock Ks", last_line))
    command, _, shown = blocks("console")[session].partition("\n")
    run([friday], as_json="--json" in command)
    assert capsys.readouterr().out == shown


def test_the_python_example_prints_the_totals_and_the_record(friday, capsys):
    exec(blocks("python")[0], {})
    printed = capsys.readouterr().out
    assert printed.startswith("(70, 80)\nrules: gin")
    assert "Mia knock Ks with " in printed


def test_the_moves_in_the_table_are_in_the_written_form():
    section = PAGE.partition("## Moves")[2].partition("##")[0]
    moves = [move for cell in re.findall(r"(?m)^\| (.*?) \|", section) for move in re.findall("`(.*?)`", cell)]
    assert len(moves) > 15
    assert [write_move(parse_move(move)) for move in moves] == moves
