"""The ledger through its routes and the client."""

import asyncio
from contextlib import aclosing

import pytest

from meldhall.audit import verify
from meldhall.client import Refusal, follow
from meldhall.ledger.checkpoints import log_key
from meldhall.ledger.proofs import read_proof
from meldhall.ledger.tiles import read_leaves
from meldhall.log.canonical import jcs
from meldhall.reading.ledger import edge_of
from meldhall.store.ledger import StoredLeaf
from meldhall_services.runtime.workers import ROLES
from tests.audit import games
from tests.audit.altering import altered, put, rows_of_log
from tests.audit.forgery import as_file
from tests.hall import as_bearer, eventually, open_hall
from tests.ledger import reference
from tests.ledger.scenes import BOT, about, checkpoint, club, command, finish, leaves, proof


async def code_of(hall, path):
    answer = await hall.http.get(path)
    return answer.status_code, answer.json()["code"]


async def test_a_finished_table_has_a_leaf_a_tile_and_a_proof(home, either_store):
    async with club(home, either_store) as hall:
        assert ((await checkpoint(hall)).size, await leaves(hall)) == (0, [])
        table, tokens = await hall.seated("gin", ["Ann", BOT])
        assert await code_of(hall, f"/v1/tables/{table}/proof") == (409, "no_leaf")
        await hall.move(table, tokens[0], (await hall.turn(table, tokens))["seq"], "resign")
        proved, log, facts = await proof(hall, table), await hall.log(table), await about(hall)
        leaf = {name: log[-1][name] for name in ("stream", "seq", "hash", "at")} | {"type": "table", "rules": "gin"}
        leaf |= {"places": [2, 1], "players": [None, None], "bots": [None, "greedy"], "rated": False}
        assert await leaves(hall) == [leaf]
        assert (facts["size"], facts["vkey"]) == (1, str(log_key(facts["origin"], hall.context.key)))
        assert read_proof(proved).leaf == jcs(leaf)
        assert read_proof(proved).checkpoint == await checkpoint(hall)
        report = verify(as_file(log), keys=[hall.context.key], proof=proved)
        assert (report.verdict, report.inclusion.index, report.inclusion.origin) == ("verified", 0, facts["origin"])
        hashes, bundle = [await hall.http.get(f"/v1/ledger/tile/{level}/000.p/1") for level in (0, "entries")]
        assert (hashes.content, read_leaves(bundle.content, 1)) == (reference.root([jcs(leaf)]), [jcs(leaf)])
        assert (hashes.headers["content-type"], hashes.headers["cache-control"]) == (
            "application/octet-stream",
            "no-store",
        )
        assert (await hall.http.get("/v1/ledger/checkpoint")).headers["content-type"] == "text/plain; charset=utf-8"

        async def counted():
            return (await about(hall))["matches"]

        assert await eventually(counted) == {"gin": 1}


