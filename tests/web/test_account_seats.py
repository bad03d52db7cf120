"""An account's seats and tournaments open on each of its devices, which sign alike."""

import re

import pytest
from playwright.async_api import expect

from tests.web.accounts import Member, keep_private, look_now, own_link, stored
from tests.web.browser import DESKTOP, INSECURE_HOST, PHONE, browser_test
from tests.web.directing import button, event_of, headline, press, shared_link
from tests.web.players import choice
from tests.web.shield import move, shows_tone, signers

pytestmark = browser_test


async def replace_secret(visit, page):
    await press(page, "Replace my secret")
    secret = await page.get_by_label("Your new secret").input_value()
    keep_private(visit, secret)
    await press(page, "Replace the secret")
    await expect(page.locator("dialog")).to_have_count(0)
    return secret


async def test_a_second_device_is_called_to_the_seat_in_mid_hand_and_both_sign_with_the_accounts_key(hall, visit):
    ann = await Member.join(hall)
    phone, table = await ann.betting(hall, visit)
    await move(phone, "bet")
    laptop = await ann.visit(hall, visit, "/rules", DESKTOP)

    await laptop.get_by_role("link", name="Your turn").click()
    await move(laptop, "fold")

    await expect(phone.locator(".narration")).to_contain_text("Your seat, from another device, folded")
    sat = next(entry["data"] for entry in await hall.log(table) if entry["type"] == "sat")
    assert (sat["account"], sat["key"]) == (ann.id, ann.key.key)
    assert await signers(hall, table) == [([("sat", 2)], 0)]
    for page in (phone, laptop):
        await shows_tone(page, "good")


@pytest.mark.soak
async def test_the_deal_does_not_wait_for_the_device_that_sat_and_a_guest_cannot_pass_for_an_account(hall, visit):
    ann = await Member.join(hall)
    created = await hall.create("gin", ["Host", "Friend"], rated=True, clock={"turn": 600, "bank": 0})
    table, (own, friends) = created["id"], created["seats"]
    phone = await ann.visit(hall, visit, own["link"])
    await press(phone, f"Take my seat as {ann.handle}")
    await expect(phone.get_by_text("to sit down")).to_be_visible()
    await expect(phone.locator(".titles")).to_contain_text("Rated")
    await phone.close()
    (await hall.post(table, "sit", friends["invitation"], {"name": f"{ann.handle}."})).raise_for_status()

    laptop = await ann.visit(hall, visit, f"/tables/{table}", DESKTOP)

    await shows_tone(laptop, "good")
    assert (await hall.view(table))["seats"][0]["entropy"] == "revealed"
    await expect(laptop.locator(".titles")).not_to_contain_text("Rated")
    for page in (laptop, await visit(f"/tables/{table}/replay?at=99", PHONE)):
        await expect(page.locator(".who a")).to_have_attribute("href", f"/players/{ann.id}")
        await expect(page.locator(".who:not(:has(a))")).to_contain_text("Guest")
    await laptop.goto("/replay")
    log = (await hall.http.get(f"/v1/tables/{table}/log")).content
    await laptop.locator("[type=file]").set_input_files({"name": "a.jsonl", "mimeType": "text/plain", "buffer": log})
    await laptop.get_by_label("Position").press("End")
    await expect(laptop.locator(".who").filter(has_text=f"{ann.handle}.")).to_be_visible()
    await expect(laptop.locator(".who .account")).to_have_count(0)


@pytest.mark.soak
async def test_a_seat_goes_on_after_the_secret_is_replaced_on_a_device_that_never_had_the_old_one(hall, visit):
    visit.expect_errors("status of 401")
    ann = await Member.join(hall)
    phone, table = await ann.betting(hall, visit)
    await move(phone, "bet")
    secret = await replace_secret(visit, await ann.visit(hall, visit, "/account", DESKTOP))
    await look_now(phone)
    await expect(phone.get_by_role("dialog")).to_contain_text("signed out")

    tablet = await ann.with_secret(secret).visit(hall, visit, f"/tables/{table}")
    await move(tablet, "fold")

    assert await signers(hall, table) == [([("sat", 1), ("hand_over", 1)], 0)]
    await expect(tablet.locator(".notices .notice")).to_have_count(0)


@pytest.mark.soak
async def test_a_replacement_whose_answer_is_lost_locks_nobody_out_even_twice_in_a_row(hall, visit):
    visit.expect_errors("ERR_FAILED|status of 401")
    ann = await Member.join(hall)
    at_table, table = await ann.betting(hall, visit)
    page = await at_table.context.new_page()

    async def lose_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/v1/account/secret", lose_answer, times=1)
    await page.goto("/account")
    await replace_secret(visit, page)
    secret = await replace_secret(visit, page)

    await page.goto(f"/tables/{table}")
    await move(page, "bet")
    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 1)], 0)]
    assert (await hall.log(table))[-1]["data"]["rekey"]["key"] == ann.with_secret(secret).key.key
    for tab in (page, at_table):
        await expect(choice(tab, "fold")).to_be_visible()
        await shows_tone(tab, "good")


