"""Overlays behind a delay, their score sheets, and the addresses for a stream."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, browser_test
from tests.web.directing import event_of, headline
from tests.web.test_looking import finished
from tests.web.test_tournament_audience import SCREEN, play_round

pytestmark = browser_test


@pytest.mark.parametrize("part", ["overlay", "watch"])
async def test_a_broadcast_counts_down_to_its_first_hand_and_waits_for_nobody_to_sit(hall, visit, part):
    table, _ = await hall.seated("gin")
    page = await visit(f"/tables/{table}/{part}?delay=300", SCREEN)

    await expect(page.locator("main")).to_contain_text(re.compile(r"The first hand is due in 4:\d\d"))
    await expect(page.locator("main")).not_to_contain_text(re.compile("sit down|Expected"))


@pytest.mark.parametrize(("rules", "players"), [("500", 2), ("500", 8), ("indian", 2), ("vegas", 6)])
async def test_the_overlay_ends_on_the_last_hands_sheet_and_cuts_none_of_it_off(hall, visit, rules, players):
    table, last = await finished(hall, rules, [f"Player {n}" for n in range(players)], max_hands=1)
    page = await visit(f"/tables/{table}/overlay", SCREEN)

    sheet = page.locator(".result")
    await expect(sheet).to_contain_text("Hand 1: ")
    lines = last["score"]["sheet"] if players == 2 else []
    cards = sum(len(group) for line in lines for group in (*line["melds"], line["laid_off"], line["deadwood"]))
    await expect(sheet.locator("[data-card]")).to_have_count(cards)
    await expect(sheet.locator("> .stack")).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("players", [2, 8])
async def test_a_table_full_of_melds_covers_no_seat_of_the_overlay(hall, visit, players):
    table, _ = await finished(hall, "500", [f"Player {n}" for n in range(players)], max_hands=1)
    steps = (await hall.http.get(f"/v1/tables/{table}/replay?hand=1")).json()["steps"]
    view = [step["view"] for step in steps if step["view"]["stage"] == "move"][-1]
    view["board"]["melds"] = [[rank + suit for suit in "cdh"] for rank in "23456789TJQK" * 2]
    frame = f"data: {json.dumps({'entries': [], 'view': view})}\n\n"
    page = await visit("about:blank", SCREEN)
    await page.route("**/broadcast?*", lambda route: route.fulfill(body=frame, content_type="text/event-stream"))

    await page.goto(f"/tables/{table}/overlay?delay=30")

    await expect(page.locator(".cloth .meld")).to_have_count(24)
    header, cloth, seats = [await page.locator(part).bounding_box() for part in (".scene > header", ".cloth", ".seats")]
    assert cloth["y"] + cloth["height"] < seats["y"]
    assert cloth["x"] > header["x"] + header["width"]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("plan", "names"),
    [
        ({"format": "knockout"}, ["Semi-final 1", "Final"]),
        ({"format": "swiss", "rounds": 1, "cut": 2}, ["Round 1 · Table 1", "Final"]),
    ],
)
async def test_an_overlay_names_a_knockouts_matches_and_the_console_counts_nobody_who_is_out(hall, visit, plan, names):
    event = await event_of(hall, ["Ann", "Bo", "Cy", "Di"], **plan)
    await play_round(event, 1)
    overlay = await visit(f"{event.page}/overlay?number=1", SCREEN)
    await expect(overlay.locator("#event span")).to_have_text(names[0])
    console = await visit(event.console, DESKTOP)
    await expect(headline(console)).to_have_text("Pair round 2")
    await expect(console.locator(".banner")).not_to_contain_text("4 players present")

    await event.start(2)
    await overlay.reload()

    await expect(overlay.locator("#event span")).to_have_text(names[1])


async def test_the_stream_dialog_gives_the_casters_address_and_all_cards_may_have_any_delay(hall, visit):
    table, _ = await hall.seated("gin")
    page = await visit(f"/tables/{table}/watch", DESKTOP)
    await page.get_by_label("Menu").click()
    await page.get_by_role("button", name="Put it on a stream").click()

    await page.get_by_role("combobox").select_option("300")

    await expect(page.get_by_role("textbox", name="Overlay")).to_have_value(re.compile(r"/overlay\?delay=300$"))
    await expect(page.get_by_role("textbox", name="For the caster")).to_have_value(re.compile(r"/watch\?delay=300$"))
    await page.get_by_label("Close").click()
    await page.get_by_role("button", name="All cards").click()
    await page.get_by_role("combobox").select_option("other")
    await page.get_by_label("Seconds behind").last.fill("95")
    await page.get_by_role("button", name="Watch", exact=True).click()
    await page.wait_for_url("**/watch?delay=95")


async def test_a_delayed_standings_overlay_gives_no_result_away(hall, visit):
    event = await event_of(hall, ["Ann", "Bo"], rounds=1)
    await play_round(event, 1)

    page = await visit(f"{event.page}/standings/overlay?delay=600", SCREEN)

    await expect(page.locator("tbody b")).to_have_text(["0", "0"])
    await expect(page.locator(".plate")).to_contain_text("Round 1 of 1")
    await page.goto(f"{event.page}/standings/overlay")
    await expect(page.locator("tbody b")).to_have_text(["1", "0"])
