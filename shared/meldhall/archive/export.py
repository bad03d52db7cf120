"""A stream's public log, and a table's game record, a page at a time."""

from collections.abc import AsyncIterator

from meldhall.archive.histories import Histories
from meldhall.archive.rows import pages
from meldhall.history import History, entries_in
from meldhall.log.entry import read_entry
from meldhall.record import write_record
from meldhall.store.interface import Row, Store
from meldhall.table.kind import TABLE
from meldhall.table.records import Recorder
from meldhall.table.visibility import secret_released


async def export_log(store: Store, histories: Histories, history: History) -> AsyncIterator[bytes]:
    """JSON Lines up to the head of `history`, followed by the streams that belong to it."""
    async for chunk in export_stream(store, history):
        yield chunk
    for part in history.kind.parts(history.state) if history.kind else ():
        async for chunk in export_log(store, histories, await histories.current(part)):
            yield chunk


async def export_stream(store: Store, history: History) -> AsyncIterator[bytes]:
    async for rows in pages(store, history.stream, until=history.seq):
        yield "".join(_line(row, history) for row in rows).encode()


async def export_record(store: Store, history: History) -> str:
    """The table's finished hands."""
    recorder = Recorder(history.of(TABLE))
    async for rows in pages(store, history.stream, until=history.seq):
        for entry, secret in entries_in(rows):
            recorder.add(TABLE.event(entry), secret)
    return write_record(recorder.record())


def _line(row: Row, latest: History) -> str:
    if row.secret and secret_released(TABLE.event(read_entry(row.entry)), latest.of(TABLE)):
        return with_secret(row)
    return row.entry + "\n"


def with_secret(row: Row) -> str:
    return f'{row.entry[:-1]},"secret":{row.secret}}}\n'
