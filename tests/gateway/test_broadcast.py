import json
from contextlib import aclosing
from unittest.mock import Mock

import pytest

from tests.hall import open_hall

START = 1_700_000_000_000


class Watch:
    """A clock that moves only when it is set, in seconds from the start."""

    seconds = 0

    def __call__(self):
        return START + self.seconds * 1000


@pytest.fixture
async def studio(tmp_path):
    async with open_hall(tmp_path, now=(watch := Watch())) as hall:
        yield Studio(hall, watch, *await hall.seated("vegas", ["Ann"], options={"max_hands": 3}))


class Studio:
    """A table of one, whose hands are a bet and a fold."""

    def __init__(self, hall, watch, table, tokens):
        self.hall, self.watch, self.table, self.tokens = hall, watch, table, tokens

    async def move_at(self, *times):
        for self.watch.seconds in times:
            view = await self.hall.turn(self.table, self.tokens)
            move = "fold" if "fold" in view["legal"] else "bet 1"
            (await self.hall.move(self.table, self.tokens[0], view["seq"], move)).raise_for_status()
            await self.hall.turn(self.table, self.tokens)

    def feed(self, delay, after=None):
        return aclosing(self.hall.frames(f"/v1/tables/{self.table}/broadcast?delay={delay}", after=after))

    def new_broadcasts(self, store):
        backend = self.hall.node.backend
        return type(backend.broadcasts)(store, backend.playbacks, self.watch, backend.share, backend.moderation)

    async def on_air(self, seconds, delay):
        """What a page that opens at this time shows, asked of a gateway that has never shown it."""
        self.watch.seconds = seconds
        backend = self.hall.node.backend
        broadcasts, shown = self.new_broadcasts(backend.store), []

        async def first(frame):
            shown.append(json.loads(frame.json))
            broadcasts.dismiss()

        await broadcasts.relay(await backend.playbacks.current(self.table, None), delay, 0, first)
        frame = shown[0]
        assert [entry["seq"] for entry in frame["entries"]] == list(range(1, frame["seq"] + 1))
        return frame["view"]["hand_number"], frame["entries"][-1]["type"], frame["view"]["broadcast"]["waiting"]


async def test_play_is_shown_at_its_own_pace_a_delay_behind(studio):
    await studio.move_at(10, 20, 30, 40, 50, 60)
    shown = [await studio.on_air(seconds, delay=100) for seconds in (99, 100, 109, 110, 120, 150, 160)]
    assert [position[:2] for position in shown] == [
        (0, "opened"), (1, "dealt"), (1, "dealt"), (1, "bet"), (2, "dealt"), (3, "bet"), (3, "match_ended"),
    ]  # fmt: skip


@pytest.mark.parametrize("delay", [0, 30])
async def test_it_waits_for_a_hand_that_outlasts_the_delay_and_says_so(studio, delay):
    await studio.move_at(10)
    assert await studio.on_air(500, delay) == (0, "revealed", True)
    await studio.move_at(600)
    assert await studio.on_air(600, delay) == (1, "dealt", False)
    assert await studio.on_air(610, delay) == (1, "bet", False)
    assert await studio.on_air(9000, delay) == (1, "hand_scored", True)


async def test_before_the_first_hand_is_on_air_the_view_says_when_it_was_dealt(studio):
    await studio.move_at(10)
    async with studio.feed(delay=100) as feed:
        view = (await anext(feed))["view"]
    assert (view["hand_number"], view["broadcast"]["first_deal_at"] - view["now"]) == (0, 90_000)


async def test_a_short_hand_after_a_long_one_is_not_hurried(studio):
    await studio.move_at(10, 100, 105, 110)
    assert await studio.on_air(204, delay=0) == (2, "dealt", False)
    assert await studio.on_air(205, delay=0) == (2, "bet", False)


async def test_a_watcher_is_sent_the_cards_only_once_the_hand_is_scored_and_can_resume(studio):
    async with studio.feed(delay=0) as feed:
        waiting = await anext(feed)
        assert (waiting["view"]["broadcast"]["waiting"], waiting["view"]["exposed"]) == (True, None)
        await studio.move_at(0, 0)
        shown = await anext(feed)
    dealt = next(entry for entry in await studio.hall.log(studio.table) if entry["type"] == "dealt")
    assert shown["entries"][-1]["type"] == "hand_scored"
    assert shown["view"]["exposed"]["hands"] == [dealt["secret"]["cards"][0:6:2]]
    await studio.move_at(0, 0, 0, 0)
    async with studio.feed(delay=0, after=shown["seq"]) as feed:
        rest = [entry["seq"] async for frame in feed for entry in frame["entries"]]
    assert rest == list(range(shown["seq"] + 1, (await studio.hall.view(studio.table))["seq"] + 1))


async def test_a_broadcast_that_fails_lets_its_watchers_go(studio):
    class Broken:
        async def read(self, *_):
            raise ValueError("a fault in the program")

    backend = studio.hall.node.backend
    broadcasts = studio.new_broadcasts(Broken())
    assert await broadcasts.relay(await backend.playbacks.current(studio.table, None), 0, 0, None) is False


async def test_each_step_of_a_broadcast_takes_a_turn_of_the_reading_share(studio, monkeypatch):
    share = studio.hall.node.backend.share
    async with studio.feed(delay=0) as frames:
        await anext(frames)
        monkeypatch.setattr(share, "turn", turn := Mock(wraps=share.turn))
        await studio.move_at(10, 20)
        await anext(frame async for frame in frames if frame["view"]["hand_number"])
    assert studio.table in [call.args[0] for call in turn.call_args_list]
