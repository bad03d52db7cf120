"""The analysis of a hand: what it may depend on, its figures, and hands that do not simply run to their end."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from msgspec import json
from msgspec.structs import replace

from meldhall.analysis.draws import draw_luck, draw_values
from meldhall.analysis.hands import analyse
from meldhall.analysis.scored_hands import Moved, ScoredHand, scored_hands
from meldhall.analysis.vegas import bet_worth, raise_worth
from meldhall.bots import STRATEGIES
from meldhall.record import read_record
from meldhall.rules.cards import PACK, less
from meldhall.rules.games import game
from meldhall.rules.notation import parse_move
from meldhall.rules.vegas import count_of, showdown_odds
from meldhall.table import events
from meldhall.table.records import entries_of
from tests.audit.games import play_on
from tests.bots.arena import GAME_NAMES, play, variants
from tests.table.felt import Felt

SHORT_GIN = """
rules: gin
players: Ann Bo
hand
Ann: 3c 4c 5c 8d 8h 8s Jh Qh 2d 2h
Bo: 6d 7d 9s Ts Js 4d 4h 4s Ah 9d
up: Ks
stock: Kh 2s
Ann pass
Bo pass
Ann draw
Ann discard 2d
Bo draw
Bo discard 9d
Ann resign
"""


def hands_of(record):
    return list(scored_hands(entries_of(record)))


def played(rules, bots, seed=0):
    return hands_of(play(rules, [STRATEGIES[bot] for bot in bots], seed)[1])


def analysed(felt):
    return [analyse(hand) for hand in scored_hands((entry, secret) for entry, _, secret in felt.entries)]


def test_breaking_a_run_is_a_mistake_and_the_card_that_made_a_run_was_lucky():
    [hand] = map(analyse, hands_of(read_record(SHORT_GIN.replace("discard 2d", "discard 4c"))))
    *_, spoiling, _, _ = hand.decisions
    assert (spoiling.move, spoiling.mistake, spoiling.best[-2]) == ("discard 4c", True, "2")
    assert spoiling.loss > 10 > spoiling.error
    assert [each.move for each in hand.decisions] == ["pass", "pass", "discard 4c", "draw", "discard 9d"]
    ann, bo, drawn, _ = hand.luck
    assert (ann.kind, ann.luck, drawn.card, drawn.luck > 3) == ("deal", -bo.luck, "Kh", True)
    assert (hand.seats[0].mistakes >= 1, hand.chances[-1].win) == (True, 0)


def with_unseen_cards_shuffled(hand, seat, moves, random):
    """The hand up to some move, and another in which all that the seat has not seen by then lies elsewhere."""
    steps, match = hand.steps[:moves], hand.dealt()
    layout, seen = match.layout(hand.dealer), set(match.hand.held[seat])
    seen |= {hand.cards[place] for place in (layout.up, layout.wild) if place is not None}
    for step in steps:
        match = match.played(match.judge(step.seat, parse_move(step.move)))
        seen |= {*match.hand.held[seat], *match.hand.pile, *sum(match.board().melds, ())}
    unseen = [card for card in hand.cards if card not in seen]
    others = iter(random.sample(unseen, len(unseen)))
    cards = tuple(card if card in seen else next(others) for card in hand.cards)
    assert cards != hand.cards
    return replace(hand, steps=steps), replace(hand, steps=steps, cards=cards)


@pytest.mark.parametrize("seeds", [2, pytest.param(40, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", GAME_NAMES)
def test_what_a_seat_could_not_see_changes_none_of_its_grades(name, seeds):
    for seed in range(seeds):
        [hand], seat = played(game(name, {"max_hands": 1, "max_turns": 6}), ["greedy"] * 2, seed), seed % 2
        shown = [step.move.split()[0] in ("knock", "declare") for step in hand.steps]
        pair = with_unseen_cards_shuffled(hand, seat, [*shown, True].index(True), Random(seed))
        one, other = ([each for each in analyse(version).decisions if each.seat == seat] for version in pair)
        assert one == other != []


@pytest.mark.soak
@pytest.mark.parametrize("name", GAME_NAMES)
def test_any_play_under_any_options_is_analysed_alike_twice_and_after_the_bus(name):
    for seed, rules in enumerate(variants(name, max_hands=2, max_turns=40)):
        for hand in played(rules, ["random", "strong", "greedy"][: rules.max_players], seed):
            found = analyse(hand)
            assert found == analyse(json.decode(json.encode(hand), type=ScoredHand))
            draws = [step.seq for step in hand.steps if isinstance(step, Moved) and step.move == "draw"]
            assert [each.seq for each in found.luck if each.kind == "draw"] == draws
            assert all(each.loss >= each.error for each in found.decisions if each.mistake)


@pytest.mark.parametrize("name", ["gin", "basic", "500", "indian"])
def test_the_luck_of_a_draw_is_0_on_average_over_the_stock(name):
    [hand] = played(game(name, {"max_hands": 1, "max_turns": 2}), ["greedy"] * 2)
    match, plays = hand.dealt(), []
    for step in hand.steps[: [step.move for step in hand.steps].index("draw")]:
        plays.append(match.judge(step.seat, parse_move(step.move)))
        match = match.played(plays[-1])
    values, stock = draw_values(match, plays), match.hand.stock
    lucks = [draw_luck(values, stock[top:] + stock[:top]) for top in range(len(stock))]
    assert (set(values), max(lucks) > 1, fmean(lucks)) == (set(stock), True, pytest.approx(0))


def test_no_loss_is_claimed_where_there_is_no_engine():
    [hand] = map(analyse, played(game("basic", {"max_hands": 1, "max_turns": 8}), ["random", "strong"]))
    assert {(each.loss, each.error, each.mistake) for each in hand.decisions} == {(None, None, False)}
    assert [(seat.agreed == seat.decisions, seat.loss) for seat in hand.seats] == [(False, None), (True, None)]


@pytest.mark.parametrize("cards", [("Ac", "2c", "3c"), ("Kh", "9s", "2d")])
def test_a_raise_is_worth_its_mean_over_every_hand_of_the_house(cards):
    houses = Counter(count_of(house).count for house in combinations(less(PACK, cards), 3))
    won = sum(hands * sum(showdown_odds(count_of(cards).count, house)) for house, hands in houses.items())
    assert raise_worth(cards) == pytest.approx(won / houses.total())


def test_in_vegas_the_result_is_the_least_bets_worth_less_the_loss_plus_the_luck():
    _, record, scores = play(game("vegas", {"max_hands": 20}), [STRATEGIES["random"], STRATEGIES["strong"]], 0)
    hands = list(map(analyse, hands_of(record)))
    for hand, score in zip(hands, scores, strict=True):
        for seat, points in zip(hand.seats, score.points, strict=True):
            expected = bet_worth(1, 0) * bool(seat.decisions) - seat.loss + seat.deal_luck + seat.later_luck
            assert points == pytest.approx(expected, abs=0.02)
    assert {each.seat for hand in hands for each in hand.decisions if each.mistake} == {0}


def test_the_clocks_moves_are_not_graded_but_their_draws_have_luck():
    felt = Felt("basic", clock=events.Clock(turn=10)).dealt()
    sleeper = felt.mover
    while not felt.table.ended:
        felt.wait(10) if felt.mover == sleeper else felt.take_a_turn()
    [hand] = analysed(felt)
    assert {(each.seat, each.why) for each in hand.ungraded} == {(sleeper, "timed_out")}
    assert ({each.seat for each in hand.decisions}, {each.seat for each in hand.luck}) == ({1 - sleeper}, {0, 1})


@pytest.mark.parametrize(
    ("ruling", "fields", "win"), [(events.Forfeited, {"seat": 1}, 1), (events.HandVoided, {}, 0.5)]
)
def test_a_hand_that_a_ruling_ends_is_graded_as_far_as_it_went(ruling, fields, win):
    felt = play_on(Felt("gin").dealt(), until=lambda felt: len(felt.table.plays) == 4)
    assert analysed(felt) == []
    felt.rule(ruling, **fields)
    [hand] = analysed(felt)
    assert (len(hand.decisions) >= 3, hand.chances[-1].win) == (True, pytest.approx(win, abs=0.01))


def test_a_hand_goes_on_without_a_seat_that_forfeits():
    felt = Felt("indian", ("Ann", "Bo", "Cy"), {"max_hands": 2, "max_turns": 4}).dealt()
    felt.rule(events.Forfeited, seat=(gone := felt.mover))
    hands = analysed(play_on(felt))
    assert [{each.seat for each in hand.decisions} for hand in hands] == [{0, 1, 2} - {gone}] * 2


def test_nothing_is_said_of_a_hand_that_takes_too_long():
    [hand] = hands_of(read_record(SHORT_GIN))
    for found in analyse(hand, iter([False, False, True]).__next__), analyse(replace(hand, steps=None)):
        assert (found.too_long, found.decisions, found.chances) == (True, (), ())
