"""The channel's three pages, and commentary on a stream."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.gateway.test_broadcast import Watch
from tests.hall import open_hall
from tests.players.people import resign
from tests.web.browser import DESKTOP, HOSTILE_NAME, PHONE, browser_test
from tests.web.test_tournament_audience import SCREEN

pytestmark = browser_test


@pytest_asyncio.fixture(loop_scope="session")
async def hall(tmp_path):
    """One of its own, since any other test's game could be on the channel."""
    async with open_hall(tmp_path, now=Watch(), rate_limits=False) as opened:
        yield opened


async def next_look(hall, page):
    hall.context.backend.now.seconds += 2
    await page.clock.fast_forward(9_000)


@pytest.mark.soak
@pytest.mark.parametrize(
    ("path", "device", "empty"),
    [
        ("/", PHONE, "No game is on"),
        ("/channel", DESKTOP, "No game is on"),
        ("/channel/overlay", SCREEN, "Waiting for the next game"),
    ],
)
async def test_it_shows_a_game_to_its_end_and_moves_on_by_itself(hall, visit, path, device, empty):
    page = await visit("about:blank", device)
    await page.clock.install()
    await page.goto(path)
    screen = page.locator("#channel" if path == "/" else "main")
    await screen.scroll_into_view_if_needed() if path == "/" else None
    await expect(screen).to_contain_text(empty)
    first, tokens = await hall.seated("gin", [HOSTILE_NAME, "Bo"])
    await hall.turn(first, tokens)
    await next_look(hall, page)
    await expect(screen).to_contain_text(HOSTILE_NAME)
    await expect(screen.locator(".seat [data-card]")).to_have_count(0)

    await hall.turn(*await hall.seated("basic", ["Cy", "Di"]))
    await resign(hall, first, tokens[0])
    await expect(screen).to_contain_text(re.compile("Bo (wins|won)"))
    await next_look(hall, page)

    await expect(screen.locator(".seat .name")).to_have_text(["Cy", "Di"])
    await expect(page.locator("dialog[open]")).to_have_count(0)


@pytest.mark.soak
async def test_with_no_game_on_it_offers_the_latest_to_replay(hall, visit):
    table, tokens = await hall.seated("gin", [HOSTILE_NAME, "Bo"])
    await hall.turn(table, tokens)
    await resign(hall, table, tokens[0])
    page = await visit("/channel", PHONE)
    link = page.get_by_role("link", name=f"{HOSTILE_NAME}, Bo")
    await expect(link).to_have_attribute("href", f"/tables/{table}/replay")


async def test_an_overlay_has_the_outs_unless_its_address_hides_them(hall, visit):
    table, tokens = await hall.seated("basic", options={"max_turns": 1})
    await hall.turn(table, tokens)
    hall.context.backend.now.seconds = 10
    await hall.play(table, tokens, until=lambda view: view["hand_number"] == 2)

    page = await visit("/channel/overlay?delay=0", SCREEN)
    await expect(page.locator(".outs")).to_have_text([re.compile("live out")] * 2)
    await page.goto(f"/tables/{table}/overlay?delay=0&hide=outs")
    await expect(page.locator(".seat.open")).to_have_count(2)
    await expect(page.locator(".commentary")).to_have_count(0)
    assert (await hall.http.get("/channel/overlay?hide=cards")).status_code == 400


@pytest.mark.soak
async def test_the_channels_page_gives_addresses_that_follow_the_channel(hall, visit):
    await hall.turn(*await hall.seated("gin"))
    page = await visit("/channel", DESKTOP)
    await page.get_by_label("Menu").click()
    await page.get_by_role("button", name="Put it on a stream").click()
    await page.get_by_role("combobox").select_option("300")
    await page.get_by_label("outs").uncheck()

    for name, path in ("Overlay", "/channel/overlay"), ("For the caster", "/channel"):
        await expect(page.get_by_role("textbox", name=name)).to_have_value(f"{hall.url}{path}?delay=300&hide=outs")
