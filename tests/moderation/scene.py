"""A server on which some names are in every kind of place, and the questions that would show them."""

import re
from itertools import product

from litestar.routes import HTTPRoute, WebSocketRoute

from meldhall_services.gateway.pages.routes import TABLE_PAGES
from meldhall_services.gateway.pages.tournaments import PARTS
from tests.director.real_cards import RECORD
from tests.gateway.scenes import BOTS, SHORT, Evening, club
from tests.hall import eventually
from tests.players.people import CLOCK, Person, resign, seated
from tests.ratings.leaves import enter, match
from tests.ratings.scenes import folded

NAME, ALIKE, TITLE, AUTHOR = "Grobnik", "GR0BN\u0406K", "Zarf Cup", "Quux"
MASKED = re.compile(r"gr[o0]bn|zarf|quux", re.IGNORECASE)
# The hash chain needs the logs as they are, and the operator must see what is reported.
UNMASKED = re.compile(r"/log$|^/v1/moderation/|^/static/")
QUERIES = {"/follow": ["number=1"], "/v1/tables": ["", "player=Ann", f"player={NAME}"], "/{table}": ["", "at=1"]}


def leak_in(text):
    """The first masked name in it, with the words around, or None."""
    found = MASKED.search(text)
    return found and text[max(0, found.start() - 60) : found.end() + 20]


async def scene(hall):
    """The values for each part of a path, each with the tokens to try there."""
    troll, ann = await Person.sign_up(hall.http, NAME), await Person.sign_up(hall.http, "Ann")
    await enter(hall.context.backend.store, [match(troll.id, ann.id, at=hall.context.backend.now())] * 30)
    ended, ended_tokens = await seated(hall, [troll, ann], rated=True, clock=CLOCK)
    await resign(hall, ended, ended_tokens[0])
    playing, tokens = await seated(hall, [ann, troll])
    scored, _ = await hall.seated("vegas", [{"name": ALIKE, "bot": "greedy"}], options={"max_hands": 1})
    blocker = await Person.sign_up(hall.http, "Bo")
    await blocker.post("/v1/account/blocks", {"player": troll.id})
    seek = await troll.seek()
    await troll.post("/v1/challenges", {"player": ann.id, "rules": "gin"})
    await troll.post(f"/v1/tables/{ended}/rematch", token=ended_tokens[0])

    bots = [{"name": NAME, "bot": "greedy"}, BOTS[1]]
    closed = await Evening.open(hall, bots, name=TITLE, rounds=1, options=SHORT | {"max_hands": 1})
    in_play = await Evening.open(hall, [{"name": NAME}, {"name": "Ann"}], waits={"sit": 3600})
    player = await in_play.claim((await in_play.links())[0])
    for evening in closed, in_play:
        await evening.direct("start", {"round": 1})
    await closed.until("finished")
    await in_play.until("playing")
    corrected, paused = [(await ann.get(f"{each.path}/rounds/1"))["tables"][0] for each in (closed, in_play)]
    signed = {"author": AUTHOR, "reason": f"{NAME.lower()} asked for it"}
    places = [1 if seat["name"] == NAME else 2 for seat in corrected["seats"]]
    result = {"table": corrected["table"], "places": places, "totals": [7, 7], "absent": []}
    await closed.direct("rulings", {"type": "result_corrected", **result, **signed})
    await closed.direct("close", None)
    await in_play.direct("rulings", {"type": "pause_ordered", **signed})

    cards = await Evening.open(
        hall, [{"name": NAME}, {"name": "Ann"}], rules="gin", options={}, play="cards", deadline={"days": 7}
    )
    await cards.direct("start", {"round": 1})
    await cards.direct("deadline", {"round": 1, "until": None, "author": AUTHOR})
    record = RECORD.replace('"player 3"', "ann").replace("1", NAME.lower()) + f"# {NAME} knocked"
    await cards.direct("results", {"round": 1, "table": 1, "record": record, "author": AUTHOR})

    of_club = await club(hall, ann, (NAME, "Bo"), TITLE, AUTHOR)
    await of_club.secretary.post(f"events/{of_club.coming}/drop", {"reason": TITLE})

    async def is_paused():
        return (await hall.http.get(f"/v1/tables/{paused['table']}")).json().get("paused_at")

    await eventually(is_paused)
    await hall.until(scored, lambda view: view["status"] == "ended")
    await folded(hall)
    tables = {ended: [ended_tokens[1]], playing: [tokens[0]], scored: [], corrected["table"]: [], paused["table"]: []}
    return {
        "table": tables,
        "tournament": {
            closed.id: [closed.director],
            in_play.id: [in_play.director, player],
            cards.id: [cards.director],
        },
        "handle": {troll.id: [hall.operator], NAME: [], ann.id: []},
        "opponent": {troll.id: []},
        "seek": {seek.id: [seek.token]},
        "club": {of_club.secretary.id: [of_club.secretary.token, of_club.member]},
        "season": {of_club.season: []},
        "rules": {"gin": []},
        "number": {1: []},
        "table_number": {1: []},
        "tile": {"entries/000.p/1": []},
        "part": {part: [] for part in (*TABLE_PAGES, *PARTS)},
    }, [ann.token, blocker.token]


def questions(app, values, accounts):
    """A part of a path that the scene has no value for fails the test: give it one."""
    for route in app.api.routes:
        is_read = isinstance(route, WebSocketRoute) or (isinstance(route, HTTPRoute) and "GET" in route.methods)
        if not is_read or UNMASKED.search(route.path_format):
            continue
        method = "SOCKET" if isinstance(route, WebSocketRoute) else "GET"
        names = list(route.path_parameters)
        queries = next((each for end, each in QUERIES.items() if route.path_format.endswith(end)), [""])
        for chosen, query in product(product(*(values[name] for name in names)), queries):
            filling = dict(zip(names, chosen, strict=True))
            own = [token for name in names for token in values[name][filling[name]]]
            yield route.path_format, method, route.path_format.format(**filling), query, own + accounts
