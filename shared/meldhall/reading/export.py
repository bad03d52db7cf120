"""A stream's public log, and a table's game record, a page at a time."""

from collections.abc import AsyncIterator
from functools import partial
from itertools import pairwise

import msgspec

from meldhall.log.entry import follows, is_entry_of, read_entry
from meldhall.reading.damaged import StoredStream, parts_of, stored_stream
from meldhall.reading.histories import Histories
from meldhall.reading.rows import PAGE, pages
from meldhall.record.steps import Record
from meldhall.store.interface import Row, Store
from meldhall.stream.history import History
from meldhall.stream.stream_type import read_secret
from meldhall.table.events import HandScored, MatchEnded
from meldhall.table.records import Recorder
from meldhall.table.stream_type import TABLE
from meldhall.throttle.cpu_share import Mapper, map_at_once
from meldhall.tournament.stream_type import TOURNAMENT

_LAST_FEW = 4  # rows, among which a finished table has its last score


async def export_log(
    store: Store, histories: Histories, whole: StoredStream, mapper: Mapper = map_at_once
) -> AsyncIterator[bytes]:
    """JSON Lines up to the head of `whole`, followed by the streams that belong to it."""
    async for chunk in export_stream(store, whole, mapper):
        yield chunk
    for part in parts_of(whole):
        async for chunk in export_stream(store, await stored_stream(store, histories, part), mapper):
            yield chunk


async def export_stream(store: Store, stream: StoredStream, mapper: Mapper = map_at_once) -> AsyncIterator[bytes]:
    """The rows as they are stored, sound or not."""
    scored = 0 if stream.stream_type is TOURNAMENT else await _last_scored(store, stream, mapper)
    async for rows in pages(store, stream.stream, until=stream.seq):
        yield "".join(await mapper(partial(_line, scored), rows)).encode()


async def export_record(store: Store, history: History, mapper: Mapper = map_at_once) -> Record:
    """The table's finished hands."""
    recorder = Recorder(history.of(TABLE))
    async for rows in pages(store, history.stream, until=history.seq):
        await mapper(lambda row: recorder.add(TABLE.event(read_entry(row.entry)), read_secret(row.secret)), rows)
    return recorder.record()


async def _last_scored(store: Store, table: StoredStream, mapper: Mapper) -> int:
    """The seq before which every hand has been scored, or 0.

    Any entry may have been altered, its hand's number too, so only a score whose hash holds releases a secret.
    """
    until, count = table.seq, _LAST_FEW
    while until > 1:
        after = max(0, until - count)
        rows = (await store.read({table.stream: after}, until - after)).get(table.stream, [])
        if scored := max(await mapper(_sound_score, list(pairwise(rows))), default=0):
            return scored
        until, count = after + 1, PAGE
    return 0


def _sound_score(rows: tuple[Row, Row]) -> int:
    """The seq of the second row, if it is a score or the match's end and follows from the first; else 0."""
    before, row = rows
    if not any(event.name() in row.entry and is_entry_of(row.entry, event) for event in (HandScored, MatchEnded)):
        return 0
    try:
        entry = read_entry(row.entry)
        return row.seq if entry.seq == row.seq and follows(entry, read_entry(before.entry).hash) else 0
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return 0


def _line(scored: int, row: Row) -> str:
    """The root is the first row's secret, and is looked for in the others too in case a row was moved."""
    if row.secret and 1 < row.seq < scored and '"root"' not in row.secret:
        return with_secret(row)
    return row.entry + "\n"


def with_secret(row: Row) -> str:
    return f'{row.entry[:-1]},"secret":{row.secret}}}\n'
