"""From a file's bytes to entries, refusing all that two readers might understand differently."""

import codecs
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, BinaryIO, NoReturn

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from meldhall.catalogue.stream_types import KNOWN_FEATURES
from meldhall.log.canonical import jcs
from meldhall.log.entry import FORMAT, Entry, Hex32, StreamId
from meldhall.rules.cards import quoted
from meldhall.stream.event import Secret
from meldhall.stream.validation_words import reworded
from meldhall.stream.verifier import Fault

LONGEST_LINE = 4 * 1024 * 1024  # bytes; the entry of a full tournament's field takes under a quarter
DEEPEST = 32  # arrays and objects within each other

Fields = dict[str, Any]

_OUTLINE = bytes.maketrans(b"123456789-,[", b"000000000:::")  # digits as 0, and what may come before a number as :
_LONG_NUMBER = b":" + b"0" * 16
_BLANKS = b" \t\r\n"


class _Line(Struct, forbid_unknown_fields=True, gc=False):
    stream: StreamId
    seq: Annotated[int, Meta(ge=1)]
    at: Annotated[int, Meta(ge=0)]
    by: Annotated[str, Meta(pattern="^[a-z_]+$(?!\n)", max_length=40)]
    type: str
    v: int
    data: Fields
    hash: Hex32
    key: Hex32 | UnsetType = UNSET
    sig: Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)] | UnsetType = UNSET
    secret: Fields | UnsetType = UNSET


def lines_of(file: BinaryIO) -> Iterator[bytes]:
    """A line that is too long comes in pieces, the first of which is refused."""
    return iter(partial(file.readline, LONGEST_LINE + 1), b"")


def trimmed(line: bytes) -> bytes:
    """Empty if the line is blank. Files that were joined may have a BOM on any line."""
    if len(line) > LONGEST_LINE:
        raise Fault("malformed", f"A line may have at most {LONGEST_LINE:,} bytes")
    return line.removeprefix(codecs.BOM_UTF8).strip(_BLANKS)


def read_json(text: bytes) -> Any:
    """The value, if it is one that a log may hold."""
    try:
        value = _strictly(text.decode())
    except ValueError as error:
        raise Fault("malformed", _why_not_json(text, error)) from None
    except RecursionError:
        raise _too_deep() from None
    if _may_be_deep(text):
        _require_shallow(value, DEEPEST)
    return value


def read_line(text: bytes) -> tuple[Entry, Fields, Secret | None]:
    """The entry, whose data is made canonical; that data's fields; and the secret."""
    line = _as_exported(text)
    return _parts(line) if line else as_entry(read_json(text))


def as_entry(value: object) -> tuple[Entry, Fields, Secret | None]:
    try:
        line = msgspec.convert(value, _Line)
        line.type.encode()
        return _parts(line)
    except msgspec.ValidationError as error:
        raise Fault("malformed", f"This is no entry: {reworded(str(error)[:200], whole='it')}") from None
    except UnicodeError:
        raise Fault("malformed", "A string holds half of a surrogate pair") from None


def _parts(line: _Line) -> tuple[Entry, Fields, Secret | None]:
    data, key, sig = Raw(jcs(line.data)), line.key or None, line.sig or None
    entry = Entry(line.stream, line.seq, line.at, line.by, line.type, line.v, data, line.hash, key, sig)
    return entry, line.data, None if line.secret is UNSET else line.secret


def starts_stream(line: bytes) -> bool:
    """A file may be divided before such a line, and its parts audited apart."""
    with suppress(Fault):
        return b"requires" in line and read_line(trimmed(line))[0].seq == 1
    return False


def is_cut(line: bytes, first: bool) -> bool:
    """Whether the file stops in the middle of what could have been an entry.

    If it is the `first`, nothing yet shows that the file is a log, so it must at least open as an entry does.
    """
    if line.endswith(b"\n") or len(line) > LONGEST_LINE:
        return False
    text = trimmed(line)
    opening = text[:200].translate(None, _BLANKS)
    openings = [b'{"%s"' % name.encode() for name in _Line.__struct_fields__] if first else [b"{"]
    if not any(opening.startswith(each) or each.startswith(opening) for each in openings):
        return False
    try:
        msgspec.json.decode(text.removesuffix(b"-"), type=Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return "truncated" in str(error)
    return False


def newer_format(text: bytes) -> str | None:
    """What a stream's first line asks for that this program lacks. The rest of it may be beyond this format."""
    try:
        data = msgspec.json.decode(text, type=_First).data
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    if data.format != FORMAT:
        return f"The log has format {quoted(data.format)}, and this program knows format {FORMAT}"
    with suppress(msgspec.DecodeError, UnicodeError):
        for feature in msgspec.json.decode(data.requires, type=list[str]):
            if feature not in KNOWN_FEATURES:
                return f"The log requires the feature {quoted(feature)}, which this program lacks"
    return None


class _Needs(Struct):
    format: int
    requires: Raw = Raw(b"[]")


class _First(Struct):
    data: _Needs


def _object(pairs: list[tuple[str, Any]]) -> Fields:
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise Fault("malformed", "A key is repeated within an object")
    if not "".join(fields).isascii():
        raise Fault("malformed", "An object has a key that is not ASCII")
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 17 or abs(number := int(digits)) >= 2**53:
        _no_integer(digits)
    return number


def _no_integer(text: str) -> NoReturn:
    raise Fault("malformed", f"A log's numbers are integers of magnitude below 2^53, and {quoted(text)} is not")


def _as_exported(text: bytes) -> _Line | None:
    """A quick reading of the usual line. One that is written back to the same bytes repeats no key."""
    if not text.isascii() or _LONG_NUMBER in text.translate(_OUTLINE):
        return None
    try:
        line = _quickly(text)
        if msgspec.json.encode(line) != text:
            return None
    except (msgspec.DecodeError, RecursionError):
        return None
    if _may_be_deep(text):
        _require_shallow([line.data, line.secret], DEEPEST)
    return line


_quickly = msgspec.json.Decoder(_Line, float_hook=_no_integer).decode  # lets a repeated key pass
_strictly = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_no_integer, parse_constant=_no_integer
).decode


def _why_not_json(text: bytes, error: ValueError) -> str:
    if text.startswith((b"```", b"#", b"//")):
        return "This line is a comment or a chat's code fence, and a log has only entries: delete the line"
    if isinstance(error, json.JSONDecodeError):
        ends = ", ended by LF" if b"\r" in text else ""
        return f"A log has one JSON object on each line{ends}, and this line is none: see character {error.pos + 1}"
    return "This line is not UTF-8"


def _may_be_deep(text: bytes) -> bool:
    return text.count(b"[") + text.count(b"{") > DEEPEST


def _require_shallow(value: object, room: int) -> None:
    if isinstance(value, dict | list):
        if not room:
            raise _too_deep()
        for item in value.values() if isinstance(value, dict) else value:
            _require_shallow(item, room - 1)


def _too_deep() -> Fault:
    return Fault("malformed", f"Arrays and objects may be nested {DEEPEST} deep at most")
