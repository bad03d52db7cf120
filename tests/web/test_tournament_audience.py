"""The public page, the lobby's list, the projector and the overlays."""

import pytest
from playwright.async_api import expect

from tests.web.browser import HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import event_of, headline, press

pytestmark = browser_test

SCREEN = {"viewport": {"width": 1920, "height": 1080}}


async def play_round(event, number):
    """The second seat at each table forfeits."""
    for fixture in await event.start(number):
        await event.forfeit(fixture, 1)
    await event.until(lambda view: view["status"] != "playing")


async def test_the_public_page_follows_the_event_and_shows_each_term_of_a_tie_break(hall, visit):
    event = await event_of(hall, [HOSTILE_NAME, "Bo", "Cy"], name=HOSTILE_NAME, rounds=2, cut=2)
    page = await visit("/tournaments", PHONE)
    await page.locator(f'a[href="{event.page}"]').tap()
    await expect(headline(page)).to_have_text("Not started yet")

    for number in (1, 2, 3):
        await play_round(event, number)
    await event.post("close")

    rows = (await event.get("/standings"))["rows"]
    await expect(headline(page)).to_have_text(f"{rows[0]['name']} wins")
    await expect(page.locator(".ranking .name")).to_have_text([row["name"] for row in rows])
    await press(page, rows[0]["name"])
    tally, shown = rows[0]["tiebreaks"][0], page.locator(".addends").first
    await expect(shown.locator("li > span:first-of-type")).to_have_text([f"{term:g}" for term in tally["terms"]])
    await expect(shown.locator(".dropped small")).to_have_text(f"R{tally['dropped'] + 1}")
    await press(page, "Close", "Crosstable")
    await expect(page.locator("td.outing:last-child b")).to_have_text(["Won", "Lost"])
    await press(page, "Bracket")
    await expect(page.locator(".champion")).to_have_text(rows[0]["name"])
    await press(page, "About", "Pairings")
    await page.get_by_role("link", name="Replay table 1").tap()
    await page.wait_for_url(f"**/tables/{rows[0]['rounds'][-1]['table']}/replay*")


async def test_a_thousand_players_are_paged_searched_and_shown_in_turn_by_the_projector(hall, visit):
    event = await event_of(hall, [*(f"Player {number}" for number in range(1, 1000)), "Zoë"])
    page = await visit(event.page, PHONE)
    names = page.locator(".ranking .name")

    await expect(names).to_have_count(50)
    await press(page, "Last page")
    await expect(names.last).to_have_text("Zoë")
    await page.get_by_label("Find a player").fill("zoe")
    await expect(names).to_have_text(["Zoë"])

    await page.set_viewport_size(SCREEN["viewport"])
    await page.clock.install()
    await page.goto(f"{event.page}/projector")
    first = page.locator(".board tbody th").first
    await expect(first).to_have_text("Player 1")
    await page.clock.fast_forward(10_000)
    await expect(first).to_have_text("Player 25")
    await expect(page.locator(".board tbody tr").last).to_be_in_viewport(ratio=1)


@pytest.mark.soak
async def test_the_overlays_follow_a_player_at_their_own_delay_and_the_standings_from_round_to_round(hall, visit):
    bots = [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo", HOSTILE_NAME, "Di")]
    event = await event_of(hall, bots, pace={"bot": 30})
    tables = await event.start(1)
    soon, late = [await visit(f"{event.page}/overlay?player=1&delay={delay}", SCREEN) for delay in (0, 600)]
    await expect(soon.locator(".ticker")).to_contain_text("Waiting for the hand in play to be scored")
    await expect(late.locator(".seats")).to_contain_text(HOSTILE_NAME)

    for fixture in tables:
        await event.forfeit(fixture, [side["player"] > 2 for side in fixture["seats"]].index(True))
    await expect(soon.locator(".seat [data-card]")).to_have_count(20)
    await event.until(lambda view: view["status"] == "between_rounds")
    await event.start(2)
    leaders = await visit(f"{event.page}/standings/overlay?rows=2", SCREEN)

    await expect(leaders.locator("tbody th")).to_have_text(["Ann", "Bo"])
    await expect(soon.locator("#event")).to_contain_text("Round 2 · Table 1")
    await expect(soon.locator(".seats")).to_contain_text("Bo")
    await expect(late.locator("#event")).to_contain_text("Round 1 · Table 1")
    for overlay in (soon, late):
        await expect(overlay.locator("[data-card]")).to_have_count(0)


@pytest.mark.parametrize(
    ("part", "status"),
    [
        ("/nothing", 404),
        ("x", 404),
        ("/overlay?player=9", 404),
        ("/overlay?player=1&number=1", 400),
        ("/standings/overlay?rows=0", 400),
        ("/projector?show=cards", 400),
    ],
)
async def test_a_wrong_address_is_refused_with_a_page(hall, part, status):
    event = await event_of(hall, ["Ann"])

    page = await hall.http.get(event.page + part, headers={"Accept": "text/html"})

    assert (page.status_code, page.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
