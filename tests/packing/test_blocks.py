"""A block gives back exactly the rows that it was given, whatever they are."""

import sqlite3
from base64 import b64decode
from contextlib import closing
from hashlib import sha256
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path
from random import Random

from msgspec import json
from msgspec.structs import replace

from meldhall.store.interface import Row
from meldhall.store.packing.blocks import BlockWriter, rows_in
from meldhall.store.packing.packed_stream import PackedStream

RELEASED = Path(__file__).parents[1] / "release/format-1/home/meldhall.sqlite"


def released_streams():
    with closing(sqlite3.connect(f"{RELEASED.as_uri()}?immutable=1", uri=True)) as db:
        rows = db.execute("SELECT * FROM events ORDER BY stream, seq").fetchall()
    return {stream: list(starmap(Row, (row[1:] for row in own))) for stream, own in groupby(rows, itemgetter(0))}


def written(stream, rows):
    writer = BlockWriter(stream, rows[0].seq)
    for row in rows:
        writer.add(row)
    return writer


def test_every_stream_that_the_release_stored_comes_back_and_no_row_is_kept_whole():
    for stream, rows in released_streams().items():
        writer = written(stream, rows)
        assert list(rows_in(stream, writer.block())) == rows
        assert not writer._columns.whole


def test_damaged_rows_come_back_as_they_were():
    random, streams = Random(1), list(released_streams().items())
    odd = ["", "=", "\0", "\t", "\n", " ", '"', "é🂡", "9" * 30, "a" * 32, "-", "\\u0041", "null", "[" * 2_000]
    for _ in range(400):
        stream, rows = random.choice(streams)
        rows = rows[:12]
        for _ in range(random.randint(1, 3)):
            place, field = random.randrange(len(rows)), random.choice(("entry", "entry", "secret", "command", "seq"))
            if field == "seq":
                rows = rows[:place] + rows[place + 1 :] or rows
                continue
            text = getattr(rows[place], field) or ""
            start = random.randint(0, len(text))
            changed = text[:start] + random.choice(odd) + text[start + random.choice((0, 1, 999)) :]
            rows[place] = replace(rows[place], **{field: changed})
        assert list(rows_in(stream, written(stream, rows).block())) == rows


def test_any_changed_byte_and_any_other_streams_bytes_are_found():
    stream, rows = next(iter(released_streams().items()))
    packed = PackedStream.of(stream, [(2, written(stream, rows[:2]).block())])
    assert list(packed.rows()) == rows[:2]
    for place in range(len(packed.data)):
        data = bytearray(packed.data)
        data[place] ^= 1
        assert replace(packed, data=bytes(data)).blocks() is None
    assert replace(packed, stream="other").blocks() is None


def test_what_format_1_packed_still_unpacks():
    """The file is never made again. Its stream has moves that are signed and moves that are not."""
    stream, seq, data, digest = (Path(__file__).parent / "format-1.txt").read_text().split()
    rows = list(PackedStream(stream, int(seq), b64decode(data)).rows())
    assert sha256(json.encode(rows)).hexdigest() == digest
