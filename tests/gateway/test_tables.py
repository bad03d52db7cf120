import json
from uuid import uuid4

import pytest
import websockets

from meldhall.record import check
from meldhall.stream.command import order
from meldhall.table.commands import Rule
from meldhall.table.events import LinkReplaced
from tests.hall import as_bearer
from tests.hall_fixtures import fresh_hall

__all__ = ["fresh_hall"]

BOT = {"name": "Bot", "bot": "greedy"}
SHORT = {"max_hands": 2, "max_turns": 4}


def problem(answer):
    assert answer.headers["content-type"] == "application/problem+json"
    return answer.status_code, answer.json()["code"]


async def test_only_people_get_an_invitation(hall):
    created = await hall.create(seats=["  Zoe\u0308   B ", BOT])
    person, bot = created["seats"]
    assert (person["name"], person["link"]) == ("Zoë B", f"{hall.url}/tables/{created['id']}#{person['invitation']}")
    assert bot.get("invitation") is None


async def test_the_same_key_and_body_make_one_table_and_any_other_another(hall):
    async def create(key, name="Ann"):
        body = {"rules": "vegas", "seats": [{"name": name}]}
        return (await hall.http.post("/v1/tables", json=body, headers={"Idempotency-Key": key} if key else {})).json()

    key = str(uuid4())
    first = await create(key)
    assert await create(key) == first
    others = [await create(key, "Bo"), await create(str(uuid4())), await create(None), await create(None)]
    assert len({table["id"] for table in (first, *others)}) == 5


@pytest.mark.parametrize(
    ("change", "code", "named"),
    [
        ({"rules": "poker"}, "unknown_rules", "indian"),
        ({"options": {"colour": "red"}}, "bad_option", "colour"),
        ({"options": {"knock": 11}}, "bad_option", "knock"),
        ({"seats": [{"name": "Ann"}]}, "bad_players", "2 players"),
        ({"seats": [{"name": "A\x1b[2J"}, BOT]}, "bad_name", "U+001B"),
        ({"seats": [{"name": "\u200b"}, BOT]}, "bad_name", "visible"),
    ],
)
async def test_a_table_that_cannot_be_made_gets_a_message_naming_the_cause(hall, change, code, named):
    answer = await hall.http.post("/v1/tables", json={"rules": "gin", "seats": [BOT, BOT]} | change)
    assert problem(answer) == (400, code)
    assert named in answer.json()["detail"]
    assert (await hall.http.get("/v1/tables")).json()["items"] == []


async def test_an_invitation_works_once_and_never_shows_cards(hall):
    created = await hall.create(seats=["Ann", BOT])
    table, invitation, key = created["id"], created["seats"][0]["invitation"], {"Idempotency-Key": str(uuid4())}
    first = (await hall.post(table, "sit", invitation, {}, **key)).json()
    assert (await hall.post(table, "sit", invitation, {}, **key)).json() == first
    assert problem(await hall.post(table, "sit", invitation, {})) == (409, "seat_taken")
    assert (await hall.turn(table, [first["token"], None]))["hand"]
    assert (await hall.view(table, invitation))["hand"] == []
    assert problem(await hall.move(table, invitation, 1, "resign")) == (403, "wrong_token")


async def test_a_move_needs_this_tables_own_token(hall):
    (table, tokens), (_, others) = await hall.seated(), await hall.seated()
    forged = tokens[0].replace(".0.0.", ".1.0.")
    expected = {None: (401, "no_token"), forged: (401, "bad_token"), others[0]: (403, "wrong_token")}
    for token, refusal in (expected | {hall.operator: (403, "wrong_token")}).items():
        assert problem(await hall.move(table, token, 7, "resign")) == refusal
    assert (await hall.view(table))["status"] == "playing"


async def test_a_move_is_answered_with_its_seq_and_a_bad_one_with_its_code(hall):
    table, tokens = await hall.seated()
    view = await hall.turn(table, tokens)
    token, after = tokens[view["seat"]], view["seq"]
    assert problem(await hall.move(table, token, after, "juggle")) == (400, "bad_record")
    assert problem(await hall.move(table, token, after, "x" * 100_000)) == (413, "too_large")
    assert problem(await hall.move(table, tokens[1 - view["seat"]], after, "draw")) == (409, "not_your_turn")
    for spelling in ("draw", " DRAW "):
        assert (await hall.move(table, token, after, spelling)).json() == {"seq": after + 1}
    assert problem(await hall.move(table, token, after, "take")) == (409, "stale")
    assert (await hall.view(table))["seq"] == after + 1


async def test_any_earlier_view_can_be_had_again(hall):
    table, tokens = await hall.seated(options=SHORT)
    seen = []
    last = await hall.play(table, tokens, until=lambda view: seen.append(view))
    for view in seen:
        again = await hall.view(table, tokens[view["seat"]], at=view["seq"])
        assert again["exposed"]["hands"][view["seat"]] == view["hand"]
        assert again["arrangements"][view["seat"]] == view["arrangement"]
        assert again | {"now": 0, "exposed": None, "arrangements": None} == view | {"now": 0}
    assert problem(await hall.http.get(f"/v1/tables/{table}?at={last['seq'] + 1}")) == (404, "no_such_entry")


