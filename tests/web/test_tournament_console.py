"""The director's console and the sheet of links, beyond what an ordinary evening shows."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.web.browser import HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import button, choose, event_of, headline, press, rule

pytestmark = browser_test


async def test_a_faulty_list_names_its_row_and_a_list_read_again_enters_only_the_new(hall, visit):
    visit.expect_errors("status of 400")
    event = await event_of(hall, ["Ann"])
    console = await visit(event.console, PHONE)

    await press(console, "Import a list")
    await console.get_by_label("Or paste names").fill("name,rating\nAnn,1500\nBo,high")
    await press(console, "Preview")
    await expect(console.get_by_role("alert")).to_contain_text(re.compile("row 3", re.IGNORECASE))
    await console.get_by_label("Or paste names").fill("name,rating\nANN,1500\nBo,1400")
    await press(console, "Preview", "Enter 1 player")
    await press(console, "Add bots", "Add")

    players = await event.until(lambda players: len(players) == 3, "/players")
    entered = [(each["name"], each["rating"], each["bot"]) for each in players]
    assert entered == [("Ann", None, None), ("Bo", 1400, None), ("Strong bot 1", None, "strong")]


async def test_the_round_starts_with_the_bye_and_the_swap_that_were_shown(hall, visit):
    event = await event_of(hall, ["Ann", "Bo", "Cy", "Di", HOSTILE_NAME])
    console = await visit(event.console, PHONE)

    await choose(console, f"Manage {HOSTILE_NAME}", "Grant a bye")
    await press(console, "Grant the bye", "Pair round 1")
    for name in ("Cy", "Bo"):
        await button(console, name).press("Enter")
    await expect(console.locator(".fixture").first.locator(".whom")).to_have_text(["Ann", "Bo"])
    await button(console, "Start round 1").press("Enter")

    started = await event.until(lambda round_: round_["status"] == "playing", "/rounds/1")
    assert [{side["name"] for side in table["seats"]} for table in started["tables"]] == [{"Ann", "Bo"}, {"Cy", "Di"}]
    assert [(bye["name"], bye["points"]) for bye in started["byes"]] == [(HOSTILE_NAME, 0.5)]


@pytest.mark.soak
async def test_each_form_makes_its_ruling_under_the_remembered_name(hall, visit):
    bots = [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo", "Cy")]
    event = await event_of(hall, bots, rules="basic", seats=3, options={}, pace={"bot": 30})
    await event.start(1)
    console = await visit(event.console)
    await expect(console.locator(".fixture .badge")).to_have_text("Hand 1")

    await choose(console, "Step in at table 1", "Add time")
    await console.get_by_label("Your name").fill("Dee")
    await console.get_by_role("combobox", name="For").select_option(label="Bo")
    await press(console, "Flat battery", "Add time")
    await expect(console.get_by_role("dialog")).to_have_count(0)
    await console.reload()
    await expect(console.locator(".fixture .badge")).to_have_text("Hand 1")
    for label, yes in (("Void hand 1", "Void the hand"), ("Forfeit Ann", "Forfeit")):
        await choose(console, "Step in at table 1", label)
        await rule(console, "Why", yes)
    await press(console, "Call time")
    await rule(console, "Why", "Call time")
    await press(console, "Players")
    for name, label, yes in (("Cy", "Penalise", "Apply"), ("Bo", "Disqualify", "Disqualify")):
        await choose(console, f"Manage {name}", label)
        await rule(console, "Why", yes)
    await expect(console.locator(".roster")).to_contain_text("Disqualified")
    await choose(console, "Manage Bo", "Reinstate")
    await rule(console, "Why", "Reinstate")
    await press(console, "Tables", "Correct table 1")
    for name, place in (("Ann", "3rd"), ("Bo", "Did not come"), ("Cy", "3rd")):
        await console.get_by_label(f"Place of {name}").select_option(label=place)
    await rule(console, "Why", "Correct the result")
    await press(console, "More", "End early")
    await rule(console, "Why", "End it early")

    await expect(headline(console)).to_have_text("Close the tournament")
    rulings = await event.get("/rulings")
    assert [each["text"] for each in rulings] == [
        "Ordered 120 seconds added for Bo",
        "Ordered hand 1 voided at table 1 of round 1",
        "Ordered Ann to forfeit at table 1 of round 1",
        "Called time in round 1",
        "Took 0.5 points from Cy",
        "Disqualified Bo",
        "Reinstated Bo",
        "Corrected table 1 of round 1: Ann in place 1, Cy in place 1, Bo absent",
        "Cut the tournament short",
    ]
    assert {each["ruling"]["author"] for each in rulings} == {"Dee"}
    async with console.expect_download() as download:
        await console.get_by_role("link", name="Standings as JSON").click()
    assert json.loads((await (await download.value).path()).read_bytes()) == await event.get("/standings")


async def test_the_sheet_prints_twelve_slips_to_a_page_and_warns_of_a_loopback_link(hall, visit):
    event = await event_of(hall, [HOSTILE_NAME, "W" * 60, *(f"Player {number}" for number in range(22))])

    sheet = await visit(f"{event.page}/sheet#{event.token}")

    await expect(sheet.locator(".slips img")).to_have_count(24)
    await expect(sheet.locator(".slips h2").first).to_have_text(HOSTILE_NAME)
    await expect(sheet.locator(".notice.warn")).to_contain_text("make run LAN=1")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", await sheet.pdf(format=paper))) == 2


async def test_the_console_opens_for_the_operator_and_not_for_another_tournaments_director(hall, visit):
    visit.expect_errors("status of 40[13]")
    other, event = await event_of(hall), await event_of(hall, name="Mislaid Cup")

    page = await visit(f"{event.page}/direct#{other.token}", PHONE)
    await expect(headline(page)).to_have_text("This page is the director’s")
    await page.goto(f"{other.page}/direct#cut-short%2")
    await expect(headline(page)).to_have_text("This page is the director’s")
    await page.goto(f"/tournaments/new#{hall.operator}")
    await page.get_by_role("link", name="Mislaid Cup").tap()

    await expect(headline(page)).to_have_text("Add the entrants")
    remembered = await page.evaluate("JSON.stringify(localStorage)")
    assert event.token in remembered
    assert hall.operator not in remembered


async def test_the_form_sends_only_what_the_chosen_format_has(hall, visit):
    page = await visit(f"/tournaments/new#{hall.operator}", PHONE)
    await page.get_by_label("Name").fill("All play all")
    await page.get_by_role("combobox", name="Game", exact=True).select_option("500")
    await page.get_by_label("Players at a table").select_option("4")
    await page.get_by_role("combobox", name="Format").select_option("round-robin")
    await page.get_by_label("Players meet").select_option(label="Twice")

    await press(page, "Create the tournament")

    await expect(headline(page)).to_have_text("Add the entrants")
    plan = (await hall.http.get(f"/v1/tournaments/{page.url.split('/')[4]}")).json()["plan"]
    assert (plan["rules"], plan["seats"], plan["rounds"], plan["cycles"]) == ("500", 2, None, 2)
    assert plan["absentees_last"]
    assert (plan["tiebreaks"][0], plan["options"]["max_hands"]) == ("head-to-head", 3)
