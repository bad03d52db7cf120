"""The check on luck in the director's console and on the operator's page."""

import pytest
from playwright.async_api import expect

from tests.moderation.operating import Operator, report
from tests.players.people import Person
from tests.web.browser import HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import button, event_of

pytestmark = browser_test


async def test_a_director_checks_the_luck_and_tries_again_if_the_server_does_not_answer(hall, visit):
    bots = [{"name": f"{name} {HOSTILE_NAME}", "bot": "greedy"} for name in ("Ann", "Bo")]  # one may never get a turn
    event = await event_of(hall, bots, rounds=1, options={"max_hands": 1, "max_turns": 8})
    await event.post("start", round=1)
    await event.until(lambda view: view["status"] == "finished")
    page = await visit(event.console, PHONE)
    await button(page, "More").click()
    visit.expect_errors("ERR_FAILED")
    await page.route("**/luck", lambda route: route.abort())
    await button(page, "Check the luck").click()
    await expect(button(page, "Try again")).to_be_visible()
    await page.unroute("**/luck")
    await button(page, "Try again").click()
    await expect(page.locator("dialog")).to_contain_text("Everybody’s luck is within what chance may give")
    await expect(page.locator("dialog tbody")).to_contain_text(HOSTILE_NAME)


@pytest.mark.soak
async def test_the_operator_checks_the_luck_of_an_account_that_is_reported(hall, visit):
    person = await Person.sign_up(hall.http, "Lucky Luke")
    await report(hall, "cheating", player=person.id)
    page = await visit(f"/operator#{hall.operator}", PHONE)
    await button(page, "Check their luck").first.click()
    await expect(page.locator("dialog")).to_contain_text("There is nothing to weigh")
    await Operator(hall).close((await Operator(hall).case_of("Lucky Luke"))["id"])
