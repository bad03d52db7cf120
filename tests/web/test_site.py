"""What makes the pages one site: the navigation, the empty states and the home screen's app."""

import json
import shutil
import struct

import pytest
from playwright.async_api import expect

from tests.gateway.scenes import Evening
from tests.hall import open_hall
from tests.web.accounts import Member
from tests.web.browser import DESKTOP, PHONE, browser_test, require_no_sideways_scrolling
from tests.web.conftest import NAMES

pytestmark = browser_test

# The next step that each section offers on a new server.
SECTIONS = {
    "Watch": "Play a game",
    "Tournaments": "Direct one",
    "Clubs": "Found the first",
    "Players": "Find a game",
    "Ledger": "Play a game",
    "Play": "Start a club",
}
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
IS_CLIPPED = """(meld) => {
    const box = meld.getBoundingClientRect();
    return [".middle", ".channel-board"].map((name) => meld.closest(name).getBoundingClientRect())
        .some((room) => box.top < room.top || box.bottom > room.bottom + 1 || box.right > room.right);
}"""


def sections(page):
    return page.get_by_role("navigation", name="Site")


@pytest.mark.parametrize("device", [PHONE, pytest.param(DESKTOP, marks=pytest.mark.soak)], ids=["phone", "desktop"])
async def test_on_a_new_server_each_section_is_one_tap_away_is_marked_and_offers_a_next_step(tmp_path, visit, device):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        page = await visit(hall.url, device)
        for name, step in SECTIONS.items():
            link = sections(page).get_by_role("link", name=name, exact=True)
            await expect(link).to_be_in_viewport(ratio=1)
            await link.click()
            await expect(sections(page).locator("[aria-current=page]")).to_have_text([name])
            await expect(page.locator(".empty-state .button", has_text=step)).to_be_visible()
            await require_no_sideways_scrolling(page)
        await page.close()


async def test_a_page_within_a_section_marks_it(hall, visit):
    player, evening = await Member.join(hall, "Bartholomew the"), await Evening.open(hall, [{"name": "Ann"}])
    page = await player.visit(hall, visit, "/")
    for path, name in (f"/players/{player.id}", "Players"), (f"/tournaments/{evening.id}", "Tournaments"):
        await page.goto(path)
        await expect(sections(page).locator("[aria-current=true]")).to_have_text([name])
        await expect(page.locator("#own-account.signed-in")).to_be_in_viewport(ratio=1)


async def test_the_front_page_leads_with_playing_and_then_watching(hall, visit):
    page = await visit("/", PHONE)

    await expect(page.get_by_role("button", name="Play a bot").first).to_be_in_viewport(ratio=1)
    headings = await page.locator(".page h2").all_inner_texts()
    assert headings == ["Waiting", "Watch", "Tournaments", "Clubs", "A fair deal, and you can check"]


@pytest.mark.soak
async def test_the_front_pages_board_makes_room_for_every_meld(tmp_path, visit):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        table, tokens = await hall.seated("500", list("ABCDEFGH"))
        while len((view := await hall.turn(table, tokens))["board"]["melds"]) < 6:
            wanted = (move for start in ("meld", "draw", "") for move in view["legal"] if move.startswith(start))
            (await hall.move(table, tokens[view["seat"]], view["seq"], next(wanted))).raise_for_status()
        page = await visit(hall.url, PHONE)
        await page.locator("#channel").scroll_into_view_if_needed()
        melds = page.locator("#channel .meld")
        await expect(melds).to_have_count(6)

        assert [await meld.evaluate(IS_CLIPPED) for meld in await melds.all()] == [False] * 6
        await page.close()


async def test_the_list_of_tournaments_can_be_lengthened(tmp_path, visit):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        for number in range(13):
            await Evening.open(hall, [{"name": "Ann"}], name=f"Cup {number}")
        page = await visit(f"{hall.url}/tournaments", PHONE)
        await expect(page.locator("#live .listing")).to_have_count(12)
        await page.get_by_role("button", name="More tournaments").tap()

        await expect(page.locator("#live h3")).to_have_text([f"Cup {number}" for number in reversed(range(13))])
        await page.close()


async def test_chromium_reads_the_manifest_and_each_icon_has_the_size_that_it_claims(hall, visit):
    page = await visit("/")
    found = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = json.loads(found["data"])
    icons = {(icon["sizes"], icon["purpose"]): icon["src"] for icon in manifest["icons"]}

    assert (manifest["name"], manifest["start_url"], manifest["display"]) == ("Meldhall", "/", "standalone")
    assert set(icons) == {("192x192", "any"), ("512x512", "any"), ("512x512", "maskable")}
    icons["180x180", "apple"] = await page.locator("[rel=apple-touch-icon]").get_attribute("href")
    for (size, _), address in icons.items():
        picture = await hall.http.get(address)
        assert picture.headers["Content-Type"] == "image/png"
        assert "{}x{}".format(*struct.unpack(">II", picture.content[16:24])) == size


@pytest.mark.soak
async def test_chromium_would_install_it(hall, browser, tmp_path):
    """The headless shell installs nothing and finds no fault with any page, and a private window may not install."""
    whole = next(filter(None, map(shutil.which, NAMES[1:])), None)
    if not whole:
        pytest.skip("This needs the whole of Chromium, and not only its headless shell")
    context = await browser.browser_type.launch_persistent_context(tmp_path, executable_path=whole, args=OFFLINE)
    try:
        page, faults = await context.new_page(), {}
        session = await context.new_cdp_session(page)
        for path in ("/", "/check"):
            await page.goto(hall.url + path)
            found = await session.send("Page.getInstallabilityErrors")
            faults[path] = {each["errorId"] for each in found["installabilityErrors"]}
    finally:
        await context.close()

    assert faults["/"] == set()
    assert "no-manifest" in faults["/check"]
