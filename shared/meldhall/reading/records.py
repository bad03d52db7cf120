"""A stored table as a game record."""

from meldhall.log.entry import read_entry
from meldhall.moderation.masks import NO_MASKS, Masks, names_at
from meldhall.reading.rows import pages
from meldhall.record.steps import Record
from meldhall.store.interface import Row, Store
from meldhall.stream.history import History
from meldhall.stream.stream_type import read_secret
from meldhall.table.events import Ruling
from meldhall.table.records import Recorder
from meldhall.table.stream_type import TABLE
from meldhall.throttle.cpu_share import Mapper, map_at_once


async def export_record(
    store: Store, history: History, mapper: Mapper = map_at_once, masks: Masks = NO_MASKS
) -> Record:
    """The table's finished hands."""
    table = history.of(TABLE)
    recorder, reword = Recorder(masks.table(table)), masks.rewording(names_at(table))

    def add(row: Row) -> None:
        event = TABLE.event(read_entry(row.entry))
        recorder.add(masks.signed(event, reword) if isinstance(event, Ruling) else event, read_secret(row.secret))

    async for rows in pages(store, history.stream, until=history.seq):
        await mapper(add, rows)
    return recorder.record()
