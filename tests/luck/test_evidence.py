"""The bound on chance, exactly where it can be enumerated, and the words that it is given in."""

from itertools import permutations
from math import exp
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from meldhall.luck.evidence import TILTS, Luck, luck_of_top
from meldhall.luck.moves import MoveLuck
from meldhall.luck.report import Survey, identity, odds
from meldhall.luck.tables import TableLuck, table_luck
from meldhall.rules import game, parse_move, start
from meldhall.table.events import HandVoided, Player
from tests.luck.peeking import choosy, honest, match_luck
from tests.table.felt import Felt

VALUES = {"As": 0, "2s": -9, "3s": -9, "4s": -30}
BEST = Luck(luck_of_top(VALUES, ("As", "2s", "3s", "4s")))


def test_over_all_orders_of_a_stock_the_evidence_has_a_mean_of_one_and_the_luck_of_a_half():
    sums = [luck_of_top(VALUES, stock) for stock in permutations(["As", "As", "2s", "3s", "4s"])]
    assert [fmean(exp(each.evidence[n]) for each in sums) for n in range(len(TILTS))] == pytest.approx([1] * len(TILTS))
    assert fmean(each.mean_rank for each in sums) == pytest.approx(0.5)
    assert (BEST.draws.mean_rank, luck_of_top(VALUES, ("2s", "3s")).evidence) == (0.875, (0,) * len(TILTS))


def played(match, *moves):
    """The luck of each move. A discard is of the seat's first card."""
    weigh, lucks = MoveLuck(), []
    for move in moves:
        text = f"discard {match.shown(match.to_move)[0]}" if move == "discard" else move
        before, match = match, match.played(match.judge(match.to_move, parse_move(text)))
        lucks.append(weigh.of(before, match))
    return lucks


def dealt(seed):
    match = start(game("basic", {}), 2)
    return match.dealt(0, Random(seed).sample(match.pack, len(match.pack)))


@pytest.mark.parametrize(("seed", "move"), [(1, "take"), (1, "draw"), (2, "draw"), (3, "draw"), (4, "draw")])
def test_whether_a_move_counts_does_not_depend_on_the_top_card_and_its_luck_is_fair(seed, move):
    match = dealt(seed)
    stocks = [match.hand.stock[n:] + match.hand.stock[:n] for n in range(len(match.hand.stock))]
    lucks = [played(replace(match, hand=replace(match.hand, stock=stock)), move)[0] for stock in stocks]
    assert len({(each.draws.count, each.choices.count) for each in lucks}) == 1
    total = sum(lucks, Luck())
    assert (total.draws.ranks, total.choices.ranks) == pytest.approx((0, 0))
    assert total.draws.variance + total.choices.variance > 0


def test_a_take_is_as_lucky_as_the_draw_would_have_been_unlucky_and_a_top_card_is_one_choice():
    [drawn], (taken, discard, again, _, last) = (
        played(dealt(1), "draw"),
        played(dealt(1), "take", "discard", "take", "discard", "draw"),
    )
    assert taken.choices.ranks == -drawn.draws.ranks != 0
    assert (discard, again, last.draws.count, last.choices.count) == (None, None, 1, 0)


def test_a_bot_that_sees_the_stock_is_marked_and_its_opponent_is_not():
    gin, bots = game("gin", {}), [choosy("greedy"), honest("greedy")]
    seats = zip(*(match_luck(gin, bots, seed)[0] for seed in range(3)), strict=True)
    cheat, other = (sum((luck for match in seat for luck in match), Luck()) for seat in seats)
    assert cheat.chance(2) < 0.001
    assert other.chance(2) > 0.1


def luck_at(felt):
    return table_luck([(entry, secret) for entry, _, secret in felt.entries])


@pytest.mark.parametrize("end", [lambda felt: felt.move("resign"), lambda felt: felt.rule(HandVoided)])
def test_a_hand_counts_once_it_is_scored_and_giving_it_up_hides_no_draw(end):
    felt = Felt().dealt()
    before = luck_at(felt)
    for _ in range(3):
        felt.take_a_turn()
    assert luck_at(felt) == before == TableLuck(0, {Player("Ann"): Luck(), Player("Bo"): Luck()})
    end(felt)
    assert (luck_at(felt).hands, sorted(each.draws.count for each in luck_at(felt).players.values())) == (1, [1, 2])


def report_of(*tables, **more):
    survey = Survey(lambda player: identity(player, {}))
    for table in tables:
        survey.add(table)
    return survey.report(**more)


def test_luck_adds_up_over_tables_and_is_less_unusual_among_more_players():
    tables = [TableLuck(1, {Player(name): BEST, Player("Bo"): Luck()}) for name in ["Ann", "ANN"] * 6]
    few, many = report_of(*tables), report_of(*tables, None, among=1_000)
    assert [(each.matches, each.draws, each.unusual) for each in few.players] == [(12, 12, True), (12, 0, False)]
    assert f"an honest player would be so lucky is at most {odds(few.players[0].chance)}." in few.words[0]
    assert "does not show that anybody did wrong" in few.words[1]
    assert (many.players[0].unusual, many.unsound) == (False, 1)
    assert many.players[0].chance == pytest.approx(min(1, 1_000 * few.players[0].chance))
    assert many.words[0] == "Everybody’s luck is within what chance may give any of 1,000 honest players."


def test_odds_are_rounded_towards_the_likelier():
    assert list(map(odds, (1, 0.01, 1 / 1_299, 0))) == ["1 in 1", "1 in 100", "1 in 1,200", "1 in 1,000,000,000"]
