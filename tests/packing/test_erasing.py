"""Erasing, as an operator, the players and those who watch over the ledger meet it."""

import asyncio
import json
from uuid import uuid4

import pytest

from meldhall.ledger.leaves import tag_of
from meldhall.stream.erasure import erased
from meldhall_services.gateway.app import GatewayApp
from meldhall_services.gateway.routes import downloads
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.clubs.secretary import Secretary
from tests.dataset.reading import dataset, tables_in
from tests.gateway.probing import Call
from tests.gateway.scenes import Evening
from tests.hall import eventually
from tests.ledger.scenes import BOT, about, checkpoint, club, command, finish, leaves, proof, witnessing
from tests.moderation.operating import Operator, report
from tests.moderation.scene import NAME, leak_in, questions, scene
from tests.moderation.test_sweep import sweep
from tests.packing.scenes import flags, rows_of, short_match
from tests.players.people import Person, leaf_of, refusal
from tests.ratings.scenes import beat, folded, get, recompute, season

GONE = 410, "erased"


async def erase(home, stream, database_url=None, expect=0):
    said = await command("erase", stream, "--reason", "A demand", "--yes", *flags(home, database_url), expect=expect)
    return " ".join(said.split())


async def noticed(hall, stream):
    async def look():
        return stream in hall.node.backend.erasures

    await eventually(look)


async def monitor(hall, home, expect=0):
    said = await command("monitor", hall.url, "--logs", "--once", "--state", home.parent / "copy", expect=expect)
    return " ".join(said.split())


async def test_a_table_is_gone_for_good_and_its_leaf_stays(home, either_store, tmp_path):
    here, key = flags(home, either_store), {"Idempotency-Key": str(uuid4())}
    body = {"rules": "vegas", "seats": [BOT], "options": {"max_hands": 1}}
    async with club(home, either_store) as hall:
        table = (await hall.http.post("/v1/tables", json=body, headers=key)).json()["id"]
        await proof(hall, table)
        other, sent = await short_match(hall, 1)
        (tmp_path / "log").write_bytes((await hall.http.get(f"/v1/tables/{table}/log")).content)
        before = await leaves(hall)
        await monitor(hall, home)

        said = await command("erase", f"{hall.url}/tables/{table}/replay", "--reason", "A demand", *here, expect=1)
        assert said.index("What will no longer verify") < said.index("Nothing was changed")
        assert await leaves(hall) == before

        await erase(home, table, either_store)
        assert refusal(await hall.http.get(f"/v1/tables/{table}")) == GONE
        assert refusal(await hall.http.post("/v1/tables", json=body, headers=key)) == GONE
        *kept, last = await leaves(hall)
        assert (kept, last) == (before, {"type": "erased", "stream": table, "at": last["at"]})
        assert [each["id"] for each in (await get(hall, "/v1/tables"))["items"]] == [other]
        assert f"{table} has been erased" in await monitor(hall, home)
        assert json.loads((await command("follow", hall.url, "--once")).splitlines()[-1])["leaf"] == last
        assert "by operator: A demand" in await erase(home, table, either_store)

        await command("pack", "--older-than", "0", *here)
        await erase(home, other, either_store)
        await noticed(hall, other)
        assert refusal(await hall.post(other, "moves", *sent[0][:2])) == GONE

    new = tmp_path / "new"
    await command("backup", tmp_path / "backup", *here)
    assert "cannot be replayed" not in await command("restore", tmp_path / "backup", "--home", new)
    for each in ("rebuild",), ("annul",), ("verify", "--store"):
        await command(*each, "--home", new)
    assert "cannot be brought back" in await command("import", tmp_path / "log", "--home", new, expect=1)
    for each in ("export", "replay", "end"):
        assert "has erased this table" in await command(each, table, "--home", new, expect=1)
    async with club(new) as hall:
        assert refusal(await hall.http.post("/v1/tables", json=body, headers=key)) == GONE
        assert (await get(hall, "/v1/tables"))["items"] == []
    assert [len(rows) for rows in (await rows_of(new))[0].values()] == [1, 1]


async def test_a_reported_table_is_in_play_until_it_is_ended_or_erased(home, either_store):
    async with club(home, either_store) as hall:
        playing, ended, gone = [(await hall.create())["id"] for _ in range(3)]
        for table in playing, ended, gone:
            await report(hall, name="Ogre", where=table)
        for table in ended, gone:
            await Operator(hall).act("end", table)
            await proof(hall, table)
        await erase(home, gone, either_store)
        places = (await Operator(hall).case_of("Ogre"))["places"]
        assert {each["id"]: each["in_play"] for each in places} == {playing: True, ended: False, gone: False}


