"""Carrying a seat, or a place in a tournament, to another device hands its key on and shuts neither device out."""

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, INSECURE_HOST, PHONE, browser_test
from tests.web.directing import event_of, headline, press, shared_link
from tests.web.players import choice
from tests.web.shield import betting, move, shield, shows_tone, signers

pytestmark = browser_test

VEGAS = {"rules": "vegas", "options": {"max_hands": 2}, "rounds": 3}


async def link_from(page, *way):
    await press(page, *way, "Play on another device")
    return await shared_link(page)


async def test_both_devices_sign_once_a_seat_is_carried_and_the_server_never_sees_the_link(hall, visit):
    phone, table = await betting(hall, visit)
    sent = []
    phone.on("request", lambda request: sent.append(request.post_data or ""))
    link = await link_from(phone, "Menu")
    laptop = await visit(link, DESKTOP)
    await shows_tone(laptop, "good")
    assert "#" not in laptop.url

    await move(laptop, "bet")
    await move(phone, "fold")

    await expect(phone.locator(".narration")).to_contain_text("Your seat, from another device, bet")
    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 2)], 0)]
    for page in (phone, laptop):
        await shows_tone(page, "good")
    _, entropy, seed, _, _, to_no_key = link.split("~")
    assert not [secret for secret in (entropy, seed, to_no_key) if secret in "".join(sent)]


@pytest.mark.soak
async def test_a_seat_is_handed_to_a_device_that_cannot_sign_and_both_play_on_unsigned(hall, visit):
    laptop, table = await betting(hall, visit)
    phone = await visit((await link_from(laptop, "Menu")).replace("127.0.0.1", INSECURE_HOST), PHONE)

    await move(phone, "bet")
    await shield(laptop).tap()
    await expect(laptop.get_by_role("dialog")).to_contain_text("You handed this seat to a device that cannot sign")
    await press(laptop, "Close")
    await move(laptop, "fold")

    assert await signers(hall, table) == [([("sat", 0)], 2)]
    for page in (phone, laptop):
        await shows_tone(page, "warn")


@pytest.mark.soak
async def test_a_link_is_passed_on_before_it_is_used_and_again_after(hall, visit):
    first, table = await betting(hall, visit)
    second = await visit(await link_from(first, "Menu"))
    third = await visit(await link_from(second, "Menu"))
    await move(third, "bet")
    await expect(choice(second, "fold")).to_be_visible()

    fourth = await visit((await link_from(second, "Menu")).replace("127.0.0.1", INSECURE_HOST))
    await move(fourth, "fold")

    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 1)], 1)]


@pytest.mark.soak
async def test_a_link_that_was_cut_short_says_what_is_lacking_and_a_whole_one_mends_it(hall, visit):
    phone, _ = await betting(hall, visit)
    link = await link_from(phone, "Menu")
    laptop = await visit(link[:-10])
    await expect(laptop.get_by_role("alert")).to_contain_text("does not have the key")

    await laptop.goto(link)

    await shows_tone(laptop, "good")
    await move(laptop, "bet")


@pytest.mark.soak
async def test_an_old_link_still_signs_after_a_hand_over_and_after_the_storage_is_cleared(hall, visit):
    phone, table = await betting(hall, visit)
    link = await link_from(phone, "Menu")
    await move(await visit(link), "bet")
    await phone.goto("/rules")
    await phone.evaluate("localStorage.clear()")

    await phone.goto(link)
    await move(phone, "fold")

    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 2)], 0)]
    await shows_tone(phone, "good")


@pytest.mark.soak
async def test_an_old_link_on_a_device_that_cannot_sign_asks_for_a_new_one_which_works(hall, visit):
    laptop, table = await betting(hall, visit)
    old = await link_from(laptop, "Menu")
    await move(await visit(old), "bet")
    phone = await visit(old.replace("127.0.0.1", INSECURE_HOST), PHONE)
    await expect(phone.locator(".notices")).to_contain_text("choose “Play on another device”")
    await expect(choice(laptop, "fold")).to_be_visible()

    await phone.goto((await link_from(laptop, "Menu")).replace("127.0.0.1", INSECURE_HOST))
    await expect(phone.locator(".notices .notice:not(:empty)")).to_have_count(0)
    await move(phone, "fold")

    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 1)], 1)]


