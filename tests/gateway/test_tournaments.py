import asyncio
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import pytest

from meldhall.audit import verify
from meldhall.log.shuffle import seat_commitment
from meldhall_services.gateway.demo import Demo
from tests.gateway.tournaments import Organiser
from tests.hall import as_bearer, open_hall
from tests.table.felt import START
from tests.tournament.test_entrants import FIVE, XLSX

ENTROPY = "ab" * 32


@pytest.fixture
def clock():
    """Time stands still unless a test moves it, so nobody forfeits because the machine is slow."""
    return SimpleNamespace(now=START)


@pytest.fixture
async def hall(tmp_path, clock):
    async with open_hall(tmp_path, now=lambda: clock.now) as hall:
        yield hall


@pytest.fixture
def create(hall):
    return partial(Organiser.create, hall.http, hall.operator)


def problem(answer):
    return answer.status_code, answer.json()["code"]


async def sit_down(hall, seats):
    """The whole ceremony for these seats of one table, as `/me` gave them."""
    for seat in seats:
        body = {"commitment": seat_commitment(seat["table"], seat["seat"], ENTROPY)}
        (await hall.post(seat["table"], "sit", seat["token"], body)).raise_for_status()
    for seat in seats:
        (await hall.post(seat["table"], "reveal", seat["token"], {"entropy": ENTROPY})).raise_for_status()


async def test_an_evening_is_flagged_with_exactly_its_rulings(hall, create, clock):
    night = await create(rounds=2, cut=2, check_in=True, waits={"sit": 1})
    listed = (await night.send("POST", "entrants/preview", content=XLSX)).json()
    assert [(each["name"], each["rating"]) for each in listed] == FIVE
    await night.post("entrants", {"entrants": listed})
    tokens = {player: await night.claimed(player) for player in (1, 2, 3, 4)}
    for player, token in tokens.items():
        await night.post("check-in", {"players": [player]}, token)

    async def seats_of(*players):
        return [(await night.get("me", tokens[player]))["seat"] for player in players]

    async def play(*players):
        await sit_down(hall, seats := await seats_of(*players))
        await hall.play(seats[0]["table"], [seat["token"] for seat in seats])

    async def start(number):
        await night.until(lambda view: view["next"])
        await night.post("start", {"round": number})
        await night.opened()
        return [[seat["player"] for seat in t["seats"]] for t in (await night.get(f"rounds/{number}"))["tables"]]

    assert await start(1) == [[1, 3], [2, 4]]
    await sit_down(hall, old := await seats_of(1, 3))
    await night.rule("pause_ordered", table=old[0]["table"])
    await night.rule("link_reissued", player=1)
    await hall.until(old[0]["table"], lambda view: (view["ruling"] or {}).get("type") == "link_replaced")
    assert problem(await night.send("GET", "me", tokens[1])) == (401, "link_replaced")
    assert problem(await hall.move(old[0]["table"], old[0]["token"], 0, "fold")) == (401, "link_replaced")
    tokens[1] = await night.claimed(1)
    await night.rule("resume_ordered", table=old[0]["table"])
    await hall.until(old[0]["table"], lambda view: not view["paused_at"])
    await hall.play(old[0]["table"], [seat["token"] for seat in await seats_of(1, 3)])
    await night.post("entrants", {"entrants": [{"name": "Latecomer"}]})
    clock.now += 1_000  # and nobody has come to table 2
    await night.until(lambda view: view["status"] == "between_rounds")
    await night.rule("result_corrected", table=old[0]["table"], places=[2, 1])
    await night.post("withdraw", {"players": [2, 4]})
    tokens[6] = await night.claimed(6)
    for number in 2, 3:
        await play(*(await start(number))[0])
    await night.until(lambda view: view["status"] == "finished")
    await night.post("close")

    report, view = verify(await night.log(), keys=[hall.context.key]), await night.get(token=None)
    assert (report.verdict, report.streams[0].hash, view["key"]) == ("flagged", view["hash"], hall.context.key)
    ordered = [(flag.message, flag.author) for flag in report.flags if flag.stream == view["id"]]
    assert ordered == [(each["text"], "Dee") for each in await night.get("rulings")]
    assert [text.split()[0] for text, _ in ordered] == ["Paused", "Replaced", "Resumed", "Corrected"]
    assert [(flag.code, flag.author) for flag in report.flags[4:]] == [("ruling", "Dee")] * 3 + [("ruling", "referee")]
    assert [column["lines"][0]["name"] for column in await night.get("bracket")][-1:] == view["winners"]


