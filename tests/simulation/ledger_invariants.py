"""What must hold of the ledger after every simulated run. The leaves and the tree are worked out afresh here."""

import asyncio
from collections import Counter
from hashlib import sha256

from msgspec import json

from meldhall.catalogue.projections import LEDGER_PROJECTIONS
from meldhall.reading.ledger import root_of
from meldhall.table.leaf import MATCHES
from meldhall.table.stream_type import TABLE
from tests.simulation.database import GIVE_UP

LEAF_WITHIN = 2  # seconds
SETTLE_WITHIN = 20


async def settled(world, follower):
    """Returns once the leaves, their projection and the follower have caught up, or have had the time to."""
    store, until = world.database.store, world.time() + SETTLE_WITHIN
    while world.time() < until:
        size, builds = await store.ledger.size(), [await store.derived.builds(each.name) for each in LEDGER_PROJECTIONS]
        folded = all(each and each[-1].folded == size and each[-1].ready for each in builds)
        origins = [era.origin for era in await store.ledger.eras()]
        caught_up = folded and size <= len(follower.seen) and [follower.origin] == origins[-1:]
        if caught_up and not await store.ledger.waiting(1):
            return
        await asyncio.sleep(0.1)


async def violations(logs, world, follower):
    store = world.database.store
    stored = await store.ledger.leaves(0, 1000)
    leaves = [json.decode(each.leaf) for each in stored]
    return [
        *each_has_one_true_leaf(logs, leaves),
        *leaves_came_soon(logs, world),
        *await wrong_roots(store, [each.leaf.encode() for each in stored]),
        *matches_are_counted(leaves, await store.derived.page(MATCHES.name, "", 100)),
        *follower_saw_each_once_in_order(leaves, await store.ledger.eras(), follower),
    ]


def each_has_one_true_leaf(logs, leaves):
    counts = Counter(leaf["stream"] for leaf in leaves)
    for stream in logs:
        if counts[stream] != 1:
            yield f"{stream} has {counts[stream]} leaves"
    for leaf in leaves:
        if leaf["stream"] not in logs or leaf != _leaf_of(logs[leaf["stream"]]):
            yield f"a leaf is not true to its log: {leaf}"


def _leaf_of(log):
    last = log.entries[-1]
    leaf = {"type": "tournament", "stream": last.stream, "seq": last.seq, "hash": last.hash, "at": last.at}
    if log.last.stream_type is not TABLE:
        return leaf
    opened, ended = json.decode(log.entries[0].data), json.decode(last.data)
    sats = {event["seat"]: event for event in (json.decode(each.data) for each in log.entries if each.type == "sat")}
    players = [sats.get(seat, {}).get("account") for seat in range(len(opened["seats"]))]
    types = {entry.type for entry in log.entries}
    return leaf | {
        "type": "table",
        "rules": opened["rules"],
        "places": ended.get("places"),
        "players": players,
        "bots": [seat.get("bot") for seat in opened["seats"]],
        "rated": opened.get("rated", False) and "dealt" in types and "annulled" not in types,
    }


def leaves_came_soon(logs, world):
    """A commit that began on a slow disk may outlast the fault."""
    stored_at = world.database.stored_at
    for stream, log in logs.items():
        could = max(stored_at[stream, log.last.seq], world.calm_since + GIVE_UP)
        if (wait := stored_at.get((stream, "leaf"), could) - could) > LEAF_WITHIN:
            yield f"the leaf of {stream} came late, after {wait:.2f} s of calm"


async def wrong_roots(store, leaves):
    sizes = range(1, len(leaves) + 1)
    return [f"the tree of {n} has the wrong hashes" for n in sizes if await root_of(store, n) != _root(leaves[:n])]


def _root(leaves):
    """As RFC 6962 defines it."""
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    split = max(2**power for power in range(len(leaves)) if 2**power < len(leaves))
    return sha256(b"\1" + _root(leaves[:split]) + _root(leaves[split:])).digest()


def matches_are_counted(leaves, rows):
    counted = Counter(leaf["rules"] for leaf in leaves if leaf["type"] == "table")
    if {rules: json.decode(count) for rules, count in rows.items()} != counted:
        yield f"the count of matches is {rows}, and the leaves have {counted}"


def follower_saw_each_once_in_order(leaves, eras, follower):
    seen = [json.decode(frame) for frame in follower.seen]
    if seen != [{"index": index, "leaf": leaf} for index, leaf in enumerate(leaves)]:
        yield f"the follower saw {[(each['index'], each['leaf']['stream']) for each in seen]}"
    if follower.origin != eras[-1].origin:
        yield "the follower was not told of the new era"
