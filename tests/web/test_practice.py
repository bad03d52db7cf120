"""Trying a hand again from its replay, and choosing `master`."""

import re
from time import time

import pytest
from playwright.async_api import expect

from meldhall.rules import GAMES
from meldhall_services.gateway.routes.tables import practice as route
from tests.gateway.test_practice import played, tried
from tests.web.browser import HOSTILE_NAME, PHONE, browser_test, require_no_sideways_scrolling
from tests.web.players import Thumb, choice, sensible_move, shows

pytestmark = browser_test


@pytest.mark.parametrize(
    "rules", [pytest.param(rules, marks=[] if rules == "vegas" else pytest.mark.soak) for rules in GAMES]
)
async def test_a_hand_is_played_out_compared_undone_and_left_at_the_same_point(hall, visit, rules):
    table, at = await played(hall, rules, [HOSTILE_NAME, "Bo"], max_turns=4)
    page = await visit(f"/tables/{table}/replay?at={at}&seat=1", PHONE)
    await page.get_by_role("link", name="Try again from here").tap()
    answer = await tried(hall, table, at)
    while (view := answer["views"][-1])["legal"]:
        await shows(page, view["seq"])
        async with page.expect_response("**/practice?*") as sent:
            await Thumb(page).make(sensible_move(view), view)
        answer = await (await sent.value).json()
        await require_no_sideways_scrolling(page)

    dialog = page.get_by_role("dialog", name=re.compile("in the game"))
    seat = view["seat"]
    points = [f"{each['points'][seat]:+}".replace("+0", "0") for each in (view["score"], answer["happened"])]
    cells = dialog.get_by_role("row", name="You, as").get_by_role("cell")
    await expect(cells).to_have_text([each.replace("-", "−") for each in points])
    await require_no_sideways_scrolling(page)
    await page.reload()
    await dialog.get_by_label("Close").tap()
    await page.get_by_role("button", name="Undo").tap()
    await shows(page, (await tried(hall, table, at, answer["moves"][: answer["undo"]]))["views"][-1]["seq"])
    await page.get_by_role("button", name="Start over").tap(force=True)
    await shows(page, at)
    await page.get_by_label("Back to the replay").tap()
    await page.wait_for_url(f"**/replay?at={at}&seat=1")


@pytest.mark.soak
async def test_a_double_tap_moves_once_and_a_refused_move_changes_nothing(hall, visit):
    table, at = await played(hall, "basic")
    page = await visit(f"/tables/{table}/practice?at={at}")
    box, device, began = await choice(page, "draw").bounding_box(), await page.context.new_cdp_session(page), time()
    await page.evaluate("window.clicks = 0; addEventListener('click', () => clicks++)")
    for later in 0, 0.2:  # the taps carry their own times, which a busy machine cannot stretch
        where = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1, "timestamp": began + later}
        for kind in "mousePressed", "mouseReleased":
            await device.send("Input.dispatchMouseEvent", {"type": kind, **where})
        await shows(page, at + 1)
    assert await page.evaluate("clicks") == 1
    visit.expect_errors("409")
    await page.locator(".stock .card").last.click(force=True)
    await expect(page.locator(".toast")).to_be_visible()
    assert await page.evaluate("history.state.moves") == ["draw"]


@pytest.mark.soak
@pytest.mark.parametrize(("is_loaded", "words"), [(True, "Master bot."), (False, "Strong bot until Master is ready.")])
async def test_the_page_says_which_bot_replies(hall, visit, monkeypatch, is_loaded, words):
    async def loaded(patience):
        return is_loaded

    await route.engine_loaded()
    monkeypatch.setattr(route, "engine_loaded", loaded)
    table, at = await played(hall, "gin")
    page = await visit(f"/tables/{table}/practice?at={at}", PHONE)
    await choice(page, "pass").tap()
    await expect(page.locator(".practice")).to_contain_text(f"Practice against {words}")


@pytest.mark.soak
async def test_a_hand_in_play_is_not_offered_and_its_address_says_why(hall, visit):
    table, tokens = await hall.seated("gin")
    at = (await hall.turn(table, tokens))["seq"]
    page = await visit(f"/tables/{table}/replay?at={at}", PHONE)
    await shows(page, at)
    await expect(page.get_by_role("link", name="Try again from here")).to_have_count(0)
    visit.expect_errors("409")
    await page.goto(f"/tables/{table}/practice?at={at}")
    await expect(page.get_by_role("alert")).to_contain_text("once it has been scored")


@pytest.mark.soak
@pytest.mark.parametrize(("rules", "offered"), [("gin", 1), ("basic", 0)])
async def test_the_form_offers_master_where_the_server_does(visit, rules, offered):
    page = await visit("/", PHONE)
    await page.locator(f'[data-game="{rules}"][data-against="strong"]').tap()
    await expect(page.get_by_label("Who plays seat 2")).to_have_value("strong")
    await expect(page.get_by_role("option", name="Master bot")).to_have_count(offered)
