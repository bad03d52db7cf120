"""The audit of each stream by itself: the chain, the signatures and the shape of every event."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from meldhall.audit.lines import Fields, is_cut, newer_format, read_line, trimmed
from meldhall.audit.receipts import Receipt, accusation
from meldhall.audit.report import Failure
from meldhall.catalogue.stream_types import KNOWN_FEATURES, STREAM_TYPES, must_be_signed
from meldhall.ledger.notes import NoteKey
from meldhall.log.entry import FORMAT, GENESIS, Entry, chain_hash, signature_holds
from meldhall.rules.cards import quoted
from meldhall.stream.event import Event, Secret
from meldhall.stream.report import Gap
from meldhall.stream.validation_words import reworded
from meldhall.stream.verifier import Fault, StreamVerifier, Unsupported

_STARTED_BY = {stream_type.events[0].name(): stream_type for stream_type in STREAM_TYPES}
_EVENTS = {
    stream_type: {(event.name(), event.v): event for event in stream_type.events} for stream_type in STREAM_TYPES
}
_KNOWN = {name for events in _EVENTS.values() for name in events}
_AUTHORS = {event.by for stream_type in STREAM_TYPES for event in stream_type.events}

OnEntry = Callable[[Entry, Secret | None], None]


@dataclass(frozen=True)
class Trust:
    """What the auditor brings: the only keys that may sign, if any are named, and the receipts to look for.

    With a `proof` the log must be in a ledger, whose checkpoint each of the `witnesses` has cosigned.
    """

    keys: Collection[str] = ()
    receipts: Collection[Receipt] = ()
    proof: bytes | None = None
    witnesses: Sequence[NoteKey] = ()


@dataclass
class Findings:
    """Of one stream. Its lines, and a failure's, are counted from the end of the stream before."""

    lines: int = 0
    last: Entry | None = None  # that was found to hold
    verifier: StreamVerifier | None = None  # none unless every event was understood
    keys: dict[str, int] = field(default_factory=dict)  # each with the seq of its first signature
    receipts: set[Receipt] = field(default_factory=set)
    gaps: list[Gap] = field(default_factory=list)
    failure: Failure | None = None
    is_final: bool = False  # nothing after it can be read


def audit_streams(lines: Iterable[bytes], trust: Trust, on_entry: OnEntry | None = None) -> Iterator[Findings]:
    """`lines` keep their line ends. `on_entry` is shown each entry that has passed. A failure ends the audit."""
    audit = _StreamAudit(trust, on_entry)
    for line in lines:
        entry, text = None, b""
        try:
            if text := trimmed(line):
                entry, fields, secret = read_line(text)
                if entry.seq == 1 and audit.found.last:
                    yield audit.close()
                    audit = _StreamAudit(trust, on_entry)
                audit.take(entry, fields, secret)
            audit.found.lines += 1
        except Fault as fault:
            audit.stop(fault, line, text, entry)
            break
    yield audit.close()


