"""From an event to its entry in the log, and telling an entry's event without decoding it."""

import msgspec
from msgspec import Raw

from meldhall.log.canonical import jcs
from meldhall.log.entry import Entry, Signer, chain_hash, read_entry
from meldhall.stream.event import Event


def data_of(event: Event) -> bytes:
    fields = msgspec.to_builtins(event)
    del fields["type"]
    return jcs(fields)


def seal(event: Event, stream: str, seq: int, at: int, previous: str, signer: Signer) -> Entry:
    """The entry for an event: hashed into the chain, and signed if the event says so."""
    name, data = event.name(), Raw(data_of(event))
    digest = chain_hash(previous, stream, seq, at, event.by, name, event.v, data)
    if not event.signed:
        return Entry(stream, seq, at, event.by, name, event.v, data, digest)
    return Entry(stream, seq, at, event.by, name, event.v, data, digest, signer.key, signer.sign(stream, seq, digest))


def is_entry_of(line: str | bytes, event: type[Event]) -> bool:
    """Whether the line is an entry of that event's type. False if the line is damaged."""
    try:
        return read_entry(line).type == event.name()
    except (msgspec.DecodeError, RecursionError):
        return False
