"""The score sheet of a match whose end starts the next round."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browser import PHONE, browser_test
from tests.web.directing import event_of, press

pytestmark = browser_test


@pytest.mark.parametrize(("time_to_sit", "told", "then"), [(300, "30", "closes"), (50, r"1\d|2[0-5]", "waits")])
@pytest.mark.soak
async def test_the_last_to_finish_keep_their_sheet_for_a_while_and_sit_in_time(hall, visit, time_to_sit, told, then):
    entrants = ["Ann", {"name": "Bot", "bot": "greedy"}]
    event = await event_of(hall, entrants, rounds=2, settings={"auto_start": True}, waits={"sit": time_to_sit})
    phone = await visit(await event.link(1), PHONE)
    await press(phone, "That’s me: use this device")
    await phone.clock.install()
    [first] = await event.start(1)
    await expect(phone.locator(".hand .card").first).to_be_visible()
    await event.forfeit(first, 0)
    sheet = phone.get_by_role("dialog")
    await expect(sheet).to_contain_text("Hand 1")
    await event.until(lambda live: live["round"] == 2 and live["tables"][0]["stage"] != "opening", "/live")
    await phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(sheet).to_contain_text(re.compile(f"Your next table is ready.* within ({told}) seconds"))

    await phone.clock.fast_forward(6_000)

    await expect(sheet).to_contain_text("Hand 1")
    if then == "closes":
        await sheet.get_by_label("Close").tap()
    else:
        await phone.clock.fast_forward(20_000)
    [second] = (await event.get("/rounds/2"))["tables"]
    await phone.wait_for_url(lambda url: first["table"] not in url, timeout=15_000)  # sooner than by waiting
    await expect(phone.locator(f'[data-table="{second["table"]}"] .hand .card').first).to_be_visible()
