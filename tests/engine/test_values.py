"""What the engine says of positions whose answer is plain, and that it says it from what a seat can know."""

from random import Random

import pytest
from msgspec.structs import replace

from meldhall.bots import strategy, turn_of
from meldhall.bots.master import value_draws, value_moves
from meldhall.engine.equity import Equity
from meldhall.engine.outlook import outlook, usual_wins
from meldhall.rules.cards import PACK
from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.rules.moves import Pass, Take
from tests.bots.arena import play, variants

OTHER = "2d 5d 8d Jd 3h 6h 9h Qh 2s 5s"


def taking(held, up, totals=None, **options):
    """The match once seat 0 has taken the upcard, and that play."""
    dealt = [card for pair in zip(held.split(), OTHER.split(), strict=True) for card in pair] + [up]
    match = start(game("gin", options), 2, totals).dealt(1, dealt + [card for card in PACK if card not in dealt])
    took = match.judge(0, Take())
    return match.played(took), [took]


def values(match, plays):
    return value_moves(turn_of(match, 0, plays, Random(0)))


def test_it_values_every_legal_move_and_sees_that_breaking_a_meld_is_dear():
    match, plays = taking("Ac 2c 3c 7s 7c 4d 4h Ts 9s Kh", "7h")
    found = values(match, plays)
    assert sorted(each.move for each in found) == sorted(turn_of(match, 0, plays, Random(0)).legal)
    broken = next(each for each in found if each.move == "discard 7s")
    assert found[0].move == "discard Kh"
    assert found[0].points - broken.points > 2 * broken.error > 0


@pytest.mark.parametrize(("options", "move"), [({}, "knock "), ({"big_gin": 31}, "knock")])
def test_it_goes_gin(options, move):
    best = values(*taking("Ac 2c 3c 4c 7s 7c 7d Ts Js Qs", "7h", **options))[0]
    assert best.move.rstrip("A47cshd") == move
    assert best.points > 60


def test_it_knocks_for_the_match_and_a_doubled_hand_is_worth_twice_as_much():
    held = "Ac 2c 3c 7h 7c Tc Jc Qc Ad Kh"
    assert values(*taking(held, "7s", (95, 95)))[0].move == "knock Kh"
    single, double = (values(*taking(held, "7s", oklahoma=True, spades_double=each)) for each in (False, True))
    assert {each.move: 2 * each.points for each in single} == pytest.approx({each.move: each.points for each in double})


def test_values_follow_from_what_the_seat_knows_and_the_outlook_from_no_order_of_the_stock():
    _, record, _ = play(game("gin", {"max_hands": 1}), [strategy("strong")] * 2, 3)
    deal, *plays = record.steps
    match, random, compared = start(record.game, 2).dealt(deal.dealer, deal.cards), Random(0), 0
    for count, made in enumerate(plays):
        seat, now = match.to_move, match.hand
        shuffled = replace(match, hand=replace(now, stock=tuple(random.sample(now.stock, len(now.stock)))))
        held = [now.held[seat], now.stock[: len(now.held[1 - seat])]][:: -1 if seat else 1]
        other = replace(
            match, hand=replace(now, held=tuple(held), stock=now.held[1 - seat] + now.stock[len(held[1 - seat]) :])
        )
        if len(now.stock) > 10:
            first, second = (value_moves(turn_of(each, seat, plays[:count], random)) for each in (match, other))
            assert first == second
            compared += 1
        assert outlook(match, plays[:count]) == outlook(shuffled, plays[:count])
        match = match.played(made)
    assert compared > 10
    assert outlook(match, plays).win == (match.score().winner == 0)


def test_the_card_that_makes_gin_is_the_luckiest_draw():
    held = "Ac 2c 3c 7s 7c 7d Ts Js Qs Kh"
    dealt = [card for pair in zip(held.split(), OTHER.split(), strict=True) for card in pair] + ["Kd"]
    match, plays = start(game("gin", {}), 2).dealt(1, dealt + [card for card in PACK if card not in dealt]), []
    for seat in 0, 1:
        plays.append(match.judge(seat, Pass()))
        match = match.played(plays[-1])
    found = value_draws(turn_of(match, 0, plays, Random(0)), ["Kc", "4c", "Ad"])
    assert found["4c"] > found["Ad"] > found["Kc"]


def test_the_chance_of_a_match_grows_with_the_lead_and_is_shared_between_the_players():
    for target, hands in (100, 999), (100, 1), (10_000, 999):
        equity = Equity(target, hands, usual_wins(game("gin", {})))
        chances = [float(equity.between_hands(own, 40)) for own in (0, 40, 90)]
        assert chances[0] < chances[1] < chances[2]
        assert chances[1] == pytest.approx(0.5, abs=0.001)
        assert chances[0] + equity.between_hands(40, 0) == pytest.approx(1, abs=0.001)
    assert Equity(100, 0, usual_wins(game("gin", {}))).between_hands(3, 2) == 1


@pytest.mark.parametrize("rules", list(variants("gin", max_hands=2)))
def test_master_plays_every_variant_to_its_end(rules):
    match, _, scores = play(rules, [strategy("master"), strategy("greedy")], 0)
    assert (match.stage, bool(scores)) == ("over", True)
