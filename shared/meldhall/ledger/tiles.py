"""Tiles (C2SP `tlog-tiles`): the tree's hashes and its leaves in runs of 256, and their paths."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from meldhall.ledger.fields import Malformed
from meldhall.ledger.tree import Span

WIDTH = 256
_PATH = re.compile(r"(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,6}[0-9]{3})(?:\.p/([0-9]{1,3}))?")


class Tile(NamedTuple):
    """Without a `level` it holds leaves, and with one hashes."""

    level: int | None
    number: int
    width: int = WIDTH

    @property
    def path(self) -> str:
        digits = f"{self.number:,}".split(",")
        name = "/".join(f"x{group:0>3}" for group in digits[:-1]) + "/" * (len(digits) > 1) + f"{digits[-1]:0>3}"
        return f"{'entries' if self.level is None else self.level}/{name}" + f".p/{self.width}" * (self.width < WIDTH)

    @property
    def spans(self) -> list[Span]:
        length, first = WIDTH ** (self.level or 0), self.number * WIDTH
        return [Span(each * length, (each + 1) * length) for each in range(first, first + self.width)]


def tile_at(path: str) -> Tile | None:
    """None unless the path is the one spelling of a tile's."""
    if not (found := _PATH.fullmatch(path)):
        return None
    level, number = None if found[1] == "entries" else int(found[1]), int(re.sub("[x/]", "", found[2]))
    tile = Tile(level, number, int(found[3] or WIDTH))
    return tile if tile.path == path and tile.width and (level or 0) < 64 else None


def write_leaves(leaves: Iterable[bytes]) -> bytes:
    return b"".join(len(leaf).to_bytes(2) + leaf for leaf in leaves)


def read_leaves(data: bytes, count: int) -> list[bytes]:
    leaves, at = list[bytes](), 0
    while at < len(data) and len(leaves) < count:
        leaves.append(data[at + 2 : (at := at + 2 + int.from_bytes(data[at : at + 2]))])
    if at != len(data) or len(leaves) != count:
        raise Malformed(f"The tile does not hold exactly {count} leaves")
    return leaves
