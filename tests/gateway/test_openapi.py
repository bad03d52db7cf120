"""/openapi.json against what the routes really do, and the strict reading of requests."""

import json
import re

import jsonschema_rs
import pytest
import pytest_asyncio
import schemathesis
from websockets.asyncio.client import connect

from meldhall_services.gateway.app import GatewayApp
from tests.gateway import scenes
from tests.hall import as_bearer
from tests.hall_fixtures import shared_hall_without_rate_limits

__all__ = ["shared_hall_without_rate_limits"]

pytestmark = pytest.mark.asyncio(loop_scope="module")

GIN = '"rules":"gin","seats":[{"name":"Ann"},{"name":"Bo"}]'
OTHER_PARTS = {"number": 1, "table_number": 1, "tile": "entries/000.p/1"}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def document(hall):
    return (await hall.http.get("/openapi.json")).json()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def regular(hall):
    return await scenes.account(hall, with_club=True)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def tokens(hall, regular):
    tables = await scenes.tables(hall) | {regular.table: [regular.seat]}
    return {"table": tables, "tournament": await scenes.tournaments(hall)}


def operations(document):
    paths = {path: item for path, item in document["paths"].items() if not path.endswith("/socket")}
    return [(method, path, operation) for path, item in paths.items() for method, operation in item.items()]


def validator(document, schema):
    """It also refuses a field that the schema does not name, so that none can be left out of it."""
    closed = {name: each | {"additionalProperties": False} for name, each in document["components"]["schemas"].items()}
    return jsonschema_rs.Draft202012Validator(schema | {"components": {"schemas": closed}}).validate


async def test_the_document_is_valid_openapi_with_readable_names(document):
    schemathesis.openapi.from_dict(document).validate()
    names = [operation["operationId"] for _, _, operation in operations(document)]
    assert len(set(names)) == len(names)
    assert all(operation["summary"] for _, _, operation in operations(document))
    assert [name for name in document["components"]["schemas"] if not re.fullmatch("([A-Z][a-z]+)+", name)] == []
    assert set(re.findall('#/components/schemas/([^"]+)', json.dumps(document))) == set(
        document["components"]["schemas"]
    )


async def test_every_route_of_the_api_is_in_it(hall, document):
    routes = {route.path_format for route in GatewayApp(hall.context).api.routes if route.path.startswith("/v1/")}
    assert routes | {"/healthz", "/readyz", "/metrics", "/openapi.json"} == set(document["paths"])


async def test_every_post_takes_an_idempotency_key(document):
    posts = {path: operation for method, path, operation in operations(document) if method == "post"}
    keyed = [
        path for path, post in posts.items() if "Idempotency-Key" in [p["name"] for p in post.get("parameters", ())]
    ]
    assert keyed == list(posts)


async def test_every_answer_to_a_get_is_as_described_at_every_stage(hall, document, tokens, regular):
    others = [regular.person.token, regular.seek.token, regular.club.member, hall.operator]
    for method, path, operation in operations(document):
        if method != "get":
            continue
        ((media_type, content),) = operation["responses"]["200"]["content"].items()
        schema, answered = content["schema"], 0
        validate = validator(
            document, schema["properties"]["data"]["contentSchema"] if "properties" in schema else schema
        )
        kind = next((kind for kind in tokens if f"{{{kind}}}" in path), None)
        for stream, known in tokens[kind].items() if kind else [(None, [None])]:
            address = path.format(table=stream, tournament=stream, **OTHER_PARTS, **regular.path_parts)
            address += "?number=1" * path.endswith("/follow")
            for token in dict.fromkeys(known + others if "security" in operation else [None]):
                async with hall.http.stream("GET", address, headers=as_bearer(token)) as answer:
                    assert str(answer.status_code) in operation["responses"], address
                    if answer.is_success:
                        assert answer.headers["Content-Type"].partition(";")[0] == media_type, address
                        for item in await items(answer, media_type):
                            validate(item)
                            answered += 1
        assert answered, path


async def items(answer, media_type):
    if media_type == "text/event-stream":
        return [json.loads(await anext(line[6:] async for line in answer.aiter_lines() if line.startswith("data: ")))]
    text = (await answer.aread()).decode(errors="replace" if media_type == "application/octet-stream" else "strict")
    if media_type == "application/x-ndjson":
        return map(json.loads, text.splitlines())
    return [json.loads(text) if media_type == "application/json" else text]


async def test_a_sockets_messages_are_as_described(hall, document, tokens):
    table, (token, *_) = list(tokens["table"].items())[1]
    socket_route = document["paths"]["/v1/tables/{table}/socket"]["get"]
    async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket") as socket:
        for message, field in ({"token": token}, "view"), ({"after": 0, "move": "draw"}, "code"):
            validator(document, socket_route["x-client-messages"])(message)
            await socket.send(json.dumps(message))
            validator(document, socket_route["x-server-messages"])(answer := json.loads(await socket.recv()))
            assert answer[field]


