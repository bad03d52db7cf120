"""Folding the ledger's leaves into its projections. Any number of processes may do it at once."""

from itertools import chain, compress

from msgspec import json

from meldhall.ledger.leaves import Leaf
from meldhall.ledger.projections import LedgerProjection
from meldhall.store.derived import Build
from meldhall.store.interface import Store
from meldhall.throttle.cpu_share import Mapper, map_at_once

LEAVES_A_STEP = 200


async def fold_a_step(store: Store, projection: LedgerProjection, mapper: Mapper = map_at_once) -> bool:
    """Do a little of what the projection needs. False if it needs nothing.

    The build that is served is kept up while a later one is filled, unless it is of another version. A build heeds
    the amendments that there were at its start, from its first leaf on, and no others.
    """
    builds = await store.derived.builds(projection.name)
    amendments = await _amendments(store, projection)
    if not builds or (builds[-1].version, builds[-1].amendments) < (projection.version, len(amendments)):
        await store.derived.start(projection.name, projection.version, len(amendments), anew=False)
        return True
    served = max((place for place, build in enumerate(builds) if build.ready), default=0)
    ours = [build for build in builds[served:] if build.version == projection.version]
    wanted = [build for build in ours if build.ready or build is ours[-1]]  # one between would never be served
    moved = [await _advance(store, projection, build, amendments[: build.amendments], mapper) for build in wanted]
    if served:
        await store.derived.remove_before(builds[served])
    return any(moved) or served > 0


async def refold(store: Store, projection: LedgerProjection) -> None:
    """Make it anew from the first leaf, while the old rows are served."""
    amendments = await _amendments(store, projection)
    number = await store.derived.start(projection.name, projection.version, len(amendments), anew=True)
    while True:
        moved = await fold_a_step(store, projection)
        oldest = (await store.derived.builds(projection.name))[0]
        if not moved or (oldest.ready and oldest.number >= number):
            break
    while await store.derived.remove_before(oldest):  # rows whose build was lost
        pass


async def _amendments(store: Store, projection: LedgerProjection) -> list[Leaf]:
    if not projection.amending:
        return []
    leaves = (json.decode(each.leaf) for each in await store.ledger.amendments())
    return [leaf for leaf in leaves if leaf["type"] == projection.amending.type]


async def _advance(
    store: Store, projection: LedgerProjection, build: Build, amendments: list[Leaf], mapper: Mapper
) -> bool:
    stored = await store.ledger.leaves(build.folded, LEAVES_A_STEP)
    if not stored and build.ready:
        return False
    leaves = {each.index: json.decode(each.leaf) for each in stored}
    indexes = list(leaves)
    if projection.amending:
        counts = projection.amending.counted(amendments)
        indexes = list(compress(indexes, await mapper(counts, list(leaves.values()))))
    keys = await mapper(lambda index: list(projection.reads(leaves[index])), indexes)
    before = await store.derived.rows(build, set(chain(*keys)))
    rows = dict(await mapper(lambda key: (key, projection.decode(key, before[key])), list(before)))
    await mapper(lambda index: projection.apply(rows, index, leaves[index]), indexes)
    texts = await mapper(lambda key: (key, None if rows[key] is None else json.encode(rows[key]).decode()), list(rows))
    changed = {key: text for key, text in texts if text is None or text != before.get(key)}
    await store.derived.advance(build, build.folded + len(stored), changed, ready=len(stored) < LEAVES_A_STEP)
    return True
