"""Watching a table."""

import pytest

from meldhall.client import HouseBot, Refusal, watch
from meldhall.stream.command import command_id, order
from meldhall.table.commands import Rule
from meldhall.table.events import Annulled
from tests.client.meddling import short_table

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("delay", [None, 0], ids=["live", "broadcast"])
async def test_a_watcher_gets_every_entry_once_and_stops_at_the_end(hall, delay):
    table = await short_table(hall, seats=[HouseBot("greedy"), HouseBot("random")])
    frames = [frame async for frame in watch(table.link, delay=delay, key=hall.context.key)]
    hashes = [entry.hash for frame in frames for entry in frame.entries]
    assert hashes == [entry["hash"] for entry in await hall.log(table.id)]
    assert {frame.view.broadcast is None for frame in frames} == {delay is None}


async def test_an_invitation_is_good_for_watching_and_any_text_comes_through(hall):
    table, ruling = await short_table(hall), Annulled(author="Dee", reason="one\u2028two\x85three")
    await hall.context.backend.caller.ask(order(table.id, Rule(ruling), command_id(ruling)))
    views = [frame.view async for frame in watch(table.invitations[0])]
    assert (views[-1].ruling.reason, views[-1].seat) == (ruling.reason, None)


@pytest.mark.parametrize(
    ("path", "code"),
    [("tables/t-none", "unknown_table"), ("tournaments/e-any", "bad_link"), ("x/tables/t", "not_found")],
)
async def test_what_is_no_table_cannot_be_watched(hall, path, code):
    with pytest.raises(Refusal) as refused:
        await anext(watch(f"{hall.url}/{path}"))
    assert refused.value.code == code
