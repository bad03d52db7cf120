"""What a store does, whichever database is behind it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from meldhall.store.derived import DerivedTables
from meldhall.store.erasures import ErasureTables
from meldhall.store.ledger import LedgerTables
from meldhall.store.packing.tables import PackedTables
from meldhall.store.row import Row as Row
from meldhall.store.seeks import SeekTables
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Listing, PlayedBy


class StoreUnavailable(Exception):
    """The database cannot be reached or written just now. A write that raised this may or may not have happened."""


class StoreUnusable(Exception):
    """Waiting will not help: the address, password or file is wrong, or the store is newer than this program."""


class Projection(Struct, frozen=True, gc=False):
    """All that is kept of a stream besides its entries. A `listing` of None leaves the stored one as it is."""

    stream: str
    seq: int
    hash: str
    owed_by: Role | None
    due: int | None
    listing: Listing | None
    ended_at: int | None = None  # given with the listing of a stream that has ended, which then waits for its leaf


class Append(Struct, frozen=True, gc=False):
    """Rows for the stream whose head is at `rows[0].seq - 1` with hash `previous`; seq 1 starts a stream."""

    previous: str
    rows: Sequence[Row]
    projection: Projection


class Overdue(Struct, frozen=True, gc=False):
    """A stream at `seq` on which the worker `owed_by` must act from the time `due`."""

    stream: str
    seq: int
    owed_by: Role
    due: int


class Search(Struct, frozen=True, kw_only=True):
    """A page of listings, newest first by `(opened_at, stream)` and strictly before `before`."""

    kind: str
    ended: bool | None = None
    rules: str | None = None
    player: str | None = None
    played_by: PlayedBy | None = None
    before: tuple[int, str] | None = None
    limit: int


class Listed(Struct, frozen=True, gc=False):
    stream: str
    opened_at: int
    summary: str


class ClockSetting(Struct, frozen=True, gc=False):
    """How far the server's time was ahead of the database's wall clock (`offset`) when that clock read `since`.

    Both are in milliseconds. `worker/server_clock.py` explains them.
    """

    offset: int = 0
    since: int = 0


class Store(Protocol):
    """Every method may be called from many tasks at once, and raises `StoreUnavailable` rather than hang."""

    ledger: LedgerTables
    derived: DerivedTables
    seeks: SeekTables
    packed: PackedTables
    erasures: ErasureTables

    async def append(self, appends: Sequence[Append]) -> set[str]:
        """Commit, durably and in one transaction, each append whose stream still ends where the append expects.

        Returns the ids of the streams that were written. The appends must be to distinct streams, and a conflict in one
        does not fail the others.
        """

    async def read(self, after: Mapping[str, int], limit: int) -> dict[str, list[Row]]:
        """For each stream, up to `limit` rows after the given seq, in order. One with none is left out.

        A packed stream reads as it did before. An erased one has only its tombstone, after the seq that it had reached.
        """

    async def heads(self, streams: Sequence[str]) -> dict[str, int]:
        """The last seq of each of these streams that exists."""

    async def overdue(
        self, roles: Collection[Role], now: int, limit: int, after: Overdue | None = None
    ) -> list[Overdue]:
        """Streams on which one of these workers must act by `now`, ordered by `(due, stream)`.

        For the next page, pass the last one as `after`.
        """

    async def search(self, search: Search) -> list[Listed]: ...

    async def streams(self, after: str, limit: int) -> list[str]:
        """Stream ids above `after` in byte order, found without any projection."""

    async def reset_projections(self) -> None:
        """Create any projection table that is missing, and remove rows of streams that are absent or erased."""

    async def project(self, projections: Sequence[Projection]) -> None:
        """Overwrite these streams' projections, except where a stream has meanwhile grown past `seq`."""

    async def shards(self) -> int: ...

    async def set_shards(self, count: int) -> None: ...

    async def clock(self) -> tuple[int, ClockSetting]:
        """The database's wall clock in milliseconds since 1970, and the offset that turns it into the server's time."""

    async def set_clock(self, old: ClockSetting, new: ClockSetting) -> bool:
        """False, and nothing is changed, if the setting is no longer `old`."""

    async def key_fingerprint(self) -> str | None: ...

    async def set_key_fingerprint(self, old: str | None, new: str) -> bool:
        """False, and nothing is changed, if the fingerprint is no longer `old`."""

    async def has_commands(self) -> bool:
        """Whether any entry was made by a command, and so with this installation's keys. Imported ones were not."""

    async def reclaim(self, rewrite: bool) -> None:
        """Let new rows use the space of removed ones.

        With `rewrite` the files are written anew, so that they shrink and hold nothing removed. Writers wait meanwhile.
        """

    async def close(self) -> None: ...
