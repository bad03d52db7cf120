"""What Indian Rummy says of a wrong declaration and of a drop. Sevens are wild."""

import pytest

from meldhall.record import check
from meldhall_services.cli.audit.check import run
from tests.rules.test_indian import READY, three

NO_PURE_RUN = "6h 7s 8h, 5c 6c X, 9d 9s 9h, Jc Jd Jh Js"
ONE_RUN = "Ah 2h 3h, 5c 5s 5d, 9d 9s 9h, Jc Jd Jh Js"


def record(held, named=""):
    return f"""rules: indian
players: Ann Bo
hand
Ann: {held.replace(",", "")}
Bo: 2s 4s 6s 8s Ts Qs 3d 5d 9d Jd Kd 4h 8h
up: Ks
wild: 7d
Ann take
Ann declare Ks {named and "with"} {named}
"""


@pytest.mark.parametrize(
    ("held", "named", "reason", "unmelded"),
    [
        (NO_PURE_RUN, NO_PURE_RUN, "There is no pure run: one in which no wild card stands in.", ""),
        (NO_PURE_RUN, "", "There is no pure run: one in which no wild card stands in.", NO_PURE_RUN.replace(",", "")),
        (ONE_RUN, ONE_RUN, "There is only one run, and two are needed.", ""),
        (ONE_RUN, "", "There is only one run, and two are needed.", "5c 5s 5d 9d 9s 9h Jc Jd Jh Js"),
        ("Ah 2h 3h 4c 5c 6c 9d 9s 9h Jc Jd Jh 2d", "", "One card is in no set or run.", "2d"),
        (
            READY,
            "Ah 2h 3h, 5c 6c X, 9d 9s 9h Jc, Qc Kc Ac",
            "One group is neither a set nor a run. Grouped another way, the cards would have won.",
            "9d 9s 9h Jc",
        ),
        (
            READY,
            "Ah 2h 3h, 5c 6c X, Jc Qc Kc Ac",
            "3 cards are left out of the groups. Grouped another way, the cards would have won.",
            "9d 9s 9h",
        ),
    ],
)
def test_a_wrong_declaration_is_scored_with_its_cards_and_its_reason(held, named, reason, unmelded):
    [score] = check(record(held, named)).hands
    [wrong] = score.wrong_declarations
    assert (wrong.seat, wrong.reason, score.wild, score.points) == (0, reason, "7d", (80, 0))
    assert [sorted(group) for group in wrong.unmelded] == ([sorted(unmelded.split())] if unmelded else [])
    assert sorted(sum(wrong.melds + wrong.unmelded, ())) == sorted(held.replace(",", "").split())


def test_the_line_that_a_log_holds_of_a_wrong_declaration_names_no_card():
    line = check(record(ONE_RUN)).hands[0].sheet[0]
    assert (line.melds, line.deadwood, line.terms) == ((), (), (("wrong declaration", 80),))


def test_check_shows_a_wrong_declaration(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    (path := tmp_path / "wrong.rummy").write_text(record(ONE_RUN, ONE_RUN))
    assert run([path], as_json=False) == 0
    shown = capsys.readouterr().out
    for words in ("A♥ 2♥ 3♥", "two are needed.", "7♦ named the wild rank"):
        assert words in " ".join(shown.split())


@pytest.mark.parametrize(("options", "first", "later"), [("", 20, 40), ("target=201", 25, 50)])
def test_the_board_states_what_a_drop_costs_the_seat_to_move(options, first, later):
    table = three(options)
    assert table.match.board().drop_cost == first
    assert table.play("Ann draw").match.board().drop_cost is None
    assert table.play("Ann discard 2d").match.board().drop_cost == first
    assert table.play("Bo drop", "Cy draw", "Cy discard 4c").match.board().drop_cost == later
    assert table.play("Ann drop").match.board().drop_cost is None
