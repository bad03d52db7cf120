"""A server with finished games, a witness for it, and what its operator could do to its store."""

import asyncio
import json
import sqlite3
from contextlib import asynccontextmanager, closing

from meldhall.ledger.checkpoints import read_checkpoint
from meldhall.ledger.notes import LOG_KEY, read_vkey
from meldhall.ledger.tree import TreeEdge
from meldhall.ledger.witnessing import Witness
from meldhall_services.gateway.http.server import listen
from meldhall_services.oversight import witness_server
from meldhall_services.oversight.witness import open_witness
from meldhall_services.runtime.keys import SIGNING_KEY, create_keys, load_keys
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.audit.altering import rows_of_log
from tests.audit.forgery import PRIVATE
from tests.cli.inline import meldhall
from tests.hall import eventually, open_hall

BOT = {"name": "Bot", "bot": "greedy"}


def club(home, database_url=None, **more):
    """A hall with keys in its home, the signing key being the forger's."""
    if create_keys(home):
        (home / SIGNING_KEY).write_text(PRIVATE.hex())
    return open_hall(home, database_url, keys=load_keys(home), **more)


async def about(hall):
    return (await hall.http.get("/v1/ledger")).raise_for_status().json()


async def leaves(hall):
    return [each["leaf"] for each in (await hall.http.get("/v1/ledger/leaves")).json()["leaves"]]


async def checkpoint(hall, **query):
    return read_checkpoint((await hall.http.get("/v1/ledger/checkpoint", params=query)).content)


async def proof(hall, stream, kind="tables"):
    async def look():
        answer = await hall.http.get(f"/v1/{kind}/{stream}/proof")
        return answer.status_code == 200 and answer.content

    return await eventually(look)


async def finish(hall, count=1):
    """The ids of so many new tables, once they are in the ledger."""
    tables = [(await hall.create("vegas", [BOT], options={"max_hands": 1}))["id"] for _ in range(count)]
    for table in tables:
        await proof(hall, table)
    return tables


async def command(*arguments, expect=0):
    """What it printed. It runs beside the test's loop, which goes on serving."""
    return (await asyncio.to_thread(meldhall, *arguments, expect=expect)).output


@asynccontextmanager
async def witnessing(home, *vkeys, port=0):
    stop, listener = asyncio.Event(), listen("127.0.0.1", port)
    with open_witness(home, f"{home.name}.example/w", [read_vkey(vkey, LOG_KEY) for vkey in vkeys]) as witness:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        serving = asyncio.create_task(witness_server.serve(witness, listener, stop))
        try:
            yield Witness(witness.key, url)
        finally:
            stop.set()
            await serving


def rewrite_ledger(home, change):
    """`change` makes a new list of leaves from the stored one. The tree is built anew, as the operator could."""
    with closing(sqlite3.connect(home / SQLITE_FILE)) as db, db:
        stored = [json.loads(leaf) for (leaf,) in db.execute("SELECT leaf FROM leaves ORDER BY place")]
        db.execute("DROP TRIGGER IF EXISTS leaves_refuse_delete")
        db.execute("DELETE FROM leaves")
        edge, seen = TreeEdge(), set()
        for leaf in change(stored):
            text, stream = json.dumps(leaf, separators=(",", ":"), sort_keys=True), leaf.get("stream")
            row = edge.size, text, edge.add(text.encode()), None if stream in seen else stream
            db.execute("INSERT INTO leaves VALUES (?, ?, ?, ?)", row)
            seen.add(stream)


def rewrite_game(home, log):
    """The log must have as many entries as the stored one."""
    with closing(sqlite3.connect(home / SQLITE_FILE)) as db, db:
        db.execute("DROP TRIGGER IF EXISTS events_refuse_update")
        for stream, rows in rows_of_log([dict(entry) for entry in log]).items():
            query = "UPDATE events SET entry = ? WHERE stream = ? AND seq = ?"
            db.executemany(query, [(row.entry, stream, row.seq) for row in rows])
