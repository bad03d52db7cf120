"""Every route that can be read, and every page, is searched for a masked name. A later route cannot forget to mask."""

import asyncio
import json
import re

from meldhall_services.gateway.app import GatewayApp
from tests.gateway.probing import Call
from tests.hall import open_hall
from tests.moderation.operating import Operator
from tests.moderation.scene import AUTHOR, NAME, TITLE, leak_in, questions, scene


def without_entries(text):
    """Entries are the log itself. No page prints a name from one, which the browser's test checks."""
    text = re.sub(r"^id: \d+\ndata: ", "", text)
    try:
        found = json.loads(text, object_hook=lambda each: None if {"seq", "by", "data"} <= each.keys() else each)
    except ValueError:
        return text
    return json.dumps(found, ensure_ascii=False)


async def sweep(hall, values, accounts):
    """What each route said, to whoever it first answered and to each holder of a token of its own."""
    app, said = GatewayApp(hall.context), {}

    async def ask(route, method, path, query, tokens):
        for token in [None, *tokens]:
            call = Call(app, method, path, query, token)
            head, *texts = await call.answer()
            while route.endswith("/luck") and call.status == 200 and json.loads("".join(texts))["pending"]:
                call = Call(app, method, path, query, token)
                head, *texts = await call.answer()
            texts = texts if call.status == 101 or "event-stream" in head else ["".join(texts)]
            said[route] = said.get(route, "") + head + "".join(map(without_entries, texts))
            if call.status not in (401, 403) and route != "/v1/account" and (token or tokens == accounts):
                break

    for question in questions(app, values, accounts):
        await ask(*question)
    held = [token for kind in ("table", "tournament") for tokens in values[kind].values() for token in tokens]
    said["/v1/holdings"] = (await hall.http.post("/v1/holdings", json={"tokens": held})).text
    log = await hall.http.get(f"/v1/tournaments/{next(iter(values['tournament']))}/log")
    said["/v1/replays"] = without_entries((await hall.http.post("/v1/replays", content=log.content)).text)
    return said


async def test_no_route_or_page_shows_a_masked_name_that_it_showed_before(tmp_path):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        values, accounts = await scene(hall)
        before = await sweep(hall, values, accounts)  # which also fills every cache
        await asyncio.gather(*map(Operator(hall).mask, (NAME, TITLE, AUTHOR)))
        after = await sweep(hall, values, accounts)
        log = await hall.http.get(f"/v1/tables/{next(iter(values['table']))}/log")
    assert {route: leak for route, text in after.items() if (leak := leak_in(text))} == {}
    showing = {route for route, text in before.items() if leak_in(text)}
    assert showing == {route for route, text in after.items() if "Masked " in text}
    assert len(showing) >= 35, sorted(showing)
    assert {"/v1/players/{handle}/luck", "/v1/tournaments/{tournament}/luck"} <= showing
    assert NAME in log.text
