"""Packing the streams that have been in the ledger for long enough. Any number of processes may do it at once."""

from collections.abc import AsyncIterator, Iterator
from itertools import zip_longest
from typing import Literal

import structlog
from msgspec import json

from meldhall.log.entry import GENESIS
from meldhall.reading.rows import pages
from meldhall.store.interface import Row, Store, StoreUnavailable, StoreUnusable
from meldhall.store.packing.blocks import BlockWriter
from meldhall.store.packing.packed_stream import Block, PackedStream
from meldhall.store.packing.tables import Candidate
from meldhall.stream.refusal import Refusal
from meldhall.throttle.cpu_share import CpuShare

LEAVES_A_STEP = 500
MOST_ENTRIES = 100_000  # of a stream that is packed: its rows go in one commit, and each read fetches it whole
# Seconds that count against the share for what the store does, which is not timed.
STEP_COST = 0.001
ROW_COST = 0.000_01

# A stream that is `left` has been packed, added to or erased meanwhile, or its head is missing until a `rebuild`.
Outcome = Literal["packed", "left", "too_long", "failed"]

log = structlog.get_logger()


class Packer:
    """It stores no position. After a start it looks at every leaf again, and the store says which are done."""

    def __init__(self, store: Store, share: CpuShare) -> None:
        self._store = store
        self._share = share
        self._start = 0  # the index before which no leaf is still to come of age
        self._era = 0

    async def pack(self, ended_by: int, thorough: bool = True) -> AsyncIterator[tuple[Candidate, Outcome]]:
        """Pack each stream that had ended by that time.

        Leaves are nearly in the order of their times. Unless `thorough`, a whole step of later ones ends the search.
        """
        size, era = await self._store.ledger.size(), len(await self._store.ledger.eras())
        if size < self._start or era != self._era:  # the database has been put back
            self._start, self._era = 0, era
        waiting = size
        for start in range(self._start, size, LEAVES_A_STEP):
            async with self._share.turn(None, STEP_COST):
                pass
            found = await self._store.packed.candidates(start, min(size, start + LEAVES_A_STEP))
            later = [each for each in found if _ended_at(each) > ended_by]
            waiting = min([waiting, *(each.index for each in later)])
            for each in found:
                if _ended_at(each) <= ended_by:
                    yield each, await self._pack(each)
            if not thorough and len(later) == LEAVES_A_STEP:
                break
        self._start = waiting

    async def _pack(self, candidate: Candidate) -> Outcome:
        if candidate.seq > MOST_ENTRIES:
            return "too_long"
        try:
            return "packed" if await pack_stream(self._store, candidate.stream, self._share) else "left"
        except (StoreUnavailable, StoreUnusable):
            raise
        except Refusal:
            return "left"
        except Exception:
            log.exception("A stream cannot be packed, and stays as it is", stream=candidate.stream)
            return "failed"


async def pack_stream(store: Store, stream: str, share: CpuShare) -> bool:
    """False if it has no leaf, or has changed meanwhile. What is stored has been unpacked and matched, row by row."""
    rows: list[Row] = []
    blocks: list[Block] = []
    previous = GENESIS
    async for page in pages(store, stream):
        writer = BlockWriter(stream, page[0].seq, previous)
        async for _ in share.slices(None, map(writer.add, page)):
            pass
        async with share.turn(None):
            blocks.append((page[-1].seq, writer.block()))
        rows += page
        previous = writer.hash
    if not rows:
        return False
    packed = PackedStream.of(stream, blocks)
    async for _ in share.slices(None, _compared(packed, rows)):
        pass
    async with share.turn(None, STEP_COST + ROW_COST * len(rows)):
        pass
    return await store.packed.add(packed, len(rows))


def _compared(packed: PackedStream, rows: list[Row]) -> Iterator[None]:
    for unpacked, row in zip_longest(packed.rows(), rows):
        if unpacked != row:
            raise ValueError(f"entry {(row or unpacked).seq} of {packed.stream} does not unpack as it was stored")
        yield


def _ended_at(candidate: Candidate) -> int:
    """A damaged leaf tells no time, and must not hold up the others."""
    try:
        return int(json.decode(candidate.leaf)["at"])
    except (ValueError, LookupError, TypeError):
        return 0
