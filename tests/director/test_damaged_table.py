"""A table whose stored log cannot be replayed, in a whole server."""

import sqlite3
from contextlib import closing

from meldhall.audit import verify
from meldhall_services.runtime.keys import temporary_keys
from tests.gateway.tournaments import Organiser
from tests.hall import open_hall


async def test_the_director_gives_the_table_up_and_the_round_goes_on_to_an_honest_audit(tmp_path):
    keys = temporary_keys()
    async with open_hall(tmp_path, keys=keys) as hall:
        organiser = await Organiser.create(hall.http, hall.operator, ["Ann", "Bo"], rounds=1)
        await organiser.post("start", {"round": 1})
        await organiser.until(lambda view: view["round"] == 1)
        damaged = (await organiser.opened())[0]["table"]
        reopening = {"table": damaged, "author": "Dee", "reason": "Bad disk"}
        assert (await organiser.send("POST", "reopen", json=reopening)).json()["code"] == "table_is_sound"
    with closing(sqlite3.connect(tmp_path / "meldhall.sqlite")) as db, db:
        db.execute("DROP TRIGGER events_refuse_update")
        db.execute("UPDATE events SET entry = 'not JSON' WHERE stream = ?", (damaged,))

    async with open_hall(tmp_path, keys=keys) as hall:
        organiser.http = hall.http
        assert [table["unreadable"] for table in (await organiser.get("live"))["tables"]] == [True]
        assert (await organiser.send("POST", "reopen", token=None, json=reopening)).status_code == 401
        await organiser.rule("time_called", round=1)
        assert (await organiser.get("live"))["time_called"]
        await organiser.post("reopen", reopening)
        assert not (await organiser.get("live"))["time_called"]
        (again,) = await organiser.opened()
        assert [each["id"] for each in (await hall.http.get("/v1/tables?status=live")).json()["items"]] == [
            again["table"]
        ]
        await organiser.rule("forfeit_ordered", table=again["table"], player=2)
        await organiser.until(lambda view: view["status"] == "finished")
        await organiser.post("close")

        report, served = verify(await organiser.log()), await organiser.get("audit")
        assert (report.verdict, served["verdict"]) == ("incomplete", "incomplete")
        assert [gap.message for gap in report.gaps] == [f"Table {damaged} is absent"]
        assert [note["reason"] for note in await organiser.get("notes")] == ["A test", "Bad disk", "A test"]