async def test_only_the_operator_creates_and_only_its_own_director_directs(hall, create):
    night, other = await create(["Ann", "Bo"]), await create()
    plan = {"name": "Mine", "format": "knockout", "rules": "gin"}
    for token, expected in (None, (401, "no_token")), (night.created["token"], (403, "wrong_token")):
        assert problem(await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(token))) == expected
    ruling = {"type": "cut_short", "author": "Eve", "reason": "Why not"}
    requests = {
        "settings": {},
        "entrants": {"entrants": [{"name": "Eve"}]},
        "entrants/preview": "Eve",
        "close": None,
        "pairing": {"round": 1},
        "start": {"round": 1},
        "swap": {"round": 1, "players": [1, 2]},
        "byes": {"player": 1, "round": 1},
        "rulings": ruling,
        "withdraw": {"players": [2]},
    }
    for token in None, other.created["token"], await night.link_token(1), await night.claimed(1):
        answers = [await night.send("POST", route, token, json=body) for route, body in requests.items()]
        answers.append(await night.send("GET", "links", token))
        assert {answer.status_code for answer in answers} == {403 if token else 401}
    assert (await night.get("links", hall.operator))["console"] == night.created["console"]


async def test_the_plan_is_shown_in_the_seconds_in_which_it_was_posted(create):
    posted = {"pace": {"bot": 0.25, "hand": 6}, "clock": {"turn": 30, "bank": 90}}
    plan = (await (await create(**posted)).get())["plan"]
    assert {name: plan[name] for name in posted} == posted


async def test_the_sheet_shows_nobodys_cards_and_the_first_device_keeps_the_link(create):
    night = await create(["Ann", "Bo"])
    link, key = await night.link_token(1), str(uuid4())
    await night.post("start", {"round": 1})
    first = await night.post("claim", token=link, key=key)
    assert await night.post("claim", token=link, key=key) == first
    assert problem(await night.send("POST", "claim", link)) == (409, "link_claimed")
    await night.opened()
    on_paper, on_phone = await night.get("me", link), await night.get("me", first["token"])
    assert (on_paper["player"]["name"], on_paper["player"]["claimed"], on_paper["seat"]) == ("Ann", True, None)
    assert (on_phone["seat"]["table"], on_phone["seat"]["open"]) == (on_phone["whereabouts"]["table"]["table"], True)
    assert first["token"].encode() not in await night.log()


async def test_joining_again_with_the_same_key_is_one_entry_and_a_namesake_gets_no_token(create):
    night, key = await create(settings={"joining": True}), str(uuid4())
    joined = await night.post("join", {"name": " Ann  Lee "}, None, key)
    assert await night.post("join", {"name": "Ann Lee"}, None, key) == joined
    assert problem(await night.send("POST", "join", None, json={"name": "ann lee"})) == (409, "name_taken")
    assert (await night.get("me", joined["token"]))["player"]["name"] == "Ann Lee"


async def test_a_ruling_sent_twice_with_one_key_is_made_once_and_a_misspelt_one_not_at_all(create):
    night, key = await create(["Ann"]), str(uuid4())
    penalty = {"type": "penalised", "author": "Dee", "reason": "Late", "player": 1, "half_points": 1}
    assert await night.post("rulings", penalty, key=key) == await night.post("rulings", penalty, key=key)
    misspelt = {"type": "pause_ordered", "author": "Dee", "reason": "Tea", "tabel": "x"}
    assert problem(await night.send("POST", "rulings", json=misspelt)) == (400, "bad_request")
    assert [each["text"] for each in await night.get("rulings")] == ["Took 0.5 points from Ann"]


