"""A bot with a personal link."""

import asyncio
import itertools

import pytest

from infra.services import MELDHALL
from meldhall.client import Refusal, enter_result, play, report_result
from tests.cli.running import environment
from tests.client.meddling import GREEDY, Meddler, codes, verdict
from tests.hall import as_bearer, eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


class Contest:
    """Ann and Bo, with house bots for the rest of the field."""

    def __init__(self, hall):
        self._hall = hall

    async def open(self, house=1, **plan):
        plan = {"name": "Bots", "format": "round-robin", "rules": "vegas", "options": {"max_hands": 1}} | plan
        self.path = "tournaments"
        created = await self.direct(
            "", plan | {"settings": {"auto_start": True, "auto_close": True, "intermission": 0}}
        )
        self.path += f"/{created['id']}"
        bots = [{"name": f"Bot {number}", "bot": "greedy"} for number in range(house)]
        await self.direct("/entrants", {"entrants": [{"name": "Ann"}, {"name": "Bo"}, *bots]})
        return await self.links()

    async def direct(self, route, body):
        answer = await self._hall.http.post(
            f"/v1/{self.path}{route}", json=body, headers=as_bearer(self._hall.operator)
        )
        assert answer.is_success, answer.text
        return answer.json()

    async def links(self):
        answer = await self._hall.http.get(f"/v1/{self.path}/links", headers=as_bearer(self._hall.operator))
        return [each["link"] for each in answer.json()["links"]]

    async def until(self, holds):
        async def look():
            return holds((await self._hall.http.get(f"/v1/{self.path}")).json())

        await eventually(look)


async def test_bots_check_in_and_play_every_round_of_a_tournament(hall, folder):
    contest = Contest(hall)
    links = await contest.open(check_in=True)
    bots = asyncio.gather(*(play(link, GREEDY, folder=folder) for link in links))
    await contest.until(lambda view: view["present"] == 3)
    await contest.direct("/start", {"round": 1})
    reports = await bots
    assert [(len(report.tables), report.notices) for report in reports] == [(2, ()), (2, ())]
    await contest.until(lambda view: view["status"] == "closed")
    assert await verdict(hall, contest.path, *reports) == "verified"
    assert len({line.split(",")[0] for line in reports[0].receipts.read_text().splitlines()}) == 3


async def test_the_command_says_that_it_is_checked_in_before_the_first_round(hall, tmp_path):
    contest = Contest(hall)
    ann, _ = await contest.open(check_in=True)
    bot = await asyncio.create_subprocess_exec(
        *MELDHALL, "bot", ann, env=environment(home=tmp_path), stdout=asyncio.subprocess.PIPE
    )
    try:
        assert await bot.stdout.readline() == b"Bots: Ann is checked in, and waiting for round 1\n"
        await contest.until(lambda view: view["present"] == 2)
    finally:
        bot.kill()
        await bot.communicate()


async def test_a_bot_that_is_killed_over_and_over_plays_its_tournament_out(hall, folder):
    contest, bot, left = Contest(hall), None, 0
    ann, bo = await contest.open()
    await contest.direct("/start", {"round": 1})
    other = asyncio.create_task(play(bo, GREEDY, folder=folder))

    def kill(data):
        nonlocal left
        if (left := left - 1) == 0:
            bot.cancel()
        return data

    async with Meddler(hall.url, kill) as relay:
        notices = []
        for lives in itertools.count(1):
            bot, left = (
                asyncio.create_task(play(relay.link(ann), GREEDY, folder=folder, on_notice=notices.append)),
                lives,
            )
            await asyncio.wait([bot])
            if not bot.cancelled():
                break
    await contest.until(lambda view: view["status"] == "closed")
    assert lives > 8
    assert notices == []
    assert await verdict(hall, contest.path, bot.result(), await other) == "verified"


async def test_a_replaced_link_stops_one_bot_and_its_seat_goes_to_another(hall, folder, tmp_path):
    contest, sat = Contest(hall), asyncio.Event()
    ann, bo = await contest.open(house=0)
    await contest.direct("/start", {"round": 1})
    first = asyncio.create_task(play(ann, GREEDY, folder=folder, on_frame=lambda frame: sat.set()))
    await sat.wait()
    await contest.direct("/rulings", {"type": "link_reissued", "author": "Dee", "reason": "lost", "player": 1})
    with pytest.raises(Refusal) as refused:
        await first
    reports = await asyncio.gather(*(play(link, GREEDY, folder=folder) for link in ((await contest.links())[0], bo)))
    assert refused.value.code == "link_replaced"
    assert [codes(report.notices) for report in reports] == [[], []]
    with pytest.raises(Refusal) as refused:
        await play(bo, GREEDY, folder=tmp_path / "other")
    assert refused.value.code in ("link_claimed", "tournament_closed")


async def test_bots_arrive_at_tables_that_wait_for_them(hall, folder):
    contest = Contest(hall)
    links = await contest.open(play="either", deadline={"days": 7})
    await contest.direct("/start", {"round": 1})
    reports = await asyncio.gather(*(play(link, GREEDY, folder=folder) for link in links))
    await contest.until(lambda view: view["status"] == "closed")
    assert ([len(report.tables) for report in reports], await verdict(hall, contest.path, *reports)) == (
        [2, 2],
        "verified",
    )


async def test_players_report_and_the_director_settles_it(hall, folder):
    contest = Contest(hall)
    ann, bo = await contest.open(house=0, play="cards")
    await contest.direct("/start", {"round": 1})
    await report_result(ann, 1, 1, [1100, 900], folder=folder)
    assert (await report_result(bo, 1, 1, [900, 1100], folder=folder)).scorecard.status == "disputed"
    director = (await hall.http.get(f"/v1/{contest.path}/links", headers=as_bearer(hall.operator))).json()["console"]
    assert [seat.place for seat in (await enter_result(director, 1, 1, [950, 1100])).seats] == [2, 1]