async def at_first_table(hall, visit):
    """Bo's tournament against house bots, his phone at its first table, and that table."""
    bots = [{"name": name, "bot": "greedy"} for name in ("Ada", "Cy", "Di")]
    event = await event_of(hall, ["Bo", *bots], **VEGAS)
    phone = await visit(await event.link(1), PHONE)
    await press(phone, "That’s me: use this device")
    await expect(headline(phone)).to_have_text("You’re in")
    return event, phone, await next_table(event, 1, phone)


async def next_table(event, number, page):
    """The round begins, and the page, which is the player's own, is taken to the table and sits."""
    if number > 1:
        await event.until(lambda view: view["status"] != "playing")
    [table] = [each["table"] for each in await event.start(number) if 1 in (seat["player"] for seat in each["seats"])]
    await page.wait_for_url(f"**/tables/{table}")
    await expect(choice(page, "bet")).to_be_visible()
    return table


async def resign_and_leave(event, page):
    await press(page, "Menu", "Resign…", "Resign")
    await page.get_by_role("dialog").get_by_role("link", name="Back to the tournament").click()
    await expect(headline(page)).to_have_text("You lost")


@pytest.mark.soak
async def test_a_place_is_carried_in_mid_match_and_either_device_signs_in_later_rounds(hall, visit):
    event, phone, first = await at_first_table(hall, visit)
    await move(phone, "bet")
    await phone.goto(f"{event.page}/play")
    laptop = await visit(await link_from(phone))
    await phone.goto("/rules")
    await move(laptop, "fold")
    await press(laptop, "Close")
    await resign_and_leave(event, laptop)

    second = await next_table(event, 2, laptop)
    await phone.goto(f"{event.page}/play")
    await move(phone, "bet")
    await move(laptop, "fold")

    assert ([("sat", 1), ("hand_over", 2)], 0) in await signers(hall, first)
    assert ([("sat", 2)], 0) in await signers(hall, second)


@pytest.mark.soak
async def test_a_player_with_one_device_that_cannot_sign_sits_without_a_key_from_then_on(hall, visit):
    event, laptop, first = await at_first_table(hall, visit)
    phone = await visit((await link_from(laptop, "Menu")).replace("127.0.0.1", INSECURE_HOST), PHONE)
    await move(phone, "bet")
    home = phone.url.partition("/tables")[0]
    await phone.goto(f"{home}/rules")
    await expect(choice(laptop, "fold")).to_be_visible()
    await resign_and_leave(event, laptop)

    second = await next_table(event, 2, laptop)
    await phone.goto(f"{home}{event.page}/play")
    await move(phone, "bet")

    assert ([("sat", 0)], 2) in await signers(hall, first)
    assert all(keys == [] for keys, _ in await signers(hall, second))


@pytest.mark.soak
async def test_a_new_link_from_the_director_brings_a_new_key_and_no_alarm(hall, visit):
    event, lost, table = await at_first_table(hall, visit)
    await move(lost, "bet")
    await lost.context.close()
    await event.post("rulings", type="link_reissued", player=1, author="Dee", reason="Lost phone")
    await hall.until(table, lambda view: view["ruling"])

    phone = await visit(await event.link(1), PHONE)
    await press(phone, "That’s me: use this device")
    await move(phone, "fold")

    assert ([("sat", 1), ("link_replaced", 1)], 0) in await signers(hall, table)
    await shows_tone(phone, "warn")
    await expect(phone.locator(".notices .notice:not(:empty)")).to_have_count(0)


@pytest.mark.soak
async def test_a_player_whose_storage_is_cleared_in_mid_match_plays_on_with_a_new_link(hall, visit):
    event, phone, table = await at_first_table(hall, visit)
    await move(phone, "bet")
    async with phone.expect_response("**/holdings"):  # which sets the cookie
        await phone.goto("/rules")
    await phone.evaluate("localStorage.clear()")
    await phone.goto(f"{event.page}/play")
    await expect(phone.locator(".notices")).to_contain_text("ask the director for a new link")

    await phone.goto("about:blank")
    await event.post("rulings", type="link_reissued", player=1, author="Dee", reason="Cleared browser")
    await hall.until(table, lambda view: view["ruling"])
    await phone.goto(await event.link(1))
    await press(phone, "That’s me: use this device", "Back to your table")
    await move(phone, "fold")

    assert ([("sat", 1), ("link_replaced", 1)], 0) in await signers(hall, table)
