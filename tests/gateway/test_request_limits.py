"""The limits on a request's head and time, which the fast path and plain ASGI each keep in their own way."""

import asyncio
import json
import re
from contextlib import aclosing, suppress

import pytest
import pytest_asyncio
from websockets.exceptions import InvalidStatus

from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.request_limits import RequestLimits
from tests.gateway.connections import closed, heard, posting, socket_of, wire
from tests.hall import open_hall

pytestmark = pytest.mark.asyncio(loop_scope="module")

LIMITS = Limits(body=300, head=2000, frame=200, sending=1)
GET = b"GET /v1/key HTTP/1.1\r\nHost: hall\r\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory, fast_path):
    async with open_hall(tmp_path_factory.mktemp("hall"), limits=LIMITS, fast_path=fast_path) as hall:
        yield hall


async def dropped(hall, sent, drip=b""):
    """Waits until the gateway closes the connection, and returns the status of each answer."""
    async with wire(hall, sent) as (reader, writer):
        rest = asyncio.create_task(reader.read())
        while not (await asyncio.wait([rest], timeout=0.1))[0]:
            writer.write(drip)
        with suppress(ConnectionError):
            return [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", rest.result())]


async def test_a_head_may_fill_its_limit_and_not_pass_it(hall):
    room = LIMITS.head - len("/v1/key?a" + "Host" + "hall" + "Cookie")
    head = b"GET /v1/key?a HTTP/1.1\r\nHost: hall\r\nCookie: %b\r\n\r\n"
    async with wire(hall, head % (b"a" * room)) as (reader, writer):
        assert await heard(reader) == (200, None)
        writer.write(head % (b"a" * (room + 1)))
        assert await heard(reader) == (431, "head_too_large")
        assert await reader.read() == b""


async def test_many_small_headers_count_together(hall):
    async with wire(hall, GET + b"A: bcdefghij\r\n" * 201 + b"\r\n") as (reader, _):
        assert await heard(reader) == (431, "head_too_large")


async def test_a_socket_whose_head_is_too_long_is_not_opened(hall):
    with pytest.raises(InvalidStatus) as refused:
        await socket_of(hall, (await hall.create())["id"], additional_headers={"Cookie": "a" * 2001})
    assert refused.value.response.status_code == 431


@pytest.mark.parametrize(
    ("sent", "problem"),
    [
        (b"GET /" + b"a" * 2001, (431, "head_too_large")),
        (GET + b"Cookie: " + b"a" * 2001, (431, "head_too_large")),
        (b"\x16\x03\x01 hello", (400, "bad_request")),
    ],
    ids=["an endless address", "an endless header", "not HTTP"],
)
async def test_what_cannot_become_a_request_is_refused_without_waiting_for_its_end(hall, fast_path, sent, problem):
    async with wire(hall, sent) as (reader, _):
        if fast_path:
            assert await heard(reader) == problem
            assert await reader.read() == b""
        else:
            assert (await reader.read()).startswith(b"HTTP/1.1 400 ")


async def test_slow_bodies_and_silent_sockets_are_dropped_and_a_quiet_feed_is_not(hall):
    created = await hall.create()
    table = created["id"]

    async def silent_socket():
        async with socket_of(hall, table) as socket:
            return [json.loads(await socket.recv())["code"], (await closed(socket))]

    async with socket_of(hall, table) as socket, aclosing(hall.frames(f"/v1/tables/{table}/feed")) as feed:
        await socket.send("{}")
        await socket.recv(), await anext(feed)
        outcomes = await asyncio.gather(
            dropped(hall, posting("/v1/tables", "Content-Length: 200") + b"{"),
            dropped(hall, posting("/v1/tables", "Transfer-Encoding: chunked")),
            dropped(hall, posting("/v1/tables", "Content-Length: 999")),
            dropped(hall, GET + b"Content-Length: 9\r\n\r\n"),
            dropped(hall, GET.replace(b"key", f"tables/{table}/feed".encode()) + b"Content-Length: 9\r\n\r\n"),
            silent_socket(),
            dropped(hall, posting("/v1/tables", "Content-Length: 300"), drip=b" "),
            dropped(hall, posting("/v1/tables", "Content-Length: 999999"), drip=b" "),
        )
        assert outcomes[:6] == [[408], [408], [413], [200], [200], ["too_slow", 1013]]
        assert outcomes[6] in ([408], None)  # a byte that crosses the close resets the connection
        await hall.post(table, "sit", created["seats"][0]["invitation"], {})
        assert json.loads(await socket.recv())["seq"] == (await anext(feed))["seq"] == 2


async def test_a_connection_is_kept_after_a_body_that_came_in_time(hall):
    async with wire(hall, posting("/v1/tables", "Content-Length: 2") + b"{}") as (reader, writer):
        assert await heard(reader) == (400, "bad_request")
        writer.write(GET + b"\r\n")
        assert await heard(reader) == (200, None)


async def test_the_fast_path_drops_a_connection_that_never_finishes_a_head(tmp_path):
    async with open_hall(tmp_path, limits=LIMITS, fast_path=True) as hall:
        silent, unfinished, *_ = await asyncio.gather(
            dropped(hall, b""),
            dropped(hall, GET),
            dropped(hall, GET + b"A: ", drip=b"a"),
            dropped(hall, GET + b"\r\n", drip=b"\r\n"),
        )
    assert silent == unfinished == []


async def through_middleware(scope, *events):
    """What an application is given, and what the server is sent, on a server that has no limits or extensions."""
    given, sent, events = [], [], list(events)

    async def app(scope, receive, send):
        given.extend([await receive() for _ in list(events)])

    async def receive():
        return events.pop(0)

    async def send(message):
        sent.append(message)

    await RequestLimits(app, LIMITS)({"type": "websocket", "query_string": b"", "headers": []} | scope, receive, send)
    return given, sent


@pytest.mark.parametrize(("kind", "full"), [("text", "é" * 100), ("bytes", b"e" * 200)], ids=["text", "bytes"])
async def test_the_middleware_closes_a_socket_on_a_long_message_that_the_server_let_through(kind, full):
    fits, long = ({"type": "websocket.receive", kind: content} for content in (full, full + full[:1]))
    given, sent = await through_middleware({"path": "/"}, fits, long)
    assert given == [fits, {"type": "websocket.disconnect", "code": 1009}]
    assert sent == [{"type": "websocket.close", "code": 1009}]


async def test_the_middleware_refuses_a_sockets_long_head_on_a_server_that_cannot_say_why():
    outcome = await through_middleware({"path": "/" * 2001}, {"type": "websocket.connect"})
    assert outcome == ([], [{"type": "websocket.close"}])
