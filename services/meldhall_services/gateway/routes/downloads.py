"""Logs and sheets as downloads."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from typing import Any

from litestar import Response
from litestar.response import Stream

from meldhall.files.sheets import Cell, line
from meldhall.reading.damaged import StoredStream, parents_in, parts_of, stored_stream
from meldhall.reading.export import export_log
from meldhall.stream.stream_type import StreamType
from meldhall_services.gateway.route_context import Connection, context_of

LOG_TYPE = "application/x-ndjson"
COST = 20  # in requests, of any download
ENTRIES_A_REQUEST = 50
TABLES_A_REQUEST = 10  # of a tournament


def attachment(name: str) -> dict[str, str]:
    """`name` is fixed or made of a stream's id, so it needs no quoting."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def charge_reading(connection: Connection, entries: int, least: int = 0) -> None:
    """Reading a long stream counts against the limit on requests by its length."""
    context = context_of(connection)
    if cost := least + entries // ENTRIES_A_REQUEST:
        context.client_limits.requests.spend(context.client(connection), cost)


async def as_stored(connection: Connection, stream: str, kind: StreamType[Any]) -> StoredStream:
    """For what must be given even of a stream that cannot be replayed: its log and its audit."""
    backend = context_of(connection).backend
    return await stored_stream(backend.store, backend.histories, stream, kind)


async def with_events(connection: Connection, stream: StoredStream) -> list[StoredStream]:
    """The stream, and if it is a season its events too."""
    backend = context_of(connection).backend
    return [stream, *await parents_in(backend.store, backend.histories, stream)]


async def sheet_download(connection: Connection, name: str, rows: Iterable[Sequence[Cell]]) -> Response[bytes]:
    context = context_of(connection)
    charge_reading(connection, 0, COST)
    lines = [
        each
        async for made in context.backend.share.slices(context.client(connection), map(line, rows))
        for each in made
    ]
    return Response(BOM_UTF8 + b"".join(lines), media_type="text/csv", headers=attachment(f"{name}.csv"))


async def log_download(connection: Connection, stream: str, kind: StreamType[Any]) -> Stream:
    context, history = context_of(connection), await as_stored(connection, stream, kind)
    heads = await with_events(connection, history)
    tables = sum(len(parts_of(each)) for each in heads)
    charge_reading(connection, sum(each.seq for each in heads), COST + tables // TABLES_A_REQUEST)
    lines = export_log(
        context.backend.store,
        context.backend.histories,
        history,
        context.backend.share.mapper(context.client(connection)),
    )
    return Stream(lines, media_type=LOG_TYPE, headers=attachment(f"{history.stream}.jsonl"))
