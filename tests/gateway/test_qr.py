from tests.gateway.tournaments import Organiser
from tests.hall import open_hall


async def test_a_link_has_one_code_wherever_it_is_asked_for(tmp_path):
    async with open_hall(tmp_path) as hall:
        night = await Organiser.create(hall.http, hall.operator, ["Ann"])
        [ann] = (await night.send("GET", "links", params={"qr": True})).json()["links"]
        answer = await hall.http.post("/v1/qr", json={"text": ann["link"]})
    assert answer.json() == {"image": ann["qr"]}
    assert ann["qr"].startswith("data:image/svg+xml")
