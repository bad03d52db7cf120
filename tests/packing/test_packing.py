"""Packing, as an operator and the readers of a server meet it."""

import shutil
import sqlite3
from contextlib import closing

from meldhall.log.entry import read_entry
from meldhall.store.packing.blocks import _move_id
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.gateway.scenes import BOTS, SHORT, Evening
from tests.hall import eventually
from tests.ledger.scenes import club, command, finish, proof
from tests.packing.scenes import flags, rows_of, short_match
from tests.packing.test_blocks import RELEASED


async def shown(hall, table, tournament):
    paths = [f"/v1/tables/{table}/{part}" for part in ("log", "record", "replay", "audit", "proof", "ratings")]
    paths += [f"/v1/tournaments/{tournament}/{part}" for part in ("log", "standings", "audit")]
    paths += ["/v1/tables", "/v1/tournaments", f"/v1/tables/{table}?at=9"]
    return {path: (await hall.http.get(path)).raise_for_status().text for path in paths}


async def test_every_reader_and_every_repeat_gets_the_same_after_packing_and_a_restore(home, either_store, tmp_path):
    here = flags(home, either_store)
    async with club(home, either_store) as hall:
        table, sent = await short_match(hall)
        evening = await Evening.open(hall, BOTS[:2], rounds=1, options=SHORT | {"max_hands": 1})
        await evening.direct("start", {"round": 1})
        await evening.until("finished")
        await evening.direct("close", None)
        await proof(hall, evening.id, "tournaments")
        playing = (await hall.create())["id"]
        before, (rows, _) = await shown(hall, table, evening.id), await rows_of(home, either_store)
        assert "Packed 0 streams" in await command("pack", *here)
        assert "Packed 3 streams" in await command("pack", "--older-than", "0", "--shrink", *here)
    assert await rows_of(home, either_store) == (rows, rows.keys() - {playing})

    await command("rebuild", *here)
    async with club(home, either_store) as hall:
        assert await shown(hall, table, evening.id) == before
        for token, body, answer in sent:
            assert (await hall.post(table, "moves", token, body)).json() == answer

    entries = f"{sum(map(len, rows.values()))} entries"
    assert entries in await command("backup", tmp_path / "backup", *here)
    assert entries in await command("restore", tmp_path / "backup", "--home", tmp_path / "new")
    assert await rows_of(tmp_path / "new") == (rows, rows.keys() - {playing})
    assert await command("export", table, "--home", tmp_path / "new") == before[f"/v1/tables/{table}/log"]
    await command("annul", "--home", tmp_path / "new")
    await command("verify", "--store", "--home", tmp_path / "new")

    # If this fails, packed streams are still right, but each move takes 16 bytes more.
    moves = [(row, read_entry(row.entry)) for row in rows[table] if '"by":"referee"' in row.entry][:-1]
    assert [_move_id(table, e.seq, e.type, bytes(e.data)) for _, e in moves] == [row.command for row, _ in moves]


async def test_the_server_packs_what_has_come_of_age_unasked(home):
    async def packed():
        return (await rows_of(home))[1]

    async with club(home, pack_after=0) as hall:
        await hall.create()
        [table] = await finish(hall)
        assert await eventually(packed) == {table}


async def test_a_released_store_is_packed_once_its_games_are_in_the_ledger(home):
    shutil.copytree(RELEASED.parent, home)
    rows, _ = await rows_of(home)
    assert "Packed 0 streams" in await command("pack", "--older-than", "0", "--home", home)
    async with club(home, roles=["scoring"]) as hall:

        async def all_entered():
            return not await hall.node.store.ledger.waiting(1)

        await eventually(all_entered)
    await command("pack", "--older-than", "0", "--home", home)
    after, packed = await rows_of(home)
    assert len(packed) > 5
    assert {stream: after[stream] for stream in packed} == {stream: rows[stream] for stream in packed}


async def test_a_damaged_packed_stream_is_reported_and_harms_no_other(home, tmp_path):
    async with club(home) as hall:
        bad, good = await finish(hall, 2)
    await command("pack", "--older-than", "0", "--home", home)
    rows, _ = await rows_of(home)
    with closing(sqlite3.connect(home / SQLITE_FILE)) as db, db:
        db.execute("DROP TRIGGER packed_streams_refuse_update")
        db.execute("UPDATE packed_streams SET data = substr(data, 1, 99) WHERE stream = ?", (bad,))

    said = await command("verify", "--store", "--home", home, expect=1)
    assert "is packed, and its row is damaged" in " ".join(said.split())
    assert (bad in said, good in said) == (True, False)
    assert f"cannot be replayed: {bad}" in await command("rebuild", "--home", home, expect=1)
    assert f"{bad} is damaged" in await command("backup", tmp_path / "backup", "--home", home)
    assert f"{bad} is restored as it was" in await command("restore", tmp_path / "backup", "--home", tmp_path / "new")
    assert (await rows_of(tmp_path / "new"))[0][good] == rows[good]
    async with club(home) as hall:
        assert [(await hall.http.get(f"/v1/tables/{each}")).status_code for each in (bad, good)] == [500, 200]
        assert (await hall.http.get(f"/v1/tables/{bad}/audit")).json()["verdict"] == "failed"
    await command("erase", bad, "--reason", "Damaged", "--yes", "--home", home)
    await command("verify", "--store", "--home", home)


async def test_a_bad_age_is_refused_in_words(home):
    for age in ("-1", "soon", "1e9", "99999", "off"):
        assert "a number of days" in await command("pack", f"--older-than={age}", "--home", home, expect=1)
    assert "--pack-after takes" in await command("serve", "--pack-after", "never", "--home", home, expect=1)
