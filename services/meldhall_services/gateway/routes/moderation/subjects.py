"""Finding the tables, tournaments and clubs that reports and acts name. A damaged one is found too."""

import re
from collections.abc import Iterable, Sequence

from meldhall.club.events import ClubFounded
from meldhall.club.stream_type import CLUB
from meldhall.log.entry import STREAM_ID
from meldhall.moderation.views import Place
from meldhall.reading.damaged import stored_type
from meldhall.store.interface import Store
from meldhall.stream.event import Event
from meldhall.stream.history import tombstone_in
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import is_entry_of
from meldhall.table.events import MatchEnded
from meldhall.table.stream_type import TABLE
from meldhall.tournament.events import Created
from meldhall.tournament.stream_type import TOURNAMENT

_STARTS: dict[Place, type[Event]] = {"tournament": Created, "club": ClubFounded}


async def require_game(store: Store, stream: str) -> None:
    if not re.fullmatch(STREAM_ID, stream) or await stored_type(store, stream) not in (TABLE, TOURNAMENT, CLUB):
        raise Refusal("unknown_table", "There is no table, tournament or club with that id")


async def kinds_of(store: Store, streams: Iterable[str]) -> dict[str, Place]:
    """Of those that are not tables."""
    asked = dict.fromkeys(streams, 0)
    firsts = await store.read(asked, 1) if asked else {}
    return {
        stream: kind
        for stream, [first] in firsts.items()
        for kind, event in _STARTS.items()
        if is_entry_of(first.entry, event)
    }


async def tables_in_play(store: Store, tables: Sequence[str]) -> set[str]:
    """It reads only the last entry of each, since a page of reports can name a thousand tables."""
    heads = await store.heads(tables) if tables else {}
    lasts = await store.read({table: head - 1 for table, head in heads.items()}, 1) if heads else {}
    return {table for table, [last] in lasts.items() if not (is_entry_of(last.entry, MatchEnded) or tombstone_in(last))}