@pytest.mark.soak
async def test_every_route_and_page_of_what_is_erased_answers_410_and_no_other_breaks(home):
    async with club(home, rate_limits=False) as hall:
        values, accounts = await scene(hall)
        await sweep(hall, values, accounts)  # which fills every cache
        (ended, _, scored, corrected, _), (closed, *_) = values["table"], values["tournament"]
        for stream in (ended, scored, closed):
            await leaf_of(hall, stream)
            await erase(home, stream)
        await noticed(hall, closed)
        app, asked = GatewayApp(hall.context), 0
        for _, method, path, query, tokens in questions(app, values, accounts):
            is_erased = any(stream in path for stream in (ended, scored, corrected, closed))
            for token in [None, *tokens]:
                call = Call(app, method, path, query, token)
                text = "".join(await call.answer())
                assert call.status < 500, path
                if call.status not in (401, 403):
                    break
            if is_erased and call.status not in (400, 401, 403, 404):
                assert (call.status in (410, 101), "has erased this" in text, leak_in(text)) == (True, True, None), path
                asked += 1
    assert asked > 80


async def test_the_bytes_leave_the_sqlite_file_and_its_log_while_the_server_runs(home):
    def stored():
        return b"".join(file.read_bytes() for file in home.glob(f"{SQLITE_FILE}*")).lower()

    async with club(home) as hall:
        table = (await hall.create("vegas", [BOT | {"name": NAME}], options={"max_hands": 1}))["id"]
        await proof(hall, table)
        await command("pack", "--older-than", "0", "--home", home)
        signature = bytes.fromhex((await hall.log(table))[0]["sig"]).lower()
        assert (NAME.lower().encode() in stored(), signature in stored()) == (True, True)
        await erase(home, table)
        assert (NAME.lower().encode() in stored(), signature in stored()) == (False, False)
        await finish(hall)


async def test_what_is_unfinished_or_of_another_kind_is_refused(home):
    async with club(home) as hall:
        ann, secretary = await Person.sign_up(hall.http, "Ann"), await Secretary.found(hall)
        evening = await Evening.open(hall, [{"name": "Ann"}, {"name": "Bo"}])
        for stream, why in [
            ((await hall.create())["id"], "`meldhall end` ends it"),
            (evening.id, "Its director closes it"),
            (ann.handle, "Its owner closes it"),
            (secretary.id, "Only a table, a tournament or an account"),
            ("t-absent", "has no table"),
            ("'; --\udcff", "has no table"),
        ]:
            assert why in await erase(home, stream, expect=1)
        assert "--reason" in await command("erase", evening.id, "--reason", " ", "--home", home, expect=1)
        assert await leaves(hall) == []


async def test_the_leaf_of_an_unlisted_table_gives_only_its_tag_and_a_witness_cosigns_it(home, tmp_path):
    async with club(home) as hall:
        vkey = (await about(hall))["vkey"]
    async with witnessing(tmp_path / "rival", vkey) as witness, club(home, witnesses=[witness]) as hall:
        table = (await hall.create("vegas", [BOT], options={"max_hands": 1}, unlisted=True))["id"]
        await proof(hall, table)
        await erase(home, table)

        async def is_cosigned():
            latest = await checkpoint(hall, witnessed=True)
            return latest.size == 2 and latest.signature_of(witness.key)

        await eventually(is_cosigned)
        last = (await leaves(hall))[-1]
        assert last == {"type": "erased", "tag": tag_of(table), "at": last["at"]}
        await monitor(hall, home)


async def test_a_monitor_does_not_take_the_servers_word_for_an_erasure(home, monkeypatch):
    async def pretend(*_):
        raise erased("table")

    async with club(home) as hall:
        await finish(hall)
        monkeypatch.setattr(downloads, "as_stored", pretend)
        assert "is erased, and no leaf does" in await monitor(hall, home, expect=1)


