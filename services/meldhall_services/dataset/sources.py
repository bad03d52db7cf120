"""Where the games come from: a store, or a server's public routes. Both give the same answers."""

from typing import Protocol
from urllib.parse import urlencode

from msgspec import Struct

from meldhall.client.following import Followed, ledger_facts
from meldhall.client.server import Server
from meldhall.ledger.eras import require_present
from meldhall.ledger.leaves import Leaf, read_leaf
from meldhall.reading.export import export_unreplayed
from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Player
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.moderation import Moderation
from meldhall_services.oversight.monitor import LONGEST_LOG


class Source(Protocol):
    """A call with an `origin` raises `NewEra` unless that is the ledger's."""

    async def extent(self, origin: str | None) -> tuple[str, int]:
        """The ledger's origin and size."""

    async def leaves(self, origin: str, start: int, limit: int) -> list[Leaf]: ...

    async def log(self, table: str, seq: int) -> bytes:
        """The public log of a table that ended at `seq`. Raises `Refusal` if it is not given."""

    async def names(self, table: Table) -> list[str] | None:
        """By seat, with the operator's masks. None if the table is in no list."""


class StoreSource:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._moderation = Moderation(store)

    async def extent(self, origin: str | None) -> tuple[str, int]:
        if not (eras := await self._store.ledger.eras()):
            raise Refusal("no_ledger", "This store has no ledger yet. The server begins one when it starts")
        require_present(eras, origin)
        return eras[-1].origin, await self._store.ledger.size()

    async def leaves(self, origin: str, start: int, limit: int) -> list[Leaf]:
        stored = await self._store.ledger.leaves(start, limit)
        await self.extent(origin)
        await self._moderation.refresh()
        return [read_leaf(each.leaf) for each in stored]

    async def log(self, table: str, seq: int) -> bytes:
        return b"".join([chunk async for chunk in export_unreplayed(self._store, table, TABLE, seq)])

    async def names(self, table: Table) -> list[str] | None:
        if table.opened.unlisted or self._moderation.is_hidden(table.id, table.opened.tournament):
            return None
        return [self._moderation.shown(seat.name) for seat in table.opened.seats]


class _Leaves(Struct):
    leaves: list[Followed]


class _Listed(Struct):
    id: str
    seats: list[Player]


class _Page(Struct):
    items: list[_Listed]


class ServerSource:
    def __init__(self, server: Server) -> None:
        self._server = server

    async def extent(self, origin: str | None) -> tuple[str, int]:
        facts = await ledger_facts(self._server, origin)
        return facts.origin, facts.size

    async def leaves(self, origin: str, start: int, limit: int) -> list[Leaf]:
        query = urlencode({"from": start, "limit": limit, "origin": origin})
        return [each.leaf for each in (await self._server.get(f"/ledger/leaves?{query}", _Leaves)).leaves]

    async def log(self, table: str, seq: int) -> bytes:
        return await self._server.download(f"/tables/{table}/log", LONGEST_LOG)

    async def names(self, table: Table) -> list[str] | None:
        """Only the list tells that a table is hidden. No id sorts between the table's own and that with a `-` added."""
        query = urlencode({"status": "ended", "before": f"{table.opened_at}.{table.id}-", "limit": 1})
        for listed in (await self._server.get(f"/tables?{query}", _Page)).items:
            if listed.id == table.id and len(listed.seats) == len(table.opened.seats):
                return [seat.name for seat in listed.seats]
        return None
