from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from meldhall.tournament.pairing.berger import berger, rounds_in_a_cycle
from meldhall.tournament.pairing.bracket import bracket
from meldhall.tournament.pairing.field import Candidate, Field
from meldhall.tournament.pairing.grouping import table_sizes
from meldhall.tournament.pairing.swiss import pair_swiss
from tests.tournament.fields import clean_rounds, cost, every_pairing, field_of, repeats, swiss_rounds


def test_the_berger_table_for_six_is_the_published_one():
    rounds = (" ".join(f"{one}-{other}" for one, other in berger(6, number)) for number in range(1, 6))
    assert " / ".join(rounds) == "1-6 2-5 3-4 / 6-4 5-3 1-2 / 2-6 3-1 4-5 / 6-5 1-4 2-3 / 3-6 4-2 5-1"


@pytest.mark.parametrize("players", [2, 3, 4, 7, 64])
def test_twice_through_everyone_meets_everyone_once_in_each_seat(players):
    pairs = Counter(pair for n in range(2 * rounds_in_a_cycle(players)) for pair in berger(players, n + 1))
    positions = range(1, players + players % 2 + 1)
    assert pairs == {(one, other): 1 for one in positions for other in positions if one != other}


def test_a_bracket_keeps_the_best_seeds_apart_and_gives_them_the_byes():
    assert bracket(range(1, 9)) == (1, 8, 4, 5, 2, 7, 3, 6)
    assert bracket([10, 20, 30, 40, 50]) == (10, None, 40, 50, 20, None, 30, None)


def test_thirty_seven_players_sit_as_evenly_as_can_be():
    assert table_sizes(37, 4) == [4] * 7 + [3] * 3
    assert table_sizes(37, 6) == [6] * 2 + [5] * 5
    pairing = pair_swiss(field_of([0] * 37))
    assert (len(pairing.tables), pairing.byes) == (18, (37,))


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_tables_are_never_above_the_size_asked_nor_below_two(seats):
    for players in range(2, 100):
        sizes = table_sizes(players, seats)
        assert sum(sizes) == players
        assert max(2, max(sizes) - 1) <= min(sizes) <= max(sizes) <= seats


def test_among_equal_scores_the_top_half_meets_the_bottom_half():
    assert pair_swiss(field_of([0] * 8)).tables == ((1, 5), (2, 6), (3, 7), (4, 8))
    assert pair_swiss(field_of([0] * 9, seats=3)).tables == ((1, 4, 7), (2, 5, 8), (3, 6, 9))


def test_a_lone_leader_plays_and_the_lowest_has_the_bye():
    assert pair_swiss(field_of([3, 2, 2, 1, 1])).byes == (5,)


def test_a_rematch_is_accepted_before_a_second_bye():
    pairing = pair_swiss(field_of([2, 1, 1], met=[(2, 3)], byes={2, 3}))
    assert (pairing.tables, pairing.byes) == (((2, 3),), (1,))


@st.composite
def fields(draw):
    scores = sorted(draw(st.lists(st.integers(0, 8), min_size=2, max_size=9)), reverse=True)
    players = range(1, len(scores) + 1)
    met = draw(st.lists(st.sampled_from(list(combinations(players, 2))), max_size=30))
    return field_of(scores, met, draw(st.sets(st.sampled_from(players))))


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(fields())
def test_no_other_pairing_is_better_in_the_order_of_weights(field):
    pairing = pair_swiss(field)
    assert cost(field, pairing.tables, pairing.byes) == min(cost(field, *other) for other in every_pairing(field))


@pytest.mark.parametrize(("players", "rounds"), [(6, 4), (6, 5), (7, 7), (8, 7), (9, 5), (10, 9), (12, 11), (16, 15)])
def test_a_small_swiss_never_walks_into_a_rematch_or_a_second_bye(players, rounds):
    for seed in range(200 // players):
        for field, pairing in swiss_rounds(players, rounds, 2, Random(seed)):
            assert cost(field, pairing.tables, pairing.byes)[:2] == (0, 0)


@pytest.mark.parametrize(("players", "rounds"), [(4, 5), (5, 5), (6, 4), (6, 7), (7, 6), (8, 7)])
def test_no_pairing_that_keeps_as_many_rounds_free_is_better(players, rounds):
    def worth(field, tables, byes):
        now = cost(field, tables, byes)
        return *now[:2], -clean_rounds(field, tables, byes), *now[2:]

    for seed in range(2):
        for field, pairing in swiss_rounds(players, rounds, 2, Random(seed)):
            assert worth(field, pairing.tables, pairing.byes) == min(worth(field, *e) for e in every_pairing(field))


def test_looking_ahead_counts_on_those_who_will_sit_out_a_later_round():
    """Only 1 and 3 play the last round, so they are kept apart now, against the usual order."""
    assert pair_swiss(field_of([0] * 4)).tables == ((1, 3), (2, 4))
    assert (1, 3) not in pair_swiss(replace(field_of([0] * 4), later=((1, 3),))).tables


def test_the_bye_goes_to_the_lowest_score_that_can_take_it_with_no_rematch():
    """With the bye on 2 points the scores at the tables would be closer."""
    assert pair_swiss(field_of([4, 4, 2, 1, 1], met=[(3, 4), (3, 5)])).byes == (5,)


def test_the_search_widens_when_a_player_has_met_all_who_are_near():
    field = field_of(list(range(100, 0, -1)), met=[(1, other) for other in range(2, 100)])
    assert (1, 100) in pair_swiss(field).tables


def test_the_weights_of_the_largest_field_with_the_widest_scores_fit():
    candidates = tuple(Candidate(n + 1, 10**8 * (n < 2), 29 * (n > 0), (0,) * 30) for n in range(301))
    assert pair_swiss(Field(candidates, 2)).byes == (1,)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_thirty_seven_players_over_six_rounds_never_meet_twice(seats):
    assert not any(repeats(field, pairing.tables) for field, pairing in swiss_rounds(37, 6, seats, Random(1)))


def test_at_six_seats_the_search_parts_most_of_those_whom_scores_alone_would_seat_together_again():
    searched = by_score = 0
    for field, pairing in swiss_rounds(37, 6, 6, Random(1)):
        ranked = iter(field.candidates)
        searched += repeats(field, pairing.tables)
        by_score += repeats(field, [[next(ranked).player for _ in range(size)] for size in table_sizes(37, 6)])
    assert 0 < searched < by_score / 5


@pytest.mark.soak
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_no_event_of_thirty_seven_over_six_rounds_meets_a_dead_end(seats):
    for seed in range(200):
        assert not any(repeats(field, pairing.tables) for field, pairing in swiss_rounds(37, 6, seats, Random(seed)))
