"""A broadcast's commentary with the engine: it follows from the position on air, and is in no other feed or route."""

import asyncio
import json
from contextlib import aclosing
from random import Random
from unittest.mock import Mock

import pytest
from msgspec import UNSET
from msgspec.json import encode

from meldhall.bots import strategy, turn_of
from meldhall.stream.history import History
from meldhall.table.commentary import commentary
from meldhall.table.events import Pace
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.app import GatewayApp
from meldhall_services.gateway.feeds import broadcasts
from tests.gateway.probing import Call
from tests.gateway.test_broadcast import Watch
from tests.hall import open_hall
from tests.table.felt import Felt

PACE = Pace(hand_ms=60_000)


def play_on(felt, bot, moves=1000):
    while felt.table.stage == "move" and (moves := moves - 1) >= 0:
        felt.move(strategy(bot)(turn_of(felt.table.match, felt.mover, felt.table.plays, Random(moves))))


def said_along(felt):
    history, said = History("t-felt", candidates=(TABLE,)), []
    for entry, _, secret in felt.entries:
        history = history.then(entry, secret)
        said.append(encode([commentary(history.state, True) or None]))
    return said


@pytest.mark.parametrize("rules", ["gin", "basic", "500"])
@pytest.mark.parametrize("moves", [0, 7, 12])
def test_two_logs_that_part_after_the_point_on_air_have_the_same_commentary_up_to_it(rules, moves):
    first, second = (Felt(rules, options={"max_turns": 16, "max_hands": 2}, pace=PACE).dealt() for _ in "12")
    play_on(first, "greedy", moves)
    on_air, undrawn = first.table.seq, len(first.table.match.hand.stock)
    second.history, second.entries = History("t-felt", candidates=(TABLE,)), []
    for entry, event, secret in first.entries:
        if entry.type == "dealt":
            secret = secret | {"cards": [*secret["cards"][:-undrawn], *reversed(secret["cards"][-undrawn:])]}
        second.history = second.history.then(entry, secret)
        second.entries.append((entry, event, secret))
    assert second.table.match.hand.stock == first.table.match.hand.stock[::-1]
    play_on(first, "greedy")
    play_on(second, "strong")

    one, other = said_along(first), said_along(second)

    assert one[:on_air] == other[:on_air]
    assert one[on_air:] != other[on_air:]
    assert set(json.loads(one[on_air - 1])[0]) == ({"outs", "undercuts", "win"} if rules == "gin" else {"outs"})


def test_there_is_a_chance_between_hands_and_none_once_somebody_has_resigned():
    felt = Felt("gin", options={"target": 200}, pace=PACE).dealt()
    play_on(felt, "greedy")
    said = commentary(felt.table, True)
    assert (said.outs, said.win[felt.table.scored.winner] > 0.5, sum(said.win)) == (UNSET, True, pytest.approx(1))
    felt.wait(60)
    felt.move("resign", settle=False)
    assert commentary(felt.table, True) is UNSET


@pytest.fixture
async def on_air(tmp_path):
    """A table whose first hand is over, with its deal on air, and whose second is in play."""
    async with open_hall(tmp_path, now=(watch := Watch()), rate_limits=False) as hall:
        table, tokens = await hall.seated("gin", options={"max_turns": 1})
        await hall.turn(table, tokens)
        watch.seconds = 10
        await hall.play(table, tokens, until=lambda view: view["hand_number"] == 2)
        yield hall, table, tokens


def feed(hall, table):
    return aclosing(hall.frames(f"/v1/tables/{table}/broadcast"))


async def test_a_broadcast_goes_on_without_the_chance_until_the_engine_is_loaded(on_air, monkeypatch):
    hall, table, _ = on_air
    loaded = asyncio.Event()
    monkeypatch.setattr(broadcasts, "ENGINE_AFTER", 0)
    monkeypatch.setattr(broadcasts, "engine_loaded", loaded.wait)
    monkeypatch.setattr(broadcasts, "engine_is_ready", loaded.is_set)
    monkeypatch.setattr(broadcasts, "commentary", made := Mock(wraps=commentary))
    async with feed(hall, table) as one, feed(hall, table) as other:
        before = await anext(one)
        assert await anext(other) == before
        loaded.set()
        after = await anext(one)
        assert await anext(other) == after
    without, with_it = (frame["view"]["broadcast"]["commentary"] for frame in (before, after))
    assert (after["seq"], after["entries"], "win" in without) == (before["seq"], [], False)
    assert with_it == without | {"win": with_it["win"]}
    assert made.call_count == 2  # once a frame, for both watchers


async def test_only_the_broadcast_has_commentary_and_never_of_the_hand_in_play(on_air):
    hall, table, tokens = on_air
    app, path = GatewayApp(hall.context), f"/v1/tables/{table}"
    for route in path, f"{path}/feed", f"{path}/replay", f"{path}/broadcast", "/v1/channel":
        for token in None, tokens[0]:
            text = "".join(await Call(app, "GET", route, token=token).answer())
            assert (table in text, '"outs"' in text) == (True, route.endswith("broadcast")), route
    hall.context.backend.now.seconds = 100
    async with feed(hall, table) as frames:
        view = await anext(frame["view"] async for frame in frames if frame["view"]["broadcast"]["waiting"])
    assert (view["hand_number"], "outs" in view["broadcast"].get("commentary", {})) == (1, False)
