import re

import pytest

from meldhall.tournament import commands, events
from tests.tournament.evening import Evening

# Mario Held, Exercises in Tie-Breaking (FIDE, 2023 rules): rounds, score, Buchholz and Sonneborn-Berger.
HELD = {
    1: ("+9 =13 =2 +15 =4", 3.5, 12.5, 8),
    2: ("+10 +7 =1 +16 =3", 4, 13, 9.5),
    3: ("=11 +6 +8 =4 =2", 3.5, 15.5, 10.5),
    4: ("+12 =bye +13 =3 =1", 3.5, 15, 9.75),
    5: ("-13 -15 +11 =7 +10", 2.5, 8.5, 4.25),
    6: ("-14 -3 +bye +10 +8", 3, 12, 6.5),
    7: ("+15 -2 -16 =5 -11", 1.5, 14.5, 3.25),
    8: ("=16 +14 -3 +13 -6", 2.5, 13.5, 5.25),
    9: ("-1 -10 =bye -F11 +bye", 1.5, 9, 2.25),
    10: ("-2 +9 -15 -6 -5", 1, 13, 1.5),
    11: ("=3 -16 -5 +F9 +7", 2.5, 13.5, 5.75),
    12: ("-4 +bye +F14 -- --", 2, 11.5, 4),
    13: ("+5 =1 -4 -8 -14", 1.5, 14, 4.25),
    14: ("+6 -8 -F12 -- +13", 2, 11, 4.5),
    15: ("-7 +5 +10 -1 -16", 2, 12, 3.5),
    16: ("=8 +11 +7 -2 +15", 3.5, 12.5, 7.25),
}


def played(crosstable, **plan):
    """The tournament whose rounds read like this, such as {1: "+2 =bye", 2: "-1 --"}."""
    cells = {player: rounds.split() for player, rounds in crosstable.items()}
    evening = Evening(len(cells), rounds=len(cells[1]), **plan)
    for index in range(len(cells[1])):
        now = {player: row[index] for player, row in cells.items()}
        evening.attend(*(player for player, cell in now.items() if cell == "--"), present=False)
        evening.attend(*(player for player, cell in now.items() if cell != "--"))
        for player in (player for player, cell in now.items() if cell == "=bye"):
            evening.record(events.ByeGranted(player, index + 1, 1))
        against = {player: int(found[0]) for player, cell in now.items() if (found := re.search(r"\d+", cell))}
        tables = [(player, other) for player, other in against.items() if player < other]
        evening.start_as(*tables, byes=tuple(player for player, cell in now.items() if cell == "+bye"))
        for number, table in enumerate(tables, 1):
            places = tuple(2 if now[player][0] == "-" else 1 for player in table)
            evening.report(number, places, absent=tuple(player for player in table if now[player].startswith("-F")))
    return evening


@pytest.fixture(scope="module")
def held():
    rounds = {player: row[0] for player, row in HELD.items()}
    return played(rounds, tiebreaks=("buchholz", "sonneborn-berger", "buchholz-cut1"))


def test_the_published_crosstable_is_reproduced(held):
    found = {player: (row.score, row.tiebreaks[0].total, row.tiebreaks[1].total) for player, row in held.rows.items()}
    assert found == {player: row[1:] for player, row in HELD.items()}
    assert list(held.rows) == [2, 3, 4, 1, 16, 6, 11, 8, 5, 15, 12, 14, 7, 13, 9, 10]


def test_each_tie_break_is_shown_term_by_term(held):
    buchholz, weighted, cut = held.rows[4].tiebreaks
    assert buchholz.terms == (3, 3.5, 1.5, 3.5, 3.5)
    assert weighted.terms == (3, 1.75, 1.5, 1.75, 1.75)
    assert (cut.total, cut.dropped) == (13.5, 2)
    assert [outing.how for outing in held.rows[9].rounds] == ["played", "played", "requested_bye", "no_show", "bye"]


def test_players_who_are_level_on_everything_share_the_place():
    evening = played({1: "+3", 2: "+4", 3: "-1", 4: "-2"})
    assert [row.place for row in evening.rows.values()] == [1, 1, 3, 3]


def test_head_to_head_parts_those_who_have_all_met_and_no_others():
    crosstable = {1: "-2 +3", 2: "+1 -4", 3: "+5 -1", 4: "+6 +2", 5: "-3 -6", 6: "-4 +5"}
    assert {row.place for row in played(crosstable, tiebreaks=("head-to-head",)).rows.values()} == {1, 2, 6}
    rows = played({1: "-2 +3", 2: "+1 -4", 3: "-4 -1", 4: "+3 +2"}, tiebreaks=("head-to-head",)).rows
    assert [(player, row.tiebreaks[0].total) for player, row in rows.items()] == [(4, None), (2, 1), (1, 0), (3, None)]


def test_at_more_seats_a_result_is_the_share_of_opponents_beaten_and_terms_are_means():
    evening = Evening(4, seats=4, rounds=1, tiebreaks=("buchholz", "sonneborn-berger", "spread"))
    evening.start()
    evening.report(1, (1, 2, 2, 4), (60, 20, 20, 1))
    evening.do(commands.Close())
    assert [(each.place, each.score, each.tiebreaks) for each in evening.state.closed.standings] == [
        (1, "1", ("1/3", "1/3", "139/3")),
        (2, "1/2", ("1/2", "1/4", "-7")),
        (2, "1/2", ("1/2", "1/4", "-7")),
        (4, "0", ("2/3", "0", "-97/3")),
    ]


def test_a_no_show_among_more_seats_counts_as_beaten_but_not_as_an_opponent():
    evening = Evening(3, seats=3, tiebreaks=("buchholz",))
    evening.start()
    evening.report(1, (1, 2, 3), absent=(3,))
    assert [(row.score, row.tiebreaks[0].total) for row in evening.rows.values()] == [(1, 0.5), (0.5, 1), (0, 0)]


def test_spread_favours_the_lower_total_where_that_wins():
    evening = Evening(2, options={"scoring": "penalty"}, tiebreaks=("spread",))
    evening.start()
    evening.report(1, (1, 2), (30, 104))
    assert [row.tiebreaks[0].total for row in evening.rows.values()] == [74, -74]


def test_a_match_in_play_adds_no_term():
    evening = Evening(4, tiebreaks=("buchholz",))
    evening.start()
    evening.report(1, (1, 2))
    assert [evening.rows[player].tiebreaks[0].terms for player in (1, 2, 3)] == [(0,), (None,), (1,)]
