"""A leaf: what the ledger says of a finished stream."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import msgspec

from meldhall.ledger.fields import Malformed
from meldhall.log.canonical import jcs
from meldhall.stream.erasure import ERASED

Leaf = dict[str, Any]

UNLISTED = "unlisted"  # the type that stands in for any other where a stream's id must stay secret


def leaf_of(noun: str, stream: str, seq: int, last_hash: str, at: int, fields: Mapping[str, object]) -> Leaf:
    """`fields` are those that the stream's type adds."""
    return {"type": noun, "stream": stream, "seq": seq, "hash": last_hash, "at": at, **fields}


def unlisted_leaf(stream: str, last_hash: str, at: int) -> Leaf:
    return {"type": UNLISTED, "tag": tag_of(stream), "hash": last_hash, "at": at}


def erased_leaf(stream: str, at: int, *, is_account: bool = False, is_unlisted: bool = False) -> Leaf:
    """It has no `hash`, so that nobody takes it for a second end of the stream."""
    named = {"tag": tag_of(stream)} if is_unlisted else {"player" if is_account else "stream": stream}
    return {"type": ERASED, **named, "at": at}


def erased_by(leaf: Leaf) -> str | None:
    """The tag of the table, tournament or account whose erasure the leaf records. None for any other leaf."""
    if leaf.get("type") != ERASED:
        return None
    if isinstance(stream := leaf.get("stream") or leaf.get("player"), str):
        return tag_of(stream)
    return tag if isinstance(tag := leaf.get("tag"), str) else None


def tag_of(stream: str) -> str:
    return sha256(stream.encode()).hexdigest()


def subject_of(leaf: Leaf) -> str | None:
    """The tag of the stream whose end the leaf records, whether or not that is unlisted. None for any other leaf."""
    if leaf.get("type") == UNLISTED:
        return tag if isinstance(tag := leaf.get("tag"), str) else None
    return tag_of(stream) if isinstance(stream := leaf.get("stream"), str) and "hash" in leaf else None


def difference(given: Leaf, right: Leaf) -> str | None:
    """The first field in which a leaf is not the `right` one for its stream. Unknown fields are passed over."""
    if given.get("type") == UNLISTED and right.get("rated"):
        return "type"  # which would keep a rated match out of the ratings
    names = ("hash", "at") if given.get("type") == UNLISTED else right
    return next((name for name in names if name not in given or jcs(given[name]) != jcs(right[name])), None)


def read_leaf(data: bytes | str) -> Leaf:
    """Only canonical JSON is taken, so that no two readers can understand a leaf differently."""
    try:
        leaf = msgspec.json.decode(data, type=Leaf)
        if jcs(leaf) == (data.encode() if isinstance(data, str) else data):
            return leaf
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    raise Malformed("A leaf must be an object in canonical JSON")
