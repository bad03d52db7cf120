"""Whole tournaments of each format, with players coming and going."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meldhall.tournament import commands, events, schedule
from meldhall.tournament.views.bracket import bracket_view
from meldhall.tournament.views.overview import overview
from meldhall.tournament.views.rounds import round_view
from tests.tournament.evening import Evening, refused
from tests.tournament.fields import cost, every_pairing, field_of

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def play_out(evening, merit=lambda player: -player):
    while schedule.next_format(evening.state):
        evening.start()
        evening.finish(merit)
    return [(player, row.place) for player, row in evening.rows.items()]


def come_and_go(evening, chance, present, late):
    """Changes the field as an evening does, and returns who sits out the next round by request."""
    for _ in range(chance.randrange(3) if late else 0):
        present.add(evening.enter(f"Latecomer {len(evening.state.contestants)}"))
    for player in chance.sample(range(1, len(evening.state.contestants) + 1), chance.randrange(3)):
        if player not in present or len(present) > 3:
            present ^= {player}
            evening.attend(player, present=player in present)
    resting = set(chance.sample(sorted(present), chance.randrange(2) if late and len(present) > 2 else 0))
    for player in resting:
        evening.record(events.ByeGranted(player, len(evening.state.rounds) + 1, 1))
    return resting


@SEEDED
@given(st.integers(2, 24), st.integers(1, 7), st.sampled_from([2, 2, 2, 3, 4, 6]), st.integers())
def test_a_swiss_seats_everyone_once_a_round_and_avoids_what_can_be_avoided(players, rounds, seats, seed):
    evening, chance = Evening(players, rounds=rounds, seats=seats), Random(seed)
    present, met, byes = set(range(1, players + 1)), [], Counter()
    for number in range(1, rounds + 1):
        resting = come_and_go(evening, chance, present, late=True)
        playing = sorted(present - resting)
        evening.start()
        round_ = evening.state.rounds[-1]
        assert round_.number == number
        assert sorted([player for table in evening.pairs for player in table] + [*round_.pairing.byes]) == playing
        assert max(map(len, evening.pairs)) - min(map(len, evening.pairs)) <= 1
        assert all(byes[player] == min(byes[other] for other in playing) for player in round_.pairing.byes)
        again = [pair for table in evening.pairs for pair in combinations(sorted(table), 2) if pair in met]
        named = [tuple(sorted(pair)) for table in round_view(evening.state, number).tables for pair in table.rematches]
        assert sorted(named) == sorted(again)
        if again and seats == 2:
            assert not clean_pairing_exists(playing, met, byes)
        met += [pair for table in evening.pairs for pair in combinations(sorted(table), 2)]
        byes.update(round_.pairing.byes)
        evening.finish(lambda _: chance.randrange(3))
    assert evening.do(commands.Close()) == ["closed"]


def clean_pairing_exists(playing, met, byes):
    index = {player: n for n, player in enumerate(playing, 1)}
    pairs = [(index[one], index[other]) for one, other in met if one in index and other in index]
    spent = {index[player] for player in playing if byes[player] > min(byes[other] for other in playing)}
    field = field_of([0] * len(playing), pairs, spent)
    return any(cost(field, *pairing)[:2] == (0, 0) for pairing in every_pairing(field))


@SEEDED
@given(st.integers(2, 12), st.sampled_from(["round-robin", "knockout"]), st.integers())
def test_a_draw_is_played_to_its_end_whoever_leaves(players, format, seed):
    evening, chance = Evening(players, format), Random(seed)
    present, met, rounds = set(range(1, players + 1)), [], schedule.length(evening.state)
    for _ in range(rounds):
        evening.start()
        seated = [player for table in evening.pairs for player in table] + [*evening.state.rounds[-1].pairing.byes]
        assert len(seated) == len(set(seated))
        assert set(seated) == present if format == "round-robin" else set(seated) <= present
        met += map(frozenset, evening.pairs)
        evening.finish(lambda _: chance.randrange(3))
        come_and_go(evening, chance, present, late=False)
    assert len(met) == len(set(met))
    assert evening.do(commands.Close()) == ["closed"]


def test_with_no_clean_pairing_left_the_best_is_offered_with_its_rematches_named():
    evening = Evening(4, rounds=4)
    for _ in range(3):
        evening.start()
        evening.finish()
    evening.pair()
    assert [table.rematches for table in round_view(evening.state, 4).tables] == [((1, 2),), ((3, 4),)]


def test_a_round_robin_follows_the_berger_table_in_the_order_of_ratings():
    evening = Evening(0, "round-robin", cycles=2)
    for name, rating in [("Unrated", None), ("Low", 0), ("High", 2000)]:
        evening.enter(name, rating)
    evening.start()
    assert (evening.pairs, evening.state.rounds[0].pairing.byes) == ([(2, 1)], (3,))
    evening.finish()
    assert play_out(evening) == [(1, 1), (2, 2), (3, 3)]
    assert [row.score for row in evening.rows.values()] == [6, 4, 2]


def test_a_knockout_gives_byes_to_the_top_seeds_and_places_by_the_round_reached():
    evening = Evening(6, "knockout")
    evening.start()
    assert (evening.pairs, evening.state.rounds[0].pairing.byes) == ([(4, 5), (3, 6)], (1, 2))
    evening.finish(lambda player: player)
    assert play_out(evening, lambda player: player) == [(6, 1), (5, 2), (1, 3), (2, 3), (3, 5), (4, 5)]
    lines = [[line and line.player for line in column.lines] for column in bracket_view(evening.state)]
    assert lines == [[1, None, 4, 5, 2, None, 3, 6], [1, 5, 2, 6], [5, 6], [6]]


@pytest.mark.parametrize("absent", [(), (2, 3)])
def test_a_level_match_sends_on_the_better_seed_wherever_they_sit(absent):
    evening = Evening(4, "knockout")
    evening.start()
    evening.report(1, (2, 1))
    evening.report(2, (1, 1), absent=absent)
    evening.start()
    assert evening.pairs == [(4, 2)]
    evening.report(1, (1, 1))
    assert next(iter(evening.rows)) == 2


def test_finals_take_the_top_players_who_are_present_and_leave_scores_alone():
    evening = Evening(6, "round-robin", cut=4)
    for _ in range(5):
        evening.start()
        evening.finish()
    evening.attend(2, present=False)
    assert overview(evening.state, 0).next.format == "knockout"
    assert evening.pair().tables == ((1, 5), (3, 4))
    assert play_out(evening, lambda player: player) == [(5, 1), (4, 2), (1, 3), (3, 4), (2, 5), (6, 6)]
    assert evening.rows[5].score == 1


def test_a_correction_decides_who_goes_on_until_the_next_round_has_started():
    evening = Evening(4, "knockout")
    evening.start()
    evening.finish()
    assert evening.pair().tables == ((1, 2),)
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1))
    assert evening.state.offer.pairing.tables == ((4, 2),)
    evening.start()
    evening.rule(events.ResultCorrected, table=evening.table_id(1, round_=1), places=(1, 2))
    assert evening.pairs == [(4, 2)]


def test_a_draw_can_be_changed_only_before_it_begins():
    evening = Evening(4, "round-robin")
    evening.pair()
    evening.record(events.Swapped(1, (1, 2)))
    evening.start()
    assert evening.pairs == [(2, 4), (1, 3)]
    evening.finish()
    assert evening.pair().tables == ((4, 3), (2, 1))
    with refused("draw_made"):
        evening.record(events.Swapped(2, (1, 4)))
    with refused("entry_closed"):
        evening.enter("Latecomer")
