"""Small made-up streams for the stores' tests. The hash of a stream's head is `h` and its seq."""

from collections import defaultdict

from meldhall.store.interface import Append, Projection, Row
from meldhall.store.snapshot import read_snapshot
from meldhall.stream.stream_type import Listing


def row(seq, by="a"):
    return Row(seq, f'{{"seq":{seq},"by":"{by}"}}', None, f"{seq:032x}")


def projection(stream, seq, *, due=None, listing=None):
    return Projection(stream, seq, f"h{seq}", None if due is None else "referee", due, listing)


def append(stream, first=1, count=1, *, by="a", previous=None, **projected):
    rows = [row(seq, by) for seq in range(first, first + count)]
    return Append(previous or f"h{first - 1}", rows, projection(stream, rows[-1].seq, **projected))


def listing(opened_at=1, *players, kind="table", rules="basic", ended=False, summary="{}"):
    return Listing(kind, rules, ended, opened_at, players, summary)


async def backed_up(location):
    """The rows of entries that a backup would hold."""
    parts = defaultdict(list)
    await read_snapshot(location, lambda part, rows: parts[part].extend(rows))
    return [row[:5] for row in parts["entries"]]
