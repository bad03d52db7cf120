"""A large ledger without its games: leaves like those of tables, under a true tree."""

from hashlib import sha256

from meldhall.ledger.leaves import leaf_of
from meldhall.log.canonical import jcs
from meldhall.reading.ledger import edge_of
from meldhall.store.ledger import StoredLeaf

LEAVES_A_COMMIT = 2_000
FIELDS = {"rules": "gin", "places": [1, 2], "players": [None, None], "bots": [None, None], "rated": False}


async def pad(store, size, fields=lambda index: FIELDS):
    """Grows the ledger to that size. No game may end meanwhile. `fields` may also give a leaf's `at`."""
    edge = await edge_of(store, await store.ledger.size())
    while edge.size < size:
        leaves = []
        for index in range(edge.size, min(size, edge.size + LEAVES_A_COMMIT)):
            made_up = sha256(b"%d" % index).hexdigest()
            stream = f"t-{made_up[:16]}"
            leaf = jcs(leaf_of("table", stream, 400, made_up, 1_800_000_000_000 + index, fields(index)))
            leaves.append(StoredLeaf(index, leaf.decode(), edge.add(leaf), stream))
        assert await store.ledger.append(leaves)
