"""The route that tells a director what a command would upset."""

from tests.gateway.tournaments import Organiser
from tests.hall import open_hall


async def test_a_preview_is_the_directors_takes_one_command_and_stores_nothing(tmp_path):
    async with open_hall(tmp_path) as hall:
        organiser = await Organiser.create(hall.http, hall.operator, ["Ann", "Bo"])
        await organiser.post("pairing", {"round": 1})
        seq = (await organiser.until(lambda view: view["next"]["status"] == "paired"))["seq"]
        commands = {
            "entrants": {"entrants": [{"name": "Cy"}]},
            "withdraw": {"players": [1]},
            "byes": {"player": 1, "round": 1},
            "rulings": {"type": "disqualified", "player": 1, "author": "", "reason": ""},
        }
        for route, body in commands.items():
            seen = await organiser.post("preview", {route: body})
            assert (seen["seq"], [upset["code"] for upset in seen["upsets"]]) == (seq, ["pairing"])
        assert (await organiser.post("preview", {"check-in": {"players": [1]}}))["upsets"] == []
        for body, status in (({}, 400), (commands, 400), ({"withdraw": {"players": [9]}}, 404)):
            assert (await organiser.send("POST", "preview", json=body)).status_code == status
        assert (await organiser.send("POST", "preview", token=None, json={"start": {"round": 1}})).status_code == 401
        assert (await organiser.get())["seq"] == seq
