"""Making an account, signing in and out, and what the account's page can change."""

import json

import pytest
from playwright.async_api import expect

from tests.players.people import refusal
from tests.web.accounts import Member, keep_private, key_of, look_now, new_handle, own_link, stored
from tests.web.browser import DESKTOP, INSECURE_HOST, PHONE, browser_test
from tests.web.directing import button, press, shared_link

pytestmark = browser_test


async def sign_in(page, handle, secret):
    await page.get_by_label("Handle").fill(handle)
    await page.get_by_label("Secret", exact=True).fill(secret)
    await button(page.locator("form"), "Sign in").click()


async def keys(hall, handle):
    return [each["key"] for each in (await hall.http.get(f"/v1/players/{handle}")).json()["keys"]]


async def test_an_account_made_on_plain_http_gets_its_key_from_the_device_that_scans_its_code(hall, visit):
    handle = new_handle("Zoë")
    phone = await visit(f"{hall.url.replace('127.0.0.1', INSECURE_HOST)}/account?new", PHONE)
    assert await phone.evaluate("crypto.subtle") is None
    await phone.locator("[autocomplete=username]").fill(handle)
    secret = await phone.locator("[type=password][autocomplete=new-password]").input_value()
    keep_private(visit, secret)
    assert await phone.evaluate("[...new FormData(document.forms[0])]") == []
    await press(phone, "Make my account")
    await expect(own_link(phone)).to_have_text(handle)
    assert await keys(hall, handle) == []

    await press(phone, "Sign in another device")
    laptop = await visit((await shared_link(phone)).replace(INSECURE_HOST, "127.0.0.1"), DESKTOP)
    await expect(laptop.get_by_role("dialog")).to_contain_text(f"Sign in as {handle}?")
    assert laptop.url == f"{hall.url}/account"
    assert "meldhall:account" not in json.loads(await stored(laptop))
    await press(laptop, "Sign in")

    await expect(laptop.get_by_text("Nobody. A player’s profile")).to_be_visible()
    assert await keys(hall, handle) == [key_of(secret).key]


@pytest.mark.soak
async def test_the_forms_say_what_is_wrong_and_a_typed_secret_signs_in_every_tab(hall, visit):
    visit.expect_errors("status of 40[019]")
    ann = await Member.join(hall)
    keep_private(visit, ann.secret)
    page = await visit("/account?new", PHONE)
    other_tab = await page.context.new_page()
    await other_tab.goto("/rules")
    fault, secret = page.locator("form [role=alert]"), page.get_by_label("Your secret")
    for handle, words in ((ann.handle.upper(), "is taken"), ("<b>", "and not “<”")):
        await page.get_by_label("Handle").fill(handle)
        await press(page, "Make my account")
        await expect(fault).to_contain_text(words)
    drawn = await secret.input_value()
    await secret.fill("a manager's own password")
    await press(page, "Make my account")
    await expect(fault).to_contain_text("it has been put back")
    await expect(secret).to_have_value(drawn)

    await press(page, "Sign in")
    await sign_in(page, ann.handle, ann.secret[1:])
    await expect(fault).to_contain_text("this has 27")
    await sign_in(page, ann.handle, drawn)
    await expect(fault).to_contain_text("secret")
    await expect(own_link(page)).to_have_text("Sign in")
    await sign_in(page, ann.handle.lower(), ann.secret.upper().replace("0", "O"))

    for tab in (page, other_tab):
        await expect(own_link(tab)).to_have_text(ann.handle)


@pytest.mark.soak
async def test_a_sign_up_whose_answer_is_lost_is_offered_again_with_its_secret(hall, visit):
    visit.expect_errors("ERR_FAILED")
    handle, page = new_handle("Cy"), await visit("/account?new", PHONE)

    async def lose_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/v1/players", lose_answer)
    await page.get_by_label("Handle").fill(handle)
    secret = await page.get_by_label("Your secret").input_value()
    async with page.expect_event("requestfailed"):
        await press(page, "Make my account")
    await page.reload()
    await page.unroute_all(behavior="ignoreErrors")

    await press(page, "Make my account")

    await expect(own_link(page)).to_have_text(handle)
    assert await keys(hall, handle) == [key_of(secret).key]


@pytest.mark.soak
async def test_a_link_switches_accounts_only_when_told_to_and_one_cut_short_says_so(hall, visit):
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    page = await ann.visit(hall, visit, "/account")
    link = f"/account#{bo.secret}~{bo.handle.replace(' ', '%20')}~"

    await page.goto(link[:-2])
    await expect(page.locator("#link-fault")).to_contain_text("cut short")
    await page.goto(link)
    await expect(page.get_by_role("dialog")).to_contain_text(f"signed in as {ann.handle}")
    await press(page, "Cancel")
    await expect(own_link(page)).to_have_text(ann.handle)
    await page.goto(link)
    await press(page, "Switch account")

    await expect(own_link(page)).to_have_text(bo.handle)
    assert ann.secret not in await stored(page)
    for _ in range(3):
        await page.go_back()
        assert "#" not in page.url


@pytest.mark.soak
async def test_a_device_that_is_signed_out_from_another_is_told_once_and_is_a_guest(hall, visit):
    visit.expect_errors("status of 401")
    ann = await Member.join(hall)
    phone, table = await ann.betting(hall, visit)
    laptop = await ann.visit(hall, visit, "/account", DESKTOP)

    await press(laptop, "Sign out everywhere", "Sign out everywhere")
    await expect(own_link(laptop)).to_have_text("Sign in")
    await look_now(phone)

    await expect(phone.locator(".spectator-panel")).to_be_visible()
    await expect(phone.get_by_role("dialog")).to_contain_text(f"no longer signed in as {ann.handle}")
    await press(phone, "Go on as a guest")
    await expect(phone.locator("dialog")).to_have_count(0)
    await phone.goto("/rules")
    await expect(own_link(phone)).to_have_text("Sign in")
    for page in (phone, laptop):
        await expect(page.locator("dialog")).to_have_count(0)
        kept = await stored(page)
        assert ann.secret not in kept
        assert f"seat.{table}" not in kept


@pytest.mark.soak
async def test_unblocking_and_closing_the_account(hall, visit):
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    await ann.post("/v1/account/blocks", {"player": bo.id})
    page = await ann.visit(hall, visit, "/account")

    await press(page, f"Unblock {bo.handle}")
    await expect(page.get_by_text("Nobody. A player’s profile")).to_be_visible()
    assert (await ann.get("/v1/account"))["blocked"] == []

    await press(page, "Close my account…")
    await page.get_by_label("to confirm").fill(bo.handle)
    await press(page, "Close it for good")
    await expect(page.get_by_role("dialog")).to_contain_text("not your handle")
    await page.get_by_label("to confirm").fill(ann.handle)
    await press(page, "Close it for good")
    await expect(own_link(page)).to_have_text("Sign in")
    assert refusal(await ann.ask("/v1/account")) == (401, "signed_out")
