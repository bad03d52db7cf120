"""A backup file, which either store reads: one gzip of JSON Lines.

It has a header, the ledger's eras and leaves, every stored row and packed stream, and the count of the lines between
those ends. Version 1 has no ledger, and version 2 nothing packed or erased.
"""

import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, groupby, starmap
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from meldhall.catalogue.stream_types import empty_history
from meldhall.ledger.eras import Era
from meldhall.log.entry import GENESIS
from meldhall.reading.projection import projection
from meldhall.store.interface import Projection, Row
from meldhall.store.packing.packed_stream import PackedStream
from meldhall.store.snapshot import Part, read_snapshot
from meldhall.stream.refusal import Refusal

VERSION = 3
LONGEST_LINE = 256 * 1024 * 1024  # bytes

EntryLine = tuple[str, int, str, str | None, str | None]  # stream, seq, entry, secret, command


class EraLine(Era, frozen=True, tag="era"):
    pass


class LeafLine(Struct, frozen=True, gc=False, tag="leaf"):
    leaf: str
    stream: str | None


class PackedLine(PackedStream, frozen=True, tag="packed"):
    pass


class BackedUp(Struct):
    """`damaged` has the packed streams that cannot be unpacked. They are copied as they are."""

    entries: int = 0
    damaged: list[str] = []


class Restorable(Struct, frozen=True):
    """A whole stream, as it was stored. One that cannot be replayed has no listing."""

    packed: PackedStream | None
    rows: list[Row]
    projection: Projection
    is_readable: bool

    @property
    def entries(self) -> int:
        return len(self.rows) + (self.packed.seq if self.packed else 0)


BackupLine = EntryLine | PackedLine | EraLine | LeafLine

_write_lines = msgspec.json.Encoder().encode_lines
_read_line = msgspec.json.Decoder(BackupLine | int).decode
_AS_LINE: dict[Part, Callable[..., BackupLine]] = {"eras": EraLine, "leaves": LeafLine}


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
) -> BackedUp:
    done, counts = BackedUp(), Counter[Part]()

    def entry_line(stream: str, seq: int, entry: str, secret: str | None, command: str | None, data: Any) -> BackupLine:
        if data is None:
            done.entries += 1
            return stream, seq, entry, secret, command
        done.entries += seq
        line = PackedLine(stream, seq, data if isinstance(data, bytes) else str(data).encode())
        if line.blocks() is None:
            done.damaged.append(stream)
        return line

    with gzip.GzipFile(filename="", mode="wb", fileobj=file, compresslevel=1) as zipped:

        def take(part: Part, rows: list[tuple[Any, ...]]) -> None:
            before = done.entries
            zipped.write(_write_lines(starmap(_AS_LINE.get(part) or entry_line, rows)))
            counts[part] += len(rows)
            advance(done.entries - before)

        zipped.write(_write_lines([header]))
        await read_snapshot(location, take)
        zipped.write(_write_lines([counts.total()]))
    return done


def check_backup(file: BinaryIO) -> tuple[BackupHeader, int]:
    """Reads it all, so that a damaged one is refused before anything is written. Returns its number of entries too."""
    return read_header(file), sum(line.seq if isinstance(line, PackedLine) else 1 for line in _rows(file))


def read_header(file: BinaryIO) -> BackupHeader:
    first = next(_lines(file), b"")
    try:
        if (version := msgspec.json.decode(first, type=_Version).meldhall_backup) not in range(1, VERSION + 1):
            raise Refusal("bad_backup", f"This backup has version {version}, and this program reads {VERSION}: upgrade")
        return msgspec.json.decode(first, type=BackupHeader)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refusal("bad_backup", "This is not a file that `meldhall backup` wrote") from None


def streams_in(file: BinaryIO) -> Iterator[Restorable]:
    for stream, group in groupby(_rows(file), lambda line: line.stream if isinstance(line, PackedLine) else line[0]):
        lines = list(group)
        packed = lines[0] if isinstance(lines[0], PackedLine) else None
        rows = [Row(*line[1:]) for line in lines if isinstance(line, tuple)]
        try:
            history = empty_history(stream).after(chain(packed.rows() if packed else (), rows))
            projected, is_readable = projection(history), True
        except Exception:
            last = rows[-1].seq if rows else packed.seq if packed else 0
            projected, is_readable = Projection(stream, last, GENESIS, None, None, None), False
        yield Restorable(packed, rows, projected, is_readable)


def ledger_in(file: BinaryIO) -> Iterator[EraLine | LeafLine]:
    for line in _contents(file):
        if isinstance(line, tuple | PackedLine):
            return
        yield line


def _rows(file: BinaryIO) -> Iterator[EntryLine | PackedLine]:
    return (line for line in _contents(file) if isinstance(line, tuple | PackedLine))


def _contents(file: BinaryIO) -> Iterator[BackupLine]:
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
        with gzip.GzipFile(fileobj=file, mode="rb") as zipped:
            while line := zipped.readline(LONGEST_LINE):
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged() from None


def _damaged() -> Refusal:
    return Refusal("bad_backup", "This backup is damaged or cut short")
