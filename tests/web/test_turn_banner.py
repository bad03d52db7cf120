"""Every page knows whose it is: the banner, the title and "Your games", and an evening of wandering players."""

import re

import pytest
from playwright.async_api import expect

from meldhall_services.gateway.pages.render import STATIC_FOLDER
from tests.web.browser import PHONE, browser_test
from tests.web.directing import event_of, headline, press
from tests.web.players import choice, may, position, sit_in

pytestmark = browser_test

AT_A_TABLE = re.compile(r"/tables/[^/#]+$")


def call(page):
    return page.get_by_role("complementary", name="Your table")


async def wake(page):
    """As a phone that is picked up, which spares the test the wait for the page's next look."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def claimed(visit, event, player):
    phone = await visit(await event.link(player), PHONE)
    await press(phone, "That’s me: use this device")
    await expect(headline(phone)).to_have_text("You’re in")
    return phone


async def resign(page):
    await press(page, "Menu", "Resign…", "Resign")


@pytest.mark.soak
async def test_players_wander_between_rounds_and_nobody_forfeits(hall, visit):
    event = await event_of(hall, ["Ann", "Bo"], rounds=4)
    ann, bo = phones = [await claimed(visit, event, player) for player in (1, 2)]

    async def to_standings(phone):
        await phone.goto(f"{event.page}/play")
        await phone.get_by_role("link", name="All standings and pairings").tap()

    async def to_replay(phone):
        await phone.get_by_role("dialog").get_by_role("link", name="Replay").tap()

    async def to_audit(phone):
        await phone.get_by_role("dialog").get_by_label("Close").tap()
        await phone.get_by_label("Menu").tap()
        await phone.get_by_role("dialog").get_by_role("link", name="Audit").tap()

    async def to_lobby(phone):
        await phone.goto("/")
        await expect(phone.get_by_role("link", name="Your tournament")).to_be_visible()

    async def to_a_dialog(phone):
        await phone.goto("/")
        await phone.get_by_role("button", name="Play a bot").first.tap()

    walks = [(to_standings, to_lobby), (to_replay, to_standings), (to_lobby, to_audit), (to_a_dialog, to_replay)]
    for number, ways in enumerate(walks, 1):
        for phone, wander in zip(phones, ways, strict=True):
            await wander(phone)
            await phone.wait_for_url(lambda url: not AT_A_TABLE.search(url) and "/play" not in url)
            await expect(call(phone)).to_have_count(0)
        [fixture] = await event.start(number)
        for phone in phones:
            if number > 1:
                await wake(phone)
            await expect(phone).to_have_title(re.compile("^Your table is ready · "))
            await call(phone).get_by_role("link", name="Your table is ready").tap()
            await phone.wait_for_url(f"**/tables/{fixture['table']}")
        for phone in phones:
            await expect(phone.locator(".hand .card")).to_have_count(10)
            await expect(call(phone)).to_have_count(0)
        await resign(bo)
        await event.until(lambda round_: round_["status"] == "ended", f"/rounds/{number}")

    await ann.get_by_role("dialog").get_by_role("link", name="Back to the tournament").tap()
    await expect(headline(ann)).to_have_text("You stand 1st")
    assert (await event.get("/audit"))["flags"] == []  # a no-show or a missing reveal would be one


async def test_your_turn_reaches_every_page_but_the_overlay(hall, visit):
    visit.expect_errors("status of 404")
    table, tokens, view = await position(hall, "basic", may("discard"))
    other, _ = await hall.seated()
    page = await sit_in(visit, table, tokens, view, PHONE)
    await expect(page).to_have_title(re.compile("^Your turn · [^·]+ · Meldhall$"))

    for path in ("/", "/rules", "/nowhere", f"/tables/{other}/watch", f"/tables/{table}/audit"):
        await page.goto(path)
        await expect(call(page)).to_contain_text("Your turn")
        await expect(page).to_have_title(re.compile("^Your turn · "))
    await call(page).get_by_role("link").tap()
    await expect(page.locator(".viewer-panel.to-move")).to_be_visible()

    for path in (f"/tables/{other}/overlay", f"{(await event_of(hall)).page}/projector"):
        assert "turn-banner.js" not in (await hall.http.get(path)).raise_for_status().text


async def test_one_tab_asks_for_all_and_a_dismissed_call_returns_with_the_next_turn(hall, visit):
    table, tokens, view = await position(hall, "basic", may("discard"))
    page = await sit_in(visit, table, tokens, view, PHONE)
    await page.goto("/rules")
    await call(page).get_by_role("button", name="Not now").tap()
    await expect(call(page)).to_have_count(0)
    await page.route("**/holdings", lambda route: None)  # this tab gets no more answers of its own

    await hall.move(table, tokens[view["seat"]], view["seq"], view["legal"][-1])
    await hall.play(table, tokens, lambda later: later["seat"] == view["seat"])
    await (await page.context.new_page()).goto("/")

    await expect(call(page)).to_contain_text("Your turn")


@pytest.mark.soak
async def test_your_games_keeps_a_live_seat_drops_a_resigned_one_and_follows_the_turn(hall, visit):
    table, tokens, view = await position(hall, "basic", may("discard"))
    page = await visit(f"/tables/{table}#{tokens[1 - view['seat']]}", PHONE)
    await expect(page.locator(".hand")).to_be_visible()
    for _ in range(6):
        left, held = await hall.seated("basic", ["Cy", "Di", "Ed"])
        await hall.move(left, held[0], (await hall.turn(left, held))["seq"], "resign")
        await page.goto(f"/tables/{left}#{held[0]}")
        await page.wait_for_url(AT_A_TABLE)

    await page.goto("/")
    yours = page.locator("#yours .listing")
    await expect(yours).to_have_text([re.compile(f"Waiting for {view['seats'][view['seat']]['name']}")])
    await expect(page.locator("#live .listing", has_text="Cy").first).to_contain_text("Watch")
    await hall.move(table, tokens[view["seat"]], view["seq"], view["legal"][-1])
    await wake(page)

    await expect(yours).to_contain_text("Your turn")


async def test_a_claim_outlives_the_clearing_of_the_pages_storage(hall, visit):
    event = await event_of(hall, ["Ann", "Bo"])
    phone = await claimed(visit, event, 1)
    async with phone.expect_response("**/holdings"):
        await wake(phone)

    await phone.evaluate("localStorage.clear()")
    await phone.reload()

    await expect(headline(phone)).to_have_text("You’re in")
    assert await phone.evaluate("document.cookie") == ""


@pytest.mark.soak
async def test_a_claim_is_carried_to_another_device(hall, visit):
    event = await event_of(hall, ["Ann", "Bo"], check_in=False)
    phone = await claimed(visit, event, 1)
    await press(phone, "Play on another device")
    link = await phone.get_by_label("Link", exact=True).input_value()
    await phone.close()

    laptop = await visit(link)
    await expect(headline(laptop)).to_have_text("You’re in")
    assert "#" not in laptop.url
    [fixture] = await event.start(1)

    await laptop.wait_for_url(f"**/tables/{fixture['table']}")
    await expect(laptop.locator(".waiting")).to_contain_text("Waiting for Bo to sit down")


async def test_a_browser_without_abort_signal_timeout_can_play(hall, visit):
    table, tokens, view = await position(hall, "basic", may("draw"))
    page = await visit("/rules", PHONE)
    await page.add_init_script("delete AbortSignal.timeout")

    await page.goto(f"/tables/{table}#{tokens[view['seat']]}")
    await choice(page, "draw").tap()

    await expect(page.locator(".hand .card")).to_have_count(11)


async def test_no_script_names_a_common_feature_that_safari_15_4_lacks():
    """Unless it first asks whether the browser has it."""
    newer = re.compile(
        r"AbortSignal\.(timeout|any)\(|\.(toSorted|toReversed|toSpliced|requestSubmit|checkVisibility|showPopover)\("
        r"|\.(groupBy|withResolvers|fromAsync|canParse)\(|\(\?<[=!]|\bstatic \{|DecompressionStream|requestIdleCallback"
    )
    scripts = {script.name: script.read_text("utf-8") for script in STATIC_FOLDER.rglob("*.js")}
    found = [(name, match[0]) for name, text in scripts.items() for match in newer.finditer(text)]

    assert [(name, feature) for name, feature in found if f"if (!globalThis.{feature})" not in scripts[name]] == []
