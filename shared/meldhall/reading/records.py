"""A stored table as a game record."""

from meldhall.log.entry import read_entry
from meldhall.reading.rows import pages
from meldhall.record.steps import Record
from meldhall.store.interface import Store
from meldhall.stream.history import History
from meldhall.stream.stream_type import read_secret
from meldhall.table.records import Recorder
from meldhall.table.stream_type import TABLE
from meldhall.throttle.cpu_share import Mapper, map_at_once


async def export_record(store: Store, history: History, mapper: Mapper = map_at_once) -> Record:
    """The table's finished hands."""
    recorder = Recorder(history.of(TABLE))
    async for rows in pages(store, history.stream, until=history.seq):
        await mapper(lambda row: recorder.add(TABLE.event(read_entry(row.entry)), read_secret(row.secret)), rows)
    return recorder.record()
