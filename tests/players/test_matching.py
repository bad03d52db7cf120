"""Which seeks are seated together."""

from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from meldhall.account.state import Account, Session
from meldhall.seeks.matching import groups_among
from meldhall.seeks.seating import placements
from meldhall.seeks.seek import USUAL_CLOCK, Seek, Seeker, Terms, open_pool


def seek(name, rating=None, *, seats=2, rules="basic", guest=False, bot=False, id=None, **more):
    terms = Terms(rules, False, (None,) * seats, USUAL_CLOCK, 60)
    seeker = Seeker(name, None if guest else Session(name, "", ""), bot, rating, "")
    return replace(Seek(id or name, "open", open_pool(terms), terms, seeker, 0), **more)


def blocking(name, *others):
    return {name: Account(name, name, False, 0, "", None, blocked=others)}


def met(*seeks, after=0, accounts=None):
    return sorted(
        "".join(sorted(each.id for each in group)) for group in groups_among(seeks, accounts or {}, after * 1000)
    )


def test_the_nearest_in_rating_meet_first():
    assert met(seek("a", 1420), seek("b", 1500), seek("c", 1510), after=60) == ["bc"]


def test_a_seek_reaches_further_the_longer_it_waits():
    far_apart = seek("a", 1200), seek("b", 1750)
    assert [met(*far_apart, after=seconds) for seconds in (0, 2, 3)] == [[], [], ["ab"]]


def test_only_seeks_for_the_same_table_meet_and_only_when_it_is_full():
    three = [seek(name, seats=3) for name in "abc"]
    assert met(*three[:2], seek("d"), seek("e", rules="gin")) == []
    assert met(*three) == ["abc"]


def test_nobody_meets_themselves():
    assert met(seek("a"), seek("a", id="b"), after=60) == []
    assert met(seek("Ann", guest=True, id="a"), seek("ANN", guest=True, id="b"), after=60) == []


@pytest.mark.parametrize("blocker", "ab")
def test_a_block_keeps_two_apart_whoever_made_it(blocker):
    accounts = blocking("a") | blocking("b") | blocking(blocker, "a", "b")
    assert met(seek("a"), seek("b"), after=60, accounts=accounts) == []
    assert met(seek("a"), seek("b"), seek("c", 1900), after=60, accounts=accounts) in (["ac"], ["bc"])


def test_a_person_meets_a_bot_only_by_choice():
    assert met(seek("a"), seek("b", bot=True, meets_bots=True), after=60) == []
    assert met(seek("a", meets_bots=True), seek("b", bot=True)) == ["ab"]
    assert met(seek("a", bot=True), seek("b", bot=True)) == ["ab"]


@pytest.mark.parametrize("seed", range(10))
def test_in_a_crowd_each_seek_has_one_seat_among_those_who_suit_it(seed):
    random = Random(seed)
    names = [f"p{n}" for n in range(120)]
    accounts = {name: blocking(name, *random.sample(names, 5))[name] for name in names}
    owners = random.choices(names, k=200)
    seeks = [seek(name, round(random.gauss(1500, 200)), id=f"s{n}", seats=2 + n % 3) for n, name in enumerate(owners)]
    groups = groups_among(seeks, accounts, 10_000)
    seated = [each.id for group in groups for each in group]
    assert len(set(seated)) == len(seated) >= len({(each.pool, each.seeker.name) for each in seeks}) - 12
    for group in groups:
        assert sorted(each.seat for each in placements(group, group[0].terms, 0).values()) == [*range(len(group))]
        for one, other in combinations((accounts[each.seeker.name] for each in group), 2):
            assert one is not other
            assert other.id not in one.blocked
            assert one.id not in other.blocked
