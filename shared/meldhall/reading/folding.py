"""Folding the ledger's leaves into its projections. Any number of processes may do it at once."""

from msgspec import json

from meldhall.ledger.projections import LedgerProjection
from meldhall.store.derived import Build
from meldhall.store.interface import Store

LEAVES_A_STEP = 200


async def fold_a_step(store: Store, projection: LedgerProjection) -> bool:
    """Do a little of what the projection needs. False if it needs nothing.

    The build that is served is kept up while a later one is filled, unless it is of another version.
    """
    builds = await store.derived.builds(projection.name)
    if all(build.version < projection.version for build in builds):
        await store.derived.start(projection.name, projection.version)
        return True
    served = max((place for place, build in enumerate(builds) if build.ready), default=0)
    ours = [build for build in builds[served:] if build.version == projection.version]
    moved = [await _advance(store, projection, build) for build in ours]
    if served:
        await store.derived.remove_before(builds[served])
    return any(moved) or served > 0


async def refold(store: Store, projection: LedgerProjection) -> None:
    """Make it anew from the first leaf, while the old rows are served."""
    build = await store.derived.start(projection.name, projection.version)
    while await fold_a_step(store, projection):
        oldest = (await store.derived.builds(projection.name))[0]
        if oldest.ready and oldest.number >= build.number:
            return


async def _advance(store: Store, projection: LedgerProjection, build: Build) -> bool:
    stored = await store.ledger.leaves(build.folded, LEAVES_A_STEP)
    if not stored and build.ready:
        return False
    leaves = {each.index: json.decode(each.leaf) for each in stored}
    before = await store.derived.rows(build, {key for leaf in leaves.values() for key in projection.reads(leaf)})
    rows = {key: json.decode(text) for key, text in before.items()}
    for index, leaf in leaves.items():
        projection.apply(rows, index, leaf)
    changed = {key: text for key, value in rows.items() if (text := json.encode(value).decode()) != before.get(key)}
    await store.derived.advance(build, build.folded + len(stored), changed, ready=len(stored) < LEAVES_A_STEP)
    return True