async def test_ratings_stand_and_profiles_say_so_when_a_match_and_an_account_are_erased(home):
    async with club(home) as hall:
        (ann, bo, *_), _ = await season(hall, 80)
        gone = await Person.sign_up(hall.http, NAME, signs=True)
        first, second = await beat(hall, ann, bo), await beat(hall, gone, ann)
        await gone.post("/v1/account/close", {"login": gone.login})
        board, ratings = await folded(hall), (await get(hall, "/v1/players/Ann"))["ratings"]
        await erase(home, first)
        assert f"until each is erased too: {second}" in await erase(home, NAME)
        await noticed(hall, gone.id)
        await command("rebuild", "--home", home)

        profile = await get(hall, "/v1/players/Ann")
        assert ((await folded(hall))["items"], profile["ratings"]) == (board["items"], ratings)
        assert profile["erased_games"] == 1
        assert {each["id"]: each["handle"] for each in profile["opponents"]}[gone.id] == "Erased account"
        await recompute(hall)
        for path in (f"/v1/players/{NAME}", f"/v1/players/{gone.id}/games", f"/v1/players/Ann/against/{gone.id}"):
            assert refusal(await hall.http.get(path)) == GONE
        assert (await gone.ask("/v1/account")).status_code == 401
        again = {"handle": NAME, "login": gone.login}
        assert refusal(await hall.http.post("/v1/players", json=again)) == (409, "handle_taken")
        assert refusal(await hall.http.post("/v1/sessions", json=again)) == (401, "wrong_login")
        last = (await leaves_from(hall, board["size"]))[-1]
        assert last == {"type": "erased", "player": gone.id, "at": last["at"]}
        said = await command("monitor", hall.url, "--logs", "--from", 80, "--once", "--state", home.parent / "copy")
        assert "4 leaves were checked" in said


async def leaves_from(hall, start):
    return [each["leaf"] for each in (await get(hall, "/v1/ledger/leaves", **{"from": start}))["leaves"]]


async def test_a_tournament_a_season_and_a_club_go_on_and_say_so(home):
    async with club(home) as hall:
        secretary = await Secretary.found(hall)
        winter = await secretary.season()
        friendly, cards = [await secretary.evening(each, ["Ann", "Bo"]) for each in (None, winter)]
        await leaf_of(hall, cards)
        assert "has yet to count" in await erase(home, cards, expect=1)
        plan = {"play": "online", "rules": "vegas", "options": {"max_hands": 1}}
        online = Evening(hall, await secretary.event(winter, [], **plan))
        await online.direct("entrants", {"entrants": [{"name": name, "bot": "greedy"} for name in "XY"]})
        await online.direct("start", {"round": 1})
        await online.until("finished")
        table = (await get(hall, f"{online.path}/rounds/1"))["tables"][0]["table"]
        await proof(hall, table)
        standings, points = await get(hall, f"{online.path}/standings"), await secretary.table(winter)
        assert (await get(hall, f"{online.path}/audit"))["gaps"][0]["code"] == "unfinished"

        assert f"The log of the tournament {online.id}, which will be `incomplete`" in await erase(home, table)
        assert f"The log of the season {winter}" in await erase(home, cards)
        await erase(home, friendly)
        await noticed(hall, friendly)
        assert (await get(hall, f"{online.path}/standings"), await secretary.table(winter)) == (standings, points)
        assert (await secretary.get(f"{online.path}/luck", online.director))["tables"] == 0
        await online.direct("close", None)
        await secretary.post(f"seasons/{winter}/end")
        await secretary.proof(winter)

        audit = await get(hall, f"/v1/seasons/{winter}/audit")
        assert audit["verdict"] == "incomplete"
        assert [gap["message"].endswith("the operator has erased it") for gap in audit["gaps"]] == [True, True]
        assert "erased 1 of this tournament’s tables" in (await hall.http.get(f"/tournaments/{online.id}")).text
        assert "erased 1 of this season’s events" in (await hall.http.get(f"/seasons/{winter}")).text
        events = {each["id"]: (each["status"], each["erased"]) for each in (await secretary.get("events"))["items"]}
        assert events == {cards: ("closed", True), friendly: ("closed", True), online.id: ("closed", False)}
        assert (await secretary.get("events", live=True))["items"] == []
        await secretary.get("members/1")
        await monitor(hall, home)
    await command("verify", "--store", "--home", home)


async def test_a_running_broadcast_is_cut_off(home):
    async with club(home) as hall:
        [table] = await finish(hall)
        frames = hall.frames(f"/v1/tables/{table}/broadcast?delay=3600")
        await anext(frames)
        await erase(home, table)
        async with asyncio.timeout(20):
            assert [frame async for frame in frames if frame.get("entries")] == []


async def test_a_dataset_reads_packed_tables_and_drops_erased_ones(home, tmp_path):
    async with club(home) as hall:
        added, kept = await finish(hall, 2)
        await command("pack", "--older-than", "0", "--home", home)
        await dataset(tmp_path / "games", "--home", home)
        for table in (added, *await finish(hall)):
            await erase(home, table)
        for folder, source in [("games", ("--home", home)), ("served", ("--url", hall.url))]:
            await dataset(tmp_path / folder, *source)
            assert tables_in(tmp_path / folder) == [kept]
