"""The solver against the slow reference, on seeded and on constructed hands."""

import random
from collections import Counter

import pytest

from meldhall.rules import gin, wild_melds
from meldhall.rules.cards import ACE_LOW, PACK, RANKS, Values, parse_cards
from meldhall.rules.joker_solver import arrange_with_jokers
from meldhall.rules.solver import arrange
from tests.rules import reference
from tests.rules.hard_hands import GIN, GIN_DEFENCES, INDIAN, JOKERS

ACE_FIFTEEN = Values(ace=15)


def runs(quick, long):
    return pytest.mark.parametrize(
        "hands", [quick, pytest.param(long, marks=[pytest.mark.soak, pytest.mark.timeout(900)])]
    )


def crowded(chance, size, packs=1):
    """Cards from a few neighbouring ranks, round the corner too, or from few suits: a fair deal has few melds."""
    suits = chance.sample("cdhs", chance.randint(1, 4))
    width = min(13, -(-size // len(suits) // packs) + chance.randint(0, 5))
    first = chance.randrange(13)
    pool = [rank + suit for rank in (RANKS * 2)[first : first + width] for suit in suits] * packs
    return tuple(chance.sample(pool if len(pool) >= size else PACK * packs, size))


def indian_hand(chance, size):
    wild_rank = chance.choice(RANKS)
    own = crowded(chance, size - chance.choice((0, 0, 1, 1, 2, 2, 3, 4, 6)), packs=2)
    wilds = Counter([wild_rank + suit for suit in "cdhs"] * 2 + ["X", "X"]) - Counter(own)
    others = chance.sample(list((Counter(PACK * 2) - Counter(own) - wilds).elements()), size)
    return (*own, *chance.sample(list(wilds.elements()), wilds.total()), *others)[:size], wild_rank


def assert_least_deadwood(cards, values=ACE_LOW, aces_high=False):
    best = arrange(cards, values, aces_high)
    assert best.count == reference.least_deadwood(cards, values.of_card("As"), aces_high), cards
    assert best.count == values.of(best.deadwood)
    assert all(reference.is_meld(meld, aces_high) for meld in best.melds)
    assert sorted(sum(best.melds, best.deadwood)) == sorted(cards)


def assert_best_defence(cards, melds):
    line = gin.defend(0, cards, melds)
    assert line.count == reference.least_after_lay_offs(cards, melds) == ACE_LOW.of(line.deadwood), (cards, melds)
    assert all(map(reference.is_meld, line.melds))
    assert reference.least_after_lay_offs(line.laid_off, melds) == 0
    assert sorted(sum(line.melds, line.laid_off + line.deadwood)) == sorted(cards)


def assert_every_knock(cards, limit):
    counts = {card: reference.least_deadwood(reference.minus(cards, [card])) for card in cards}
    found = gin.knocking_discards(cards, limit)
    assert sorted(found) == sorted(card for card in cards if counts[card] <= limit), cards
    assert [counts[card] for card in found] == sorted(counts[card] for card in found)


def assert_least_with_jokers(cards, ace, aces_high, fives):
    values = Values(ace=ace, fives=fives)
    best = arrange_with_jokers(cards, values, aces_high)
    assert best.count == reference.least_with_jokers(cards, ace, aces_high, fives) == values.of(best.deadwood), cards
    assert all(reference.lies_as_a_meld(meld, aces_high) for meld in best.melds), cards
    assert sorted(sum(best.melds, best.deadwood)) == sorted(cards)
    assert arrange_with_jokers(cards[::-1], values, aces_high) == best


def assert_lowest_count(cards, wild_rank, longest_set=4):
    count, valid = reference.indian(cards, wild_rank, longest_set)
    best = wild_melds.arrange(cards, wild_rank)
    assert (best.count, best.count == 0) == (count, valid), (cards, wild_rank)
    assert sorted(sum(best.melds, best.deadwood)) == sorted(cards)
    if len(best.melds) > 1:
        assert wild_melds.is_valid(best.melds, wild_rank)
    else:
        assert all(reference.is_run(meld, aces_high=True) for meld in best.melds)
    assert valid == (not best.deadwood)
    return valid


@runs(200, 10_000)
def test_the_least_deadwood_is_the_references(hands):
    chance = random.Random(1)
    for _ in range(hands):
        assert_least_deadwood(crowded(chance, chance.choice((10, 11))))


@runs(100, 5_000)
def test_the_least_deadwood_with_twins_and_high_aces_is_the_references(hands):
    chance = random.Random(2)
    for _ in range(hands):
        assert_least_deadwood(crowded(chance, 10, packs=2), ACE_FIFTEEN, aces_high=True)


@runs(40, 3_000)
def test_the_least_deadwood_with_jokers_is_the_references(hands):
    chance = random.Random(8)
    for _ in range(hands):
        packs, size = chance.randint(1, 2), chance.randint(3, 14 if hands > 100 else 10)
        jokers = ("X",) * min(chance.randint(1, 2 * packs), size - 1)
        count = size - len(jokers)
        own = crowded(chance, count, packs) if chance.random() < 0.7 else tuple(chance.sample(PACK * packs, count))
        scoring = chance.choice(((1, False, False), (11, True, False), (15, True, False), (15, False, True)))
        assert_least_with_jokers(own + jokers, *scoring)


@pytest.mark.soak
@pytest.mark.parametrize("cards", JOKERS, ids=" ".join)
def test_the_hardest_hands_with_jokers_are_solved_exactly(cards):
    assert_least_with_jokers(cards, 15, aces_high=True, fives=False)


@pytest.mark.parametrize("cards", ["Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc X", "2c X X X X 7c", "9c 9d 9h 9s X X"])
def test_jokers_to_spare_find_room(cards):
    assert arrange_with_jokers(parse_cards(cards), ACE_FIFTEEN, True).count == 0


@runs(200, 10_000)
def test_the_defenders_melds_and_lay_offs_are_the_references(hands):
    chance = random.Random(3)
    for _ in range(hands):
        cards = crowded(chance, 20)
        assert_best_defence(cards[10:], arrange(cards[:10], ACE_LOW, False).melds)


@runs(20, 2_000)
def test_the_discards_that_allow_a_knock_are_the_references(hands):
    chance = random.Random(4)
    for _ in range(hands):
        assert_every_knock(crowded(chance, 11), chance.randint(0, 10))


def test_the_hardest_gin_hands_are_solved_exactly():
    for cards in GIN:
        assert_least_deadwood(cards)
        assert_every_knock(cards, 10)
    for cards, melds in GIN_DEFENCES:
        assert_best_defence(cards, melds)


@runs(40, 400)
def test_the_lowest_indian_count_and_validity_are_the_references(hands):
    chance = random.Random(5)
    validity = {assert_lowest_count(*indian_hand(chance, 13)) for _ in range(hands)}
    assert validity == {True, False}


@runs(2, 200)
def test_long_sets_lower_no_indian_count(hands):
    chance = random.Random(9)
    assert assert_lowest_count(parse_cards("3c 4c 5c 6c Th Jh Qh Kh 7c 7d 7h 7s X"), "8", longest_set=13)
    for _ in range(hands):
        assert_lowest_count(*indian_hand(chance, 13), longest_set=13)


@pytest.mark.parametrize(("cards", "wild_rank"), INDIAN)
def test_the_hardest_indian_hands_are_solved_exactly(cards, wild_rank):
    assert_lowest_count(cards[1:], wild_rank)


@runs(150, 3_000)
def test_a_winning_discard_is_one_that_leaves_a_count_of_nothing(hands):
    chance = random.Random(6)
    for cards, wild in [*INDIAN, *[indian_hand(chance, 14) for _ in range(hands)]]:
        winning = {card for card in cards if wild_melds.arrange(reference.minus(cards, [card]), wild).count == 0}
        assert sorted(wild_melds.winning_discards(cards, wild)) == sorted(winning), (cards, wild)


@runs(1_500, 30_000)
def test_a_named_group_is_a_meld_exactly_when_the_reference_says_so(hands):
    chance = random.Random(7)
    pure = parse_cards("2c 3c 4c")
    for _ in range(hands):
        cards, wild = indian_hand(chance, 7)
        group = tuple(chance.sample(cards, chance.randint(1, 5)))
        is_run = reference.is_wild_run(group, wild)
        assert wild_melds.is_valid((pure, group), wild) == is_run, (group, wild)
        assert wild_melds.is_valid((pure, pure, group), wild) == (is_run or reference.is_wild_set(group, wild))
        is_long_set = reference.is_wild_set(group, wild, longest=13)
        assert wild_melds.is_valid((pure, pure, group), wild, long_sets=True) == (is_run or is_long_set)
        assert wild_melds.is_valid((("X", "X", "9h"), group), wild) == reference.is_run(group, aces_high=True)


@pytest.mark.parametrize(
    ("cards", "melds"),
    [
        ("5h 6h 7h 8h 9h Th", ["5h 6h 7h 8h 9h Th"]),
        ("7h 6h 5h 5c 5d 5s", ["5c 5d 5s", "5h 6h 7h"]),
        ("7c 7d 7h 6h 8h", ["7c 7d 7h"]),
        ("7c 7d 7h 6c 8c", ["6c 7c 8c"]),
    ],
)
def test_ties_are_broken_the_same_way_in_any_order_of_the_cards(cards, melds):
    for ordered in (parse_cards(cards), parse_cards(cards)[::-1]):
        assert [" ".join(meld) for meld in arrange(ordered, ACE_LOW, False).melds] == melds
