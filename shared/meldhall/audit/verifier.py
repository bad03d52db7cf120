"""A file's verdict, from the findings of its streams and from what holds between them."""

import dataclasses
import io
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from hashlib import sha256
from typing import BinaryIO

from msgspec.structs import replace

from meldhall.audit.bundles import Bundle, read_bundle
from meldhall.audit.inclusion import InclusionCheck
from meldhall.audit.lines import lines_of
from meldhall.audit.notes import Notes
from meldhall.audit.receipts import Receipt, accusation
from meldhall.audit.report import MOST_LISTED, Failure, Report, Verdict
from meldhall.audit.streams import Findings, Trust, audit_streams
from meldhall.files.kinds import wrong_file
from meldhall.files.unpacking import Contents, as_it_is
from meldhall.ledger.notes import WITNESS_KEY, read_vkey
from meldhall.log.entry import Entry
from meldhall.rules.cards import quoted
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Flag, Gap, StreamReport
from meldhall.stream.verifier import Fault, ParentVerifier, StreamVerifier, Unsupported


def verify(
    log: bytes | BinaryIO,
    *,
    keys: Iterable[str] = (),
    receipts: Iterable[Receipt] = (),
    proof: bytes | None = None,
    witnesses: Iterable[str] = (),
) -> Report:
    """Judge a log or a bundle, given as bytes or as a binary file. A fault in it is reported, never raised.

    If `keys` names any, in hex, no other may sign. The log must contain each of the `receipts`, and be the
    one that the `proof` shows to be in a ledger. Each of the `witnesses`, named by its vkey, must have cosigned that.
    """
    verifier = Verifier(trusting(keys, receipts, proof, witnesses))
    verifier.add_contents(as_it_is(io.BytesIO(log) if isinstance(log, bytes) else log))
    return verifier.report()


def audit_contents(contents: Contents, trust: Trust) -> Iterator[Findings]:
    """Any file is judged as a log. What it seems to be changes only the words of its failure."""
    for found in audit_streams(lines_of(contents.file), trust):
        if found.failure and contents.kind != "log" and (not found.last or contents.kind == "receipts"):
            message = wrong_file(contents.kind, "log")
            if contents.kind in ("json", "text"):  # it may be a log that is damaged past knowing
                message += f". {found.failure.message}"
            found.failure = replace(found.failure, message=message)
        yield found


def trusting(
    keys: Iterable[str], receipts: Iterable[Receipt] = (), proof: bytes | None = None, witnesses: Iterable[str] = ()
) -> Trust:
    named = frozenset(key.strip().lower() for key in keys)
    for key in named:
        if not re.fullmatch("[0-9a-f]{64}", key):
            raise Refusal("bad_key", f"A key is 64 hex digits, and {quoted(key)} is not")
    return Trust(named, frozenset(receipts), proof, tuple(read_vkey(vkey, WITNESS_KEY) for vkey in witnesses))


