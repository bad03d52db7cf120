"""What the director is told before a ruling, and what everyone is shown after it."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browser import PHONE, browser_test
from tests.web.directing import button, choose, event_of, headline, press, rule

pytestmark = browser_test

UNCOVERED = """(shown) => {
  const { x, y, width, height } = shown.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height - 4) === shown;
}"""
FOUR = ["Ann", "Bo", "Cy", "Di"]


async def ruling(event, type, **fields):
    await event.post("rulings", type=type, author="Dee", reason="Why", **fields)


async def play_round(event, number):
    """The second seat of each table forfeits."""
    tables = await event.start(number)
    for table in tables:
        await event.forfeit(table, 1)
    await event.until(lambda view: view["status"] != "playing")
    return tables


async def phone_of(event, visit, player):
    page = await visit(await event.link(player), PHONE)
    await press(page, "That’s me: use this device")
    return page


@pytest.mark.soak
async def test_a_late_reversal_is_warned_of_and_then_told_alike_on_every_page(hall, visit):
    event = await event_of(hall, FOUR, format="knockout")
    await play_round(event, 1)
    await event.start(2)
    console = await visit(event.console, PHONE)

    await console.get_by_role("combobox", name="Round").select_option("1")
    await press(console, "Correct table 1")
    await console.get_by_role("combobox", name="Result").select_option(label="Di won")
    await expect(console.get_by_role("dialog")).to_contain_text("It was: Ann in place 1, Di absent")
    await expect(console.get_by_role("dialog")).to_contain_text("Ann keeps the place and Di stays out")
    await console.get_by_label("Your name").fill("Dee")
    await rule(console, "Appeal", "Correct the result")

    told = "Corrected in favour of Di after round 2 had started, so Ann keeps the place"
    await expect(console.locator(".fixture").first).to_contain_text(told)
    public = await visit(event.page)
    await expect(public.locator(".tie").first).to_contain_text(told)
    await expect(public.locator(".tie .won").first).to_contain_text("Di")
    await expect((await phone_of(event, visit, 4)).locator(".banner")).to_contain_text(told)
    audit = await visit(f"{event.page}/audit")
    await expect(audit.locator("main")).to_contain_text("It was: Ann in place 1, Di absent")
    await expect(audit.get_by_text(re.compile("Ordered Di to forfeit|Di forfeit"))).to_have_count(1)


@pytest.mark.soak
async def test_a_bracket_that_ends_early_says_who_is_first_and_why(hall, visit):
    event = await event_of(hall, FOUR, format="knockout")
    tables = await play_round(event, 1)
    await ruling(event, "result_corrected", table=tables[0]["table"], places=[1, 1])
    await ruling(event, "disqualified", player=2)
    beaten = await phone_of(event, visit, 4)
    await expect(headline(beaten)).to_have_text("Your tournament is over")
    await expect(beaten.locator(".banner")).to_contain_text("level, so Ann goes on as the better seed")
    await ruling(event, "cut_short")

    public = await visit(event.page)

    await expect(public.locator(".champion")).to_contain_text("The tournament ended early: Ann is first")
    await expect(public.locator(".bracket")).to_contain_text("Bo came through, but has been disqualified")
    await expect(public.locator(".bracket h3").nth(1)).to_have_text("Final · not played")
    await expect(public.locator("main")).to_contain_text("a level match sends on the better seed")


@pytest.mark.soak
async def test_whoever_missed_the_cut_or_the_draw_is_promised_no_round(hall, visit):
    event = await event_of(hall, FOUR, format="round-robin", check_in=True)
    await event.post("check-in", players=[1, 2, 3])
    console = await visit(event.console)
    await press(console, "Pair round 1", "Start round 1")
    await expect(console.get_by_role("dialog")).to_contain_text("left out of the draw for the whole tournament: Di")
    await press(console, "Go ahead")
    await event.until(lambda view: view["round"] == 1)
    await expect(headline(await phone_of(event, visit, 4))).to_have_text("You are not in the draw")

    swiss = await event_of(hall, FOUR, rounds=1, cut=2)
    await play_round(swiss, 1)
    await expect(headline(await phone_of(swiss, visit, 4))).to_have_text("You did not make the cut")


async def test_a_check_in_that_undoes_a_swap_is_asked_about_first(hall, visit):
    event = await event_of(hall, [*FOUR, "Ed"], check_in=True)
    await event.post("check-in", players=[1, 2, 3, 4])
    console = await visit(event.console, PHONE)
    await press(console, "Pair round 1", "Cy", "Bo")
    await expect(console.locator(".fixture").first.locator(".whom")).to_have_text(["Ann", "Bo"])

    await press(console, "Players", "Check in Ed")
    await expect(console.get_by_role("dialog")).to_contain_text("undoes the swap of Cy with Bo")
    await press(console, "Cancel")
    assert (await event.get())["present"] == 4
    await press(console, "Check in Ed", "Go ahead")

    await expect(console.locator(".banner")).to_contain_text("Pairing afresh has undone the swap of Cy with Bo")
    await expect(button(console, "Pair again")).to_be_visible()


@pytest.mark.soak
async def test_a_ruling_that_gets_no_answer_says_so_and_can_be_sent_again(hall, visit):
    visit.expect_errors("ERR_FAILED")
    event = await event_of(hall, FOUR)
    console = await visit(event.console, PHONE)
    await choose(console, "Manage Ann", "Penalise")
    await console.get_by_label("Your name").fill("Dee")
    await console.route("**/v1/**", lambda route: route.abort())

    await press(console, "Conduct", "Apply")
    await expect(console.get_by_role("alert")).to_contain_text("Still trying")
    await expect(console.get_by_role("alert")).to_contain_text("this was not sent", timeout=30_000)
    assert await console.get_by_role("alert").evaluate(UNCOVERED)
    await console.unroute("**/v1/**")
    await rule(console, "Conduct", "Apply")

    assert len(await event.get("/rulings")) == 1


async def test_a_column_with_a_quarter_in_it_has_no_halves_and_a_late_entry_is_on_the_record(hall, visit):
    event = await event_of(hall, FOUR[:3], rules="basic", seats=3)
    (table,) = await event.start(1)
    await ruling(event, "time_called", round=1, at_once=True)
    await event.until(lambda view: view["status"] != "playing")
    await ruling(event, "result_corrected", table=table["table"], places=[1, 1, 3])
    await event.post("entrants", entrants=[{"name": "Di"}])
    await ruling(event, "penalised", player=4, half_points=1)

    public = await visit(event.page)

    await expect(public.locator(".ranking .score")).to_have_text(["0.75", "0.75", "0.00", "−0.50"])
    await press(public, "Rulings")
    await expect(public.locator(".ruled")).to_contain_text("Late entry: Di, after round 1 had started")
