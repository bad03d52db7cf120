"""The operator's acts, by their routes, on both stores."""

import json
from contextlib import aclosing
from uuid import uuid4

import pytest
from websockets.asyncio.client import connect

from meldhall.stream.command import command_id, order
from meldhall.table.commands import Rule
from meldhall.table.events import Annulled
from meldhall_services.gateway.routes import lobby
from tests.gateway.scenes import Evening
from tests.hall import as_bearer, eventually
from tests.moderation.operating import API, report
from tests.players.people import CLOCK, Person, Seek, refusal, resign, seated
from tests.ratings.leaves import enter, match
from tests.ratings.scenes import folded, get

pytestmark = pytest.mark.asyncio(loop_scope="module")


def names(view):
    return [seat["name"] for seat in view["seats"]]


async def listed(hall, path="/v1/tables", **query):
    """The ids on each page."""
    pages = [await get(hall, path, **query)]
    while pages[-1]["next"]:
        pages.append(await get(hall, path, **query, before=pages[-1]["next"]))
    return [[each["id"] for each in page["items"]] for page in pages]


async def test_the_record_of_no_acts_is_empty(operator):
    assert await operator.read("acts") == {"items": [], "next": None}


@pytest.mark.parametrize("feed", ["feed", "broadcast"])
async def test_an_open_feed_gets_a_mask_and_its_lifting_with_no_move_made(hall, operator, feed):
    table = (await hall.create(seats=[name := f"Troll of the {feed}", "Bo"]))["id"]
    async with aclosing(hall.frames(f"/v1/tables/{table}/{feed}")) as frames:
        assert names((await anext(frames))["view"]) == [name, "Bo"]
        await operator.mask(f"Nobody at the {feed}")
        label = await operator.mask(name.upper())
        frame = await anext(frames)
        assert (frame["entries"], names(frame["view"]), frame["view"]["masked"]) == ([], [label, "Bo"], True)
        await operator.act("unmask", name)
        view = (await anext(frames))["view"]
        assert (names(view), "masked" in view) == ([name, "Bo"], False)


async def test_a_masked_name_is_refused_to_a_newcomer_and_its_account_plays_on(hall, operator, sign_up):
    troll = await sign_up("Ogre")
    label = await operator.mask(troll.handle)
    await operator.mask("Goblin")
    created, evening = await hall.create(), await Evening.open(hall, [{"name": "Ann"}], settings={"joining": True})
    answers = [
        await hall.http.post("/v1/players", json={"handle": "G0blin", "login": "00" * 32}),
        await hall.post(created["id"], "sit", created["seats"][0]["invitation"], {"name": " goblin "}),
        await hall.http.post(f"{evening.path}/join", json={"name": "GOBLIN"}),
        await hall.http.post("/v1/seeks", json={"rules": "gin", "name": "Gob\u200blin"}),
    ]
    assert list(map(refusal, answers)) == [(409, "name_masked")] * 4
    table, _ = await seated(hall, [troll, "greedy"])
    assert names(await hall.view(table))[0] == label


async def test_a_directors_refusal_names_nobody_who_is_masked(hall, operator):
    evening = await Evening.open(hall, [{"name": "Wyrm"}, {"name": "Ann"}])
    label = await operator.mask("Wyrm")
    body = {"player": 1, "round": 1, "half_points": None}
    answer = await hall.http.post(f"{evening.path}/byes", json=body, headers=as_bearer(evening.director))
    assert answer.json()["detail"] == f"{label} has no bye to come in round 1"


