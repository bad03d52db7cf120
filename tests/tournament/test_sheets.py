import csv

from meldhall.entrants import read_entrants
from meldhall.tournament import events
from meldhall.tournament.standings import standings
from meldhall.tournament.views import sheets
from meldhall.tournament.views.crosstable import crosstable
from meldhall.tournament.views.rounds import round_views
from tests.tournament.evening import Evening


def rows(content):
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))


def one_round(*names):
    evening = Evening(0, tiebreaks=("spread",))
    for name in names:
        evening.enter(name)
    evening.start()
    evening.report(1, (2, 1), (-5, 40))
    return evening


def test_standings_pairings_and_results_are_sheets():
    evening = one_round("Zoë", "O'Neil, Sam", "Cy")
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(1, 1))
    evening.pair()
    assert rows(sheets.standings_csv(crosstable(evening.state, standings(evening.state)))) == [
        ["place", "player", "name", "rating", "attendance", "score", "penalty", "spread", "round 1"],
        ["1", "3", "Cy", "", "present", "1", "0", "0", "1"],
        ["2", "2", "O'Neil, Sam", "", "present", "0.5", "0", "45", "0.5"],
        ["3", "1", "Zoë", "", "present", "0.5", "0", "-45", "0.5"],
    ]
    assert rows(sheets.results_csv(round_views(evening.state)))[1:] == [
        ["1", "1", "0", "1", "Zoë", "O'Neil, Sam", "-5", "1", "0.5", "corrected", evening.table_id(1)],
        ["1", "1", "1", "2", "O'Neil, Sam", "Zoë", "40", "1", "0.5", "corrected", evening.table_id(1)],
        ["1", "", "", "3", "Cy", "(bye)", "", "", "1", "bye", ""],
    ]
    assert rows(sheets.pairings_csv(round_views(evening.state)))[4] == ["2", "1", "0", "3", "Cy", "Zoë"]


def test_a_name_that_looks_like_a_formula_stays_text():
    evening = one_round("=SUM(A1)", "@cmd", "+1 Ann")
    found = rows(sheets.results_csv(round_views(evening.state)))
    assert [row[4:6] for row in found[1:]] == [["'=SUM(A1)", "'@cmd"], ["'@cmd", "'=SUM(A1)"], ["'+1 Ann", "(bye)"]]


def test_one_evenings_standings_can_be_the_next_ones_entrants():
    state = one_round("Zoë", "O'Neil, Sam").state
    found = read_entrants(sheets.standings_csv(crosstable(state, standings(state))))
    assert [each.name for each in found] == ["O'Neil, Sam", "Zoë"]
