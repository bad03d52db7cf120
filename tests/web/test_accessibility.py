"""axe-core finds nothing serious on any page, light or dark. A later page cannot be left out."""

from typing import NamedTuple

import pytest
from litestar.routes import HTTPRoute
from playwright.async_api import expect

from meldhall_services.gateway import pages
from meldhall_services.gateway.app import build_routes
from meldhall_services.gateway.pages.routes import TABLE_PAGES
from meldhall_services.gateway.pages.tournaments import PARTS
from tests.gateway.scenes import UNATTENDED, Evening
from tests.gateway.test_practice import played
from tests.hall import open_hall
from tests.moderation.operating import report
from tests.moderation.scene import NAME, scene
from tests.web.accounts import Member
from tests.web.axe import serious_faults
from tests.web.browser import DESKTOP, PHONE, Visits, browser_test, require_no_sideways_scrolling


class Look(NamedTuple):
    """`drawn` selects something that is there once the content is. Each of `buttons` opens a dialog."""

    address: str
    drawn: str
    buttons: tuple[str, ...] = ()


NO_PAGES = ("/manifest.webmanifest", "/static/")
TABS = ".sections > .tabs > button"
LOBBY_DIALOGS = ("Choose the terms", "Play a bot", "With friends", "Challenge a player")
LOOKS = {
    "/": [Look("/", "main:has(.channel-board):has(#clubs .listing):has(.seeker)", LOBBY_DIALOGS)],
    "/watch": [Look("/watch", "main:has(.channel-board):has(#ended .listing)")],
    "/rules": [Look("/rules", ".prose")],
    "/replay": [Look("/replay", "text=Choose a file")],
    "/ledger": [Look("/ledger", "#ledger table")],
    "/check": [Look("/check", "#save")],
    "/operator": [Look("/operator", "#operator input"), Look("/operator#{operator}", "q", ("Mask the name",))],
    "/channel": [Look("/channel", ".seat")],
    "/channel/overlay": [Look("/channel/overlay", ".seat")],
    "/account": [Look("/account", "#account button")],
    "/leaderboard": [Look("/leaderboard?game=gin", ".ranking")],
    "/players/{handle}": [Look("/players/{player}", ".games-list li", ("Report",))],
    "/tables/{table}": [
        Look("/tables/{playing}#{seat}", ".hand .card", ("Menu",)),
        Look("/tables/{seating}#{invitation}", "text=Take my seat"),
    ],
    "/tables/{table}/watch": [
        Look("/tables/{playing}/watch", ".seat", ("Menu",)),
        Look("/tables/{finished}/watch", "dialog[open]"),
    ],
    "/tables/{table}/replay": [
        Look("/tables/{finished}/replay", ".seat.open"),
        Look("/tables/{finished}/replay?analysis=on", ".comment:has-text(' will ')"),
    ],
    "/tables/{table}/overlay": [Look("/tables/{finished}/overlay?delay=0", ".seat")],
    "/tables/{table}/audit": [Look("/tables/{finished}/audit", ".verdict")],
    "/tables/{table}/practice": [Look("/tables/{finished}/practice?at={dealt}", ".hand .card")],
    "/tournaments": [Look("/tournaments", "main:has(#live .listing):has(#ended .listing)")],
    "/tournaments/new": [Look("/tournaments/new", "#plan select")],
    "/tournaments/{tournament}": [Look(f"/tournaments/{{{each}}}", TABS) for each in ("closed", "cards", "knockout")],
    "/tournaments/{tournament}/direct": [
        Look("/tournaments/{in_play}/direct#{operator}", TABS),
        Look("/tournaments/{cards}/direct#{operator}", TABS),
        Look("/tournaments/{entering}/direct#{operator}", TABS),
    ],
    "/tournaments/{tournament}/sheet": [Look("/tournaments/{entering}/sheet#{operator}", ".slips")],
    "/tournaments/{tournament}/slips": [Look("/tournaments/{unreported}/slips#{operator}", ".slips")],
    "/tournaments/{tournament}/play": [Look("/tournaments/{entering}/play#{entrant}", ".banner")],
    "/tournaments/{tournament}/join": [Look("/tournaments/{joinable}/join", "text=Join the tournament")],
    "/tournaments/{tournament}/audit": [Look("/tournaments/{closed}/audit", ".verdict")],
    "/tournaments/{tournament}/projector": [Look("/tournaments/{closed}/projector", ".news")],
    "/tournaments/{tournament}/standings/overlay": [Look("/tournaments/{closed}/standings/overlay", ".plate")],
    "/tournaments/{tournament}/overlay": [Look("/tournaments/{in_play}/overlay", ".plate")],
    "/clubs": [Look("/clubs", ".listing", ("Found a club",))],
    "/clubs/{club}": [Look("/clubs/{club}", TABS)],
    "/clubs/{club}/members/{number}": [Look("/clubs/{club}/members/1", ".tiles")],
    "/clubs/{club}/manage": [Look("/clubs/{club}/manage#{secretary}", TABS)],
    "/clubs/{club}/links": [Look("/clubs/{club}/links#{secretary}", ".slips")],
    "/clubs/{club}/new": [Look("/clubs/{club}/new#{secretary}", ".ticks")],
    "/seasons/{season}": [Look("/seasons/{season}", ".ranking")],
    "/seasons/{season}/audit": [Look("/seasons/{season}/audit", ".verdict")],
}
PROBLEM = Look("/nowhere", ".blank")