async def test_a_tournament_is_entered_after_its_tables(home):
    async with club(home) as hall:
        plan = {
            "name": "Cup",
            "format": "knockout",
            "rules": "gin",
            "options": {"max_hands": 1},
            "pace": {"bot": 0, "hand": 0},
        }
        plan["settings"] = {"auto_start": True, "auto_close": True}
        created = (await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator))).json()
        path, headers = f"/v1/tournaments/{created['id']}", as_bearer(hall.operator)
        field = {"entrants": [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo")]}
        (await hall.http.post(f"{path}/entrants", json=field, headers=headers)).raise_for_status()
        (await hall.http.post(f"{path}/start", json={"round": 1}, headers=headers)).raise_for_status()
        proved = await proof(hall, created["id"], "tournaments")
        *tables, last = await leaves(hall)
        assert ({leaf["type"] for leaf in tables}, set(last)) == ({"table"}, {"type", "stream", "seq", "hash", "at"})
        log = (await hall.http.get(f"{path}/log")).content
        assert verify(log, proof=proved).inclusion.stream == created["id"]
        assert verify(log, proof=await proof(hall, tables[0]["stream"])).inclusion.index == 0
        assert await code_of(hall, f"/v1/tables/{created['id']}/proof") == (404, "unknown_table")


async def test_what_is_not_there_or_is_badly_asked_for_is_refused(home):
    (file := home.parent / "game.jsonl").write_bytes(as_file(log := games.short()))
    await command("import", file, "--home", home)
    async with club(home) as hall:
        [table] = await finish(hall)
        assert [leaf["stream"] for leaf in await leaves(hall)] == [table]
        assert await code_of(hall, f"/v1/tables/{log[0]['stream']}/proof") == (409, "imported")
        assert await code_of(hall, "/v1/tournaments/none/proof") == (404, "unknown_tournament")
        for tile in (
            "0/000",
            "0/000.p/2",
            "1/000.p/1",
            "entries/001.p/1",
            "0/0",
            "63/x999/x999/x999/x999/x999/x999/999",
        ):
            assert await code_of(hall, f"/v1/ledger/tile/{tile}") == (404, "no_such_tile")
        for query in ("from=-1", "from=x", "limit=0", "limit=1001", f"from={2**63}"):
            answer = (await hall.http.get(f"/v1/ledger/leaves?{query}")).json()
            assert (answer["status"], query.partition("=")[0] in answer["detail"]) == (400, True)
        beyond = (await hall.http.get("/v1/ledger/leaves?from=5")).json()
        assert (beyond["leaves"], beyond["next"]) == ([], 5)


async def test_tables_that_ended_while_scoring_was_away_are_entered_by_the_next(home):
    async with club(home, roles=[role for role in ROLES if role != "scoring"]) as hall:
        tables = [(await hall.create())["id"] for _ in range(3)]
        for table in tables[::-1]:
            await command("end", table, "--home", home)
        assert await leaves(hall) == []
    async with club(home) as hall:
        await proof(hall, tables[0])
        assert [leaf["stream"] for leaf in await leaves(hall)] == tables[::-1]


async def test_a_damaged_stream_holds_up_no_other(home):
    async with open_hall(home, roles=[role for role in ROLES if role != "scoring"]) as hall:
        [(stream, rows)] = rows_of_log(games.short()).items()
        rows = [
            type(row)(row.seq, row.entry, row.secret, "0" * 32) for row in altered(rows, "opened", "vegas", "no")[0]
        ]
        await put(hall.node.store, {stream: rows})
        await hall.node.store.ledger._sql.commit([("INSERT INTO unentered VALUES ($1, 0)", [stream])])
    async with open_hall(home) as hall:
        tables = await finish(hall)
        assert [leaf["stream"] for leaf in await leaves(hall)] == tables
        assert await hall.node.store.ledger.waiting(10) == []


async def test_a_follower_has_a_long_backlog_and_then_each_new_leaf_across_a_restart(home, either_store):
    async with club(home, either_store) as hall:
        edge, port = await edge_of(hall.node.store, 0), int(hall.url.rpartition(":")[2])
        backlog = [StoredLeaf(edge.size, leaf.decode(), edge.add(leaf), None) for leaf in reference.made_up(450)]
        await hall.node.store.ledger.append(backlog)
        page = (await hall.http.get("/v1/ledger/leaves?from=448&limit=5")).json()
        assert ([each["index"] for each in page["leaves"]], page["next"]) == ([448, 449], 450)
        assert [each.leaf["n"] async for each in follow(hall.url, 3, wait=False)] == list(range(3, 450))
        following, origin = follow(hall.url, 449), (await about(hall))["origin"]
        seen, tables = [await anext(following)], await finish(hall)
        seen.append(await anext(following))
    async with club(home, either_store, port=port) as hall, aclosing(following):
        waiting = asyncio.ensure_future(anext(following))
        tables += await finish(hall)
        seen.append(await waiting)
    assert [(each.index, each.leaf.get("stream"), each.origin) for each in seen] == [
        (index, table, origin) for index, table in enumerate([None, *tables], 449)
    ]


async def test_a_browsers_feed_resumes_after_its_last_event(home):
    async with club(home) as hall:
        await finish(hall, 3)
        async with aclosing(hall.frames("/v1/ledger/feed?from=0", after=1)) as frames:
            assert await anext(frames) == {"index": 2, "leaf": (await leaves(hall))[2]}


async def test_following_what_has_no_ledger_says_so(home):
    async with club(home) as hall:
        with pytest.raises(Refusal, match="There is no ledger at"):
            await anext(follow(f"{hall.url}/tables"))
