"""Making a dataset and reading it back."""

import pyarrow.parquet as pq

from meldhall.log.canonical import jcs
from meldhall.reading.ledger import edge_of
from meldhall.store.ledger import StoredLeaf
from tests.ledger.scenes import command

KINDS = ("matches", "hands", "moves")


def rows_in(folder):
    """By kind, in an order that does not depend on the files."""

    def order(row):
        return row["table_id"], row.get("seq") or row.get("hand")

    return {kind: sorted(pq.read_table(folder / kind).to_pylist(), key=order) for kind in KINDS}


def tables_in(folder):
    """They must be the same in all three folders."""
    rows = rows_in(folder)
    tables = [row["table_id"] for row in rows["matches"]]
    assert {row["table_id"] for row in rows["hands"]} == {row["table_id"] for row in rows["moves"]} == set(tables)
    return tables


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def dataset(folder, *source, expect=0):
    """What it printed, on one line."""
    return " ".join((await command("dataset", folder, *source, expect=expect)).split())


async def add_leaf(hall, **leaf):
    store = hall.context.backend.store
    edge = await edge_of(store, await store.ledger.size())
    assert await store.ledger.append([StoredLeaf(edge.size, jcs(leaf).decode(), edge.add(jcs(leaf)), None)])
