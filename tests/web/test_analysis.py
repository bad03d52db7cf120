"""The analysis in the replay page."""

import re

import pytest
from playwright.async_api import expect

from tests.analysis.test_hands import SHORT_GIN
from tests.web.browser import DESKTOP, PHONE, SIDEWAYS, browser_test
from tests.web.players import may, position
from tests.web.test_replay import choose, stands_at

pytestmark = browser_test


async def test_a_files_mistake_is_found_and_the_better_move_is_shown_on_the_cards(visit):
    page = await visit("/replay", PHONE)
    await choose(page, SHORT_GIN.replace("discard 2d", "discard 4c").encode())
    await page.get_by_role("button", name="Analyse").click()
    await page.get_by_label("Point of view").select_option("0")
    await page.get_by_label("Next mistake").click()
    await stands_at(page, 5)
    await expect(page.locator(".comment")).to_contain_text(re.compile("A lucky draw.*Ann will discard 4♣.*Better"))
    await expect(page.locator(".ticker")).to_contain_text("drew K♥")
    await expect(page.locator(".card.worse")).to_have_attribute("data-card", "4c")
    await expect(page.locator(".card.better")).to_have_attribute("data-card", re.compile("2[dh]"))

    await page.get_by_label("Step forward").click()
    await expect(page.locator(".ticker")).to_contain_text("(mistake, −")
    await expect(page.locator(".card.better")).to_have_count(0)
    await page.get_by_label("Step forward").click()
    await expect(page.locator(".ticker")).to_have_text("Bo drew")  # which Ann did not see
    await page.get_by_role("button", name="Skill and luck").click()
    await expect(page.get_by_role("dialog")).to_contain_text("1 mistake")


@pytest.mark.soak
async def test_a_phone_on_its_side_shows_the_comment_and_every_control(visit):
    page = await visit("/replay", SIDEWAYS)
    await choose(page, SHORT_GIN.replace("discard 2d", "discard 4c").encode())
    await page.get_by_role("button", name="Analyse").click()
    await page.get_by_label("Point of view").select_option("0")
    await page.get_by_label("Next mistake").dispatch_event("click")  # a tap would scroll to it
    await stands_at(page, 5)

    for part in (".comment", ".analysis .buttons", ".transport .buttons", ".transport .pickers", ".card.worse"):
        await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


@pytest.mark.soak
async def test_a_live_tables_hand_is_analysed_once_scored_and_the_last_sheet_leads_there(hall, visit):
    table, tokens, view = await position(hall, "gin", may("pass"))
    page = await visit(f"/tables/{table}/replay?analysis=on", DESKTOP)
    await expect(page.locator(".comment")).to_have_text("A hand is analysed once it has been scored.")
    await hall.move(table, tokens[view["seat"]], view["seq"], "pass")
    await hall.move(table, tokens[view["seat"]], view["seq"] + 1, "resign")
    await expect(page.locator(".win-curve")).to_be_visible()

    await page.goto(f"/tables/{table}/watch")
    await page.get_by_role("dialog").get_by_role("link", name="Analysis").click()
    await expect(page.locator(".side")).to_contain_text("of 1 decision")
    await page.wait_for_url("**/replay?at=*&analysis=on")
    await page.reload()
    await expect(page.locator(".comment")).to_contain_text("will pass")
