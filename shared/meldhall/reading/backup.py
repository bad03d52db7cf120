"""A backup file: one gzip of JSON Lines, with a header, every stored row, and their count. Either store reads it."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import GENESIS
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Projection, Row
from meldhall.store.snapshot import SnapshotRow, read_snapshot
from meldhall.stream.refusal import Refusal

VERSION = 1
LONGEST_LINE = 16 * 1024 * 1024  # bytes

_write_lines = msgspec.json.Encoder().encode_lines
_read_row = msgspec.json.Decoder(SnapshotRow | int).decode


class BackupHeader(Struct, frozen=True):
    """`keys` has the text of each key file, by its name."""

    made_at: int
    shards: int
    keys: dict[str, str]
    meldhall_backup: int = VERSION


class _Version(Struct):
    meldhall_backup: int


async def write_backup(
    file: BinaryIO, header: BackupHeader, location: str | Path, advance: Callable[[int], None]
) -> int:
    """Returns the number of entries."""
    count = 0
    with gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=1) as packed:

        def take(rows: list[SnapshotRow]) -> None:
            nonlocal count
            packed.write(_write_lines(rows))
            count += len(rows)
            advance(len(rows))

        packed.write(_write_lines([header]))
        await read_snapshot(location, take)
        packed.write(_write_lines([count]))
    return count


def check_backup(file: BinaryIO) -> tuple[BackupHeader, int]:
    """Reads it all, so that a damaged one is refused before anything is written. Returns its number of entries too."""
    return read_header(file), sum(1 for _ in _rows(file))


def read_header(file: BinaryIO) -> BackupHeader:
    first = next(_lines(file), b"")
    try:
        if (version := msgspec.json.decode(first, type=_Version).meldhall_backup) != VERSION:
            raise Refusal("bad_backup", f"This backup has version {version}, and this program reads {VERSION}: upgrade")
        return msgspec.json.decode(first, type=BackupHeader)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refusal("bad_backup", "This is not a file that `meldhall backup` wrote") from None


def appends_in(file: BinaryIO) -> Iterator[Append]:
    """Each stream whole. One that cannot be replayed is kept as it was stored, without a listing."""
    for stream, stored in groupby(_rows(file), itemgetter(0)):
        rows = [Row(*each[1:]) for each in stored]
        try:
            projected = projection(empty_history(stream).after(rows))
        except Exception:
            projected = Projection(stream, rows[-1].seq, GENESIS, None, None, None)
        yield Append(GENESIS, rows, projected)


def _rows(file: BinaryIO) -> Iterator[SnapshotRow]:
    lines = _lines(file)
    next(lines)
    for count, line in enumerate(lines):
        try:
            row = _read_row(line)
        except (msgspec.DecodeError, UnicodeError):
            break
        if not isinstance(row, int):
            yield row
        elif row == count and next(lines, None) is None:
            return
        else:
            break
    raise _damaged()


def _lines(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    if file.read(2) != b"\x1f\x8b":
        return
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while line := packed.readline(LONGEST_LINE):
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged() from None


def _damaged() -> Refusal:
    return Refusal("bad_backup", "This backup is damaged or cut short")
