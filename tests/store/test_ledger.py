"""The ledger and its projections in either store."""

import asyncio
import itertools
import sqlite3
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import asyncpg
import pytest
from msgspec.structs import replace as changed

from meldhall.ledger.projections import LedgerProjection
from meldhall.ledger.tiles import Tile, read_leaves
from meldhall.reading import folding
from meldhall.reading.eras import begin_era, ensure_era
from meldhall.reading.folding import fold_a_step, refold
from meldhall.reading.ledger import consistency_path, edge_of, inclusion_path, root_of, tile_bytes
from meldhall.store.derived import Build, DerivedTables
from meldhall.store.ledger import StoredLeaf, Unentered
from tests.ledger import reference
from tests.store.appends import append, listing


async def next_leaves(store, leaves, streams=()):
    edge = await edge_of(store, await store.ledger.size())
    streams = streams or [None] * len(leaves)
    return [
        StoredLeaf(edge.size, leaf.decode(), edge.add(leaf), one) for leaf, one in zip(leaves, streams, strict=True)
    ]


async def grow(store, count):
    assert await store.ledger.append(await next_leaves(store, reference.made_up(count, await store.ledger.size())))


def ending(stream, at, played=True):
    ended = append(stream, listing=listing(ended=True))
    rows = ended.rows if played else [changed(row, command=None) for row in ended.rows]
    return changed(ended, rows=rows, projection=changed(ended.projection, ended_at=at))


async def test_streams_that_have_ended_wait_oldest_first_until_they_are_settled(store):
    await store.append([ending("a", 30), ending("b", 10), ending("imported", 20, played=False), append("playing")])
    waiting = [Unentered("b", "h1", True), Unentered("imported", "h1", False), Unentered("a", "h1", True)]
    assert await store.ledger.waiting(10) == waiting
    assert await store.ledger.append(await next_leaves(store, [b"{}"], ["b"]), ["b", "imported"])
    assert await store.ledger.waiting(10) == waiting[2:]
    assert list(await store.ledger.leaves_of(["a", "b"])) == ["b"]


async def test_a_rebuild_finds_again_just_the_streams_that_have_no_leaf(store, by_hand):
    ended = [ending("a", 1), ending("b", 2)]
    await store.append(ended)
    await store.ledger.append(await next_leaves(store, [b"{}"], ["a"]), ["a"])
    await by_hand("DROP TABLE unentered")
    await store.reset_projections()
    await store.project([each.projection for each in ended])
    assert await store.ledger.waiting(10) == [Unentered("b", "h1", True)]


async def test_of_rival_appends_one_wins_and_the_other_settles_nothing(store, rival):
    await store.append([ending(f"{name}{n}", n) for n in range(10) for name in "ab"])
    for n in range(10):
        rivals = [(store, f"a{n}"), (rival, f"b{n}")]
        leaves = [await next_leaves(store, [b"{}", b"[]"], [stream, None]) for _, stream in rivals]
        won = await asyncio.gather(*(s.ledger.append(each, [t]) for (s, t), each in zip(rivals, leaves, strict=True)))
        assert sorted(won) == [False, True]
    assert await store.ledger.size() == 20
    assert [each.needs_leaf for each in await store.ledger.waiting(100)] == [True] * 10


async def test_no_leaf_is_added_after_a_gap(store):
    assert not await store.ledger.append([StoredLeaf(1, "{}", b"", None)])
    assert await store.ledger.size() == 0


@pytest.mark.parametrize(
    "script", ["DELETE FROM leaves", "UPDATE leaves SET leaf = ''", "DELETE FROM eras", "UPDATE eras SET key = ''"]
)
async def test_leaves_and_eras_are_never_changed(store, by_hand, script):
    await grow(store, 1)
    await ensure_era(store, "k", 1)
    with pytest.raises((sqlite3.IntegrityError, asyncpg.RaiseError), match="never changed or cut"):
        await by_hand(script)


async def test_roots_proofs_and_tiles_are_the_references(store):
    for count in (1, 254, 1, 300):
        await grow(store, count)
    leaves = reference.made_up(556)
    for low, size in [(0, 1), (3, 7), (255, 256), (256, 257), (100, 556), (512, 556), (555, 556)]:
        assert await root_of(store, size) == reference.root(leaves[:size])
        assert list(await inclusion_path(store, low, size)) == reference.path(low, leaves[:size])
        assert list(await consistency_path(store, low, size)) == reference.consistency(low, leaves[:size])
    assert await tile_bytes(store, Tile(0, 1)) == b"".join(reference.root([leaf]) for leaf in leaves[256:512])
    assert await tile_bytes(store, Tile(1, 0, 2)) == reference.root(leaves[:256]) + reference.root(leaves[256:512])
    assert read_leaves(await tile_bytes(store, Tile(None, 2, 44)), 44) == leaves[512:]
    assert [await tile_bytes(store, tile) for tile in (Tile(None, 2, 45), Tile(1, 0, 3), Tile(63, 0))] == [None] * 3


async def test_processes_that_start_together_begin_one_era_and_a_new_key_another(store, rival):
    await asyncio.gather(ensure_era(store, "k", 1), ensure_era(rival, "k", 1))
    await grow(store, 3)
    await asyncio.gather(ensure_era(store, "new", 2), ensure_era(rival, "new", 2))
    await begin_era(store, "new", "annul", 3)
    eras = await store.ledger.eras()
    assert [(era.cause, era.inherited) for era in eras] == [("first", 0), ("new_key", 3), ("annul", 3)]
    assert len({era.origin for era in eras}) == 3