async def test_a_get_needs_a_token_exactly_where_the_document_says(hall, document, tokens, regular):
    ids = {kind: next(iter(known)) for kind, known in tokens.items()} | regular.path_parts
    for method, path, operation in operations(document):
        if method == "get":
            async with hall.http.stream("GET", path.format(**ids, **OTHER_PARTS)) as answer:
                assert (answer.status_code == 401) == (operation.get("security") == [{"token": []}]), path


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("", "This request needs a JSON body"),
        ("rules=gin", "This is not JSON: invalid character (byte 0)"),
        ("{" + GIN, "This is not JSON: Input data was truncated"),
        (b'{"rules":"\xff"}', "UTF-8"),
        ("[]", "The body must be an object, not a list"),
        ('{"rules":"gin"}', "missing required field `seats`"),
        ('{GIN,"colck":null}', "unknown field `colck`"),
        ('{GIN,"clock":{"turn":5,"bnak":5}}', "unknown field `bnak` - at `$.clock`"),
        ('{GIN,"clock":{"turn":"5"}}', "“clock.turn” must be a whole number, not text"),
        ('{GIN,"clock":{"turn":true}}', "“clock.turn” must be a whole number, not true or false"),
        ('{GIN,"clock":{"turn":5.5}}', "“clock.turn” must be a whole number, not a fraction"),
        ('{GIN,"clock":"null"}', "“clock” must be an object, not text"),
        ('{GIN,"clock":{"turn":604801}}', "“clock.turn” must be at most 604,800"),
        ('{"rules":"gin","seats":[]}', "“seats” must have at least 1 item"),
        ('{"rules":"gin","seats":[{"name":"A","bot":"best"}]}', "“seats[0].bot” cannot be 'best'"),
        ('{GIN,"options":{"oklahoma":1}}', "oklahoma must be true or false"),
        ('{GIN,"options":{"target":"5"}}', "target must be a whole number"),
        ('{GIN,"options":{"target":18446744073709551616}}', "out of range - at `$.options.target`"),
        ('{GIN,"options":{"target":' + "9" * 5000 + "}}", "out of range"),
        ('{GIN,"pace":{"bot":1e999}}', "out of range"),
        ('{GIN,"pace":{"bot":NaN}}', "This is not JSON"),
        (r'{"rules":"gin","seats":[{"name":"A\u0000"}]}', "U+0000 - at `$.seats[0].name`"),
        (r'{GIN,"options":{"\u0000":1}}', "U+0000 - at `$.options`"),
        (r'{"rules":"\ud800"}', "surrogate"),
        (r'{"rules":"\udc00"}', "surrogate"),
        ("[" * 20 + "]" * 20, "nested at most 16 deep"),
        ('{"a":' * 10_000, "nested at most 16 deep"),
        ('{"' + "x" * 60_000 + '":1}', "unknown field"),
    ],
    ids=lambda value: ascii(value)[:40],
)
async def test_a_malformed_body_gets_400_and_is_told_why(hall, body, said):
    answer = await hall.http.post("/v1/tables", content=body.replace("GIN", GIN) if isinstance(body, str) else body)
    assert (answer.status_code, answer.headers["Content-Type"]) == (400, "application/problem+json")
    assert said in answer.json()["detail"]
    assert len(answer.content) < 600


async def test_a_switch_is_true_or_false_and_never_a_number(hall, tokens):
    path = f"/v1/tournaments/{next(iter(tokens['tournament']))}/settings"
    answer = await hall.http.post(path, json={"joining": 1}, headers=as_bearer(hall.operator))
    assert answer.json()["detail"] == "“joining” must be true or false, not a whole number"


@pytest.mark.parametrize(
    ("route", "headers", "said"),
    [
        ("GET /v1/tables?limit=0", {}, "“limit” must be at least 1"),
        ("GET /v1/tables/t/broadcast?delay=soon", {}, "“delay” must be a whole number, not text"),
        ("GET /v1/tables?status=null", {}, "status: Leave it out"),
        ("GET /v1/tables/t?at=99999999999999999999", {}, "“at” must be"),
        ("GET /v1/tables/t%00", {}, "“table” is not in the right form"),
        ("GET /v1/tables/t/feed", {"Last-Event-ID": "x"}, "“Last-Event-ID” must be a whole number"),
        ("POST /v1/tables/t/sit", {"Idempotency-Key": "7"}, "Idempotency-Key: Invalid UUID"),
        ("POST /v1/tables/t/sit", {"Idempotency-Key": "null"}, "Idempotency-Key: Leave it out"),
    ],
)
async def test_a_malformed_parameter_is_named_as_it_was_sent(hall, route, headers, said):
    answer = await hall.http.request(*route.split(), headers=headers)
    assert (answer.status_code, answer.json()["detail"][: len(said)]) == (400, said)


async def test_a_player_may_be_called_null(hall):
    await hall.create(seats=["Null", "Bo"])
    assert len((await hall.http.get("/v1/tables?player=null")).json()["items"]) == 1
