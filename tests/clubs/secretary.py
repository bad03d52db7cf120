"""A club's secretary, who uses a gateway by its documented routes."""

from uuid import uuid4

from tests.hall import as_bearer, eventually

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


def token_in(link):
    return link.partition("#")[2]


class Secretary:
    def __init__(self, hall, created):
        self.hall, self.id, self.token = hall, created["id"], created["token"]
        self.path = f"/v1/clubs/{self.id}"

    @classmethod
    async def found(cls, hall, names=NAMES, name="Corner Club", secretary="Sam"):
        body = {"name": name, "secretary": secretary}
        answer = await hall.http.post("/v1/clubs", json=body, headers=as_bearer(hall.operator))
        assert answer.status_code == 201, answer.text
        club = cls(hall, answer.json())
        await club.post("members", {"members": [{"name": each} for each in names]})
        return club

    def _path(self, route):
        return route if route.startswith("/") else f"{self.path}/{route}".rstrip("/")

    async def send(self, route, body=None, token=None, key=None):
        headers = as_bearer(token or self.token) | {"Idempotency-Key": key or str(uuid4())}
        return await self.hall.http.post(self._path(route), json=body, headers=headers)

    async def post(self, route, body=None, token=None, key=None):
        answer = await self.send(route, body, token, key)
        assert answer.is_success, answer.text
        return answer.json()

    async def ask(self, route="", token=None, **query):
        return await self.hall.http.get(self._path(route), params=query, headers=as_bearer(token))

    async def get(self, route="", token=None, **query):
        answer = await self.ask(route, token, **query)
        assert answer.is_success, answer.text
        return answer.json()

    async def link(self, number, office="member"):
        return token_in((await self.get("links", self.token, number=number, office=office))["links"][0]["link"])

    async def season(self, name="Winter", **scoring):
        return (await self.post("seasons", {"name": name, "scoring": scoring}))["id"]

    async def event(self, season, members=None, **plan):
        plan = {"name": "Evening", "format": "round-robin", "rules": "gin", "play": "cards"} | plan
        return await self.post("events", plan | {"season": season, "members": members})

    async def evening(self, season, order, close=True, **plan):
        """All play all with real cards, and each beats those after them in `order`. Returns the event's id."""
        event = await self.event(season, [], **plan)
        path, token = f"/v1/tournaments/{event['id']}", event["token"]
        await self.post(f"{path}/entrants", {"entrants": [{"name": name} for name in order]}, token)
        for number in range(1, len(order) + len(order) % 2):
            await self.post(f"{path}/start", {"round": number}, token)
            for table in (await self.get(f"{path}/rounds/{number}"))["tables"]:
                one, other = (order.index(seat["name"]) for seat in table["seats"])
                result = {"round": number, "table": table["number"], "totals": [100, 40] if one < other else [40, 100]}
                await self.post(f"{path}/results", result, token)
        if close:
            await self.post(f"{path}/close", None, token)
        return event["id"]

    async def table(self, season):
        """Each row as its place, name and points."""
        return [(row["place"], row["name"], row["points"]) for row in (await self.get(f"/v1/seasons/{season}"))["rows"]]

    async def log(self, season):
        return (await self.ask(f"/v1/seasons/{season}/log")).raise_for_status().content

    async def proof(self, season):
        async def look():
            answer = await self.ask(f"/v1/seasons/{season}/proof")
            return answer.is_success and answer.content

        return await eventually(look)
