"""Acts and reports through the commands, and through crashes, lost announcements, `rebuild`, backup and restore."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from meldhall.reading.ledger_faults import ledger_faults
from meldhall.store.interface import StoreUnavailable
from meldhall_services.gateway import moderation
from meldhall_services.runtime.keys import create_keys, load_keys
from meldhall_services.scoring.strikes import Strikes
from tests.cli.inline import meldhall
from tests.hall import eventually, open_hall
from tests.moderation.operating import Operator, report
from tests.players.people import Person
from tests.ratings.leaves import enter, strike


async def run(*arguments, **more):
    return await asyncio.to_thread(meldhall, *arguments, **more)


async def test_what_the_commands_did_is_verified_and_outlasts_rebuild_backup_and_restore(tmp_path):
    home, restored, backup = tmp_path / "home", tmp_path / "restored", tmp_path / "backup"
    create_keys(home)

    async def moderate(*arguments, **more):
        return (await run("moderate", *arguments, "--url", hall.url, "--home", home, **more)).output

    async def standing():
        names = [seat["name"] for seat in (await hall.view(table))["seats"]]
        lists = [
            json.loads(await moderate(*each, "--json")) for each in (["record"], ["reports"], ["reports", "--closed"])
        ]
        struck = [each.stream for each in await hall.context.backend.store.ledger.leaves(0, 9) if "struck" in each.leaf]
        return names, lists, struck

    async with open_hall(home, keys=load_keys(home)) as hall:
        table, cheat = (await hall.create(seats=["[b]Troll", "Bo"]))["id"], await Person.sign_up(hall.http, "Che at")
        await report(hall, name="[b]Troll", where=table, note="Rude")
        await report(hall, "cheating", player=cheat.id)
        assert f"offensive name at {table}: Rude" in await moderate("reports")
        assert "Masked the name [b]Troll. It is shown as Masked 2" in await moderate("mask", "[b]Troll", "-r", "Rude")
        await moderate("settle", (await Operator(hall).case_of("[b]Troll"))["id"], "-r", "Masked")
        await moderate("hide", f"{hall.url}/tables/{table}/watch", "-r", "Rude")
        await moderate("show", table, "-r", "Not so rude")
        await moderate("suspend", f"{hall.url}/players/Che%20at", "-r", "Cheats")
        assert "--yes" in await moderate("strike", "Che at", "-r", "Cheats", expect=1)
        await moderate("strike", "Che at", "-r", "Cheats", "--yes", "--author", "Dee")
        record = await moderate("record")
        assert ("from the ratings. Dee: Cheats" in record, f"Hid {table} (undone since)" in record) == (True, True)
        assert (await moderate("page")).strip() == f"{hall.url}/operator#{hall.operator}"
        await eventually(hall.context.backend.store.ledger.size)
        before = await standing()
    assert (before[0], list(map(len, before[1])), before[2]) == (["Masked 2", "Bo"], [5, 1, 1], ["moderation/6"])

    await run("backup", backup, "--home", home)
    assert "suspensions" in (await run("restore", backup, "--home", restored)).output
    home = restored
    with closing(sqlite3.connect(next(home.glob("*.sqlite*")))) as database, database:
        database.execute("DELETE FROM listings")
    await run("rebuild", "--home", home)
    assert (
        "5 logs of 13 entries: 4 verified, 1 incomplete"
        in (await run("verify", "--store", "--home", home, expect=2)).output
    )
    (log := tmp_path / "acts.jsonl").write_text((await run("export", "moderation", "--home", home)).stdout)
    assert "cannot be imported" in (await run("import", log, "--home", tmp_path / "other", expect=1)).output
    async with open_hall(home, keys=load_keys(home)) as hall:
        assert await standing() == before


@pytest.mark.parametrize("stores", ["sqlite", "postgres"])
async def test_a_strike_gets_one_leaf_despite_rivals_restarts_and_lost_answers(tmp_path, request, stores, monkeypatch):
    url = request.getfixturevalue("database_url") if stores == "postgres" else None
    async with open_hall(tmp_path, url, roles=["registrar"]) as hall:
        store, operator = hall.context.backend.store, Operator(hall)
        cheats = [await Person.sign_up(hall.http, name) for name in ("Ann", "Bo", "Cy")]
        append, survivor = store.ledger.append, Strikes(store)

        async def unanswered(leaves):
            await append(leaves)
            raise StoreUnavailable

        await operator.act("strike", cheats[0].id)
        with monkeypatch.context() as patch, pytest.raises(StoreUnavailable):  # noqa: PT012
            patch.setattr(store.ledger, "append", unanswered)
            await survivor.enter_some()
        for cheat in cheats[1:]:
            await operator.act("strike", cheat.id)
        assert (
            sum(await asyncio.gather(*(each.enter_some() for each in (survivor, Strikes(store), Strikes(store))))) == 2
        )
        assert await Strikes(store).enter_some() == 0
        leaves = await store.ledger.leaves(0, 9)
        assert [json.loads(each.leaf)["player"] for each in leaves] == [each.id for each in cheats]
        assert [fault async for fault in ledger_faults(store)] == []

        await enter(store, [{"type": "other"}] * 2 + [strike("p-nobody")])
        assert [fault async for fault in ledger_faults(store)] == [
            ("moderation", "The store does not have the strike that leaf 5 records")
        ]


async def test_a_gateway_that_hears_no_announcement_finds_the_act_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(moderation, "LOOK_EVERY", 0.02)
    async with open_hall(tmp_path) as hall:
        deaf = moderation.Moderation(hall.context.backend.store)
        await deaf.refresh()
        looking = asyncio.create_task(deaf.run())
        label = await Operator(hall).mask("Troll")

        async def is_masked():
            return deaf.shown("troll") == label

        await eventually(is_masked)
        looking.cancel()
