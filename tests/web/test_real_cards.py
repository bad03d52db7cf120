"""Real cards and a week to play, on players' phones, in the director's console and for the audience."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.web import real_cards as cards
from tests.web.browser import HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import Event, event_of, headline, press

pytestmark = browser_test

REFUSED = "status of 4(09|22|00)"
RECORD = """rules: gin max_hands=1
players: Zoë Bo
dealer: Bo

hand
Zoë: 3c 4c 5c 8d 8h 8s Jh Qh 2d Ks
Bo: 6c 7c 9s Ts Js 4d 4h 4s Ah 9d
up: Kh

Zoë take
Zoë knock Ks
"""


async def started(hall, names, **plan):
    event = await event_of(hall, names, **{"play": "cards", "options": {"max_hands": 3}, "rounds": 2} | plan)
    return event, await event.start(1)


async def totals_of(event, round=1):
    tables = (await event.get(f"/rounds/{round}"))["tables"]
    return [["x" if side["absent"] else side["total"] for side in table["seats"]] for table in tables]


async def type_keys(page, *keys):
    for key in keys:
        await (page.keyboard.type(str(key)) if len(str(key)) < 2 or isinstance(key, int) else page.keyboard.press(key))


async def test_two_phones_keep_one_score_and_agree_on_the_result(visit, hall):
    visit.expect_errors(REFUSED)
    event, [table] = await started(hall, ["Ann", HOSTILE_NAME])
    ann, bo = [await cards.phone_of(visit, event, player) for player in (1, 2)]

    await cards.fill(ann, "Points", {"Ann": 25, HOSTILE_NAME: 3})
    await press(ann, "Note hand 1")
    await expect(ann.locator(".notice.bad")).to_contain_text("only one player scores in a hand")
    await ann.reload()
    await expect(cards.figure_field(ann, "Points", HOSTILE_NAME)).to_have_value("3")

    await cards.fill(bo, "Points", {"Ann": 52})
    await cards.note_hand(ann, 1, {HOSTILE_NAME: ""})
    await expect(bo.get_by_text("Another phone has noted hand 1")).to_be_visible()
    await expect(cards.figure_field(bo, "Points", "Ann")).to_have_value("52")
    await press(bo, "Keep theirs")
    await cards.note_hand(bo, 2, {HOSTILE_NAME: 41})
    await press(bo, "Undo hand 2", "Undo")
    await expect(cards.figure_field(bo, "Points", HOSTILE_NAME)).to_have_value("41")
    await cards.note_hand(bo, 2, {HOSTILE_NAME: 14})
    await expect(cards.running_totals(ann)).to_have_text([{1: "25", 2: "14"}[s["player"]] for s in table["seats"]])

    await cards.start_report(ann)
    await cards.start_report(bo, {HOSTILE_NAME: 41})
    await asyncio.gather(press(ann, "Report"), press(bo, "Report"))
    for page in (ann, bo):
        await expect(headline(page)).to_have_text("The result is disputed")
        await expect(headline(page)).to_be_in_viewport()
    await expect(bo.locator(".notes li", has_text="Ann reports")).to_contain_text("Ann wins")
    await press(bo, "Agree with Ann")
    await expect(headline(ann)).to_have_text("You won")
    await expect(ann.get_by_text(f"Reported by Ann and confirmed by {HOSTILE_NAME}; not refereed")).to_be_visible()
    await expect(ann.locator("a[href^='/tables/']")).to_have_count(0)


async def test_the_director_enters_a_round_by_keyboard_and_the_audit_says_whose_word_it_is(visit, hall):
    visit.expect_errors(REFUSED)
    event, tables = await started(hall, list("ABCDEFGH"))
    console = await visit(event.console)
    await console.get_by_label("Entered by").fill("Dee")
    await type_keys(console, "Tab", "Enter", 104, "Tab", 16, "Tab", 150, "Enter", 120, "Enter", "x", "Enter", "Enter")
    await expect(cards.row(console, 2).get_by_role("alert")).to_contain_text("is not possible")
    await expect(cards.row(console, 3).locator(".badge")).to_have_text("Saved")
    await type_keys(
        console, 7, "Enter", 70, "Enter", 15, "Enter", "Enter"
    )  # the last row leads back to the refused one
    await event.until(lambda view: not view["tables_left"])
    await type_keys(console, "/", 1, "Enter", "Enter", 61, "Enter")
    await expect(cards.row(console, 1).locator(".badge")).to_have_text("Saved")
    assert await totals_of(event) == [[104, 61], [15, 120], ["x", 0], [7, 70]]
    assert not (await event.get())["rulings"]

    await console.goto(f"{event.page}/audit")
    first, second = (side["name"] for side in tables[0]["seats"])
    listed = console.locator(".panel", has_text="Results that were not played online").locator("li")
    await expect(listed).to_have_count(4)
    await expect(listed.first).to_contain_text(f"Entered by Dee; not refereed. It replaces {first} 104, {second} 16")
    await console.goto("/check")
    log = (await hall.http.get(f"/v1{event.page}/log")).content
    await console.locator("#file").set_input_files([{"name": "log", "mimeType": "text/plain", "buffer": log}])
    await expect(listed).to_have_count(4)
    await expect(listed.first).to_contain_text(f"Round 1, table 1: “{first}” 104, “{second}” 61. Entered by “Dee”.")


@pytest.mark.soak
async def test_a_result_that_lands_while_the_director_types_is_not_replaced_unseen(visit, hall):
    visit.expect_errors(REFUSED)
    event, _ = await started(hall, list("ABCD"))
    console = await visit(event.console)
    await cards.row(console, 1).get_by_role("textbox").first.focus()
    await type_keys(console, 30, "Enter", 20)
    await event.post("results", round=1, table=1, totals=[20, 30], author="Eve")
    await expect(cards.row(console, 1)).to_contain_text("Entered by Eve")
    await type_keys(console, "Enter")
    await expect(cards.row(console, 1).get_by_role("alert")).to_contain_text("has a result already")
    assert (await totals_of(event))[0] == [20, 30]
    await press(console, "Replace table 1")
    await expect(cards.row(console, 1).locator(".badge")).to_have_text("Saved")
    assert (await totals_of(event))[0] == [30, 20]


@pytest.mark.soak
async def test_a_dispute_comes_first_and_a_record_settles_it(visit, hall):
    visit.expect_errors(REFUSED)
    event, _ = await started(hall, ["Zoë Martin", "Bo"], options={"max_hands": 1})
    zoe, bo = [await cards.phone_of(visit, event, player) for player in (1, 2)]
    console = await visit(f"{event.page}/direct?show=tables#{event.token}", PHONE)
    await press(console, "Step in at table 1")
    offered = await console.locator(".choices b").all_inner_texts()
    assert {label.split()[0] for label in offered} == {"Enter", "Replace", "Forfeit"}
    await press(console, "Close")

    await cards.report(zoe, {"Zoë Martin": 18, "Bo": 0})
    await cards.dispute(bo)
    await cards.report(bo, {"Zoë Martin": 6, "Bo": 0})
    await press(console, "Show")
    await expect(console.get_by_role("region", name="Table 1 is disputed").locator("li")).to_have_count(2)
    await cards.accept_report(console, 1, "Bo")

    await press(console, "More for table 1")
    await console.get_by_text("Attach a game record").click()
    saved = {"name": "game.rummy", "mimeType": "text/plain", "buffer": RECORD.encode("utf-16")}
    await console.get_by_label("Or a .rummy file").set_input_files([saved])
    await expect(console.get_by_role("textbox", name="Game record")).to_have_value(RECORD)
    await press(console, "Replace the result")
    await expect(console.get_by_role("dialog").get_by_role("alert")).to_contain_text("The record gives another result")
    await press(console, "Cancel", "More for table 1")
    await cards.fill(console.get_by_role("dialog"), "Total", {"Zoë Martin": 8})
    await press(console, "Replace the result")
    await expect(zoe.get_by_text("refereed from its game record")).to_be_visible()


@pytest.mark.soak
async def test_a_report_that_the_director_accepts_keeps_its_record(visit, hall):
    event, _ = await started(hall, ["Zoë", "Bo"], options={"max_hands": 1})
    zoe, bo = [await cards.phone_of(visit, event, player) for player in (1, 2)]
    await cards.start_report(zoe)
    await zoe.get_by_text("Attach a game record").click()
    await zoe.get_by_role("textbox", name="Game record").fill(RECORD)
    await press(zoe, "Report")
    await expect(headline(bo)).to_have_text("Is this the result?")
    await expect(headline(bo)).to_be_in_viewport()
    await cards.dispute(bo)
    page = await visit(event.console)
    await cards.accept_report(page, 1, "Zoë")
    await page.goto(f"{event.page}?show=pairings")
    await expect(page.locator(".fixture .badge")).to_have_text("Refereed from a record")
    await press(page, "Game record")
    await expect(page.get_by_role("dialog")).to_contain_text("knock Ks")


@pytest.mark.soak
async def test_a_score_below_zero_needs_no_minus_key_and_the_audience_sees_it(visit, hall):
    event, [table] = await started(hall, ["Ann", "Bo", "Cy"], rules="500", seats=3)
    ann = await cards.phone_of(visit, event, 1)
    await press(ann, "Change the sign: Points of Bo")
    await ann.keyboard.type("35")
    await cards.note_hand(ann, 1, {"Ann": 80})
    shown = [{"Ann": "80", "Bo": "−35", "Cy": "0"}[side["name"]] for side in table["seats"]]
    screen = await visit(f"{event.page}?show=pairings")
    await expect(screen.locator(".sides .muted")).to_have_text(shown)
    await expect(screen.locator("a[href^='/tables/']")).to_have_count(0)
    await screen.goto(f"{event.page}/projector?show=pairings")
    await expect(screen.locator(".groups .muted")).to_have_text(shown)
    await screen.goto(f"{event.page}/overlay?number=1")
    await expect(screen.locator(".scoreboard .figure-line b")).to_have_text(shown)
    await event.post("results", round=1, table=1)
    await expect(screen.get_by_text("Final · Reported")).to_be_visible()


@pytest.mark.soak
async def test_no_page_links_to_a_table_that_was_never_online(visit, hall):
    event, _ = await started(hall, list("ABCD"), format="knockout", rounds=None)
    await event.post("results", round=1, table=1, totals=[50, 10])
    page = await visit(event.page)
    for tab, drawn in (("bracket", ".tie"), ("pairings", ".fixture"), ("standings", ".name")):
        await page.goto(f"{event.page}?show={tab}")
        await page.locator(drawn).first.wait_for()
        await expect(page.locator("a[href^='/tables/']")).to_have_count(0)


@pytest.mark.soak
@pytest.mark.parametrize("paper", ["A4", "Letter"])
async def test_score_slips_print_four_to_a_page(visit, hall, paper):
    event, _ = await started(hall, [f"Player {n}" for n in range(18)], options={})
    page = await visit(event.console)
    await page.get_by_role("link", name="Print score slips").click()
    await expect(page.get_by_text("9 slips on 3 pages")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", await page.pdf(format=paper))) == 3


@pytest.mark.soak
async def test_a_week_to_play_opens_the_table_when_both_are_there(visit, hall):
    event, _ = await started(hall, ["Ann", "Bo"], play="online", deadline={"days": 7, "rule": "attendance"})
    ann, bo = [await cards.phone_of(visit, event, player) for player in (1, 2)]
    await expect(ann.locator(".banner")).to_contain_text(re.compile("in 7 days.*whoever came to it at any time beats"))
    await ann.clock.install()
    await ann.reload()
    await cards.arrive(ann)
    await expect(bo.locator(".attendance .here")).to_contain_text("Ann Here since")
    async with ann.expect_response(re.compile("/arrive$")) as renewal:
        await ann.clock.fast_forward("01:00")
    assert (await renewal.value).ok
    token = await ann.evaluate(f"JSON.parse(localStorage['meldhall:tournament:{event.id}:player']).value")
    [held] = (await hall.http.post("/v1/holdings", json={"tokens": [token]})).json()["items"]
    assert (held["over"], held["place"]) == (False, None)  # so no banner calls her to a table
    await cards.arrive(bo)
    for page in (ann, bo):
        await page.wait_for_url(re.compile("/tables/"))


@pytest.mark.soak
async def test_a_table_that_opens_after_the_last_news_is_still_gone_to(visit, hall):
    event, _ = await started(hall, ["Ann", "Bo"], play="online", deadline={"days": 7, "rule": "attendance"})
    ann, bo = [await cards.phone_of(visit, event, player) for player in (1, 2)]
    await cards.arrive(ann)
    await cards.arrive(bo)
    await bo.wait_for_url(re.compile("/tables/"))
    await bo.evaluate(
        "Object.keys(localStorage).filter((k) => k.endsWith(':escort')).forEach((k) => delete localStorage[k])"
    )

    async def not_yet_open(route):
        me = await (await route.fetch()).json()
        await route.fulfill(json=me | {"seat": me["seat"] | {"open": False}})

    await bo.route(re.compile("/tournaments/.*/me$"), not_yet_open, times=1)
    await bo.route(re.compile("/v1/.*/(standings|players|feed)"), lambda _: None)  # so no other answer redraws the page
    await bo.goto(f"{hall.url}/tournaments/{event.id}/play", wait_until="commit")
    await bo.wait_for_url(re.compile("/tables/"))


@pytest.mark.soak
async def test_the_form_sets_a_deadline_and_the_director_moves_it(visit, hall):
    console = await visit(f"/tournaments/new#{hall.operator}", timezone_id="Asia/Kolkata")
    await console.get_by_label("Name").fill("Winter league")
    await cards.choose_play(console, "cards", days=5, rule="attendance")
    await expect(console.get_by_label("Time to sit")).to_be_hidden()
    await console.get_by_label("Pair only those who check in").uncheck()
    await press(console, "Create the tournament")
    await console.wait_for_url(re.compile("/direct"))
    event = Event(hall, console.url.split("/")[4], hall.operator)
    await event.post("entrants", entrants=[{"name": "Ann"}, {"name": "Bo"}])
    await event.start(1)
    before = (await event.get())["deadline"]
    await press(console, "Move the deadline", "A day more")
    await console.get_by_label("Your name").fill("Dee")
    await press(console, "Move it")
    await expect(console.locator(".banner")).to_contain_text("in 6 days")
    assert (await event.get())["deadline"] == before // 60_000 * 60_000 + 86_400_000

    ann = await cards.phone_of(visit, event, 1)
    await cards.arrive(ann)
    await press(ann, "I have to go")
    await expect(cards.row(console, 1)).to_contain_text("Ann: Came on")
    await press(console, "Move the deadline")
    await console.get_by_label("Let the deadline pass now").check()
    await press(console, "Move it")
    await expect(headline(ann)).to_have_text("You won")
