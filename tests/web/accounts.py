"""People with accounts, and browsers in which they are signed in."""

import json
import secrets
from dataclasses import dataclass, replace
from hashlib import sha256
from textwrap import wrap

from playwright.async_api import expect

from meldhall.log.signatures import SigningKey
from tests.players.people import Person
from tests.web.browser import PHONE
from tests.web.directing import press
from tests.web.players import choice


def derived(label, secret):
    return sha256(f'["meldhall/1/{label}","{secret.replace("-", "")}"]'.encode()).digest()


def key_of(secret):
    return SigningKey(derived("signing-key", secret))


def keep_private(visit, secret):
    """The test fails if any browser sends the secret, in either spelling, or the seed of its key."""
    bare = secret.replace("-", "")
    visit.private += [bare, "-".join(wrap(bare, 4)), derived("signing-key", secret).hex()]


def new_handle(start):
    """The browser tests share one server."""
    return f"{start} {secrets.randbelow(10**6)}"


@dataclass(frozen=True)
class Member(Person):
    secret: str = ""

    @classmethod
    async def join(cls, hall, name="Ann", **more):
        secret, handle = secrets.token_hex(14), new_handle(name)
        login, key = derived("login", secret).hex(), key_of(secret)
        answer = await hall.http.post("/v1/players", json={"handle": handle, "login": login, "key": key.key, **more})
        made = answer.raise_for_status().json()
        return cls(hall.http, handle, made["id"], made["token"], login, key, secret)

    def with_secret(self, secret):
        return replace(self, secret=secret.replace("-", ""), login=derived("login", secret).hex(), key=key_of(secret))

    async def visit(self, hall, visit, path, device=PHONE, host="127.0.0.1", **settings):
        """In a new browser, which has a session of its own."""
        keep_private(visit, self.secret)
        token, origin = (await self.other_device()).token, hall.url.replace("127.0.0.1", host)
        session = {"id": self.id, "handle": self.handle, "token": token, "secret": self.secret}
        saved = [{"name": "meldhall:account", "value": json.dumps({"at": 0, "value": session})}]
        state = {"origins": [{"origin": origin, "localStorage": saved}]}
        return await visit(origin + path.removeprefix(hall.url), device, storage_state=state, **settings)

    async def betting(self, hall, visit, **where):
        """A page that has sat down as the account and is to bet, with its table."""
        created = await hall.create("vegas", ["Bo"])
        page = await self.visit(hall, visit, created["seats"][0]["link"], **where)
        await press(page, f"Take my seat as {self.handle}")
        await expect(choice(page, "bet")).to_be_visible()
        return page, created["id"]


def own_link(page):
    return page.locator("#own-account")


async def stored(page):
    return await page.evaluate("JSON.stringify(localStorage)")


async def look_now(page):
    """As when a phone wakes, so that no test waits for the page's next look at its holdings."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
