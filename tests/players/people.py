"""People with accounts, who use a gateway by its documented routes."""

import secrets
from dataclasses import dataclass, replace

import httpx

from meldhall.ledger.leaves import subject_of, tag_of
from meldhall.log.signatures import SigningKey
from meldhall.system.clocks import wall_clock
from tests.hall import as_bearer, eventually

CLOCK = {"turn": 60, "bank": 60}


class ShiftedClock:
    ahead = 0

    def __call__(self):
        return wall_clock() + self.ahead


def refusal(answer):
    return answer.status_code, answer.json().get("code")


@dataclass(frozen=True)
class Person:
    """One device. A guest has only a `handle`."""

    http: httpx.AsyncClient
    handle: str
    id: str | None = None
    token: str | None = None
    login: str | None = None
    key: SigningKey | None = None

    @classmethod
    async def sign_up(cls, http, handle, signs=False, **more):
        login, key = secrets.token_hex(32), SigningKey(secrets.token_bytes(32)) if signs else None
        body = {"handle": handle, "login": login, **more} | ({"key": key.key} if key else {})
        answer = await http.post("/v1/players", json=body)
        assert answer.status_code == 201, answer.text
        return cls(http, handle, answer.json()["id"], answer.json()["token"], login, key)

    async def other_device(self):
        answer = await self.http.post("/v1/sessions", json={"handle": self.handle, "login": self.login})
        assert answer.status_code == 200, answer.text
        return replace(self, token=answer.json()["token"])

    async def send(self, path, body=None, token=None):
        return await self.http.post(path, json=body, headers=as_bearer(token or self.token))

    async def post(self, path, body=None, token=None):
        answer = await self.send(path, body, token)
        assert answer.is_success, answer.text
        return answer.json()

    async def ask(self, path, token=None, **query):
        return await self.http.get(path, params=query, headers=as_bearer(token or self.token))

    async def get(self, path, token=None, **query):
        answer = await self.ask(path, token, **query)
        assert answer.is_success, answer.text
        return answer.json()

    async def sit(self, table, invitation, **more):
        """The seat's token. It brings no randomness, so the deal follows the last seat at once."""
        body = more | ({"account": self.token} if self.token else {})
        return (await self.post(f"/v1/tables/{table}/sit", body, invitation))["token"]

    async def seek(self, rules="gin", **more):
        body = {"rules": rules, "rated": False} | more | ({} if self.token else {"name": self.handle})
        return Seek(self, **await self.post("/v1/seeks", body))


@dataclass(frozen=True)
class Seek:
    person: Person
    id: str
    token: str

    async def look(self, wait=0):
        return await self.person.get(f"/v1/seeks/{self.id}", self.token, wait=wait)

    async def until(self, status):
        async def look():
            found = await self.look(wait=20 if status != "waiting" else 0)
            return found["status"] == status and found

        return await eventually(look)

    async def sit(self):
        """Its table and the seat's token. The invitation alone carries the account."""
        found = await self.until("matched")
        return found["table"], (await self.person.post(f"/v1/tables/{found['table']}/sit", None, found["invitation"]))[
            "token"
        ]

    async def cancel(self):
        return await self.person.post(f"/v1/seeks/{self.id}/cancel", None, self.token)


async def seated(hall, people, rules="gin", **more):
    """A table's id and its seats' tokens, once it is dealt. One of the `people` may be a house bot's name."""
    seats = [{"name": each, "bot": each} if isinstance(each, str) else "Seat" for each in people]
    created = await hall.create(rules, seats, **more)
    tokens = [
        None if isinstance(each, str) else await each.sit(created["id"], seat["invitation"])
        for each, seat in zip(people, created["seats"], strict=True)
    ]
    await hall.until(created["id"], lambda view: view["hand_number"])
    return created["id"], tokens


async def resign(hall, table, token):
    (await hall.move(table, token, 0, "resign")).raise_for_status()
    return await hall.until(table, lambda view: view["status"] == "ended")


async def leaf_of(hall, stream):
    async def look():
        leaves = (await hall.http.get("/v1/ledger/leaves", params={"limit": 1000})).json()["leaves"]
        return next((each["leaf"] for each in leaves if subject_of(each["leaf"]) == tag_of(stream)), None)

    return await eventually(look)


async def waiting(hall):
    return [each["name"] for each in (await hall.http.get("/v1/seeks")).json()["items"]]
