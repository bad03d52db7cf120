"""Leaves as the ratings read them, without their games."""

from random import Random

from meldhall.log.canonical import jcs
from meldhall.ratings.recomputed import Recomputed
from meldhall.reading.ledger import edge_of
from meldhall.store.ledger import StoredLeaf

HOUSE_BOTS = ("random", "greedy", "strong")
MONDAY = 1_799_020_800_000  # 4 January 2027, 00:00 UTC


def match(*players, places=None, rules="gin", at=MONDAY, robots=("robot",)):
    """Without `places` they finish in the order given. A player is an account's id, or a house bot's name."""
    return {
        "type": "table",
        "rules": rules,
        "at": at,
        "rated": True,
        "places": places or list(range(1, len(players) + 1)),
        "players": [None if each in HOUSE_BOTS else each for each in players],
        "bots": [each if each in HOUSE_BOTS else "account" if each in robots else None for each in players],
    }


def strike(player):
    return {"type": "struck", "player": player, "at": MONDAY}


def mixed(seed, count, accounts, at=MONDAY, robots=("robot",)):
    """Matches of two games and 2 to 6 seats, with ties and house bots, an hour apart and up to `at`."""
    random, pool = Random(seed), [*accounts, "greedy", "strong", "strong"]
    for hours in reversed(range(count)):
        players = random.sample(pool, random.choice([2, 2, 2, 3, 6]))
        points = [random.randrange(8) for _ in players]
        places = [1 + sum(other > own for other in points) for own in points]
        rules = "gin" if len(players) == 2 else "basic"
        yield match(*players, places=places, rules=rules, at=at - hours * 3_600_000, robots=robots)


def recomputed(leaves):
    ratings = Recomputed(leaf for leaf in leaves if leaf["type"] == "struck")
    for leaf in leaves:
        ratings.add(leaf)
    return ratings


async def enter(store, leaves):
    """No game may end meanwhile."""
    edge, stored = await edge_of(store, await store.ledger.size()), []
    for leaf in leaves:
        stream = f"moderation/{edge.size}" if leaf["type"] == "struck" else None
        stored.append(StoredLeaf(edge.size, jcs(leaf).decode(), edge.add(jcs(leaf)), stream))
    assert await store.ledger.append(stored)
