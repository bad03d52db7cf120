"""Tournaments for the browser tests: set up through the API, and directed through the console."""

from dataclasses import dataclass

from playwright.async_api import expect

from tests.hall import Hall, as_bearer, eventually
from tests.web.browser import require_no_sideways_scrolling


@dataclass
class Event:
    hall: Hall
    id: str
    token: str

    @property
    def page(self):
        return f"/tournaments/{self.id}"

    @property
    def console(self):
        return f"{self.page}/direct#{self.token}"

    async def get(self, route="", token=None):
        answer = await self.hall.http.get(f"/v1{self.page}{route}", headers=as_bearer(token or self.token))
        return answer.raise_for_status().json()

    async def post(self, route, token=None, **body):
        answer = await self.hall.http.post(f"/v1{self.page}/{route}", json=body, headers=as_bearer(token or self.token))
        assert answer.is_success, answer.text
        return answer.json()

    async def until(self, holds, route=""):
        async def look():
            found = await self.get(route)
            return holds(found) and found

        return await eventually(look)

    async def link(self, player):
        return (await self.get(f"/links?player={player}"))["links"][0]["link"]

    async def start(self, number):
        """Returns the round's tables, once all are open."""
        await self.post("start", round=number)
        await self.until(lambda view: view["round"] == number)
        await self.until(lambda live: all(table["stage"] != "opening" for table in live["tables"]), "/live")
        return (await self.get(f"/rounds/{number}"))["tables"]

    async def forfeit(self, fixture, seat):
        player = fixture["seats"][seat]["player"]
        await self.post(
            "rulings", type="forfeit_ordered", table=fixture["table"], player=player, author="Dee", reason="Left"
        )


async def event_of(hall, entrants=(), **plan):
    """An entrant is a name, or a dict such as {"name": "Bot", "bot": "greedy"}."""
    plan = {"name": "Winter Open", "format": "swiss", "rules": "gin", "options": {"max_hands": 1}} | plan
    answer = await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator))
    created = answer.raise_for_status().json()
    event = Event(hall, created["id"], created["token"])
    if entrants:
        await event.post("entrants", entrants=[{"name": each} if isinstance(each, str) else each for each in entrants])
    return event


def headline(page):
    return page.locator(".banner h2")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


async def press(page, *names):
    """Each button in turn, in the open dialog if there is one."""
    for name in names:
        target = button(page.locator("dialog[open], body:not(:has(dialog[open]))"), name)
        await target.wait_for()
        await require_no_sideways_scrolling(page)
        await target.click()


async def choose(page, opener, label):
    """One of the things that can be done about a player or a table."""
    await press(page, opener)
    await page.locator(".choices").get_by_text(label, exact=True).click()


async def rule(page, reason, yes):
    """Finish the open ruling's form. The author must have been filled in, now or before."""
    await page.get_by_label("Reason", exact=True).fill(reason)
    await press(page, yes)
    await expect(page.locator("dialog form")).to_have_count(0)


async def shared_link(page):
    """The link in the dialog that is about to open, which is then closed."""
    link = await page.get_by_role("dialog").get_by_label("Link", exact=True).input_value()
    await press(page, "Close")
    return link