@pytest.mark.soak
async def test_a_device_that_cannot_sign_says_how_to_get_the_seat_and_then_plays_it(hall, visit):
    ann = await Member.join(hall)
    laptop, table = await ann.betting(hall, visit, device=DESKTOP)
    phone = await ann.visit(hall, visit, f"/tables/{table}", host=INSECURE_HOST)
    await expect(phone.locator(".notices")).to_contain_text("A link to this seat alone")

    await press(laptop, "Menu", "Play on another device", "A link to this seat alone")
    await expect(laptop.get_by_role("dialog")).to_contain_text("can see your cards")
    link = await shared_link(laptop)
    assert ann.secret not in link
    await phone.goto(link.replace("127.0.0.1", INSECURE_HOST))
    await expect(phone).not_to_have_url(link.replace("127.0.0.1", INSECURE_HOST))
    await phone.reload()
    await move(phone, "bet")
    await move(laptop, "fold")

    assert await signers(hall, table) == [([("sat", 0)], 2)]
    for page in (phone, laptop):
        await shows_tone(page, "warn")


@pytest.mark.soak
async def test_a_seat_that_is_lent_by_its_link_still_works_on_the_accounts_other_devices(hall, visit):
    ann = await Member.join(hall)
    phone, table = await ann.betting(hall, visit)
    await press(phone, "Menu", "Play on another device", "A link to this seat alone")
    await expect(phone.get_by_role("dialog")).to_contain_text("can see your cards")
    await move(await visit(await shared_link(phone)), "bet")

    await move(await ann.visit(hall, visit, f"/tables/{table}"), "fold")

    assert await signers(hall, table) == [([("sat", 0), ("hand_over", 2)], 0)]
    await shows_tone(phone, "good")


@pytest.mark.soak
@pytest.mark.parametrize("way", ["link", "join"])
async def test_a_place_in_a_tournament_belongs_to_the_account_until_the_device_signs_out(hall, visit, way):
    ann = await Member.join(hall)
    entrants = [{"name": "Bot", "bot": "greedy"}, *(["Ann Lee"] if way == "link" else [])]
    event = await event_of(hall, entrants, rules="vegas", rounds=1, settings={"joining": True})
    phone = await ann.visit(hall, visit, await event.link(2) if way == "link" else f"{event.page}/join")
    await press(phone, "That’s me" if way == "link" else "Join")
    await expect(headline(phone)).to_have_text("You’re in")
    laptop = await ann.visit(hall, visit, "/rules")
    await laptop.get_by_role("link", name="Your tournament").click()
    await expect(headline(laptop)).to_have_text("You’re in")
    await phone.goto("/rules")

    [fixture] = await event.start(1)
    await move(laptop, "bet")
    await phone.get_by_role("link", name="Your turn").click()
    await move(phone, "fold")

    assert ([("sat", 2)], 0) in await signers(hall, fixture["table"])
    await shows_tone(phone, "good")
    await phone.goto("/account")
    await press(phone, "Sign out", "Sign out")
    await expect(own_link(phone)).to_have_text("Sign in")
    await expect(phone.locator("#own-tournament")).to_be_hidden()
    assert not [kind for kind in ("player.", "seat.t-") if kind in await stored(phone)]


@pytest.mark.soak
async def test_a_seat_that_is_kept_for_the_account_is_taken_on_one_device_while_another_waits(hall, visit):
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    challenge = await bo.post("/v1/challenges", {"player": ann.id, "rules": "gin", "rated": True})
    await ann.post(f"/v1/challenges/{challenge['id']}/accept")
    matched = await bo.get(f"/v1/seeks/{challenge['id']}", challenge["token"], wait=20)
    table = matched["table"]
    laptop = await ann.visit(hall, visit, f"/tables/{table}", DESKTOP)
    await expect(button(laptop, f"Take my seat as {ann.handle}")).to_be_visible()
    phone = await ann.visit(hall, visit, "/rules")

    await phone.get_by_role("link", name="Your table is ready").click()
    await press(phone, f"Take my seat as {ann.handle}")
    await expect(laptop.get_by_text("You", exact=True)).to_be_visible()
    await bo.sit(table, matched["invitation"])

    for page in (phone, laptop):
        await shows_tone(page, "good")
        await expect(page.locator(".titles")).to_contain_text("Rated · Hand 1")


@pytest.mark.soak
async def test_a_seat_that_is_taken_over_or_is_a_second_one_is_a_guests_and_outlasts_signing_out(hall, visit):
    ann = await Member.join(hall)
    created = await hall.create("basic", ["Host", "Bo", "Cy", "Di"])
    table, seats = created["id"], created["seats"]
    (await hall.post(table, "sit", seats[1]["invitation"], {})).raise_for_status()
    anew = (await hall.post(table, "invitations", created["host"], {"seat": 1})).json()
    page = await ann.visit(hall, visit, anew["link"])
    for link in (None, seats[0]["link"], seats[2]["link"]):
        if link:
            await page.goto("/rules")
            await page.goto(link)
        await page.get_by_role("button", name=re.compile("Take my seat|here too")).click()
        await expect(page.get_by_text("You", exact=True)).to_be_visible()
    assert [seat["account"] for seat in (await hall.view(table))["seats"]] == [ann.id, None, None, None]

    await page.goto("/account")
    await press(page, "Sign out", "Sign out")
    await expect(own_link(page)).to_have_text("Sign in")

    kept = await stored(page)
    assert [f"seat.{table}.{seat}." in kept for seat in range(3)] == [False, True, True]
