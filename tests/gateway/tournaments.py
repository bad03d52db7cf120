"""A director and players who use a gateway's tournament routes."""

from tests.hall import as_bearer, eventually


class Organiser:
    def __init__(self, http, created):
        self.http = http
        self.created = created
        self.path = f"/v1/tournaments/{created['id']}"

    @classmethod
    async def create(cls, http, operator, names=(), bots=0, **plan):
        plan = {"name": "Club night", "format": "swiss", "rules": "vegas", "options": {"max_hands": 1}} | plan
        answer = await http.post("/v1/tournaments", json=plan, headers=as_bearer(operator))
        assert answer.status_code == 201, answer.text
        organiser = cls(http, answer.json())
        entrants = [{"name": name} for name in names] + [{"name": f"Bot {n}", "bot": "greedy"} for n in range(bots)]
        if entrants:
            await organiser.post("entrants", {"entrants": entrants})
        return organiser

    async def send(self, method, route, token="", key=None, **request):
        """With the director's token unless another, or None, is given."""
        headers = as_bearer(self.created["token"] if token == "" else token) | ({"Idempotency-Key": key} if key else {})
        return await self.http.request(method, f"{self.path}/{route}".rstrip("/"), headers=headers, **request)

    async def post(self, route, body=None, token="", key=None):
        answer = await self.send("POST", route, token, key, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    async def get(self, route="", token="", **query):
        answer = await self.send("GET", route, token, params=query)
        assert answer.is_success, answer.text
        return answer.json()

    async def rule(self, type, **fields):
        return await self.post("rulings", {"type": type, "author": "Dee", "reason": "A test", **fields})

    async def link_token(self, player):
        return (await self.get("links", player=player))["links"][0]["link"].partition("#")[2]

    async def claimed(self, player):
        return (await self.post("claim", token=await self.link_token(player)))["token"]

    async def until(self, holds, route=""):
        async def look():
            found = await self.get(route)
            return holds(found) and found

        return await eventually(look)

    async def opened(self):
        """The round's tables, once all are open."""
        return (await self.until(lambda live: all(t["stage"] != "opening" for t in live["tables"]), "live"))["tables"]

    async def log(self):
        return (await self.send("GET", "log")).raise_for_status().content
