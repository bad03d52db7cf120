"""Which game the channel names, and when it moves on."""

import re
from unittest.mock import Mock

import pytest

from meldhall_services.gateway.channel import BOTS_KEEP_MS, FRESH_MS, STALLED_MS
from tests.gateway.scenes import BOTS, Evening
from tests.gateway.test_broadcast import Watch
from tests.hall import eventually, open_hall
from tests.moderation.operating import Operator
from tests.players.people import Person, resign, seated
from tests.ratings.leaves import enter, match
from tests.ratings.scenes import folded

SLOW = {"turn": 3600}


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path, now=Watch(), rate_limits=False) as hall:
        yield hall


async def on(hall, after_ms=FRESH_MS, **query):
    hall.context.backend.now.seconds += after_ms // 1000
    return (await hall.http.get("/v1/channel", params=query)).raise_for_status().json()


async def named(hall, after_ms=FRESH_MS, **query):
    answer = await on(hall, after_ms, **query)
    return answer["table"] and answer["table"]["id"], answer["left"]


async def dealt(hall, seats=("Ann", "Bo"), bot_pace=10, **more):
    table, tokens = await hall.seated("gin", seats, pace={"bot": bot_pace}, **more)
    await hall.until(table, lambda view: view["hand_number"])
    return table, tokens


async def knockout(hall, names, **plan):
    """Its id and that of its one table, once that is dealt."""
    entrants = [{"name": name} for name in names]
    evening = await Evening.open(hall, entrants, format="knockout", clock=SLOW, waits={"sit": 3600}, **plan)
    players = [await evening.claim(link) for link in await evening.links()]
    await evening.direct("start", {"round": 1})
    await evening.until("playing")
    for token in players:
        me = await hall.http.get(f"{evening.path}/me", headers={"Authorization": f"Bearer {token}"})
        if seat := me.json()["seat"]:
            table = seat["table"]

            async def sat(table=table, token=seat["token"]):
                return (await hall.post(table, "sit", token, {})).is_success

            await eventually(sat)
    await hall.until(table, lambda view: view["hand_number"])
    return evening.id, table


async def test_the_order_of_games_and_a_hidden_one_goes_at_once(hall):
    people = [await Person.sign_up(hall.http, name) for name in ("Ann", "Bo", "Cy", "Di")]
    await enter(hall.context.backend.store, [match(people[0].id, people[1].id, at=hall.context.backend.now())])
    await folded(hall)
    cup, final = await knockout(hall, ["Ed", "Flo"], name="The Cup")
    order = [final]
    for pair in people[:2], people[2:]:
        await on(hall, 1000)  # each is newer than the last, which counts only among equals
        order.append((await seated(hall, pair, rated=True, clock=SLOW))[0])
    order.append((await knockout(hall, ["Gus", "Hal", "Ida"]))[1])
    order += [(await dealt(hall, seats))[0] for seats in (["Ann", "Bo"], ["Ann", BOTS[0]], BOTS)]
    await dealt(hall, unlisted=True)
    await knockout(hall, ["Jo", "Kit"], unlisted=True)
    await hall.create()

    first = await on(hall)
    assert (first["table"]["id"], first["event"], first["final"]) == (final, "The Cup", True)
    for hidden, following in zip([cup, *order[1:]], [*order[1:], None], strict=True):
        await Operator(hall).act("hide", hidden)
        await hall.context.backend.moderation.refresh()
        assert await named(hall, 0) == (following, None)
    assert await named(hall, watching=final) == (None, "dropped")


async def test_it_stays_with_a_game_until_that_ends_or_stalls(hall):
    assert await on(hall) == {"table": None, "event": None, "final": False, "left": None}
    first, tokens = await dealt(hall, ["Ann", BOTS[0]])
    assert await named(hall) == (first, None)
    better, _ = await dealt(hall)
    assert await named(hall) == (first, None)
    await resign(hall, first, tokens[0])
    assert await named(hall, watching=first) == (better, "ended")
    assert await named(hall, STALLED_MS, watching=better) == (None, "dropped")


async def test_bots_alone_give_way_to_people_after_a_time(hall):
    bots, _ = await dealt(hall, BOTS)
    assert await named(hall) == (bots, None)
    for _ in range(2):
        seq = (await hall.view(bots))["seq"]
        await on(hall, BOTS_KEEP_MS // 2 - FRESH_MS)
        await hall.until(bots, lambda view, seq=seq: view["seq"] > seq)
    people, _ = await dealt(hall)
    assert await named(hall) == (bots, None)
    assert await named(hall, watching=bots) == (people, "dropped")


async def test_a_watcher_keeps_the_game_that_another_gateway_chose_but_never_an_unlisted_one(hall):
    theirs, _ = await dealt(hall, ["Ann", BOTS[0]])
    ours, _ = await dealt(hall)
    unlisted, _ = await dealt(hall, unlisted=True)
    assert await named(hall, watching=theirs) == (theirs, None)
    for other in unlisted, "t-nothing":
        assert await named(hall, watching=other) == (ours, "dropped")
    assert (await hall.http.get("/v1/channel?watching=a b")).status_code == 400


async def test_no_route_of_the_channel_holds_a_card_or_changes_with_a_draw_or_shows_a_masked_name(hall):
    async def said():
        await on(hall)
        paths = "/v1/channel", "/channel?delay=0", "/channel/overlay?delay=0"
        return [(await hall.http.get(path)).raise_for_status().text for path in paths]

    _, *pages = await said()
    table, tokens = await hall.seated("basic", ["Rude Name", "Bo"])
    view, before = await hall.turn(table, tokens), await said()
    (await hall.move(table, tokens[view["seat"]], view["seq"], "draw")).raise_for_status()
    a_card = re.compile(r"\b[2-9TJQKA][cdhs]\b")
    assert (table in before[0], bool(a_card.search(str(view)))) == (True, True)
    assert (a_card.search(before[0]), before[1:]) == (None, pages)
    assert await said() == before

    mask = await Operator(hall).mask("Rude Name")
    await hall.context.backend.moderation.refresh()
    assert [seat["name"] for seat in (await on(hall, 0))["table"]["seats"]] == [mask, "Bo"]


async def test_one_look_at_the_store_answers_everybody(hall, monkeypatch):
    store = hall.context.backend.store
    table, _ = await dealt(hall)
    monkeypatch.setattr(store, "search", search := Mock(wraps=store.search))
    assert {await named(hall, wait) for wait in (0, 0, FRESH_MS, 0)} == {(table, None)}
    assert search.call_count == 1
