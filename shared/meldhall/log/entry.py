"""A log entry: its fields, its place in the hash chain, and its signature."""

from hashlib import sha256
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from meldhall.log.canonical import jcs
from meldhall.log.signatures import SigningKey, is_signed_by

FORMAT = 1
GENESIS = "00" * 32  # the hash before a stream's first entry
STREAM_ID = "[a-z0-9_-]{1,64}"  # as part of a regular expression

StreamId = Annotated[str, Meta(pattern=rf"^{STREAM_ID}$(?!\n)", min_length=1, max_length=64)]
Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64, description="32 bytes in lower-case hex")]


class Entry(Struct, frozen=True, gc=False, omit_defaults=True):
    """The public part of an entry. `data` stays JSON until its type is known."""

    stream: str
    seq: int
    at: int
    by: str
    type: str
    v: int
    data: Raw
    hash: str
    key: str | None = None
    sig: str | None = None


read_entry = msgspec.json.Decoder(Entry).decode
write_entry = msgspec.json.Encoder().encode


class Signer(SigningKey):
    """An installation's key."""

    def sign(self, stream: str, seq: int, digest: str) -> str:
        return self.sign_bytes(_signed_text(stream, seq, digest))


def chain_hash(previous: str, stream: str, seq: int, at: int, by: str, name: str, v: int, data: object) -> str:
    hashed = {"at": at, "by": by, "data": data, "seq": seq, "stream": stream, "type": name, "v": v}
    return sha256(bytes.fromhex(previous) + jcs(hashed)).hexdigest()


def follows(entry: Entry, previous: str) -> bool:
    """Whether the entry's hash is right after `previous`, however its data was spaced or ordered."""
    data = msgspec.json.decode(entry.data)
    return entry.hash == chain_hash(previous, entry.stream, entry.seq, entry.at, entry.by, entry.type, entry.v, data)


def signature_holds(key: str, sig: str, stream: str, seq: int, digest: str) -> bool:
    return is_signed_by(key, sig, _signed_text(stream, seq, digest))


def _signed_text(stream: str, seq: int, digest: str) -> bytes:
    return jcs(["meldhall/1/entry", stream, seq, digest])
