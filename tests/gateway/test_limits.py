"""Every limit, met over a real connection."""

import json
from contextlib import AsyncExitStack, aclosing, suppress

import pytest
import pytest_asyncio
from websockets.exceptions import ConnectionClosed

from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import ClientLimits
from tests.gateway.connections import closed, heard, posting, socket_of, wire
from tests.gateway.scenes import Evening
from tests.hall import as_bearer, eventually, open_hall

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL = Limits(body=300, upload=1000, head=2000, frame=200, name=10)
TABLE = {"rules": "gin", "seats": [{"name": "Ann"}, {"name": "Bo"}]}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def small_hall(tmp_path_factory, fast_path):
    async with open_hall(tmp_path_factory.mktemp("hall"), limits=SMALL, fast_path=fast_path) as hall:
        yield hall


@pytest.fixture
def hall(small_hall):
    meter(small_hall)
    return small_hall


def meter(hall, **limits):
    """Counts afresh from here on, with these rates and a clock that stands still."""
    hall.context.client_limits = ClientLimits(Limits(**limits), lambda: 0)


def refusal(answer):
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert ("Retry-After" in answer.headers) == (answer.status_code == 429)
    return answer.status_code, answer.json()["code"]


async def test_a_body_may_fill_its_limit_and_not_pass_it(hall):
    full = json.dumps(TABLE).ljust(SMALL.body)
    assert (await hall.http.post("/v1/tables", content=full)).status_code == 201
    answer = await hall.http.post("/v1/tables", content=full + " ", headers=as_bearer(hall.operator))
    assert refusal(answer) == (413, "too_large")
    assert "300 bytes" in answer.json()["detail"]


