"""A packed stream: its blocks under one checksum. A read unpacks only the blocks that it needs."""

import zlib
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct, msgpack

from meldhall.store.packing.blocks import rows_in
from meldhall.store.row import Row

FORMAT = 1
# Stands for each entry of a damaged packed stream, which is then set aside, exported and audited as any damaged one is.
LOST = "This entry cannot be read: the row into which its stream was packed is damaged"

Block = tuple[int, bytes]  # with the seq of its last row

_read = msgpack.Decoder(tuple[int, list[Block]]).decode


class PackedStream(Struct, frozen=True, gc=False):
    """All the stream's rows up to `seq`."""

    stream: str
    seq: int
    data: bytes

    @classmethod
    def of(cls, stream: str, blocks: Sequence[Block]) -> "PackedStream":
        seq, body = blocks[-1][0], msgpack.encode((FORMAT, blocks))
        return cls(stream, seq, _checksum(stream, seq, body) + body)

    def blocks(self) -> list[Block] | None:
        """None if it is damaged."""
        if not isinstance(self.data, bytes):  # SQLite lets any column hold text
            return None
        if self.data[:4] != _checksum(self.stream, self.seq, body := self.data[4:]):
            return None
        try:
            version, blocks = _read(body)
        except msgspec.DecodeError:
            return None
        return blocks if version == FORMAT else None

    def rows(self) -> Iterator[Row]:
        """None at all if it is damaged."""
        for _, block in self.blocks() or ():
            yield from rows_in(self.stream, block)


def _checksum(stream: str, seq: int, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(f"{stream} {seq}".encode())).to_bytes(4)
