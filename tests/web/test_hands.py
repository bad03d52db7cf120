"""A whole hand of every game, from the invitation to the score sheet, through the page."""

import pytest
from playwright.async_api import expect

from meldhall.rules import GAMES
from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.players import Keys, Thumb, seat_token
from tests.web.shield import signers

pytestmark = browser_test


# Rummy and 500 Rum have the same buttons, and test_moves.py declares and takes deep by keyboard.
@pytest.mark.parametrize(
    ("rules", "playing"),
    [
        *((rules, Thumb) for rules in GAMES if rules != "basic"),
        *((rules, Keys) for rules in ("basic", "vegas")),
        pytest.param("gin", Keys, marks=pytest.mark.soak),
    ],
)
async def test_a_hand_is_played_to_its_score_sheet(hall, visit, rules, playing):
    seats = ["Ann", {"name": "Bo", "bot": "greedy"}]
    created = await hall.create(rules, seats, options={"max_hands": 1, "max_turns": 10})
    table = created["id"]
    page = await visit(created["seats"][0]["link"], PHONE if playing is Thumb else DESKTOP)
    player = playing(page)

    await player.press(page.get_by_role("button", name="Take my seat as Ann"))
    view = await player.play_hand(hall, table, await seat_token(page, table))

    assert view["seats"][0]["entropy"] == "revealed"
    assert (await signers(hall, table))[0][1] == 0  # no move went unsigned
    sheet = page.get_by_role("dialog")
    await expect(sheet.locator(".standings b")).to_have_count(2)
    for line in view["score"]["sheet"]:
        if line["seat"] == 0:
            own = sheet.locator(".line", has_text="Ann")
            points = view["score"]["points"][0]
            await expect(own.locator(".points")).to_have_text(f"{points:+}".replace("-", "−") if points else "0")
            await expect(own.locator(".terms li")).to_have_count(len(line["terms"]))
