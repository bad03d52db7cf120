"""Schemathesis, with real ids and tokens among those that it makes up."""

import asyncio
import re
from collections import Counter, defaultdict
from dataclasses import replace
from random import Random

import httpx
import pytest
import schemathesis
from schemathesis.engine import events, from_schema

from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.bodies import LARGEST_NUMBER
from tests.clubs.secretary import Secretary
from tests.gateway import scenes
from tests.hall import open_hall
from tests.moderation.operating import Operator, report

RECORD = b"rules: vegas\nplayers: Ann\nhand\nAnn: 2c 3c 9h\nhouse: 5d 9s Kh\nAnn bet 1\nAnn fold\n"
AT_A_TABLE = "^/v1/tournaments/.*/(arrive|step-away|hands|report|confirm|dispute|results)$"
REACHED = {200, 201, 409}  # the statuses of a request that got past the checks of its shape, ids and token
REFUSED = ["400", "404", "405", "413"]
CHECKS = {
    "enabled": False,
    "not_a_server_error": {"enabled": True},
    "status_code_conformance": {"enabled": True},
    "content_type_conformance": {"enabled": True},
    "response_headers_conformance": {"enabled": True},
    "response_schema_conformance": {"enabled": True},
    "unsupported_method": {"enabled": True},
    "negative_data_rejection": {"enabled": True, "expected-statuses": REFUSED},
}


def likely(body, chance, tables):
    """A valid body with some values that the game takes too, since few made-up ones get far."""
    if isinstance(body, list):
        return [likely(item, chance, tables) for item in body]
    if not isinstance(body, dict):
        return body
    if {"format", "rules"} <= body.keys() and chance.random() < 0.3:  # a plan's other fields seldom fit together
        body = {"name": "", "format": body["format"], "rules": chance.choice(["gin", "basic"])}
    real = {
        "name": f"Player {chance.randrange(10**6)}",
        "author": "Dee",
        "reason": "As the rules say",
        "options": {"max_hands": 1, "max_turns": 4},
        "move": chance.choice(["draw", "take", "pass", "bet 1", "discard 5h", "meld 5h 6h 7h", "resign"]),
        "moves": [chance.choice(["draw", "take", "pass", "knock", "resign"]) for _ in range(chance.randrange(3))],
        "after": chance.randint(6, 9),
        "table": chance.choice(tables),
        "player": chance.randint(1, 5),
        "round": chance.randint(1, 2),
    }
    return {
        name: real[name] if name in real and chance.random() < 0.85 else likely(value, chance, tables)
        for name, value in body.items()
    }


def as_a_player(case, chance, url, regular, report, membership):
    """Fills in what the routes of accounts need. Returns the token for this one, if it has its own."""
    person, is_valid = regular.person, case.meta.generation.mode.is_positive
    real = regular.path_parts | ({"seek": regular.challenge} if "/challenges/" in case.path else {})
    if is_valid:
        case.path_parameters |= {name: real[name] for name in case.path_parameters if name in real}
    if re.fullmatch("/v1/account/(sign-out|secret|key|close)", case.path):  # which would spoil it for the others
        made = {"handle": f"Spare {chance.getrandbits(60)}", "login": person.login}
        person = replace(person, token=httpx.post(f"{url}/v1/players", json=made, trust_env=False).json()["token"])
    if is_valid and isinstance(case.body, dict):
        real = {"login": person.login, "account": person.token, "handle": person.handle}
        ids = {"player": regular.opponent.id, "report": report}  # in a tournament these names are for numbers
        real |= {name: id_ for name, id_ in ids.items() if isinstance(case.body.get(name), str)}
        case.body |= {name: real[name] for name in case.body if name in real}
    if is_valid and case.path == "/v1/clubs/{club}/me":  # of a club whose links no other route replaces
        case.path_parameters["club"], link = membership
        return link
    if case.path.startswith("/v1/clubs/"):
        if is_valid and "number" in case.path_parameters:
            case.path_parameters["number"] = 2
        return regular.club.member if case.path.endswith(("/me", "/claim", "/play")) else regular.club.secretary.token
    if case.path.startswith("/v1/seeks/"):
        return regular.seek.token
    return person.token if re.match(r"/v1/(account|challenges|seeks)|.*/(seat|player)$", case.path) else None


