"""Two strangers, from the front page to each other's profiles."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.web.accounts import new_handle
from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.directing import press
from tests.web.players import Thumb, choice, seat_token, shows
from tests.web.seeking import dealt, seek, sheet
from tests.web.shield import shield

pytestmark = browser_test


async def sign_up_from_the_sheet(page):
    """Returns the secret."""
    await sheet(page).get_by_role("button", name="Sign up").tap()
    secret = await page.get_by_label("Your secret").input_value()
    await page.get_by_role("button", name="Make my account").tap()
    await expect(page.get_by_role("dialog")).to_have_count(1)
    return secret


@pytest.mark.soak
async def test_strangers_seek_play_sign_up_rematch_as_rated_change_device_and_find_the_game_on_both_profiles(
    hall, visit
):
    names = [new_handle("Ann"), new_handle("Bo")]
    phones = await asyncio.gather(visit("/", PHONE), visit("/", PHONE))
    await asyncio.gather(*(seek(phone, name=name) for phone, name in zip(phones, names, strict=True)))
    first = await dealt(*phones)
    view = await hall.view(first)
    seats = [[seat["name"] for seat in view["seats"]].index(name) for name in names]
    mover = seats.index(view["to_move"])
    await choice(phones[mover], "pass").tap()
    await press(phones[1 - mover], "Menu", "Resign…", "Resign")

    secrets = await asyncio.gather(*map(sign_up_from_the_sheet, phones))
    await press(phones[0], "Rated rematch")
    await expect(sheet(phones[1])).to_contain_text(f"{names[0]} offers a rated rematch")
    await press(phones[1], "Accept rated")
    second = await dealt(*phones, after=first)

    view = await hall.view(second)
    assert (view["rated"], [view["seats"][seat]["name"] for seat in seats]) == (True, names)
    mover = seats.index(view["to_move"])
    phone, other = phones[mover], phones[1 - mover]
    await choice(phone, "take").tap()
    laptop = await visit("/account", DESKTOP, has_touch=True)
    await laptop.get_by_label("Handle").fill(names[mover])
    await laptop.get_by_label("Secret", exact=True).fill(secrets[mover])
    await laptop.get_by_label("Secret", exact=True).press("Enter")
    await laptop.get_by_role("link", name="Your turn").click()
    view = await hall.view(second, await seat_token(phone, second, seats[mover]))
    await shows(laptop, view["seq"])
    await Thumb(laptop).make(next(move for move in view["legal"] if move.startswith("discard")), view)
    await expect(phone.locator(".narration")).to_contain_text("from another device, discarded")
    await press(other, "Menu", "Resign…", "Resign")

    await expect(sheet(phone).get_by_label("Ratings")).to_contain_text(re.compile(r"Your rating\d+ → \d+\?\+\d+"))
    await sheet(laptop).press("Escape")
    await shield(laptop).tap()
    await expect(laptop.locator(".findings")).to_contain_text("in the public ledger. This page checked the proof.")
    for page, name in (phone, names[1 - mover]), (other, names[mover]):
        await sheet(page).get_by_role("link", name=name).first.tap()
    for page, name in (phone, names[1 - mover]), (other, names[mover]):
        await expect(page.get_by_role("heading", level=1)).to_contain_text(name)
        game = page.locator(f'li:has(a[href="/tables/{second}/replay"])')
        await expect(game).to_contain_text(re.compile(f"{'Won' if name == names[mover] else 'Lost'} Gin Rummy · Rated"))
        await expect(page.locator(f'a[href="/tables/{first}/replay"]')).to_have_count(0)
