"""Consecutive rows of one stream as a few bytes, and back, exactly.

What can be computed again is left out: each entry's stream, seq and hash, and the id of an ordinary move's command. A
row that would not come back as it was, such as a damaged one, is kept whole. Stored blocks depend on every detail here,
so this module has its own copy of the entry's format and of the commands' ids, which must never change.
"""

import re
import zlib
from collections.abc import Iterable
from hashlib import sha256
from itertools import chain

import msgspec
from msgspec import Struct, json, msgpack

from meldhall.log.entry import GENESIS, read_entry
from meldhall.store.row import Row

Kind = tuple[str, str, int, str | None]  # an entry's `by`, `type`, `v` and `key`

_COMPUTED = "="  # in place of a command's id
_HEX = re.compile("([0-9a-f]{32})")  # random digits, which take half the room as bytes and do not compress
_HASH = re.compile('"hash":"([0-9a-f]{64})"')
_SEPARATORS = re.compile("[\0\t\n]")
_MOVES = {"drew": "draw", "passed": "pass", "took": "take", "discarded": "discard "}


class _Whole(Struct, array_like=True):
    """A row as it is, and the hash that the next one follows."""

    row: Row
    hash: str


class _Columns(Struct, array_like=True):
    """`text` has a line for each row: its kind, data, signature, secret and command, with a NUL for 32 hex digits."""

    first: int  # seq
    previous: str  # hash
    kinds: list[Kind]
    waits: list[int]  # since the entry before
    whole: dict[int, _Whole]  # by position in the block
    text: str


class _Signed(Struct, gc=False):
    after: int
    move: str
    sig: str


class _Play(Struct, gc=False):
    seat: int
    card: str = ""
    signed: _Signed | None = None


_read_play = json.Decoder(_Play).decode
_read_columns = msgpack.Decoder(_Columns).decode
_read_block = msgpack.Decoder(tuple[bytes, bytes]).decode


class BlockWriter:
    """Takes the rows one at a time, so that the caller can rest between them."""

    def __init__(self, stream: str, first: int, previous: str = GENESIS) -> None:
        self.hash = previous  # of the last row so far
        self._stream = stream
        self._columns = _Columns(first, previous, [], [], {}, "")
        self._kinds: dict[Kind, int] = {}
        self._lines: list[str] = []
        self._next, self._at = first, 0

    def add(self, row: Row) -> None:
        if not self._add_compactly(row):
            self.hash = [self.hash, *_HASH.findall(row.entry)][-1]
            self._columns.whole[len(self._lines)] = _Whole(row, self.hash)
            self._columns.waits.append(0)
            self._lines.append("")
        self._next = row.seq + 1

    def block(self) -> bytes:
        parts = _HEX.split("\n".join(self._lines))
        self._columns.kinds, self._columns.text = list(self._kinds), "\0".join(parts[::2])
        return msgpack.encode((zlib.compress(msgpack.encode(self._columns)), bytes.fromhex("".join(parts[1::2]))))

    def _add_compactly(self, row: Row) -> bool:
        try:
            entry = read_entry(row.entry)
        except (msgspec.DecodeError, RecursionError):
            return False
        kind, data, sig = (entry.by, entry.type, entry.v, entry.key), bytes(entry.data).decode(), entry.sig or ""
        fields = [data, sig, row.secret or "", row.command or ""]
        if (
            row.seq != self._next
            or not (0 <= entry.at < 2**63 and 0 <= entry.v < 2**63)
            or row.secret == ""
            or row.command in ("", _COMPUTED)
            or _SEPARATORS.search("".join(fields))
            or _entry(self._stream, row.seq, entry.at, kind, data, sig, self.hash) != (row.entry, entry.hash)
        ):
            return False
        if row.command and row.command == _move_id(self._stream, row.seq, entry.type, data):
            fields[-1] = _COMPUTED
        self._lines.append("\t".join([str(self._kinds.setdefault(kind, len(self._kinds))), *fields]))
        self._columns.waits.append(entry.at - self._at)
        self._at, self.hash = entry.at, entry.hash
        return True


def rows_in(stream: str, block: bytes) -> Iterable[Row]:
    compressed, digits = _read_block(block)
    columns = _read_columns(zlib.decompress(compressed))
    between = columns.text.split("\0")
    text = "".join(chain.from_iterable(zip(between, [*digits.hex(" ", 16).split(), ""], strict=True)))
    seq, at, digest = columns.first, 0, columns.previous
    for position, (line, wait) in enumerate(zip(text.split("\n"), columns.waits, strict=True)):
        if not line:
            whole = columns.whole[position]
            seq, digest = whole.row.seq + 1, whole.hash
            yield whole.row
            continue
        number, data, sig, secret, command = line.split("\t")
        kind, at = columns.kinds[int(number)], at + wait
        entry, digest = _entry(stream, seq, at, kind, data, sig, digest)
        made_by = _move_id(stream, seq, kind[1], data) if command == _COMPUTED else command or None
        yield Row(seq, entry, secret or None, made_by)
        seq += 1


def _entry(stream: str, seq: int, at: int, kind: Kind, data: str, sig: str, previous: str) -> tuple[str, str]:
    """Its JSON and its hash."""
    by, name, v, key = kind
    hashed = f'{{"at":{at},"by":"{by}","data":{data},"seq":{seq},"stream":"{stream}","type":"{name}","v":{v}}}'
    digest = sha256(bytes.fromhex(previous) + hashed.encode()).hexdigest()
    signed = f',"key":"{key}","sig":"{sig}"' if key else ""
    start = f'{{"stream":"{stream}","seq":{seq},"at":{at},"by":"{by}","type":"{name}","v":{v}'
    return f'{start},"data":{data},"hash":"{digest}"{signed}}}', digest


def _move_id(stream: str, seq: int, name: str, data: str) -> str | None:
    """The id that the command of this play most likely had. The writer checks the guess, and keeps any other id."""
    try:
        play = _read_play(data)
    except (msgspec.DecodeError, RecursionError):
        return None
    if signed := play.signed:
        asked = (
            f'["{stream}",{{"after":{signed.after},"generation":0,"key":null,"move":"{signed.move}","rekey":null,'
            f'"seat":{play.seat},"sig":"{signed.sig}","type":"signed_move"}}]'
        )
    elif move := _MOVES.get(name):
        asked = f'["{stream}",{play.seat},{seq - 1},"{move}{play.card if name == "discarded" else ""}"]'
    else:
        return None
    return sha256(asked.encode()).hexdigest()[:32]