def summing(weight):
    def apply(rows, index, leaf):
        rows[str(leaf["n"] % 2)] = rows.get(str(leaf["n"] % 2), 0) + weight * index

    return LedgerProjection("sums", weight, lambda leaf: [str(leaf["n"] % 2)], apply)


def sums(count, weight=1):
    return {str(odd): str(weight * sum(range(odd, count, 2))) for odd in (0, 1)}


async def catch_up(store, projection):
    while await fold_a_step(store, projection):
        pass


async def served(store):
    return await store.derived.page("sums", "", 10)


async def every_row(store):
    """Served or not."""
    return sorted(map(tuple, await store.derived._sql.fetch("SELECT key, value FROM derived")))


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr(folding, "LEAVES_A_STEP", 4)


@pytest.mark.usefixtures("short_steps")
async def test_rivals_fold_each_leaf_once(store, rival):
    await grow(store, 41)
    await asyncio.gather(catch_up(store, summing(1)), catch_up(rival, summing(1)))
    assert await served(store) == sums(41)


@pytest.mark.usefixtures("short_steps")
async def test_a_new_version_is_built_beside_the_old_which_an_old_worker_keeps_up_until_then(store, rival):
    await grow(store, 20)
    await catch_up(rival, summing(1))
    size, seen = 20, []
    while await fold_a_step(store, summing(2)) and size < 40:
        await grow(store, 1)
        await catch_up(rival, summing(1))
        seen.append(await served(store) == sums(size := size + 1))
    await catch_up(store, summing(2))
    await catch_up(rival, summing(1))
    assert seen[:5] == [True] * 5
    assert await served(store) == sums(size, weight=2)
    assert [(build.number, build.version) for build in await store.derived.builds("sums")] == [(2, 2)]
    assert await store.derived.rows(changed((await store.derived.builds("sums"))[0], number=1), ["0"]) == {}


@pytest.mark.usefixtures("short_steps")
@pytest.mark.parametrize("damage", ["UPDATE derived SET value = '7'", "DROP TABLE derived", "DROP TABLE builds"])
async def test_a_refold_mends_the_rows(store, by_hand, damage):
    await grow(store, 20)
    await catch_up(store, summing(1))
    await by_hand(damage)
    await store.reset_projections()
    await refold(store, summing(1))
    assert await served(store) == sums(20)
    assert await every_row(store) == sorted(sums(20).items())


async def test_a_new_version_is_built_again_after_an_old_programs_refold_began(store):
    await grow(store, 5)
    await catch_up(store, summing(2))
    await store.derived.start("sums", 1, 0, anew=True)
    for _ in range(5):
        await fold_a_step(store, summing(2))
    assert [(build.number, build.version) for build in await store.derived.builds("sums")] == [(3, 2)]


class Overtaken:
    """SQL in which `rival` does all its work just before one statement or transaction."""

    def __init__(self, sql, before, rival):
        self.sql, self.left, self.rival = sql, before, rival

    async def fetch(self, *arguments):
        await self.count()
        return await self.sql.fetch(*arguments)

    async def commit(self, *arguments):
        await self.count()
        return await self.sql.commit(*arguments)

    async def count(self):
        self.left -= 1
        if self.left == -1:
            await self.rival()


async def at_each_statement(store, by_hand, work, rival):
    """Yield after each run of `work`, which finds no builds and is overtaken one statement later than the last."""
    for before in itertools.count():
        await by_hand("DELETE FROM derived")
        await by_hand("DELETE FROM builds")
        sql = Overtaken(store.derived._sql, before, rival)
        await work(SimpleNamespace(derived=DerivedTables(sql), ledger=store.ledger))
        if sql.left >= 0:
            assert before > 3
            return
        yield


async def test_a_worker_that_a_refold_overtakes_does_not_fold_everything_again(store, rival, by_hand):
    left = []

    async def rebuild():
        await refold(rival, summing(1))
        left[:] = await rival.derived.builds("sums")

    await grow(store, 5)
    async for _ in at_each_statement(store, by_hand, lambda worker: catch_up(worker, summing(1)), rebuild):
        assert await store.derived.builds("sums") == left
        assert await every_row(store) == sorted(sums(5).items())


async def test_a_workers_late_commit_leaves_no_row_behind_a_refold(store, rival, by_hand):
    async def rebuild(command):
        await fold_a_step(rival, summing(1))  # starts the first build
        await refold(command, summing(1))

    await grow(store, 5)
    late_commit = partial(rival.derived.advance, Build("sums", 1, 1), 5, sums(5), ready=True)
    async for _ in at_each_statement(store, by_hand, rebuild, late_commit):
        assert await every_row(store) == sorted(sums(5).items())


async def test_a_fold_that_fails_commits_neither_rows_nor_position(store):
    def failing(rows, index, leaf):
        rows["0"] = 1 // (2 - index)

    await grow(store, 5)
    with pytest.raises(ZeroDivisionError):
        await catch_up(store, replace(summing(1), apply=failing))
    await catch_up(store, summing(1))
    assert await served(store) == sums(5)