class Verifier:
    """Takes the findings of one file's streams, in order, wherever they were made."""

    def __init__(self, trust: Trust, is_erased: Callable[[str], bool] = lambda _: False) -> None:
        """The gap for an absent part that `is_erased` is kept out of the report, and goes to `excused`."""
        self.trust = trust
        self.excused: list[Gap] = []
        self._is_erased = is_erased
        self.done = False
        self.seen = _Ids()
        self._lines = self._entries = self._hands = self._tables = 0
        self._keys: dict[str, None] = {}
        self._receipts: set[Receipt] = set()
        self._flags: list[Flag] = []
        self._notes = Notes()
        self._gaps: list[Gap] = []
        self._unsupported = False
        self._failure: Failure | None = None
        self._streams: list[StreamReport] = []
        self._parents: list[tuple[str, ParentVerifier]] = []  # those whose parts may follow, the innermost last
        self._inclusion = InclusionCheck(trust, Bundle())

    @property
    def has_failed(self) -> bool:
        return self._failure is not None

    def add_contents(self, contents: Contents) -> None:
        """A whole file. A bundle's receipts and proof count as if the auditor had brought them."""
        if contents.bundle is not None:
            try:
                bundle, receipts = read_bundle(contents.bundle)
            except Fault as fault:
                self.add(Findings(failure=Failure(None, None, fault.code, str(fault), 1), is_final=True))
            except Unsupported as why:
                self.add(Findings(gaps=[Gap(None, None, "unsupported", str(why))], is_final=True))
            else:
                self.trust = dataclasses.replace(self.trust, receipts={*self.trust.receipts, *receipts})
                self._inclusion = InclusionCheck(self.trust, bundle)
        if not self.done:
            self.add_all(audit_contents(contents, self.trust))

    def add_all(self, findings: Iterable[Findings]) -> None:
        for found in findings:
            self.add(found)
            if self.done:
                return

    def add(self, found: Findings) -> None:
        if self.done:
            return
        self.done = found.is_final
        if failure := found.failure:
            self._failure = replace(failure, line=failure.line and self._lines + failure.line)
        self._lines += found.lines
        self._receipts |= found.receipts
        self._inclusion.show(found)
        if last := found.last:
            try:
                self._count(found, last)
                self._relate(found.verifier if not failure else None, last)
            except Fault as fault:
                self._failure = Failure(fault.stream or last.stream, fault.seq or last.seq, fault.code, str(fault))
                self.done = True
        self._note(found.gaps)

    def report(self, elsewhere: Collection[Receipt] = ()) -> Report:
        """The receipts in `elsewhere` are for streams that other files hold."""
        self._leave_parents()
        failure = self._failure or self._lack(elsewhere)
        inclusion, flags = None, self._flags
        try:
            inclusion = None if failure else self._inclusion.judge(self._keys, not (self._unsupported and self.done))
        except Fault as fault:
            failure = Failure(fault.stream, None, fault.code, str(fault))
        if inclusion and inclusion.key not in self._keys:
            flags = [*flags, Flag(inclusion.stream, 1, "key_changed", f"Another key signs the ledger: {inclusion.key}")]
        verdict: Verdict = "flagged" if flags else "verified"
        if failure:
            verdict = "failed"
        elif self._gaps:
            verdict = "unsupported" if self._unsupported else "incomplete"
        return Report(
            verdict=verdict,
            entries=self._entries,
            hands=self._hands,
            tables=self._tables,
            keys=list(self._keys),
            keys_checked=bool(self.trust.keys),
            receipts=len(self._receipts),
            flags=flags,
            gaps=self._gaps,
            failure=failure,
            streams=self._streams,
            notes=self._notes.all(),
            inclusion=inclusion,
        )

    def _count(self, found: Findings, last: Entry) -> None:
        if last.stream in self.seen:
            raise Fault("repeated_stream", "The file has this stream already", seq=1)
        self.seen.add(last.stream)
        self._entries += last.seq
        flags = list(found.verifier.flags) if found.verifier else []
        for key, seq in found.keys.items():
            if self._keys and key not in self._keys:
                flags.append(Flag(last.stream, seq, "key_changed", f"Another key signs here: {key}"))
            self._keys[key] = None
        self._flags += sorted(flags, key=lambda flag: flag.seq)
        if found.verifier:
            self._notes.add(found.verifier)
            stream = found.verifier.report(last)
            self._hands += stream.hands
            self._tables += stream.kind == "table"
            if len(self._streams) < MOST_LISTED:
                self._streams.append(self._parents[-1][1].amended(stream) if self._parents else stream)

    def _relate(self, verifier: StreamVerifier | None, last: Entry) -> None:
        if verifier is None:
            return
        if isinstance(verifier, ParentVerifier):
            self._leave_parents(verifier.depth)
        name, parent = self._parents[-1] if self._parents else (None, None)
        if parent:
            parent.admit(verifier, last)
        if verifier.owner not in (None, name) and verifier.owner in self.seen and not self._unsupported:
            if isinstance(verifier, ParentVerifier):
                raise Fault(
                    "wrong_event", "An event stands among those of the season that it names, and this does not", 1
                )
            raise Fault(
                "wrong_table", "A table stands among those of the tournament that it names, and this does not", 1
            )
        if isinstance(verifier, ParentVerifier):
            self._parents.append((last.stream, verifier))

    def _leave_parents(self, depth: float = math.inf) -> None:
        """Those that cannot have a part of this depth."""
        while self._parents and self._parents[-1][1].depth <= depth:
            _, parent = self._parents.pop()
            if not self._failure and not self._unsupported:
                for part, gap in parent.absent():
                    if not self._is_erased(part):
                        self._note([gap])
                    elif len(self.excused) < MOST_LISTED:
                        self.excused.append(replace(gap, message=f"{gap.message}: the operator has erased it"))

    def _note(self, gaps: Iterable[Gap]) -> None:
        for gap in gaps:
            first_unsupported = gap.code == "unsupported" and not self._unsupported
            self._unsupported |= first_unsupported
            if len(self._gaps) < MOST_LISTED or first_unsupported:
                self._gaps.append(gap)

    def _lack(self, elsewhere: Collection[Receipt]) -> Failure | None:
        for receipt in sorted(self.trust.receipts):
            where = receipt.stream, receipt.seq
            if not receipt.is_genuine:
                return Failure(*where, "bad_receipt", "The receipt's own signature does not hold, so it proves nothing")
            excused = receipt in elsewhere and receipt.stream not in self.seen
            if receipt not in self._receipts and not excused and not (self._unsupported and self.done):
                lacking = "A receipt shows that this entry was signed, and the log lacks it"
                keys = {*self._keys, *self.trust.keys} or {receipt.key}  # a file without entries has none to compare
                return Failure(*where, "receipt", accusation(receipt, keys, lacking))
        if not self._entries and not self._gaps:
            return Failure(None, None, "no_entries", wrong_file("empty", "log"))
        return None


class _Ids:
    """A set of streams' ids at 12 bytes each: the only memory that every table of a file takes."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytearray] = {}

    def add(self, stream: str) -> None:
        digest = sha256(stream.encode()).digest()
        self._buckets.setdefault(digest[-1], bytearray()).extend(digest[:12])

    def __contains__(self, stream: object) -> bool:
        digest = sha256(str(stream).encode()).digest()
        return digest[:12] in self._buckets.get(digest[-1], b"")