class _StreamAudit:
    def __init__(self, trust: Trust, on_entry: OnEntry | None) -> None:
        self.found = Findings()
        self._trust = trust
        self._on_entry = on_entry
        self._receipts: dict[int, list[Receipt]] = {}
        self._events: dict[tuple[str, int], type[Event]] = {}
        self._vouched = 0  # the seq of the last signature
        self._understood = True

    def take(self, entry: Entry, fields: Fields, secret: Secret | None) -> None:
        found = self.found
        if entry.by not in _AUTHORS and (entry.type, entry.v) in _KNOWN:  # a newer event may have a newer author
            raise Fault("malformed", f"This is no entry: no worker is called {entry.by}")
        if entry.seq == 1:
            self._begin(entry, fields)
        self._require_chained(entry)
        self._require_signed(entry)
        if self._understood:
            try:
                self._judge(entry, fields, secret)
            except Unsupported as why:
                # The chain is still followed, since an entry that was tampered with must not pass for a newer one.
                self._understood, found.verifier = False, None
                found.gaps.append(Gap(entry.stream, entry.seq, "unsupported", str(why)))
        for receipt in self._receipts.get(entry.seq, ()):
            if receipt.hash != entry.hash:
                rewritten = "A receipt has another hash for this entry: the history has been rewritten"
                raise Fault("receipt", accusation(receipt, {*found.keys, entry.key or ""}, rewritten))
            found.receipts.add(receipt)
        if entry.key:
            found.keys.setdefault(entry.key, entry.seq)
            self._vouched = entry.seq
        found.last = entry

    def stop(self, fault: Fault, line: bytes, text: bytes, entry: Entry | None) -> None:
        """The line fails, unless it is merely cut short or starts a stream of a newer format."""
        found, last = self.found, self.found.last
        found.is_final = True
        midway = last and not (found.verifier and found.verifier.finished)
        stream, seq = (
            (entry.stream, entry.seq) if entry else (last.stream, last.seq + 1) if last and midway else (None, None)
        )
        if not entry and is_cut(line, first=not last):
            found.gaps.append(Gap(stream, seq, "cut", "The file stops in the middle of a line"))
        elif (not entry or not last) and (lack := newer_format(text)):
            found.gaps.append(Gap(entry.stream if entry else None, 1, "unsupported", lack))
        else:
            number = None if fault.seq else found.lines + 1
            found.failure = Failure(stream, fault.seq or seq, fault.code, str(fault), number)

    def close(self) -> Findings:
        found, last = self.found, self.found.last
        if last and found.verifier and found.verifier.must_end and not found.verifier.finished and not found.failure:
            noun = found.verifier.report(last).kind
            gaps = [Gap(last.stream, last.seq, "unfinished", f"The log stops before the end of the {noun}")]
            if count := last.seq - self._vouched:
                entries = "entry is" if count == 1 else f"{count:,} entries are"
                gaps.append(
                    Gap(
                        last.stream,
                        self._vouched + 1,
                        "unvouched",
                        f"The last {entries} not yet vouched for by a signature",
                    )
                )
            found.gaps[:0] = [*gaps, *found.verifier.gaps()]
        return found

    def _begin(self, entry: Entry, fields: Fields) -> None:
        required = fields.get("requires")
        known = isinstance(required, list) and all(feature in KNOWN_FEATURES for feature in required)
        if type(fields.get("format")) is not int or fields["format"] != FORMAT or not known:
            raise Fault("bad_data", "A stream's first entry must give its format and a list of what it requires")
        for receipt in self._trust.receipts:
            if receipt.stream == entry.stream and receipt.is_genuine:
                self._receipts.setdefault(receipt.seq, []).append(receipt)

    def _require_chained(self, entry: Entry) -> None:
        last = self.found.last
        if entry.seq != 1 and (not last or entry.stream != last.stream):
            raise Fault("out_of_order", "A stream's entries stand together and start at 1, and this one stands apart")
        if last and entry.seq != last.seq + 1:
            raise Fault("out_of_order", f"Entry {last.seq + 1} should follow entry {last.seq}")
        previous = last.hash if last else GENESIS
        digest = chain_hash(previous, entry.stream, entry.seq, entry.at, entry.by, entry.type, entry.v, entry.data)
        if digest != entry.hash:
            raise Fault(
                "bad_hash", "The hash does not follow from this entry and the one before: something was changed"
            )
        if last and entry.at < last.at:
            raise Fault("bad_time", "Its time is earlier than that of the entry before")

    def _require_signed(self, entry: Entry) -> None:
        if not must_be_signed(entry):
            if entry.key or entry.sig:
                raise Fault("stray_signature", f"This entry by {entry.by} has no key and no signature")
        elif not entry.key or not entry.sig:
            raise Fault("missing_signature", f"An entry by {entry.by} needs a key and a signature")
        elif not signature_holds(entry.key, entry.sig, entry.stream, entry.seq, entry.hash):
            raise Fault("bad_signature", "The signature is not one that this key made of this entry")
        elif self._trust.keys and entry.key not in self._trust.keys:
            raise Fault("untrusted_key", f"It is signed with {entry.key}, which is not among the keys to trust")

    def _judge(self, entry: Entry, fields: Fields, secret: Secret | None) -> None:
        verifier = self.found.verifier
        if verifier and verifier.finished:
            raise Fault("out_of_place", "Nothing may follow the entry that ends a stream")
        stream_type = None if verifier else _STARTED_BY.get(entry.type)
        if stream_type:
            self._events = _EVENTS[stream_type]
            if stream_type.feature and stream_type.feature not in fields.get("requires", ()):
                raise Fault("bad_data", f"A {stream_type.noun} must require the feature {stream_type.feature}")
        event = self._event(entry, fields)
        if secret is not None and (entry.seq == 1 or not event.has_secret):
            raise Fault("stray_secret", f"No secret belongs on {entry.type}")
        try:
            if verifier:
                verifier.take(entry, event, secret)
            elif stream_type:
                self.found.verifier = stream_type.verifier(entry, event)
        except (Fault, Unsupported):
            raise
        except Exception as error:  # A file is anybody's, so a hole in the checks must fail the log, not the program.
            raise Fault("unreplayable", f"This entry cannot be replayed ({quoted(error)})") from error
        if self._on_entry:
            self._on_entry(entry, secret)

    def _event(self, entry: Entry, fields: Fields) -> Event:
        shape = self._events.get((entry.type, entry.v))
        if shape is None:
            if (entry.type, entry.v) in _KNOWN:
                raise Fault("out_of_place", f"{entry.type} cannot stand here")
            raise Unsupported(f"This program knows no event {quoted(entry.type)} of version {entry.v}")
        if entry.by != shape.by:
            raise Fault("wrong_author", f"{entry.type} is written by {shape.by}, not by {entry.by}")
        for name in shape.always_given:
            if name not in fields:
                raise Fault("bad_data", f"An entry by {entry.by} names its {name}, or null")
        fields.pop("type", None)  # an extra field like any other, which msgspec would take for the event's tag
        try:
            return msgspec.convert(fields, shape)
        except msgspec.ValidationError as error:
            why = reworded(str(error)[:200], whole="it")
            raise Fault("bad_data", f"This is not the data of {entry.type}: {why}") from None
