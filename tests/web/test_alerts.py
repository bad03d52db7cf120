"""A turn is told by sound, vibration, title and notification: once, and only in the ways that are on."""

import pytest
from playwright.async_api import expect

from tests.hall import eventually
from tests.web.browser import INSECURE_HOST, PHONE, browser_test
from tests.web.directing import press
from tests.web.players import shows

pytestmark = browser_test

# Stands in for the device. Each tab notes what it was asked to do, and none is being looked at.
DEVICE = """
    window.alerts = [];
    document.hasFocus = () => false;
    navigator.vibrate = () => alerts.push("vibration");
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
        if (this.frequency.value === 880) alerts.push("sound");
        start.call(this, at);
    };
    window.Notification = class {
        static get permission() { return localStorage.permission ?? "default"; }
        static async requestPermission() { alerts.push("asked"); return (localStorage.permission = "granted"); }
        constructor(title, {body}) { alerts.push(`${title}: ${body}`); }
        close() {}
    };
"""


async def waiting_player(hall, visit, host="127.0.0.1"):
    """The page of the seat that is not to move, with its table, all tokens and the seat."""
    table, tokens = await hall.seated("basic")
    seat = 1 - (view := await hall.turn(table, tokens))["seat"]
    page = await visit("about:blank", PHONE)
    await page.context.add_init_script(DEVICE)
    await page.goto(f"{hall.url.replace('127.0.0.1', host)}/tables/{table}#{tokens[seat]}")
    await shows(page, view["seq"])
    return page, table, tokens, seat


async def play_turn(hall, table, tokens, page):
    """By the API, and no faster than the page follows."""
    seat = (await hall.turn(table, tokens))["seat"]
    while (view := await hall.turn(table, tokens))["seat"] == seat:
        moves = ["draw"] if "draw" in view["legal"] else [move for move in view["legal"] if move.startswith("discard")]
        await shows(page, (await hall.move(table, tokens[seat], view["seq"], moves[0])).json()["seq"])


async def alerts(*pages):
    return sorted([each for page in pages for each in await page.evaluate("alerts")])


async def test_each_turn_alerts_once_in_the_ways_that_are_on(hall, visit):
    page, table, tokens, seat = await waiting_player(hall, visit)
    await press(page, "Menu", "Turn alerts")
    assert await alerts(page) == []
    await page.get_by_label("Notification").click()
    await expect(page.get_by_label("Notification")).to_be_checked()
    notice = f"Your turn: Rummy with {['Bo', 'Ann'][seat]}"

    await play_turn(hall, table, tokens, page)
    await page.wait_for_function("() => alerts.length >= 4")
    assert await alerts(page) == [notice, "asked", "sound", "vibration"]
    await expect(page).to_have_title("Your turn · Ann v Bo, Rummy · Meldhall")

    for label in ("Sound", "Vibration", "The tab’s title"):
        await page.get_by_label(label).uncheck()
    await expect(page).to_have_title("Ann v Bo, Rummy · Meldhall")
    for _ in range(2):
        await play_turn(hall, table, tokens, page)
    await page.wait_for_function("() => alerts.length >= 5")
    assert await alerts(page) == [notice, notice, "asked", "sound", "vibration"]


@pytest.mark.soak
async def test_of_three_tabs_on_plain_http_one_alerts(hall, visit):
    page, table, tokens, _ = await waiting_player(hall, visit, INSECURE_HOST)
    tabs = [page, await page.context.new_page(), await page.context.new_page()]
    await tabs[1].goto(page.url)
    await tabs[2].goto(page.url.replace(f"tables/{table}", "account"))
    await expect(tabs[2].get_by_label("Notification")).to_be_disabled()
    await tabs[2].get_by_role("heading", name="Turn alerts").click()
    for tab in tabs[:2]:
        await tab.locator(".titles").click()

    for turns in (1, 2, 3):
        await play_turn(hall, table, tokens, page)
        await expect(tabs[2].get_by_role("link", name="Your turn")).to_be_visible()
        await eventually(lambda turns=turns: buzzed(tabs, turns))
        await play_turn(hall, table, tokens, page)
        await expect(tabs[2].get_by_role("link", name="Your turn")).to_be_hidden()
        assert (await alerts(*tabs)).count("vibration") == turns


async def buzzed(tabs, times):
    return (await alerts(*tabs)).count("vibration") >= times


@pytest.mark.soak
async def test_a_browser_that_shows_only_a_workers_notifications_is_given_one(hall, visit):
    page, table, tokens, _ = await waiting_player(hall, visit)
    await press(page, "Menu", "Turn alerts")
    await page.get_by_label("Notification").click()
    await page.evaluate("""() => {
        window.Notification = class { static permission = "granted"; constructor() { throw new TypeError(); } };
        ServiceWorkerRegistration.prototype.showNotification = async function (title, {data}) {
            window.shown = [title, data, new URL(this.active.scriptURL).pathname.split("/").at(-1)];
        };
    }""")

    await play_turn(hall, table, tokens, page)

    shown = await (await page.wait_for_function("() => window.shown")).json_value()
    assert shown == ["Your turn", page.url, "notification-worker.js"]
