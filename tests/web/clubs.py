"""Clubs through the pages: a secretary's, and a member's phone."""

from playwright.async_api import expect

from tests.clubs.secretary import Secretary
from tests.web.browser import DESKTOP, PHONE
from tests.web.directing import Event, headline, press
from tests.web.real_cards import choose_play


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


async def submit(page, yes, **fields):
    """Fills in the open dialog by its labels, and waits until the server has taken it."""
    for label, value in fields.items():
        await page.get_by_role("dialog").get_by_label(label.replace("_", " ")).first.fill(str(value))
    await press(page, yes)
    await expect(page.locator("dialog form")).to_have_count(0)


async def found(hall, visit, name, lines, device=DESKTOP):
    """The secretary's page of a new club with these members, and the club for the API."""
    page = await visit(f"/clubs#{hall.operator}", device)
    await press(page, "Found a club")
    await page.get_by_label("The club’s name").fill(name)
    await page.get_by_label("The secretary’s name").fill("Sam")
    await press(page, "Found the club", "Import members")
    await page.get_by_label("Or paste names").fill("\n".join(lines))
    await press(page, "Preview", f"Add {len(lines)} members")
    await expect(headline(page)).to_have_text("Start a season")
    return page, Secretary(hall, {"id": page.url.split("/")[4], "token": hall.operator})


async def plan_event(page, club, play=None):
    await page.goto(f"/clubs/{club.id}/manage?show=events")
    await link(page, "New event").click()
    await page.get_by_role("heading", name="Who comes").wait_for()
    if play:
        await choose_play(page, play)


async def create_event(page, club):
    """Sends the plan. The page is then the event's console."""
    await press(page, "Create the event")
    await page.wait_for_url("**/direct")
    return Event(club.hall, page.url.split("/")[4], club.hall.operator)


async def phone_of(visit, club, number):
    return await visit(f"/clubs/{club.id}#{await club.link(number)}", PHONE)


async def shows_table(page, rows):
    """Each row as its cells, with blanks between them."""
    lines = page.locator(".ranking tbody tr, .placings tbody tr")
    await expect(lines).to_have_count(len(rows))
    assert [" ".join(text.split()) for text in await lines.all_inner_texts()] == rows
