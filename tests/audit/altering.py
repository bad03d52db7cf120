"""Streams put into a store with some of their rows altered."""

import json
from itertools import groupby

from meldhall.log.canonical import jcs
from meldhall.log.entry import GENESIS, write_entry
from meldhall.store.interface import Append, Projection, Row


def rows_of_table(felt):
    return [
        Row(entry.seq, write_entry(entry).decode(), secret and jcs(secret).decode(), None)
        for entry, _, secret in felt.entries
    ]


def rows_of_log(log):
    """By stream."""

    def row(entry):
        secret = entry.pop("secret", None)
        return Row(entry["seq"], json.dumps(entry, separators=(",", ":")), secret and jcs(secret).decode(), None)

    return {stream: list(map(row, entries)) for stream, entries in groupby(log, lambda entry: entry["stream"])}


def altered(rows, kind, old, new, nth=0):
    """With a change in the text of the nth entry of that type. Returns its seq too."""
    row = [row for row in rows if f'"type":"{kind}"' in row.entry][nth]
    assert old in row.entry
    changed = Row(row.seq, row.entry.replace(old, new, 1), row.secret, None)
    return [changed if each is row else each for each in rows], row.seq


async def put(store, streams):
    await store.append(
        [
            Append(GENESIS, rows, Projection(stream, rows[-1].seq, GENESIS, None, None, None))
            for stream, rows in streams.items()
        ]
    )
