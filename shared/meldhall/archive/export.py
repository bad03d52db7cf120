"""A stream's public log, and a table's game record, a page at a time."""

from collections.abc import AsyncIterator
from functools import partial

from meldhall.archive.histories import Histories
from meldhall.archive.rows import pages
from meldhall.history import History
from meldhall.log.entry import read_entry
from meldhall.record.steps import Record
from meldhall.store.interface import Row, Store
from meldhall.streams import read_secret
from meldhall.table.kind import TABLE
from meldhall.table.records import Recorder
from meldhall.table.visibility import secret_released
from meldhall.throttle.cpu_share import Mapper, map_at_once


async def export_log(
    store: Store, histories: Histories, history: History, mapper: Mapper = map_at_once
) -> AsyncIterator[bytes]:
    """JSON Lines up to the head of `history`, followed by the streams that belong to it."""
    async for chunk in export_stream(store, history, mapper):
        yield chunk
    for part in history.kind.parts(history.state) if history.kind else ():
        async for chunk in export_log(store, histories, await histories.current(part), mapper):
            yield chunk


async def export_stream(store: Store, history: History, mapper: Mapper = map_at_once) -> AsyncIterator[bytes]:
    async for rows in pages(store, history.stream, until=history.seq):
        yield "".join(await mapper(partial(_line, history), rows)).encode()


async def export_record(store: Store, history: History, mapper: Mapper = map_at_once) -> Record:
    """The table's finished hands."""
    recorder = Recorder(history.of(TABLE))
    async for rows in pages(store, history.stream, until=history.seq):
        await mapper(lambda row: recorder.add(TABLE.event(read_entry(row.entry)), read_secret(row.secret)), rows)
    return recorder.record()


def _line(latest: History, row: Row) -> str:
    if row.secret and secret_released(TABLE.event(read_entry(row.entry)), latest.of(TABLE)):
        return with_secret(row)
    return row.entry + "\n"


def with_secret(row: Row) -> str:
    return f'{row.entry[:-1]},"secret":{row.secret}}}\n'