async def test_the_replay_has_every_entry_once_by_hand(hall):
    table, tokens = await hall.seated(options=SHORT)
    last = await hall.play(table, tokens)
    hands = [(await hall.http.get(f"/v1/tables/{table}/replay?hand={hand}")).json() for hand in (1, 2)]
    assert [step["view"]["seq"] for hand in hands for step in hand["steps"]] == list(range(1, last["seq"] + 1))
    second = hands[0]["hands"][1]["first_seq"]
    found = [(await hall.http.get(f"/v1/tables/{table}/replay?at={at}")).json()["hand"] for at in (second - 1, second)]
    assert (found, hands[1]["steps"][0]["entry"]["type"]) == ([1, 2], "dealt")


async def test_the_exports_hold_the_cards_of_scored_hands_alone(hall):
    table, tokens = await hall.seated(options=SHORT)
    await hall.play(table, tokens, until=lambda view: view["hand_number"] == 2)
    with_secrets = [(entry["type"], entry["data"]["hand"]) for entry in await hall.log(table) if "secret" in entry]
    assert with_secrets == [("dealt", 1)]
    record = (await hall.http.get(f"/v1/tables/{table}/record")).text
    assert (len(check(record).hands), record.count("\nhand\n")) == (1, 1)


async def test_tables_are_found_by_status_game_and_player_a_page_at_a_time(hall):
    live = [(await hall.create("gin", ["Ann", name]))["id"] for name in ("Bo", "Cy", "Di")]
    ended = (await hall.create("vegas", [BOT]))["id"]
    last = await hall.until(ended, lambda view: view["status"] == "ended")

    async def find(**query):
        page = (await hall.http.get("/v1/tables", params=query)).json()
        return page["items"] + (await find(**query | {"before": page["next"]}) if page["next"] else [])

    assert sorted(table["id"] for table in await find(status="live", limit=1)) == sorted(live)
    assert [(t["id"], t["totals"], t["places"]) for t in await find(status="ended")] == [(ended, last["totals"], [1])]
    assert [table["id"] for table in await find(player=" CY")] == [live[1]]
    assert [len(await find(rules=rules, player="ann")) for rules in ("gin", "500")] == [3, 0]
    opened = [table["opened_at"] for table in await find(limit=3)]
    assert opened == sorted(opened, reverse=True)


async def test_a_socket_answers_a_move_with_its_frame_or_a_problem(hall):
    table, tokens = await hall.seated()
    view = await hall.turn(table, tokens)
    async with websockets.connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as socket:

        async def say(**message):
            await socket.send(json.dumps(message))
            return json.loads(await socket.recv())

        first = await say(token=tokens[view["seat"]], after=view["seq"] - 1)
        assert ([entry["type"] for entry in first["entries"]], first["view"]["hand"]) == (["dealt"], view["hand"])
        assert (await say(move="draw"))["code"] == "bad_request"
        assert (await say(after=view["seq"], move="pass"))["code"] == "wrong_phase"
        played = await say(after=view["seq"], move="draw")
        assert ([entry["type"] for entry in played["entries"]], len(played["view"]["hand"])) == (["drew"], 11)
        again = await say(after=view["seq"], move="draw")
        assert (again["seq"], again["entries"]) == (played["seq"], [])


@pytest.mark.parametrize(
    ("hello", "code", "closed"),
    [({"token": "x"}, "bad_token", 4401), ({"after": 99}, "ahead_of_log", 4409), ([], "bad_request", 4400)],
)
async def test_a_socket_that_cannot_open_says_why(hall, hello, code, closed):
    table, _ = await hall.seated()
    async with websockets.connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as socket:
        await socket.send(json.dumps(hello))
        assert json.loads(await socket.recv())["code"] == code
        await socket.wait_closed()
        assert socket.close_code == closed


async def test_the_key_is_the_one_that_signs(hall):
    table, _ = await hall.seated()
    assert (await hall.http.get("/v1/key")).json()["key"] == (await hall.log(table))[0]["key"]


@pytest.mark.parametrize("route", ["", "/feed", "/broadcast", "/replay", "/log", "/record"])
async def test_a_table_that_does_not_exist_is_a_404(hall, route):
    answer = await hall.http.get(f"/v1/tables/t-none{route}", headers=as_bearer(hall.operator))
    assert problem(answer) == (404, "unknown_table")


async def test_a_replaced_link_sees_no_more_cards_on_an_open_feed_or_at_an_earlier_point(hall):
    table, tokens = await hall.seated()
    feed = hall.frames(f"/v1/tables/{table}/feed", tokens[0])
    dealt = await anext(feed)
    replaced = LinkReplaced(seat=0, generation=1, author="Dee", reason="The phone was lost")
    await hall.node.backend.caller.ask(order(table, Rule(replaced), "0" * 32))
    assert (await anext(feed)).get("code") == "link_replaced"
    assert await anext(feed, None) is None
    earlier = await hall.http.get(f"/v1/tables/{table}?at={dealt['seq']}", headers=as_bearer(tokens[0]))
    assert problem(earlier) == (401, "link_replaced")
