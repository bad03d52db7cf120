"""The streams in somebody's log, checked so that they are safe to replay or to store."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from meldhall.audit.lines import lines_of
from meldhall.audit.report import Report
from meldhall.audit.streams import Trust, audit_streams
from meldhall.audit.verifier import Verifier
from meldhall.catalogue.stream_types import empty_history
from meldhall.files.kinds import Wanted, wrong_file
from meldhall.files.unpacking import Contents
from meldhall.log.entry import Entry
from meldhall.stream.event import Secret
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Gap
from meldhall.table.stream_type import TABLE

Entries = list[tuple[Entry, Secret | None]]


class Checked(Struct, frozen=True):
    """`seen` counts the entries that can be pictured: all, but for those of a hand whose secrets are withheld."""

    entries: Entries
    history: History
    seen: int
    gaps: Sequence[Gap]


def require_log(contents: Contents, wanted: Wanted) -> None:
    if contents.kind != "log":
        # Programs know a refused file that opens with a brace as a bad log, and any other as a bad record.
        is_braced = contents.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and not contents.is_unpacked
        raise Refusal("bad_log" if is_braced else "bad_record", wrong_file(contents.kind, wanted))


def streams_in_log(log: Contents, trust: Trust, complete: bool = False) -> Iterator[Checked]:
    """Refuses at the first stream that fails or cannot be judged; with `complete`, if anything is missing too."""
    entries: Entries = []
    verifier = Verifier(trust)
    for found in audit_streams(lines_of(log.file), trust, lambda entry, secret: entries.append((entry, secret))):
        verifier.add(found)
        if not found.verifier or verifier.has_failed or (complete and found.gaps):
            break
        yield checked(entries.copy(), found.gaps)
        entries.clear()
    _require_sound(verifier.report(), complete)


def _require_sound(report: Report, complete: bool) -> None:
    if failure := report.failure:
        raise Refusal("bad_log", f"The log fails its audit. {failure}")
    for gap in report.gaps:
        if gap.code == "unsupported":
            raise Refusal("bad_log", f"The log was written by a newer program. {gap.message}")
    if not report.entries:
        raise Refusal("bad_log", "This log is cut short within its first entry. Download it again")
    for gap in report.gaps if complete else ():
        where = f" ({gap.stream})" if gap.stream else ""
        raise Refusal("bad_log", f"The log must be complete. {gap.message}{where}")


def checked(entries: Entries, gaps: Sequence[Gap] = ()) -> Checked:
    history, seen = empty_history(entries[0][0].stream), 0
    for entry, secret in entries:
        try:
            history = history.then(entry, secret)
        except msgspec.ValidationError as error:  # an extra field named `type` is sound, but is read as the event's tag
            raise Refusal("bad_log", f"Entry {entry.seq} of {entry.stream} cannot be replayed: {error}") from None
        if not (history.stream_type is TABLE and history.state.blind):
            seen = entry.seq
    return Checked(entries, history, seen, gaps)
