"""Finding the tables and tournaments that reports and acts name. A damaged one is found too."""

import re
from collections.abc import Iterable

from meldhall.log.entry import STREAM_ID
from meldhall.reading.damaged import stored_type
from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import is_entry_of
from meldhall.table.stream_type import TABLE
from meldhall.tournament.events import Created
from meldhall.tournament.stream_type import TOURNAMENT


async def require_game(store: Store, stream: str) -> None:
    if not re.fullmatch(STREAM_ID, stream) or await stored_type(store, stream) not in (TABLE, TOURNAMENT):
        raise Refusal("unknown_table", "There is no table or tournament with that id")


async def tournaments_among(store: Store, streams: Iterable[str]) -> set[str]:
    asked = dict.fromkeys(streams, 0)
    firsts = await store.read(asked, 1) if asked else {}
    return {stream for stream, [first] in firsts.items() if is_entry_of(first.entry, Created)}