def spare_the_token_holders(case):
    """A club's routes are tried as its first secretary and its first member, who must not leave or lose their links.

    This is for invalid requests too: one that was to lack only its token is given one, and takes effect.
    """
    if case.path.startswith("/v1/clubs/") and case.method == "POST":
        if str(case.path_parameters.get("number")) == "1":
            case.path_parameters["number"] = 2
        if isinstance(case.body, dict) and type(case.body.get("merge")) is int and case.body["merge"] == 1:
            case.body["merge"] = 2


def at_real_cards(case, cards, chance, is_plain):
    """Leads a valid request to a table with real cards. Returns the token for it."""
    evening, player = cards
    case.path_parameters["tournament"] = evening.id
    if is_plain and case.path.endswith(("/report", "/results")):  # a made-up result seldom fits the table
        case.body = {"totals": [100 + chance.randrange(20), chance.randrange(100)]}
    case.body |= {"round": 1, "table": 1} | ({"hand": 1} if "hand" in case.body else {})
    return evening.director if case.path.endswith("/results") else player


async def real_cards(hall):
    """A round in play at one table, and the token of one of its players."""
    evening = await scenes.Evening.open(hall, [{"name": "Ann"}, {"name": "Bo"}], play="cards", rules="gin", options={})
    await evening.direct("start", {"round": 1})
    return evening, (await evening.player_tokens())[0]


def subject_of(act, chance, url):
    """One of its own for each act of the operator's, which would spoil any other."""
    name = f"Spare {chance.getrandbits(60)}"
    if act in ("hide", "show", "end"):
        made = {"rules": "gin", "seats": [{"name": name}] * 2}
        return httpx.post(f"{url}/v1/tables", json=made, trust_env=False).json()["id"]
    httpx.post(f"{url}/v1/players", json={"handle": name, "login": "ab" * 32}, trust_env=False).raise_for_status()
    return name


def fuzz(url, document, tokens, operator, players, cards, hosted, seed, phases, examples):
    """What Schemathesis found, and how often each operation answered with each status."""
    config = schemathesis.Config.from_dict(
        {
            "seed": seed,
            "base-url": url,
            "max-stream-events": 1,
            "request-timeout": 60,
            "suppress-health-check": ["all"],
            "cache": {"enabled": False},
            "checks": CHECKS,
            "phases": {name: {"enabled": name in phases} for name in ("examples", "coverage", "fuzzing", "stateful")},
            "generation": {
                "max-examples": examples,
                "database": "none",
                "with-security-parameters": False,
                "no-shrink": True,
            },
        }
    )
    schema = schemathesis.openapi.from_dict(document, config=config).exclude(path_regex="/socket$")
    chance, reached = Random(seed), set()

    @schemathesis.hook
    def after_call(context, case, response):
        if response.status_code in REACHED:
            reached.add(case.operation.label)

    @schemathesis.hook
    def before_call(context, case, kwargs):
        def mostly(share):
            """Always until the operation has been reached, since some are asked only a few times."""
            return chance.random() < share or case.operation.label not in reached

        def is_led():
            return case.meta.generation.mode.is_positive and mostly(0.8)

        token = chance.choice([operator] * 8 + ["forged", None])
        for kind, known in tokens.items():
            given = case.path_parameters.get(kind)
            if isinstance(given, str) and re.fullmatch("[a-z0-9_-]{1,64}", given) and mostly(0.9):
                stream = case.path_parameters[kind] = chance.choice(list(known))
                token = chance.choice([*known[stream] * 3, token, chance.choice(list(known.values()))[0]])
        if is_led():
            if case.media_type == "application/octet-stream":
                case.body = b"Ann\nBo\n" if re.search("/entrants/|/members/", case.path) else RECORD
            elif isinstance(case.body, dict):
                case.body = likely(case.body, chance, list(tokens["table"]))
                if case.path == "/v1/moderation/acts":
                    case.body["subject"] = subject_of(case.body["act"], chance, url)
        if mostly(0.9) or not case.meta.generation.mode.is_positive:
            token = as_a_player(case, chance, url, *players) or token
        if (
            re.search("/entrants/|/members/reading|^/v1/tournaments$", case.path)
            and not case.meta.generation.mode.is_positive
        ):
            token = operator  # these routes look at the token first, and a 401 or 403 says nothing of the body
        spare_the_token_holders(case)
        if re.search(AT_A_TABLE, case.path) and case.method == "POST" and is_led():
            token = at_real_cards(case, cards, chance, mostly(0.5))
        if re.fullmatch("/v1/tables/.*/(cancel|invitations)", case.path) and is_led():
            case.path_parameters["table"], token = hosted["id"], hosted["host"]
        if case.path.endswith("/practice") and is_led():
            case.query = {"at": chance.randint(5, 12)}  # about the first deal
        if case.path == "/v1/ledger/feed":  # past the last leaf it would wait for ever, as it should
            # A changed query is judged anew, and then an unknown name in it counts as a fault, which no route refuses.
            case.query = {name: case.query[name] for name in ("from", "origin") if name in case.query}
            for given, name in (case.query, "from"), (case.headers, "Last-Event-ID"):
                if re.fullmatch("[0-9]{1,16}", text := str(given.get(name))) and int(text) <= LARGEST_NUMBER:
                    given[name] = "0"
        if token:
            case.headers["Authorization"] = f"Bearer {token}"

    try:
        return findings(from_schema(schema).execute())
    finally:
        schemathesis.hooks.unregister(before_call)
        schemathesis.hooks.unregister(after_call)


