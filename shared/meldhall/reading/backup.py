"""A backup file, which either store reads: one gzip of JSON Lines.

It has a header, the ledger's eras and leaves, every stored row, and the count of the lines between those ends. Version
1 has no ledger.
"""

import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from meldhall.catalogue.stream_types import empty_history
from meldhall.ledger.eras import Era
from meldhall.log.entry import GENESIS
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Projection, Row
from meldhall.store.snapshot import Part, read_snapshot
from meldhall.stream.refusal import Refusal

VERSION = 2
LONGEST_LINE = 16 * 1024 * 1024  # bytes

EntryLine = tuple[str, int, str, str | None, str | None]  # stream, seq, entry, secret, command


class EraLine(Era, frozen=True, tag="era"):
    pass


class LeafLine(Struct, frozen=True, gc=False, tag="leaf"):
    leaf: str
    stream: str | None


_write_lines = msgspec.json.Encoder().encode_lines
_read_line = msgspec.json.Decoder(EntryLine | EraLine | LeafLine | int).decode
_AS_LINE = {"eras": EraLine, "leaves": LeafLine}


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
    counts = Counter[Part]()
    with gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=1) as packed:

        def take(part: Part, rows: list[tuple[Any, ...]]) -> None:
            packed.write(_write_lines(starmap(_AS_LINE[part], rows) if part in _AS_LINE else rows))
            counts[part] += len(rows)
            advance(len(rows))

        packed.write(_write_lines([header]))
        await read_snapshot(location, take)
        packed.write(_write_lines([counts.total()]))
    return counts["entries"]


def check_backup(file: BinaryIO) -> tuple[BackupHeader, int]:
    """Reads it all, so that a damaged one is refused before anything is written. Returns its number of entries too."""
    return read_header(file), sum(1 for _ in _rows(file))


def read_header(file: BinaryIO) -> BackupHeader:
    first = next(_lines(file), b"")
    try:
        if (version := msgspec.json.decode(first, type=_Version).meldhall_backup) not in (1, VERSION):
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


def ledger_in(file: BinaryIO) -> Iterator[EraLine | LeafLine]:
    for line in _contents(file):
        if isinstance(line, tuple):
            return
        yield line


def _rows(file: BinaryIO) -> Iterator[EntryLine]:
    return (line for line in _contents(file) if isinstance(line, tuple))


def _contents(file: BinaryIO) -> Iterator[EntryLine | EraLine | LeafLine]:
    lines = _lines(file)
    next(lines)
    for count, line in enumerate(lines):
        try:
            row = _read_line(line)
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
