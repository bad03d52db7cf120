import json
import subprocess
import sys

import pytest

from meldhall_services.cli.audit.check import run
from tests.record.samples import RUMMY, case, edited


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        (tmp_path / name).write_text(text)
        return name

    return save


def test_json_has_a_line_for_each_file_in_the_order_given(saved, capsys):
    files = [saved("./b.rummy", edited(RUMMY, _10="Bo draw")), saved("a.rummy", RUMMY)]
    assert run(files, as_json=True) == 1
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"file": "./b.rummy", "ok": False, "line": 10, "code": "not_your_turn", "message": "Ann is to move, not Bo"},
        {
            "file": "a.rummy",
            "ok": True,
            "hands": [{"outcome": "rummy", "winner": "Ann", "points": [128, 0]}],
            "totals": [138, 0],
            "over": True,
            "winners": ["Ann"],
            "to_move": None,
        },
    ]


@pytest.mark.parametrize(
    ("file", "words"), [("missing.rummy", "No such file"), (".", "Is a directory"), ("/dev/zero", "at most 1 MB")]
)
def test_a_file_that_cannot_be_opened_or_never_ends_is_bad_at_line_one(saved, capsys, file, words):
    assert run([file], as_json=True) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["line"], report["code"], words in report["message"]) == (1, "bad_record", True)


def test_people_get_a_score_sheet_with_running_totals(saved, capsys):
    assert run([saved("a.rummy", RUMMY)], as_json=False) == 0
    shown = " ".join(capsys.readouterr().out.split())
    for words in ("a.rummy: legal", "Ann went rummy", "+128 138", "Totals: Ann 138, Bo 0.", "over: Ann wins."):
        assert words in shown


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (edited(RUMMY, _14=""), "Hand 1 is in play, with Ann to move."),
        (edited(RUMMY, _1="rules: basic target=200"), "The match goes on."),
        (case("basic-endless-taking-ends"), "Ann and Bo share first place."),
        ("rules: vegas\nplayers: Ann\nAnn resign", "nobody wins."),
    ],
    ids=["in play", "between hands", "tie", "no winner"],
)
def test_people_are_told_where_the_match_stands(saved, capsys, text, words):
    run([saved("a.rummy", text)], as_json=False)
    assert words in " ".join(capsys.readouterr().out.split())


def test_people_get_the_first_bad_line_and_the_reason(saved, capsys):
    assert run([saved("a.rummy", edited(RUMMY, _10="Bo draw"))], as_json=False) == 1
    assert capsys.readouterr().out == "a.rummy:10: Ann is to move, not Bo [not_your_turn]\n   10 | Bo draw\n"


@pytest.mark.parametrize("text", [RUMMY, edited(RUMMY, _11="Bo draw")], ids=["legal", "illegal"])
def test_a_name_cannot_drive_the_terminal(saved, capsys, text):
    run([saved("\x1b[2J.rummy", text.replace("Bo", "\x1b[2J[red]"))], as_json=False)
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    assert "[red]" in shown


def test_json_is_printed_without_the_cost_of_importing_rich(saved):
    script = (
        "import sys, meldhall_services.cli.audit.check as c; c.run(sys.argv[1:], True); sys.exit('rich' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, saved("a.rummy", RUMMY)], capture_output=True, check=True)
    assert json.loads(done.stdout)["ok"]
