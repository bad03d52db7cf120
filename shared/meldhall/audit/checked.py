"""The streams in somebody's file, a log or a game record, checked so that they are safe to replay or to store."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

import msgspec
from msgspec import Struct

from meldhall.audit.lines import lines_of
from meldhall.audit.report import Report
from meldhall.audit.streams import Trust, audit_streams
from meldhall.audit.verifier import Verifier
from meldhall.history import History
from meldhall.log.entry import Entry
from meldhall.playback import Playback
from meldhall.record import MAX_BYTES, BadLine, read_record
from meldhall.refusal import Refusal
from meldhall.streams import Secret
from meldhall.table.kind import TABLE, summary
from meldhall.table.records import entries_of

Entries = list[tuple[Entry, Secret | None]]


class Checked(Struct, frozen=True):
    """`seen` counts the entries that can be pictured: all, but for those of a hand whose secrets are withheld."""

    entries: Entries
    history: History
    seen: int


def streams_in_log(lines: Iterable[bytes], trust: Trust, complete: bool = False) -> Iterator[Checked]:
    """Refuses at the first stream that fails or cannot be judged; with `complete`, if anything is missing too."""
    entries: Entries = []
    verifier = Verifier(trust)
    for found in audit_streams(lines, trust, lambda entry, secret: entries.append((entry, secret))):
        verifier.add(found)
        if not found.inquiry or verifier.has_failed or (complete and found.gaps):
            break
        yield _checked(entries.copy())
        entries.clear()
    _require_sound(verifier.report(), complete)


def _require_sound(report: Report, complete: bool) -> None:
    if failure := report.failure:
        raise Refusal("bad_log", f"The log fails its audit. {failure}")
    for gap in report.gaps:
        if gap.code == "unsupported":
            raise Refusal("bad_log", f"The log was written by a newer program. {gap.message}")
    for gap in report.gaps if complete else ():
        where = f" ({gap.stream})" if gap.stream else ""
        raise Refusal("bad_log", f"The log must be complete. {gap.message}{where}")


def tables_in(file: BinaryIO) -> Iterator[Checked]:
    """Of a log, or the one of a game record."""
    head = file.read(MAX_BYTES + 1)
    if head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        lines = chain(io.BytesIO(head + next(lines_of(file), b"")), lines_of(file))
        return (each for each in streams_in_log(lines, Trust()) if each.history.kind is TABLE)
    try:
        return iter([_checked(list(entries_of(read_record(head))))])
    except BadLine as bad:
        raise Refusal("bad_record", f"This is neither a log nor a legal game record: {bad}") from None


def no_such_table(table: str | None) -> Refusal:
    return Refusal("unknown_table", "The file has no table" + (f" {table}" if table else ""))


def replay_json(upload: bytes, table: str | None, hand: int, at: int | None) -> bytes:
    """The `Replay` of one hand of the named table, or of the first."""
    tables, chosen = [], None
    for each in tables_in(io.BytesIO(upload)):
        tables.append(summary(each.history.state))
        if not chosen and table in (None, each.history.stream):
            chosen = each
    if not chosen:
        raise no_such_table(table)
    playback = Playback(chosen.history.stream)
    playback.add(chosen.entries[: chosen.seen])
    hand = playback.hand_at(at) if at else hand
    start, last = playback.stretch(hand)
    return b"".join(playback.replay_json(hand, chosen.entries[start.seq : last], tuple(tables)))


def _checked(entries: Entries) -> Checked:
    history, seen = History(entries[0][0].stream), 0
    for entry, secret in entries:
        try:
            history = history.then(entry, secret)
        except msgspec.ValidationError as error:  # an extra field named `type` is sound, but is read as the event's tag
            raise Refusal("bad_log", f"Entry {entry.seq} of {entry.stream} cannot be replayed: {error}") from None
        if not (history.kind is TABLE and history.state.blind):
            seen = entry.seq
    return Checked(entries, history, seen)
