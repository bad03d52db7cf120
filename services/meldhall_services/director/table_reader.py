"""The director's I/O: it reads a tournament's tables before a decision, and pairs large fields in a child process."""

import asyncio
import sys

import msgspec
import structlog

from meldhall.reading.histories import Histories
from meldhall.store.interface import Store
from meldhall.stream.command import Command, Order, Wake
from meldhall.stream.history import History
from meldhall.stream.stream_type import Now
from meldhall.tournament.commands import Propose, Reopen
from meldhall.tournament.decide.ruling_timing import RulingWithTables, ruling_to_check
from meldhall.tournament.decide.scheduled import WakeWithTables, awaits_search
from meldhall.tournament.events import Pairing
from meldhall.tournament.pairing.field import Field
from meldhall.tournament.schedule import swiss_field
from meldhall.tournament.state import Tournament
from meldhall.worker.order_sender import OrderSender

MOST_SEARCHES = 4  # at once; a tournament that finds no room is woken again in a second

log = structlog.get_logger()


class TableReader:
    def __init__(self, store: Store, sender: OrderSender, now: Now) -> None:
        self._sender = sender
        self._tables = Histories(store, now)
        self._searches: dict[str, tuple[int, asyncio.Task[None]]] = {}  # by tournament, with the basis of each

    async def prepare(self, tournament: Tournament, command: Command) -> Command:
        if ruling := ruling_to_check(command):
            if isinstance(ruling, Reopen):
                self._tables.drop(ruling.table)  # it may have been damaged since it was read
            return RulingWithTables(ruling, await self._read(tournament))
        if not isinstance(command, Wake):
            return command
        if awaits_search(tournament):
            self._search(tournament)
        return WakeWithTables(await self._read(tournament))

    async def _read(self, tournament: Tournament) -> dict[str, History]:
        tables = self._tables
        cached = [tables.get(each.table) for each in tournament.online if not tables.is_set_aside(each.table)]
        unreadable = await tables.catch_up(cached)
        found = {each.history.stream: each.history for each in cached if each.history.stream not in unreadable}
        for table, history in found.items():
            if history.seq and history.state.ended:
                tables.drop(table)
        return found

    def _search(self, tournament: Tournament) -> None:
        """Start one unless it is running. One for a field that has changed since is given up."""
        self._searches = {stream: search for stream, search in self._searches.items() if not search[1].done()}
        if running := self._searches.get(tournament.id):
            if running[0] == tournament.basis:
                return
            running[1].cancel()
        elif len(self._searches) >= MOST_SEARCHES:
            return
        task = asyncio.create_task(self._propose(tournament.id, tournament.basis, swiss_field(tournament)))
        self._searches[tournament.id] = tournament.basis, task

    async def _propose(self, stream: str, basis: int, field: Field) -> None:
        """If this fails or its order is lost, the pairing stays owed and the next wake starts another search."""
        try:
            self._sender.send(Order("director", stream, Propose(basis, await pair_in_child(field))))
        except (OSError, msgspec.DecodeError):
            log.exception("A pairing could not be computed", stream=stream)


async def pair_in_child(field: Field) -> Pairing:
    """A thread would not do: the matching library holds the interpreter's lock."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "meldhall_services.director.pairing_process", stdin=pipe, stdout=pipe
    )
    try:
        output, _ = await child.communicate(msgspec.json.encode(field))
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    return msgspec.json.decode(output, type=Pairing)
