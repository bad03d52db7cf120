"""The Merkle tree of RFC 6962: growing it, which of its hashes make up a proof, and checking a proof.

A span is the leaves from `start` up to, but not including, `end`. It is complete if its length is a power of two. Each
leaf is stored with the hashes of the complete spans that end with it, shortest first, so no hash is ever rewritten.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from hashlib import sha256
from typing import NamedTuple

HASH_SIZE = 32
EMPTY_ROOT = sha256(b"").digest()
LARGEST_SIZE = 2**63 - 1


class Span(NamedTuple):
    start: int
    end: int

    def complete_parts(self) -> list["Span"]:
        """Longest first. The span must be that of a node in some tree."""
        parts, start = [], self.start
        while start < self.end:
            parts.append(Span(start, start := start + (1 << (self.end - start).bit_length() - 1)))
        return parts

    def hash_in(self, stored: bytes) -> bytes:
        """Of a complete span, among the hashes that are stored with its last leaf."""
        offset = ((self.end - self.start).bit_length() - 1) * HASH_SIZE
        return stored[offset : offset + HASH_SIZE]

    def halves(self) -> tuple["Span", "Span"]:
        middle = self.start + (1 << (self.end - self.start - 1).bit_length() - 1)
        return Span(self.start, middle), Span(middle, self.end)


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def joined(parts: Sequence[bytes]) -> bytes:
    """A span's hash, from those of its complete parts."""
    return reduce(lambda right, left: node_hash(left, right), reversed(parts)) if parts else EMPTY_ROOT


class TreeEdge:
    """All of a tree that is needed to add to it: the hashes of its complete parts."""

    def __init__(self, size: int = 0, parts: Iterable[bytes] = ()) -> None:
        self.size = size
        self.parts = list(parts)

    @property
    def root(self) -> bytes:
        return joined(self.parts)

    def add(self, leaf: bytes) -> bytes:
        """Returns the hashes to store with the leaf."""
        made, before = [leaf_hash(leaf)], self.size
        while before % 2:
            made.append(node_hash(self.parts.pop(), made[-1]))
            before //= 2
        self.parts.append(made[-1])
        self.size += 1
        return b"".join(made)


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The spans whose hashes prove that a tree has this leaf, from the leaf's sibling upwards."""
    spans, around = [], Span(0, size)
    while around.end - around.start > 1:
        left, right = around.halves()
        around, other = (left, right) if index < left.end else (right, left)
        spans.append(other)
    return spans[::-1]


def consistency_spans(old: int, size: int) -> list[Span]:
    """The spans whose hashes prove that a tree starts with the one of `old` leaves."""
    spans, around = [], Span(0, size)
    while 0 < old < around.end:
        left, right = around.halves()
        around, other = (left, right) if old <= left.end else (right, left)
        spans.append(other)
    if around.start:  # otherwise its hash is the old root, which the verifier has
        spans.append(around)
    return spans[::-1]


def includes(size: int, root: bytes, index: int, leaf: bytes, path: Sequence[bytes]) -> bool:
    if not 0 <= index < size or len(spans := inclusion_spans(index, size)) != len(path):
        return False
    found = leaf_hash(leaf)
    for span, other in zip(spans, path, strict=True):
        found = node_hash(other, found) if span.start < index else node_hash(found, other)
    return found == root


def extends(size: int, root: bytes, old_size: int, old_root: bytes, path: Sequence[bytes]) -> bool:
    if not 0 <= old_size <= size or len(spans := consistency_spans(old_size, size)) != len(path):
        return False
    if not old_size:
        return old_root == EMPTY_ROOT and (size > 0 or root == EMPTY_ROOT)
    steps = list(zip(spans, path, strict=True))
    old = new = steps.pop(0)[1] if steps and spans[0].end == old_size else old_root
    for span, other in steps:
        if span.start < old_size:
            old, new = node_hash(other, old), node_hash(other, new)
        else:
            new = node_hash(new, other)
    return (old, new) == (old_root, root)