def page_routes():
    for route in build_routes().routes:
        path = route.path_format
        if not isinstance(route, HTTPRoute) or path.startswith(NO_PAGES):
            continue
        if any(handler.fn.__module__.startswith(pages.__name__) for handler in route.route_handlers):
            parts = TABLE_PAGES if path.startswith("/tables") else PARTS
            yield from (path.replace("{part}", part) for part in parts)


async def content(hall):
    """What the addresses in `LOOKS` are filled in with."""
    values, _ = await scene(hall)
    closed, in_play, cards = values["tournament"]
    [(club, (secretary, _))], [season] = values["club"].items(), values["season"]
    (playing, tokens), seating = await hall.seated("gin"), await hall.create()
    await hall.turn(playing, tokens)
    finished, dealt = await played(hall, "basic")
    people = [{"name": name} for name in ("Ann", "Bo", "Cy")]
    entering, joinable = [await Evening.open(hall, people, settings={"joining": True}) for _ in range(2)]
    bots = [each | {"bot": "greedy"} for each in people]
    knockout = await Evening.open(hall, bots, format="knockout", settings=UNATTENDED)
    await knockout.direct("start", {"round": 1})
    await knockout.until("closed")
    unreported = await Evening.open(hall, people, rules="gin", options={}, play="cards")
    await unreported.direct("start", {"round": 1})
    (await report(hall, name=NAME, note="Rude")).raise_for_status()
    return {
        "operator": hall.operator,
        "player": next(iter(values["handle"])),
        "playing": playing,
        "seat": tokens[0],
        "seating": seating["id"],
        "invitation": seating["seats"][0]["invitation"],
        "finished": finished,
        "dealt": dealt,
        "closed": closed,
        "in_play": in_play,
        "cards": cards,
        "unreported": unreported.id,
        "knockout": knockout.id,
        "entering": entering.id,
        "entrant": (await entering.player_tokens())[0],
        "joinable": joinable.id,
        "club": club,
        "secretary": secretary,
        "season": season,
    }


async def faults_at(page, look, values):
    """Of the page as it opens, of each of its tabs, and of its dialogs."""
    await page.goto("about:blank")  # or an address that differs only after the # would not load
    await page.goto(look.address.format(**values))
    for board in await page.locator("#channel").all():
        await board.scroll_into_view_if_needed()
    await expect(page.locator(look.drawn).first).to_be_visible()
    faults = await faults_once_loaded(page)
    for name in await page.locator(f"{TABS}[aria-pressed=false]").all_inner_texts():
        await page.locator(TABS, has_text=name).click()
        await expect(page.locator(f"{TABS}[aria-pressed=true]")).to_have_text(name)
        faults += await faults_once_loaded(page)
    for name in look.buttons:
        await page.get_by_role("button", name=name, exact=True).first.click()
        await expect(page.get_by_role("dialog")).to_be_visible()
        faults += await faults_once_loaded(page)
        await page.keyboard.press("Escape")
    return [f"{look.address} {fault}" for fault in faults]


async def faults_once_loaded(page):
    await expect(page.get_by_text("Loading…")).to_have_count(0)
    await require_no_sideways_scrolling(page)
    return await serious_faults(page)


def test_every_page_is_looked_at():
    assert set(page_routes()) == set(LOOKS)


@browser_test
async def test_the_front_page_and_its_navigation_have_nothing_serious(visit):
    page = await visit("/", PHONE)
    await expect(page.locator("#tournaments > *")).to_be_visible()
    assert await serious_faults(page) == []

    await page.locator(".brand img").evaluate("(logo) => logo.removeAttribute('alt')")
    assert [fault.partition(" at ")[0] for fault in await serious_faults(page)] == [
        "light: image-alt",
        "dark: image-alt",
    ]


@browser_test
@pytest.mark.soak
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(("device", "signed_in"), [(PHONE, False), (DESKTOP, True)], ids=["phone", "desktop"])
async def test_no_page_has_anything_serious(browser, tmp_path, device, signed_in):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        values, visit, faults = await content(hall), Visits(browser, hall.url), []
        visit.expect_errors("status of 404")
        page = await ((await Member.join(hall)).visit(hall, visit, "/", device) if signed_in else visit("/", device))
        try:
            for look in [*(look for looks in LOOKS.values() for look in looks), PROBLEM]:
                faults += await faults_at(page, look, values)
            await visit.check()
        finally:
            await visit.close()
    assert not faults, "\n".join(dict.fromkeys(faults))