async def test_a_request_refuses_unknown_fields_where_a_log_allows_them(hall):
    body = {"name": "Night", "format": "swiss", "rules": "gin", "settings": {"auto_strat": True}}
    answer = await hall.http.post("/v1/tournaments", json=body, headers=as_bearer(hall.operator))
    assert problem(answer) == (400, "bad_request")
    schemas = (await hall.http.get("/openapi.json")).json()["components"]["schemas"]
    assert [schemas[name]["additionalProperties"] for name in ("FirstSettings", "VoidOrderedRequest")] == [False] * 2


async def test_a_void_for_a_hand_that_has_not_been_dealt_is_refused(create):
    night = await create(["Ann", "Bo"])
    await night.post("start", {"round": 1})
    [table] = (await night.get("rounds/1"))["tables"]
    void = {"type": "void_ordered", "author": "Dee", "reason": "Seen", "table": table["table"], "hand": 1}
    assert problem(await night.send("POST", "rulings", json=void)) == (409, "no_hand")


async def test_the_live_round_names_who_is_holding_things_up(hall, create):
    night = await create(["Ann", "Bo"], bots=2)
    await night.post("start", {"round": 1})
    tables = await night.opened()
    assert [[seat["name"] for seat in t["seats"] if seat["awaited"]] for t in tables] == [["Ann"], ["Bo"]]
    assert tables[0]["deadline"] - tables[0]["since"] == 300_000
    for query in {"number": 2}, {"player": 4}:
        assert (await night.get("follow", **query))["table"]["table"] == tables[1]["table"]


async def test_the_feed_resumes_and_ends_with_the_close(hall, create):
    night = await create(bots=5, format="round-robin", settings={"auto_start": True, "auto_close": True})

    async def watch():
        return [frame async for frame in hall.frames(f"{night.path}/feed", after=1)]

    frames, _ = await asyncio.gather(watch(), night.post("start", {"round": 1}))
    assert [entry["seq"] for frame in frames for entry in frame["entries"]] == list(range(2, frames[-1]["seq"] + 1))
    assert frames[-1]["view"]["status"] == "closed"
    whole, page = await night.get("standings"), await night.get("standings", offset=1, limit=2)
    assert (page["rows"], page["players"]) == (whole["rows"][1:3], 5)
    assert (await night.send("GET", "results.csv", params={"round": 2})).text.count("\n") == 1 + 5
    (listed,) = (await hall.http.get("/v1/tournaments", params={"status": "ended"})).json()["items"]
    assert listed["winners"] == [row["name"] for row in whole["rows"] if row["place"] == 1]


async def test_links_come_with_codes_a_page_at_a_time_and_warn_of_loopback(create):
    night = await create([f"Player {n}" for n in range(103)], bots=1)
    page = await night.get("links", qr=True, offset=101)
    assert ([each["player"] for each in page["links"]], page["players"], page["loopback"]) == ([102, 103], 103, True)
    assert page["links"][0]["qr"].startswith("data:image/svg+xml")


async def test_what_is_not_there_is_a_404_and_a_bad_list_names_its_row(hall, create):
    night, table = await create(["Ann"]), (await hall.create())["id"]
    assert problem(await hall.http.get(f"/v1/tournaments/{table}/standings")) == (404, "unknown_tournament")
    assert problem(await night.send("GET", "rounds/1")) == (404, "unknown_round")
    assert problem(await night.send("GET", "standings", params={"player": 2})) == (404, "unknown_player")
    answer = await night.send("POST", "entrants/preview", content=b"Ann\nAnn")
    assert (*problem(answer), answer.json()["detail"][:6]) == (400, "bad_entrants", "Row 2:")


async def test_the_demo_starts_one_tournament_when_someone_looks(hall):
    hall.context.on_look = Demo(hall.context).look
    assert await hall.node.store.streams("", 10) == []
    for _ in range(2):
        items = (await hall.http.get("/v1/tournaments")).json()["items"]
        *of_the_club, listed = sorted(items, key=lambda each: each["name"])
    assert [each["name"] for each in of_the_club] == [f"Demo evening {number}" for number in range(1, 5)]
    assert (listed["status"], listed["players"]) == ("playing", 6)
