from tests.gateway.test_broadcast import Watch
from tests.hall import open_hall
from tests.web.directing import event_of


async def test_delayed_standings_show_a_result_only_once_its_tables_broadcast_has_ended(tmp_path):
    async with open_hall(tmp_path, now=(watch := Watch()), rate_limits=False) as hall:
        bots = [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo")]
        event = await event_of(hall, bots, rounds=1, pace={"bot": 60})
        [fixture] = await event.start(1)
        await hall.until(fixture["table"], lambda view: view["stage"] == "move")
        watch.seconds = 50
        await event.forfeit(fixture, 0)
        await hall.until(fixture["table"], lambda view: view["status"] == "ended")
        watch.seconds = 60  # the director looks at its tables every few seconds
        await event.until(lambda view: view["status"] == "finished")

        async def on_air(seconds, delay):
            watch.seconds = seconds
            shown = await event.get(f"/broadcast?delay={delay}")
            return shown["view"]["status"], [row["score"] for row in shown["standings"]["rows"]]

        hidden, told = ("playing", [0, 0]), ("finished", [1, 0])
        assert await on_air(99, delay=10) == hidden  # the hand took 50 s, so its broadcast ends at 100
        assert await on_air(110, delay=10) == told
        assert await on_air(349, delay=300) == hidden
        assert await on_air(360, delay=300) == told
