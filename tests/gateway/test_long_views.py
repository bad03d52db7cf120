import asyncio
from unittest.mock import Mock

from meldhall.throttle.cpu_share import FEW
from tests.hall import open_hall
from tests.web.directing import event_of

LONG = (
    "/players", "/standings", "/rounds", "/rounds/1", "/live", "/bracket", "/rulings", "/notes", "/broadcast?limit=1",
    "/standings.csv", "/pairings.csv", "/results.csv",
)  # fmt: skip


async def test_a_tournaments_long_views_wait_for_the_reading_share_and_a_players_own_row_does_not(tmp_path):
    async with open_hall(tmp_path) as hall:
        event = await event_of(hall, [{"name": f"Player {n}"} for n in range(2 * FEW)], rounds=1)
        await event.start(1)
        path = f"/v1/tournaments/{event.id}"
        await event.get("/broadcast?limit=1")  # its entries are then read, and only the ranking is left to do
        async with hall.context.backend.share.turn("somebody else"):
            asked = {view: asyncio.create_task(hall.http.get(path + view)) for view in LONG}
            for player in range(1, FEW):
                assert (await event.get(f"/standings?player={player}"))["rows"][0]["player"] == player
            assert [view for view, answer in asked.items() if answer.done()] == []
        assert {answer.status_code for answer in await asyncio.gather(*asked.values())} == {200}


async def test_joining_takes_more_of_the_reading_share_the_more_names_it_is_compared_with(tmp_path, monkeypatch):
    async with open_hall(tmp_path) as hall:
        event = await event_of(hall, [{"name": "Ann"}], settings={"joining": True})
        share = hall.context.backend.share
        monkeypatch.setattr(share, "turn", turn := Mock(wraps=share.turn))
        for name in ("Bo", "Cy"):
            (await hall.http.post(f"/v1/tournaments/{event.id}/join", json={"name": name})).raise_for_status()
    first, second = (call.args[1] for call in turn.call_args_list if call.args[0] != "projections")
    assert 0 < first < second
