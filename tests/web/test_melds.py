"""The page's own telling of melds, run by Node.js and held against the referee's."""

import random

import msgspec
import pytest

from meldhall.rules.cards import JOKER, PACK, RANKS, unnamed
from meldhall.rules.games import game
from meldhall.rules.jokers import readings
from meldhall.rules.melds import as_meld
from meldhall.rules.wild_melds import is_valid
from tests.web.node import run


def near_melds(count, strays):
    """Sets and runs, some round the corner, some with a card or two swapped for a stray."""
    chance = random.Random(1)
    for _ in range(count):
        start, suit = chance.randrange(13), chance.choice("cdhs")
        line = [RANKS[(start + step) % 13] + suit for step in range(chance.choice((2, 3, 3, 4, 5, 13)))]
        cards = chance.choice((line, [RANKS[start] + suit for suit in chance.choices("cdhs", k=chance.randint(3, 5))]))
        yield [chance.choice(strays) if chance.random() < 0.2 else card for card in cards]


def test_the_page_calls_a_meld_what_the_referee_does():
    cases = [(cards, high) for cards in near_melds(1500, PACK) for high in (False, True)]

    found = run(
        "table/melds.js",
        "({meldKind}, all) => all.map(([cards, acesHigh]) => Boolean(meldKind(cards, {acesHigh, wild: null})))",
        cases,
    )

    assert found == [bool(as_meld(tuple(cards), high)) for cards, high in cases]
    assert 300 < sum(found) < 2700


@pytest.mark.parametrize(("long_sets", "count"), [(False, 4000), (True, 800)])
def test_the_page_warns_of_just_the_declarations_that_are_wrong(long_sets, count):
    groups = list(near_melds(count, (JOKER, "7c", "7d", "7h", "7s", "Ah", "Kd")))
    cases = [[["2c", "3c", "4c"], group] for group in groups] + [[["2c", "3c", JOKER], group] for group in groups]
    cases += [[["2c", "3c", "4c"], ["8d", "9d", JOKER], group] for group in groups]

    valid = run(
        "table/melds.js",
        """({declarationFault, meldRules}, [all, view]) =>
            all.map((groups) => !declarationFault(groups, meldRules(view), view.traits.declaring))""",
        [
            cases,
            {"traits": msgspec.to_builtins(game("indian", {"long_sets": long_sets}).traits), "board": {"wild": "7d"}},
        ],
    )

    assert valid == [is_valid(tuple(map(tuple, case)), "7", long_sets) for case in cases]
    assert count / 4 < sum(valid) < 2.75 * count


def test_the_page_finds_the_readings_of_jokers_that_the_referee_does():
    cases = [(cards, high) for cards in near_melds(500, (JOKER,)) for high in (False, True)]
    on_table = [(meld, high) for cards, high in cases for meld in readings(tuple(cards), high)]
    cases += [([*meld, card], high) for meld, high in on_table for card in (JOKER, meld[-1][-2:], "5h", "Ac")]

    found = run(
        "table/melds.js",
        "({readings}, all) => all.map(([cards, acesHigh]) => readings(cards, {acesHigh, wild: null, jokers: true}))",
        cases,
    )

    right = [readings(tuple(cards), high) for cards, high in cases]
    assert [list(map(sorted, each)) for each in found] == [list(map(sorted, each)) for each in right]
    assert {len(each) for each in right} >= {0, 1, 2, 3}
    melds = [meld for each in right for meld in each]
    assert run("fair/jokers.js", "({named}, all) => all.map(named)", list(map(unnamed, melds))) == list(
        map(list, melds)
    )