def findings(run):
    found, statuses = [], defaultdict(Counter)
    for event in run:
        if isinstance(event, events.NonFatalError | events.FatalError):
            found.append(repr(event.value if isinstance(event, events.NonFatalError) else event.exception))
        elif isinstance(event, events.ScenarioFinished):
            for check in (check for checks in event.recorder.checks.values() for check in checks):
                if info := check.failure_info:
                    found.append(f"{info.failure}\n{info.code_sample}"[:1500])
            for exchange in event.recorder.interactions.values():
                statuses[event.label][exchange.response and exchange.response.status_code] += 1
    return found, statuses


async def check(hall, seed, phases, examples):
    tokens = {"table": await scenes.tables(hall), "tournament": await scenes.tournaments(hall)}
    hosted, unclaimed = await hall.create(), await scenes.Evening.open(hall, [{"name": "Ann"}, {"name": "Bo"}])
    tokens["table"][hosted["id"]] = [hosted["host"]]
    tokens["tournament"][unclaimed.id] = [link.partition("#")[2] for link in await unclaimed.links()]
    regular = await scenes.account(hall, with_club=True)
    await regular.seek.cancel()  # or each `wait` would be waited out
    tokens["table"][regular.table] = [regular.seat]
    await report(hall, name="Reported")
    spared = await Secretary.found(hall)
    players = regular, (await Operator(hall).case_of("Reported"))["id"], (spared.id, await spared.link(1))
    document = (await hall.http.get("/openapi.json")).json()
    found, statuses = await asyncio.to_thread(
        fuzz, hall.url, document, tokens, hall.operator, players, await real_cards(hall), hosted, seed, phases, examples
    )
    assert not found, "\n\n".join(found)
    assert len(statuses) == sum(map(len, document["paths"].values())) - 1
    return statuses


@pytest.fixture
async def hall(tmp_path, either_store):
    roomy = Limits(head=2**20)  # so that the longest queries reach their routes
    async with open_hall(tmp_path, either_store, rate_limits=False, limits=roomy) as hall:
        yield hall


@pytest.mark.parametrize("either_store", ["sqlite", pytest.param("postgres", marks=pytest.mark.soak)], indirect=True)
async def test_a_short_run_finds_no_fault_and_no_departure_from_the_schema(hall):
    await check(hall, 1, ["fuzzing"], 2)


@pytest.mark.soak
@pytest.mark.timeout(1800)
async def test_a_long_run_finds_none_and_gets_past_the_door_of_every_route(hall):
    statuses = await check(hall, 2, ["examples", "coverage", "fuzzing"], 50)
    unreached = [f"{label}: {dict(seen)}" for label, seen in statuses.items() if not seen.keys() & REACHED]
    assert not unreached, "\n".join(unreached)