async def test_hidden_tables_are_on_no_page_of_a_list_and_the_rest_are_on_one(hall, operator, monkeypatch):
    for _ in range(7):
        await hall.create(seats=["Pager", "Bo"])
    [tables] = await listed(hall, player="Pager")
    for table in tables[1:5]:
        await operator.act("hide", table)
    assert await listed(hall, player="Pager", limit=2) == [[tables[0], tables[5]], [tables[6]]]
    assert (await hall.view(tables[1]))["id"] == tables[1]
    monkeypatch.setattr(lobby, "MOST_READS", 1)
    assert await listed(hall, player="Pager", limit=1) == [[tables[0]], [], [tables[5]], [tables[6]]]
    await operator.act("show", tables[2])
    assert await listed(hall, player="Pager") == [[tables[0], tables[2], *tables[5:]]]


async def test_a_hidden_tournament_takes_its_tables_along_and_a_profile_loses_a_hidden_table(hall, operator, sign_up):
    evening, ann = await Evening.open(hall, [{"name": "Entrant"}, {"name": "Bo"}]), await sign_up()
    await evening.direct("start", {"round": 1})
    table, _ = await seated(hall, [ann, "greedy"])

    async def shown():
        lists = (await listed(hall, player="Entrant"), await listed(hall, f"/v1/players/{ann.id}/games"))
        return [evening.id in (await listed(hall, "/v1/tournaments"))[0], *(bool(pages[0]) for pages in lists)]

    async def all_shown():
        return all(await shown())

    await eventually(all_shown)
    assert [(await operator.act("hide", each))["about"] for each in (evening.id, table)] == ["tournament", "table"]
    assert await shown() == [False] * 3


async def test_ending_a_table_annuls_it_and_is_recorded_once_even_after_a_crash_between_the_two(hall, operator):
    table, _ = await hall.seated()
    ruling = Rule(Annulled(author="Dee", reason="Abuse"))
    await hall.context.backend.caller.ask(order(table, ruling, command_id(table, "ended by the operator")))
    first, again = await operator.act("end", table), await operator.act("end", table)
    assert first == again == (await operator.read("acts"))["items"][0]
    assert (first["author"], first["reason"]) == ("Dee", "Abuse")

    table, _ = await hall.seated()
    await operator.act("end", table, reason="Stalling")
    view = await hall.until(table, lambda view: view["status"] == "ended")
    assert (view["ending"]["how"], view["ruling"]["reason"]) == ("annulled", "Stalling")

    table, tokens = await hall.seated()
    await resign(hall, table, tokens[0])
    assert refusal(await operator.send("end", table)) == (409, "match_over")


