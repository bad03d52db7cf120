"""The figures in the rules, by enumeration."""

from collections import Counter
from itertools import combinations

import pytest

from meldhall.rules.cards import ACE_LOW, PACK, parse_cards
from meldhall.rules.melds import WHOLE_PACK, as_meld, mask_of, melds_within
from meldhall.rules.solver import arrange
from meldhall.rules.vegas import bonus_odds, count_of, showdown_odds
from tests.rules import reference

HANDS_BY_COUNT = [
    96, 472, 444, 440, 440, 440, 476, 488, 536, 588, 1980, 272, 372, 592, 704, 900,
    960, 1104, 1140, 1232, 1216, 1428, 1184, 1072, 868, 768, 576, 516, 336, 292, 168,
]  # fmt: skip


@pytest.fixture(scope="module")
def vegas_hands():
    return {cards: count_of(cards) for cards in combinations(PACK, 3)}


def test_one_pack_holds_329_melds_with_the_ace_low():
    melds = melds_within(WHOLE_PACK, aces_high=False)
    assert len({meld.mask for meld in melds}) == len(melds) == 329
    assert all(reference.is_meld(meld.cards) for meld in melds)


@pytest.mark.parametrize("aces_high", [False, True])
def test_any_cards_of_a_suit_are_a_meld_exactly_when_the_reference_says_so(aces_high):
    for cards in reference.subsets(PACK[:13], range(14)):
        assert bool(as_meld(cards, aces_high)) == reference.is_run(cards, aces_high), cards


def gin_hands():
    masks = [[meld.mask for meld in melds_within(WHOLE_PACK, False) if len(meld.cards) == size] for size in range(11)]
    hands = [{0}]
    for size in range(1, 11):
        hands.append(
            {old | new for n in range(3, size + 1) for old in hands[size - n] for new in masks[n] if not old & new}
        )
    return hands[10]


def test_136694_hands_are_gin():
    assert len(gin_hands()) == 136_694


@pytest.mark.soak
def test_the_solver_finds_every_gin_hand():
    bits = {card: mask_of([card]) for card in PACK}
    for hand in gin_hands():
        assert arrange(tuple(card for card in PACK if bits[card] & hand), ACE_LOW, False).count == 0


def test_a_hand_can_have_98_deadwood():
    assert arrange(parse_cards("Kc Kd Qh Qs Jc Jd Th Ts 9c 9d"), ACE_LOW, False).count == 98


def test_no_hand_has_more_than_98_deadwood():
    """A hand worth 99 holds nine cards worth ten, and any nine of those hold a meld."""
    tens = [card for card in PACK if ACE_LOW.of_card(card) == 10]
    assert all(melds_within(mask_of(cards), False) for cards in combinations(tens, 9))


def test_vegas_hands_by_count(vegas_hands):
    counts = Counter(best.count for best in vegas_hands.values())
    assert [counts[count] for count in range(31)] == HANDS_BY_COUNT
    assert sum(HANDS_BY_COUNT) == 22_100


def test_the_bonus_bet_loses_764_in_22100(vegas_hands):
    assert sum(map(bonus_odds, vegas_hands.values())) == -764


def test_best_play_raises_on_20_or_less_and_loses_13166500_antes(vegas_hands):
    """The house's hands that share no card with the player's are counted by inclusion and exclusion."""
    holding = {}
    for cards, best in vegas_hands.items():
        for some in reference.subsets(cards, range(4)):
            holding.setdefault(some, Counter())[best.count] += 1
    gain = [[sum(showdown_odds(own, house)) for house in range(31)] for own in range(31)]
    total = raised = 0
    houses = 49 * 48 * 47 // 6
    known = {}
    for cards, best in vegas_hands.items():
        raising = 0
        for some in reference.subsets(cards, range(4)):
            if (some, best.count) not in known:
                known[some, best.count] = sum(gain[best.count][house] * n for house, n in holding[some].items())
            raising += (-1) ** len(some) * known[some, best.count]
        assert (raising > -houses) == (best.count <= 20)
        total += max(raising, -houses)
        raised += raising > -houses
    assert (raised, total, len(vegas_hands) * houses) == (14_892, -13_166_500, 407_170_400)
