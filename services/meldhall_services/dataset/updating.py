"""Bringing a dataset up to the end of its ledger."""

import re
from collections import Counter
from collections.abc import Callable
from hashlib import sha256
from time import monotonic
from typing import Literal

from meldhall.client.server import Unreachable
from meldhall.ledger.eras import NewEra
from meldhall.ledger.leaves import Leaf
from meldhall.log.canonical import jcs
from meldhall.log.entry import STREAM_ID
from meldhall.store.interface import StoreUnavailable
from meldhall.stream.refusal import Refusal
from meldhall_services.dataset.folder import Folder, Position
from meldhall_services.dataset.rows import TableRows, Unusable
from meldhall_services.dataset.sources import Source

ERASED = "erased"
LEAVES_A_PAGE = 500
COMMIT_EVERY = 30  # seconds, which is the most work that a kill loses
MOST_SKIPPED = 10_000
MOST_ERASED = 10_000  # ids that wait for a commit

Counted = Literal["matches", "hands", "moves", "hidden", "removed"]


class Update:
    """Call `begin` and then `run`. `warn` is told of each table that is skipped."""

    def __init__(self, folder: Folder, source: Source, warn: Callable[[str], None]) -> None:
        self.counts = Counter[Counted]()
        self._folder = folder
        self._source = source
        self._warn = warn
        self._origin = ""
        self._size = 0
        self._next, self._last = folder.position.next, folder.position.last
        self._skipped = set(folder.position.skipped)
        self._erased: set[str] = set()
        self._committed_at = monotonic()

    async def begin(self) -> int:
        """Refuses a ledger that lacks what the folder was made from. Returns the number of leaves to read."""
        origin = self._folder.position.origin
        try:
            self._origin, self._size = await self._source.extent(origin)
        except NewEra as era:
            if era.inherited < self._next:
                raise self._other_ledger(era.origin, era.inherited) from None
            self._origin, self._size = await self._source.extent(era.origin)
        if self._next:  # a database's own restore, or a copy of a store, keeps the origin
            found = await self._source.leaves(self._origin, self._next - 1, 1)
            if [_digest(leaf) for leaf in found] != [self._last]:
                raise self._stop("was made from leaves that this ledger no longer has: name a new folder")
        return len(self._skipped) + self._size - self._next

    async def run(self, advance: Callable[[int], None]) -> None:
        try:
            for index in sorted(self._skipped):
                for leaf in await self._source.leaves(self._origin, index, 1):
                    await self._take(index, leaf)
                self._commit_if_due()
                advance(1)
            while self._next < self._size:
                wanted = min(LEAVES_A_PAGE, self._size - self._next)
                if not (leaves := await self._source.leaves(self._origin, self._next, wanted)):
                    raise Refusal("bad_answer", f"The ledger does not give its leaf {self._next:,}")
                for leaf in leaves:
                    await self._take(self._next, leaf)
                    self._next, self._last = self._next + 1, _digest(leaf)
                    self._commit_if_due()
                    advance(1)
        except (Unreachable, StoreUnavailable):  # these come between tables, so what was read is worth keeping
            self._commit()
            raise
        self._commit()

    async def _take(self, index: int, leaf: Leaf) -> None:
        kind, stream = leaf.get("type"), leaf.get("stream")
        if kind == ERASED and isinstance(stream, str):
            self._erased.add(stream)
        elif kind == "table":
            try:
                await self._add(index, leaf)
            except Unusable as why:
                self._skip(index, f"Leaf {index:,}, the table {stream}, is skipped. {why}")
            else:
                self._skipped.discard(index)

    async def _add(self, index: int, leaf: Leaf) -> None:
        stream, seq = leaf.get("stream"), leaf.get("seq")
        if not isinstance(stream, str) or not re.fullmatch(STREAM_ID, stream) or not isinstance(seq, int):
            raise Unusable("The leaf names no log")
        try:
            rows = TableRows(leaf, await self._source.log(stream, seq))
            names = await self._source.names(rows.table)
        except Refusal as refusal:
            if refusal.code == ERASED:
                return
            if refusal.code == "too_many_requests":  # for all of the client's patience, which is no fault of this table
                raise Unreachable(str(refusal)) from None
            raise Unusable(str(refusal)) from None
        if names is None:
            self.counts["hidden"] += 1
            return
        self._folder.add({"matches": [rows.match(index, names)], "hands": rows.hands, "moves": rows.moves})
        self.counts.update({"matches": 1, "hands": len(rows.hands), "moves": len(rows.moves)})

    def _skip(self, index: int, why: str) -> None:
        self._warn(why)
        if len(self._skipped) >= MOST_SKIPPED and index not in self._skipped:
            self._commit()
            raise self._stop(f"has skipped {MOST_SKIPPED:,} tables, and takes no more until some of those can be read")
        self._skipped.add(index)

    def _commit_if_due(self) -> None:
        if self._folder.is_full or len(self._erased) >= MOST_ERASED or monotonic() - self._committed_at > COMMIT_EVERY:
            self._commit()

    def _commit(self) -> None:
        position = Position(origin=self._origin, next=self._next, last=self._last, skipped=(*sorted(self._skipped),))
        self.counts["removed"] += self._folder.commit(position, self._erased)
        self._erased, self._committed_at = set(), monotonic()

    def _other_ledger(self, origin: str, inherited: int) -> Refusal:
        if inherited:
            lost = f"has {self._next:,} leaves, and after a restore this ledger has only the first {inherited:,}"
            return self._stop(f"{lost}: name a new folder")
        other = self._folder.position.origin
        return self._stop(f"was made from another ledger, {other}, and this one is {origin}: name a new folder")

    def _stop(self, why: str) -> Refusal:
        return Refusal("bad_dataset", f"{self._folder.path} {why}")


def _digest(leaf: Leaf) -> str:
    return sha256(jcs(leaf)).hexdigest()
