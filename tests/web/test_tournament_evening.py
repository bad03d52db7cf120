"""A whole evening through the pages, with all that goes wrong in one."""

import io
import re
from types import SimpleNamespace

import openpyxl
import pytest
import pytest_asyncio
from playwright.async_api import expect

from meldhall.audit import verify
from meldhall.system.clocks import wall_clock
from tests.hall import open_hall
from tests.web.browser import HOSTILE_NAME, PHONE, Visits, browser_test
from tests.web.directing import button, choose, headline, press, rule, shared_link

pytestmark = browser_test

ENTRANTS = [("Zoë Martin", 1820), ("José Álvarez", 1765), (HOSTILE_NAME, 1700), ("Sam O'Neil", 1655)]
AT_A_TABLE = re.compile(r"/tables/[^/#]+$")


@pytest_asyncio.fixture(loop_scope="session")
async def club(browser, tmp_path):
    """Time stands still unless the test moves it, so nobody forfeits because the machine is slow."""
    clock = SimpleNamespace(now=wall_clock())
    async with open_hall(tmp_path, now=lambda: clock.now) as hall:
        visits = Visits(browser, hall.url)
        try:
            yield hall, visits, clock
            await visits.check()
        finally:
            await visits.close()


def spreadsheet():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Friday's entries",), (), ("Name", "Rating"), *ENTRANTS]:
        book.active.append(row)
    book.save(file)
    return {"name": "entries.xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}


async def create(visit, hall):
    page = await visit(f"/tournaments/new#{hall.operator}")
    await page.get_by_label("Name").fill("Winter Open")
    await page.get_by_role("spinbutton", name="Rounds").fill("2")
    await page.get_by_label("Finals").select_option(label="A final of the top 2")
    # One second, since the server would take a longer leap of its clock for an outage and give the time back.
    await page.get_by_label("Time to sit").evaluate("(list) => list.add(new Option('1 second', 1, true, true))")
    await press(page, "Create the tournament")
    await expect(headline(page)).to_have_text("Add the entrants")
    assert "#" not in page.url
    return page


async def link_of(console, name):
    await choose(console, f"Manage {name}", "Show their link")
    return await shared_link(console)


async def claim(visit, link):
    phone = await visit(link, PHONE)
    await press(phone, "That’s me: use this device")
    return phone


async def dealt(hall, phone):
    """The table to which the phone has been taken, once its cards are out."""
    await phone.wait_for_url(AT_A_TABLE)
    await expect(phone.locator(".hand .card").first).to_be_visible()
    return phone.url.rpartition("/")[2]


async def resign(hall, phone):
    table = await dealt(hall, phone)
    await press(phone, "Menu", "Resign…", "Resign")
    await hall.until(table, lambda view: view["status"] == "ended")


async def go_back(*phones):
    for phone in phones:
        await phone.get_by_role("dialog").get_by_role("link", name="Back to the tournament").tap()
        await expect(headline(phone)).to_be_visible()


async def pair_and_start(console, number):
    await press(console, f"Pair round {number}", f"Start round {number}")
    await expect(headline(console)).to_contain_text("still playing")


@pytest.mark.soak
async def test_an_evening_is_flagged_with_exactly_its_rulings(club):
    hall, visit, clock = club
    visit.expect_errors("status of 401")  # the lost phone
    console = await create(visit, hall)

    await press(console, "Import entrants")
    await console.get_by_label("A spreadsheet").set_input_files(spreadsheet())
    await expect(console.locator("dialog tbody td:first-child")).to_have_text([name for name, _ in ENTRANTS])
    await press(console, "Enter 4 players")
    await expect(headline(console)).to_have_text("Hand out the links")
    lost, jose, hostile = [await claim(visit, await link_of(console, name)) for name, _ in ENTRANTS[:3]]
    await expect(headline(lost)).to_have_text("You’re in")
    await press(console, "Check in Sam O'Neil")
    await expect(console.locator(".notes")).to_have_text("Sam O'Neil has not opened their link. Show")

    # Round 1: Zoë loses her phone during a pause, and Sam never comes.
    await press(console, "Pair round 1")
    await expect(lost.locator(".banner")).to_contain_text(f"Against {HOSTILE_NAME}.")
    await press(console, "Start round 1")
    first = await dealt(hall, lost)
    await expect(console.locator(".fixture").nth(1)).to_contain_text(
        re.compile(r"SeatedSam O'NeilNot seated|Not seated.*Seated")
    )
    await press(console, "Pause all")
    await console.get_by_label("Your name").fill("Dee Rector")
    await rule(console, "Fire alarm", "Pause")
    await expect(headline(console)).to_have_text("Everything is paused")
    await choose(console, "Step in at table 1", "Replace the link of Zoë Martin")
    await rule(console, "Lost phone", "Replace the link")
    zoe = await claim(visit, await shared_link(console))
    assert await dealt(hall, zoe) == first
    await lost.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(headline(lost)).to_have_text("This link has been replaced")
    await press(console, "Resume all")
    await rule(console, "False alarm", "Resume")

    await press(console, "Players", "Late entry")
    await console.get_by_label("Name", exact=True).fill("Ana Late")
    await press(console, "Enter")
    ana = await claim(visit, await shared_link(console))
    await expect(headline(ana)).to_have_text("You are not playing in round 1")
    await resign(hall, hostile)
    clock.now += 1_000
    await go_back(zoe, jose, hostile)
    await expect(headline(zoe)).to_have_text("You won")

    await choose(console, "Manage Sam O'Neil", "Withdraw")
    await press(console, "Tables", "Correct table 1")
    await console.get_by_label("Result").select_option(label=f"{HOSTILE_NAME} won")
    await rule(console, "Resigned by mistake", "Correct the result")
    await expect(headline(zoe)).to_have_text("You lost")

    # Round 2. José is still reading its score sheet when the final starts.
    await pair_and_start(console, 2)
    await resign(hall, hostile)
    await resign(hall, ana)
    await go_back(zoe, hostile)
    second = jose.url
    await pair_and_start(console, 3)
    await jose.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await jose.wait_for_url(lambda url: url != second and bool(AT_A_TABLE.search(url)))
    await resign(hall, hostile)
    await go_back(jose)
    await press(console, "Close the tournament", "Sign and close")
    await expect(headline(console)).to_have_text("José Álvarez wins")
    await expect(headline(jose)).to_have_text("You finished 1st")

    async with console.expect_download() as download:
        await console.get_by_role("link", name="Download the log").click()
    report = verify((await (await download.value).path()).read_bytes(), keys=[hall.context.key])
    tournament = report.streams[0]
    assert report.verdict == "flagged"
    assert {flag.code for flag in report.flags} == {"ruling"}
    reasons = ["Fire alarm", "Lost phone", "False alarm", "Resigned by mistake"]
    own = [(flag.author, flag.reason) for flag in report.flags if flag.stream == tournament.id]
    assert own == [("Dee Rector", reason) for reason in reasons]
    at_tables = [flag.author if flag.author == "referee" else flag.reason for flag in report.flags[len(own) :]]
    assert at_tables == [*reasons[:3], "Fire alarm", "False alarm", "referee"]

    await jose.get_by_role("link", name="All standings and pairings").tap()
    await expect(jose.locator("tbody tr").first).to_be_in_viewport()
    await button(jose, "About").tap()
    await expect(jose.locator("details code")).to_have_text([tournament.hash, hall.context.key])
    await expect(jose.locator("details code").first).to_be_hidden()
    await button(jose, "Rulings").tap()
    await expect(jose.locator(".ruled q")).to_have_text(reasons[::-1])
    await jose.get_by_role("link", name="See the audit").tap()
    await expect(jose.locator(".verdict h2")).to_have_text("Verified, with things to note")
    await expect(jose.locator(".findings li").first).to_have_text("Paused every table. Dee Rector: Fire alarm")