@pytest.mark.parametrize(("path", "most"), [("/v1/tables", SMALL.body), ("/v1/replays", SMALL.upload)])
async def test_a_body_that_is_too_long_is_refused_before_it_has_all_been_sent(hall, path, most):
    async with wire(hall, posting(path, f"Content-Length: {most + 1}")) as (reader, _):
        assert await heard(reader) == (413, "too_large")
    async with wire(hall, posting(path, "Transfer-Encoding: chunked")) as (reader, writer):
        writer.write((b"64\r\n" + b" " * 100 + b"\r\n") * (most // 100) + b"1\r\n \r\n")
        assert await heard(reader) == (413, "too_large")


async def test_an_upload_may_be_longer_than_a_body(hall):
    evening = await Evening.open(hall, [{"name": f"Player {number}"} for number in range(30)])
    assert len(await evening.links()) == 30


async def test_a_client_that_sends_all_of_a_huge_body_first_still_hears_why(hall):
    assert refusal(await hall.http.post("/v1/tables", content=b" " * 5_000_000)) == (413, "too_large")


@pytest.mark.parametrize("pieces", [1, 3], ids=["whole", "in fragments"])
async def test_a_socket_is_closed_on_a_message_that_is_too_long(hall, pieces):
    table, (token, _) = await hall.seated()
    async with socket_of(hall, table) as socket:
        await socket.send(json.dumps({"token": token}).ljust(SMALL.frame))
        assert "view" in json.loads(await socket.recv())
        with suppress(ConnectionClosed):
            await socket.send([" " * (SMALL.frame // pieces + 1)] * pieces)
        assert await closed(socket) == 1009


async def test_a_name_may_fill_its_limit_and_not_pass_it(hall):
    await hall.create(seats=["é" * SMALL.name, "Bo"])
    evening, long = await Evening.open(hall, [{"name": "Ann"}], settings={"joining": True}), {"name": "a" * 11}
    for path, body in (
        ("/v1/tables", {"rules": "gin", "seats": [long, {"name": "Bo"}]}),
        (f"{evening.path}/join", long),
        (f"{evening.path}/entrants", {"entrants": [long]}),
    ):
        assert refusal(await hall.http.post(path, json=body, headers=as_bearer(hall.operator))) == (
            413,
            "name_too_long",
        )


async def test_requests_past_the_rate_are_refused_for_that_address_and_not_for_the_operator(hall):
    meter(hall, requests=3)
    assert [(await hall.http.get("/v1/key")).status_code for _ in range(3)] == [200] * 3
    answer = await hall.http.get("/v1/key", headers={"X-Forwarded-For": "127.0.0.9", "Forwarded": "for=127.0.0.9"})
    assert (refusal(answer), answer.headers["Retry-After"]) == ((429, "too_many_requests"), "20")
    assert refusal(await hall.http.get("/v1/key", headers=as_bearer(hall.operator + "x")))[0] == 429
    assert (await hall.http.get("/v1/key", headers=as_bearer(hall.operator))).status_code == 200
    assert (await hall.http.get("/healthz")).status_code == 200


async def test_a_socket_and_each_message_on_it_count_as_requests(hall):
    table, (token, _) = await hall.seated()
    meter(hall, requests=3)
    async with socket_of(hall, table) as socket:
        for message in ({"token": token}, *[{"after": 0, "move": "draw"}] * 3):
            await socket.send(json.dumps(message))
        codes = [message.get("code") for message in [json.loads(await socket.recv()) for _ in range(4)]]
    assert [code for code in codes if code] == ["stale", "stale", "too_many_requests"]
    async with socket_of(hall, table) as socket:
        assert (json.loads(await socket.recv())["retry_after"], await closed(socket)) == (20, 1013)


async def test_new_tables_past_the_rate_are_refused_and_play_goes_on(hall):
    meter(hall, tables=1)
    table, tokens = await hall.seated()
    assert refusal(await hall.http.post("/v1/tables", json=TABLE)) == (429, "too_many_tables")
    assert (await hall.http.post("/v1/tables", json=TABLE, headers=as_bearer(hall.operator))).status_code == 201
    assert (await hall.turn(table, tokens))["legal"]


@pytest.mark.parametrize("limit", ["connections", "all_connections"])
async def test_feeds_and_sockets_share_a_limit_and_free_their_place_when_they_close(hall, limit):
    table = (await hall.create())["id"]
    meter(hall, **{limit: 2})

    async def status(route="feed", token=None):
        async with hall.http.stream("GET", f"/v1/tables/{table}/{route}", headers=as_bearer(token)) as answer:
            return answer.status_code

    async def has_room():
        return await status() == 200

    async with aclosing(hall.frames(f"/v1/tables/{table}/feed")) as feed:
        async with socket_of(hall, table) as socket:
            await socket.send("{}")
            await socket.recv(), await anext(feed)
            assert [await status(), await status("broadcast"), await status(token=hall.operator)] == [429, 429, 200]
            async with socket_of(hall, table) as third:
                assert (json.loads(await third.recv())["code"], await closed(third)) == ("too_many_connections", 1013)
            assert await hall.view(table)
        await eventually(has_room)


async def test_uploads_on_their_way_are_limited(hall):
    meter(hall, uploads=1)

    async def code():
        return (await hall.http.post("/v1/tournaments/e/entrants/preview", content="Ann")).json()["code"]

    async def has_room():
        return await code() == "no_token"

    async with wire(hall, posting("/v1/replays", "Content-Length: 900\r\nExpect: 100-continue")) as (reader, _):
        assert b" 100 " in await reader.readline()
        assert await code() == "too_many_uploads"
    await eventually(has_room)


async def test_creating_tables_can_be_reserved_to_the_operator(tmp_path):
    async with open_hall(tmp_path, open_tables=False) as hall:
        created = await hall.http.post("/v1/tables", json=TABLE, headers=as_bearer(hall.operator))
        table, invitation = created.json()["id"], created.json()["seats"][0]["invitation"]
        answers = [
            await hall.http.post("/v1/tables", json=TABLE, headers=as_bearer(t)) for t in (None, "x", invitation)
        ]
        assert [refusal(answer) for answer in answers] == [(401, "no_token"), (401, "bad_token"), (403, "wrong_token")]
        assert (await hall.post(table, "sit", invitation, {})).status_code == 200


async def test_with_rate_limits_off_only_the_sizes_are_kept(tmp_path):
    limits = Limits(body=300, requests=1, tables=1, connections=1, all_connections=1)
    async with open_hall(tmp_path, limits=limits, rate_limits=False) as hall, AsyncExitStack() as feeds:
        for _ in range(3):
            feed = hall.frames(f"/v1/tables/{(await hall.create())['id']}/feed")
            assert await anext(await feeds.enter_async_context(aclosing(feed)))
        assert refusal(await hall.http.post("/v1/tables", content=" " * 301)) == (413, "too_large")


@pytest.mark.soak
async def test_300_players_behind_one_address_fit_the_default_limits(hall):
    """With the meters' clock stopped, they all sit and hold a socket and a second feed, and play begins."""

    async def player(table, token, stack):
        reader, _ = await stack.enter_async_context(
            wire(hall, f"GET /v1/tables/{table}/feed HTTP/1.1\r\nHost: hall\r\n\r\n".encode())
        )
        assert b" 200 " in await reader.readline()
        socket = await stack.enter_async_context(socket_of(hall, table))
        await socket.send(json.dumps({"token": token}))
        while not (view := json.loads(await socket.recv())["view"])["hand_number"]:
            pass
        return socket, view

    async with AsyncExitStack() as stack:
        for _ in range(50):
            created = await hall.create("vegas", [f"Seat {seat}" for seat in range(6)])
            sat = [await hall.post(created["id"], "sit", seat["invitation"], {}) for seat in created["seats"]]
            for socket, view in [await player(created["id"], each.json()["token"], stack) for each in sat]:
                if view["legal"]:
                    await socket.send(json.dumps({"after": view["seq"], "move": view["legal"][0]}))
                    assert "entries" in json.loads(await socket.recv())
    for _ in range(150):  # and there is room for each pair to open a table, and each player to move once a second
        hall.context.client_limits.tables.spend("127.0.0.1")
    hall.context.client_limits.requests.spend("127.0.0.1", 300 * 60)
