"""Opening somebody's file: what is inside a gzip or a zip, as UTF-8, read a piece at a time and within a limit."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING, BinaryIO

from meldhall.files.kinds import HEAD, FileKind, kind_of_file, wide_encoding
from meldhall.stream.refusal import Refusal

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MOST_UNPACKED = 4 * 1024**3  # bytes, unless the caller has a lower limit
LARGEST_ZIP = 256 * 1024**2  # bytes; a zip's index is at its end, so it is held in memory
LONGEST_BUNDLE_LINE = 4 * 1024**2  # bytes
_PIECE = 64 * 1024


class CannotUnpack(Refusal):
    """It may also come from a later read of the contents."""


@dataclass(frozen=True)
class Contents:
    """`file` reads from the start. Unless `is_unpacked`, it gives the very bytes of the file that was opened."""

    kind: FileKind
    head: bytes
    file: BinaryIO
    is_unpacked: bool = False
    bundle: bytes | None = None  # the line that came before the log in a bundle, in whose place `file` has a blank one


def as_it_is(file: IO[bytes]) -> Contents:
    """The file need not be one that can seek."""
    return _unbundled(_contents(_pieces(file)))


def unpacked(file: IO[bytes], most: int = MOST_UNPACKED) -> Contents:
    """One layer of compression is taken off, and no more."""
    found = as_it_is(file)
    if found.kind not in ("gzip", "zip", "wide_text"):
        return found
    if found.kind != "wide_text":
        found = _contents(_within(most, _decompressed(found)))
    if found.kind == "wide_text" and (encoding := wide_encoding(found.head)):
        found = _contents(_within(most, _as_utf8(found.file, encoding)))
    return replace(_unbundled(found), is_unpacked=True)


def _unbundled(found: Contents) -> Contents:
    if found.kind != "bundle":
        return found
    blanks = b""
    while (line := found.file.readline(LONGEST_BUNDLE_LINE + 1)) and b"{" not in line:
        blanks += b"\n"
    log = _contents(chain([blanks + b"\n"], _pieces(found.file)))
    return replace(log, kind="log", is_unpacked=True, bundle=line)


def _contents(pieces: Iterator[bytes]) -> Contents:
    head = b""
    while len(head) < HEAD and (piece := next(pieces, None)) is not None:
        head += piece
    return Contents(kind_of_file(head), head, io.BufferedReader(_Joined(chain([head], pieces)), _PIECE))


def _pieces(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(file.read, _PIECE), b"")


def _decompressed(packed: Contents) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=packed.file) if packed.kind == "gzip" else _only_member(packed.file) as inner:
            yield from _pieces(inner)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise _cannot("This compressed file is damaged or cut short. Download it again") from None


def _only_member(file: BinaryIO) -> IO[bytes]:
    whole = b"".join(_within(LARGEST_ZIP, _pieces(file), "A zip may have"))
    archive = zipfile.ZipFile(io.BytesIO(whole))
    members = [each for each in archive.infolist() if _is_a_users_file(each.filename)]
    if len(members) != 1:
        advice = ". Unpack it, and choose one" * bool(members)
        raise _cannot(f"This is a zip of {len(members):,} files{advice}")
    # The other methods cannot be told to stop at a size.
    if members[0].flag_bits & 1 or members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _cannot("This zip has a password or an unusual compression. Unpack it first")
    return archive.open(members[0])


def _is_a_users_file(name: str) -> bool:
    """Not a folder, nor what macOS and Windows add of their own."""
    last = name.rpartition("/")[2]
    return last not in ("", ".DS_Store", "Thumbs.db", "desktop.ini") and not last.startswith("._")


def _as_utf8(file: BinaryIO, encoding: str) -> Iterator[bytes]:
    """Half a character at the end is left out, so that a file that was cut reads as one."""
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for piece in _pieces(file):
            yield decoder.decode(piece).encode()
    except UnicodeError:
        raise _cannot(f"This starts as text in {encoding[:6].upper()}, but is damaged or is no text") from None


def _within(most: int, pieces: Iterator[bytes], limited: str = "Unpacked, a file may have") -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > most:
            raise CannotUnpack("too_large", f"{limited} at most {most:,} bytes, and this has more")
        yield piece


def _cannot(message: str) -> CannotUnpack:
    return CannotUnpack("bad_record", message)


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        room, rest = memoryview(buffer), self._rest or memoryview(next(self._pieces, b""))
        count = min(len(room), len(rest))
        room[:count], self._rest = rest[:count], rest[count:]
        return count