async def test_a_suspension_stops_every_token_and_socket_until_it_is_lifted(hall, operator, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    table, (seat, _) = await seated(hall, [ann, bo])
    await enter(hall.context.backend.store, [match(ann.id, bo.id, at=hall.context.backend.now())] * 30)

    async def standing():
        ranked = ann.id in [each["id"] for each in (await folded(hall))["items"]]
        return ranked, (await bo.get(f"/v1/players/{ann.id}"))["suspended"]

    assert await standing() == (True, False)
    async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket") as socket:
        await socket.send(json.dumps({"token": seat}))
        await socket.recv()
        assert (await operator.act("suspend", ann.handle))["subject"] == ann.id
        assert json.loads(await socket.recv())["code"] == "suspended"
    answers = [
        await hall.http.post("/v1/sessions", json={"handle": ann.handle, "login": ann.login}),
        await ann.ask("/v1/account"),
        await hall.move(table, seat, 0, "resign"),
    ]
    assert list(map(refusal, answers)) == [(403, "suspended")] * 3
    assert await standing() == (False, True)
    await operator.act("reinstate", ann.id)
    assert await standing() == (True, False)
    await resign(hall, table, seat)


async def test_a_suspended_accounts_seeks_end_and_it_cannot_be_challenged(hall, operator, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    seek, challenge = await ann.seek("indian"), {"player": ann.id, "rules": "gin"}
    challenged = Seek(bo, **await bo.post("/v1/challenges", challenge))
    await operator.act("suspend", ann.id)
    assert (await get(hall, "/v1/seeks"))["items"] == []
    assert await challenged.look() == {"status": "ended", "why": "declined"}
    assert refusal(await bo.send("/v1/challenges", challenge)) == (409, "cannot_be_challenged")
    await operator.act("reinstate", ann.id)
    assert await seek.look() == {"status": "ended", "why": "gone"}


async def test_a_strike_is_one_leaf_and_takes_the_games_out_of_the_ratings(hall, operator, sign_up):
    cheat, bo = await sign_up("Cheat"), await sign_up("Bo")
    table, tokens = await seated(hall, [cheat, bo], rated=True, clock=CLOCK)
    await resign(hall, table, tokens[1])
    done = await operator.act("strike", cheat.handle)
    assert refusal(await operator.send("strike", cheat.id)) == (409, "no_change")

    async def is_struck():
        return (await get(hall, f"/v1/tables/{table}/ratings"))["status"] == "struck"

    await eventually(is_struck)
    leaves = [each["leaf"] for each in (await get(hall, "/v1/ledger/leaves", limit=1000))["leaves"]]
    assert [leaf for leaf in leaves if leaf["type"] == "struck"] == [
        {"type": "struck", "player": cheat.id, "at": done["at"]}
    ]


async def test_a_repeat_is_one_act_and_the_record_pages_back_to_the_first(operator):
    key = {"Idempotency-Key": str(uuid4())}
    first, again = [(await operator.send("mask", "Twice", key, author="Dee")).json() for _ in range(2)]
    await operator.act("unmask", "twice")
    pages = [await operator.read("acts", limit=4)]
    while pages[-1]["next"]:
        pages.append(await operator.read("acts", limit=4, before=pages[-1]["next"]))
    acts = [each for page in pages for each in page["items"]]
    assert [each["seq"] for each in acts] == list(range(first["seq"] + 1, 1, -1))
    assert (again, first["stands"], acts[1]) == (first, True, first | {"stands": False})


@pytest.mark.parametrize(
    ("act", "subject", "more", "status", "said"),
    [
        ("mask", " ", {}, 400, "A name needs at least one visible character"),
        ("mask", "Eve", {"reason": "\u200b"}, 400, "The reason needs at least one visible character"),
        ("mask", "Eve", {"author": "\x1b[2J"}, 400, "The author may not hold the control character U+001B"),
        ("unmask", "Eve", {}, 409, "That name is not masked"),
        ("hide", "moderation", {}, 404, "There is no table, tournament or club with that id"),
        ("hide", "no id", {}, 404, "There is no table, tournament or club with that id"),
        ("end", "moderation", {}, 404, "There is no table with that id"),
        ("end", "no id", {}, 404, "There is no table with that id"),
        ("suspend", "Nobody", {}, 404, "There is no player with that handle"),
    ],
)
async def test_a_bad_act_is_refused_in_words(operator, act, subject, more, status, said):
    answer = await operator.send(act, subject, **more)
    assert (answer.status_code, answer.json()["detail"]) == (status, said)


async def test_only_the_operator_acts_or_reads_and_no_public_route_reaches_the_streams(hall, operator, sign_up):
    ann = await sign_up()
    await report(hall, name="Private", note="For the operator")
    case = (await operator.case_of("Private"))["id"]
    bodies = {
        "acts": {"act": "mask", "subject": "Ann", "reason": "Spite"},
        "reports/close": {"report": case, "outcome": "dismissed", "reason": "Spite"},
    }
    for person, refused in (ann, (403, "wrong_token")), (Person(hall.http, "Guest"), (401, "no_token")):
        answers = [await person.send(f"{API}/{route}", body) for route, body in bodies.items()]
        answers += [await person.ask(f"{API}/{route}") for route in ("acts", "reports")]
        assert list(map(refusal, answers)) == [refused] * 4
    for stream in "moderation", case:
        for path in ("tables/{}", "tournaments/{}"):
            for part in ("", "/log", "/feed", "/audit", "/proof"):
                assert (await hall.http.get(f"/v1/{path.format(stream)}{part}")).status_code == 404
