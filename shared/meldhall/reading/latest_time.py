"""The time of the latest entry of any game that has not ended. The server's clock must not start before it."""

from contextlib import suppress

import msgspec

from meldhall.catalogue.stream_types import STREAM_TYPES
from meldhall.log.entry import read_entry
from meldhall.store.interface import Search, Store, StoreUnavailable
from meldhall.store.migrations import PROJECTION_MISSING
from meldhall.stream.stream_type import listed_kind

PAGE = 500


async def latest_time(store: Store) -> tuple[int, str]:
    """That time, and the id of its stream.

    A damaged entry is skipped. Streams are found by their listings, so none is found while that table is missing and
    awaits `rebuild`.
    """
    latest = 0, ""
    kinds = (listed_kind(each.noun, unlisted) for each in STREAM_TYPES if each.in_ledger for unlisted in (False, True))
    for kind in kinds:
        before = None
        while listed := await _unended(store, kind, before):
            heads = await store.heads([stream for _, stream in listed])
            for stream, [row] in (await store.read({stream: seq - 1 for stream, seq in heads.items()}, 1)).items():
                with suppress(msgspec.DecodeError, RecursionError):
                    latest = max(latest, (read_entry(row.entry).at, stream))
            before = listed[-1]
    return latest


async def _unended(store: Store, kind: str, before: tuple[int, str] | None) -> list[tuple[int, str]]:
    try:
        found = await store.search(Search(kind=kind, ended=False, before=before, limit=PAGE))
    except StoreUnavailable as error:
        if str(error) != PROJECTION_MISSING:
            raise
        return []
    return [(each.opened_at, each.stream) for each in found]
