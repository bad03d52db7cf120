"""A player's link and the public way in."""

import asyncio

from playwright.async_api import expect

from tests.web.browser import HOSTILE_NAME, INSECURE_HOST, PHONE, browser_test
from tests.web.directing import event_of, headline, press

pytestmark = browser_test


async def test_a_link_is_claimed_by_a_tap_even_if_the_answer_is_lost_and_by_one_device(hall, visit):
    visit.expect_errors("status of 400")
    event = await event_of(hall, ["Ann", "Bo"], check_in=True)
    link = await event.link(1)
    phone = await visit(link, PHONE)
    await expect(headline(phone)).to_have_text("Ann")
    assert not (await event.get("/players"))[0]["claimed"]

    async def lose_the_answer(route):
        await route.fetch()
        await route.fulfill(status=400)

    await phone.route("**/claim", lose_the_answer, times=1)
    await press(phone, "That’s me: use this device")
    await event.until(lambda players: players[0]["claimed"], "/players")
    await phone.reload()
    await press(phone, "It was this one: try again")

    await expect(headline(phone)).to_have_text("You’re in")
    second = await visit(link, PHONE)
    await expect(headline(second)).to_have_text("This link is in use elsewhere")
    await expect(second.locator(".banner button")).to_have_count(0)


async def test_a_phone_that_slept_through_the_start_is_taken_to_its_table_once(hall, visit):
    visit.expect_errors("ERR_INTERNET_DISCONNECTED|Cross-Origin-Opener")
    event = await event_of(hall, ["Bo"], settings={"joining": True})
    phone = await visit(f"{hall.url}{event.page}/join".replace("127.0.0.1", INSECURE_HOST), PHONE)
    await phone.get_by_label("Your name").fill(HOSTILE_NAME)
    await press(phone, "Join", "Withdraw from the tournament", "Withdraw", "Come back")
    await expect(headline(phone)).to_have_text("You’re in")

    await phone.context.set_offline(True)
    await expect(phone.get_by_role("alert")).to_contain_text("out of reach")
    [fixture] = await event.start(1)
    await phone.context.set_offline(False)

    await phone.wait_for_url(f"**/tables/{fixture['table']}")
    await hall.until(fixture["table"], lambda view: any(seat["sat"] for seat in view["seats"]))
    standings = asyncio.Queue()
    await phone.route("**/standings?*", lambda route: standings.put_nowait(route), times=1)
    await phone.go_back()
    await expect(phone.locator(".banner .over")).to_contain_text(HOSTILE_NAME)
    onward = phone.get_by_role("link", name="All standings and pairings")
    await expect(onward).to_have_count(0)  # the player's standing would push it from under a finger
    await (await standings.get()).continue_()
    await expect(onward).to_be_visible()
    await press(phone, "Back to your table")
    await phone.wait_for_url(f"**/tables/{fixture['table']}")
