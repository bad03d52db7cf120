"""Every route of accounts, seeks and moderation against the wrong tokens; and no login is given out or written down."""

import gzip
import io
import json
import re
import secrets

import pytest
import pytest_asyncio
from structlog.testing import capture_logs

from meldhall.account.state import hash_login
from meldhall.reading.backup import BackupHeader, write_backup
from meldhall.reading.export import export_log
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.gateway import scenes
from tests.gateway.tournaments import Organiser
from tests.hall import as_bearer, open_hall
from tests.moderation.operating import Operator
from tests.players.people import Person, refusal, resign, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

OK, NO_TOKEN, WRONG, OUT, SUSPENDED = (None, "no_token", "wrong_token", "signed_out", "suspended")
STATUS = {NO_TOKEN: 401, WRONG: 403, OUT: 401, SUSPENDED: 403, "wrong_login": 401, "unknown_seek": 404}
KEY = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
CLOSING = {"report": "r-a", "outcome": "dismissed", "reason": "Mine"}
EARLIER = re.compile(
    r" /(healthz|readyz|metrics|openapi.json|v1/(rules|key|qr|holdings|replays|ledger.*|tournaments(?!.*/player$).*))$"
    r"| /v1/(clubs|seasons|account/clubs)"  # which the tests of clubs try
    r"| /v1/(channel|analyses)$|{table}/(analysis|practice)$"  # which are open to anyone
    r"| /v1/tables(/{table})?$"
    r"|{table}/(sit|reveal|moves|cancel|invitations|feed|socket|broadcast|replay|log|record|audit|proof)$"
)

# Each route, with the kind of token that it takes, its body, and its answers to no token and to another player's.
ROUTES = {
    "POST /v1/players": (None, {"handle": "NEW", "login": "LOGIN"}, OK, OK),
    "POST /v1/sessions": (None, {"handle": "HANDLE", "login": "LOGIN"}, OK, OK),
    "GET /v1/players/{handle}": (None, None, OK, OK),
    "GET /v1/players/{handle}/games": (None, None, OK, OK),
    "GET /v1/players/{handle}/against/{opponent}": (None, None, OK, OK),
    "GET /v1/leaderboards/{rules}": (None, None, OK, OK),
    "GET /v1/tables/{table}/ratings": (None, None, OK, OK),
    "GET /v1/seeks": (None, None, OK, OK),
    "POST /v1/reports": (None, {"category": "offensive_name", "name": "Somebody"}, OK, OK),
    "GET /v1/account": ("account", None, NO_TOKEN, OK),
    "GET /v1/account/holdings": ("account", None, NO_TOKEN, OK),
    "GET /v1/account/games/log": ("account", None, NO_TOKEN, OK),
    "GET /v1/tables/{table}/seat": ("account", None, NO_TOKEN, OK),
    "GET /v1/tournaments/{tournament}/player": ("account", None, NO_TOKEN, OK),
    "POST /v1/account/blocks": ("account", {"player": "OPPONENT", "blocked": False}, NO_TOKEN, OK),
    "POST /v1/account/key": ("account", {"login": "LOGIN", "key": KEY}, NO_TOKEN, "wrong_login"),
    "POST /v1/account/secret": ("account", {"login": "LOGIN", "new_login": KEY}, NO_TOKEN, "wrong_login"),
    "POST /v1/account/close": ("account", {"login": "LOGIN"}, NO_TOKEN, "wrong_login"),
    "POST /v1/seeks": ("account", {"rules": "500", "seats": 8}, NO_TOKEN, OK),
    "POST /v1/challenges": ("account", {"player": "OPPONENT", "rules": "gin"}, NO_TOKEN, OK),
    "POST /v1/challenges/{seek}/accept": ("account", None, NO_TOKEN, "unknown_seek"),
    "POST /v1/challenges/{seek}/decline": ("account", None, NO_TOKEN, "unknown_seek"),
    "GET /v1/seeks/{seek}": ("seek", None, NO_TOKEN, WRONG),
    "POST /v1/seeks/{seek}/cancel": ("seek", None, NO_TOKEN, WRONG),
    "POST /v1/seeks/{seek}/bot": ("seek", {}, NO_TOKEN, WRONG),
    "GET /v1/tables/{table}/rematch": ("seat", None, NO_TOKEN, WRONG),
    "POST /v1/tables/{table}/rematch": ("seat", None, NO_TOKEN, WRONG),
    "GET /v1/tables/{table}/phrases": ("seat", None, NO_TOKEN, WRONG),
    "POST /v1/tables/{table}/phrases": ("seat", {"phrase": "hello"}, NO_TOKEN, WRONG),
    "GET /v1/players/{handle}/luck": (None, None, NO_TOKEN, WRONG),
    "GET /v1/tournaments/{tournament}/luck": (None, None, NO_TOKEN, WRONG),
    "GET /v1/moderation/acts": (None, None, NO_TOKEN, WRONG),
    "POST /v1/moderation/acts": (None, {"act": "suspend", "subject": "OPPONENT", "reason": "Spite"}, NO_TOKEN, WRONG),
    "GET /v1/moderation/reports": (None, None, NO_TOKEN, WRONG),
    "POST /v1/moderation/reports/close": (None, CLOSING, NO_TOKEN, WRONG),
    "POST /v1/account/sign-out": ("account", None, NO_TOKEN, OK),
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def home(tmp_path_factory):
    return tmp_path_factory.mktemp("hall")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(home):
    async with open_hall(home) as hall:
        hall.tournament = await Organiser.create(hall.http, hall.operator, settings={"joining": True})
        yield hall


def tokens_of(regular):
    return {"account": regular.person.token, "seek": regular.seek.token, "seat": regular.seat}


async def try_all(hall, owner, token_for):
    """Each route's code, asked about the `owner`'s things, and all the text that came back."""
    codes, texts, person = {}, [], owner.person
    for route, (kind, body, *_) in ROUTES.items():
        method, path = route.split()
        seek = {"seek": owner.challenge} if "challenges" in path else {}
        path = path.format(table=owner.table, tournament=hall.tournament.created["id"], **owner.path_parts | seek)
        real = {
            "NEW": secrets.token_hex(8),
            "LOGIN": person.login,
            "HANDLE": person.handle,
            "OPPONENT": owner.opponent.id,
        }
        body = body and {name: real.get(value, value) for name, value in body.items()}
        async with hall.http.stream(method, path, json=body, headers=as_bearer(token_for(kind or "account"))) as answer:
            texts.append(await anext(answer.aiter_text()))
        codes[route] = None if answer.is_success else json.loads(texts[-1])["code"]
        assert answer.is_success or answer.status_code == STATUS[codes[route]], route
    return codes, "".join(texts)


async def test_the_list_has_every_route_that_came_with_accounts(hall):
    paths = (await hall.http.get("/openapi.json")).json()["paths"]
    routes = {f"{method.upper()} {path}" for path, item in paths.items() for method in item}
    earlier = [route for route in routes - set(ROUTES) if EARLIER.search(route)]
    assert routes - set(earlier) == set(ROUTES)


async def test_no_token_opens_only_what_is_public(hall):
    codes, _ = await try_all(hall, await scenes.account(hall), lambda _: None)
    assert codes == {route: expected for route, (_, _, expected, _) in ROUTES.items()}


async def test_anothers_token_opens_nothing_of_the_owners(hall):
    owner, other = await scenes.account(hall), await scenes.account(hall)
    codes, text = await try_all(hall, owner, tokens_of(other).get)
    assert codes == {route: expected for route, (_, _, _, expected) in ROUTES.items()}
    assert f"seat.{owner.table}" not in text
    assert (await owner.seek.look(), len((await owner.person.get("/v1/account/holdings"))["challenges"])) == (
        {"status": "waiting"},
        1,
    )


@pytest.mark.parametrize("code", [OUT, SUSPENDED])
async def test_a_token_whose_session_has_ended_opens_nothing(hall, code):
    """Nor does it when it comes in a body, to take a seat or a place."""
    owner, guest = await scenes.account(hall), await hall.create()
    _, (guests_seat, _) = finished = await seated(hall, [Person(hall.http, "Guest"), "greedy"])
    await resign(hall, finished[0], guests_seat)
    await (owner.person.post("/v1/account/sign-out") if code == OUT else Operator(hall).act("suspend", owner.person.id))
    codes, _ = await try_all(hall, owner, tokens_of(owner).get)
    assert set(codes.values()) == {code}

    account = {"account": owner.person.token}
    answers = [
        await hall.post(guest["id"], "sit", guest["seats"][0]["invitation"], account),
        await hall.post(finished[0], "rematch", guests_seat, account),
        await hall.tournament.send("POST", "join", None, json={"name": "Late"} | account),
    ]
    assert {refusal(answer) for answer in answers} == {(STATUS[code], code)}


async def test_no_login_is_in_any_answer_log_export_metric_or_file(hall, home):
    with capture_logs() as logged:
        owner = await scenes.account(hall)
        _, text = await try_all(hall, owner, lambda _: None)
        person, new_login, backend = owner.person, secrets.token_hex(32), hall.context.backend
        malformed = await person.send("/v1/sessions", {"handle": person.handle, "login": f"{person.login}!"})
        replaced = await person.post("/v1/account/secret", {"login": person.login, "new_login": new_login})
    paths = "/metrics", "/v1/ledger/leaves", *(f"/v1/tables/{owner.table}/{each}" for each in ("log", "feed", "record"))
    served = [(await hall.http.get(path)).raise_for_status().text for path in paths]
    own_log = export_log(backend.store, backend.histories, await backend.histories.current(person.id))
    shown = "".join(
        [text, malformed.text, str(replaced), str(logged), *served, *[each.decode() async for each in own_log]]
    )
    await write_backup(backup := io.BytesIO(), BackupHeader(0, 1, {}), home / SQLITE_FILE, lambda _: None)
    stored = gzip.decompress(backup.getvalue()).decode()
    for login in person.login, new_login:
        assert hash_login(person.id, login) in stored
        assert hash_login(person.id, login) not in shown
        assert login not in shown + stored
