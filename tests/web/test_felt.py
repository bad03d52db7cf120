"""The cards under a finger or the focus, the score sheet, the clock behind a dialog, and the rules."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.players import choice, may, next_entry, position, shows, sit_in

pytestmark = browser_test


async def drag_by_touch(page, source, target):
    """Real touches, which the browser may take for a scroll, as it never does a mouse."""
    boxes = [await page.locator(place).last.bounding_box() for place in (source, target)]
    (x, y), (to_x, to_y) = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
    screen = await page.context.new_cdp_session(page)
    for step in range(9):
        point = {"x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
        kind = "touchMove" if step else "touchStart"
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(("source", "play"), [(".stock .card", "drew"), (".pile .card", "took")])
async def test_a_finger_drags_a_card_from_the_stock_or_the_pile(hall, visit, source, play):
    table, tokens, view = await position(hall, "basic", may("draw"))
    page = await sit_in(visit, table, tokens, view, PHONE)

    await drag_by_touch(page, source, ".hand")

    await expect(page.locator(".hand .card")).to_have_count(11)
    assert (await next_entry(hall, view))["type"] == play


async def test_the_focused_card_hides_no_other(hall, visit):
    table, tokens, view = await position(hall, "gin", may("discard"))
    page = await sit_in(visit, table, tokens, view, DESKTOP)
    await page.locator('.hand [tabindex="0"]').focus()
    await page.keyboard.press("Home")
    await expect(page.locator(".hand :focus-visible")).to_have_count(1)

    covered = await page.locator(".hand .card > b").evaluate_all(
        """(ranks) => ranks.filter((rank) => {
            const { x, y, width, height } = rank.getBoundingClientRect();
            return !rank.parentNode.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }).map((rank) => rank.parentNode.dataset.card)"""
    )

    assert covered == []


async def test_the_sheet_stays_open_when_the_clock_starts_and_shows_it(hall, visit):
    table, tokens, view = await position(hall, "vegas", may("fold"), ["Ann"], clock={"turn": 60}, pace={"hand": 2})
    page = await sit_in(visit, table, tokens, view, PHONE)

    await choice(page, "fold").tap()

    sheet = page.get_by_role("dialog", name="The bets are settled")
    await expect(sheet).to_contain_text("your clock is running")
    await expect(sheet.get_by_role("timer")).to_have_text(re.compile(r"0:5\d"))
    await sheet.get_by_role("button", name="Your turn: back to the table").tap()
    await expect(choice(page, "bet")).to_be_visible()


async def test_a_time_out_is_told_in_an_open_dialog_and_stays_on_the_table(hall, visit):
    table, tokens, view = await position(hall, "basic", may("draw"), clock={"turn": 3, "bank": 0})
    page = await sit_in(visit, table, tokens, view, PHONE)

    await page.get_by_role("button", name="Rules").tap()

    told = re.compile("Your time ran out, so the referee moved for you.*in a row")
    await expect(page.get_by_role("dialog").get_by_text(told)).to_be_in_viewport(ratio=1)
    await page.get_by_label("Close").tap()
    await expect(page.locator(".notices")).to_contain_text("Your time ran out")


async def test_a_drop_names_its_one_price_and_the_question_goes_with_the_turn(hall, visit):
    table, tokens, view = await position(hall, "indian", may("drop"), options={"target": 201})
    page = await sit_in(visit, table, tokens, view, PHONE)

    await page.get_by_role("button", name="Drop for 25").tap()

    await expect(page.get_by_role("dialog").locator("p")).to_have_text(
        "Dropping now costs you 25 points. You stay in the match."
    )
    await hall.play(table, tokens, until=lambda later: later["seat"] != view["seat"])
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def test_after_a_reload_the_sheet_has_its_own_wild_cards_and_a_wrong_declarations_cards_and_reason(hall, visit):
    def holds_a_wild_card(view):
        return may("discard")(view) and any(card[0] == view["board"]["wild"][0] for card in view["hand"][:-1])

    table, tokens, view = await position(hall, "indian", holds_a_wild_card, options={"max_turns": 2})
    *kept, thrown = view["hand"]
    await hall.move(table, tokens[view["seat"]], view["seq"], f"declare {thrown} with {' '.join(kept)}")
    later = await hall.until(table, lambda later: later["hand_number"] > view["hand_number"], tokens[view["seat"]])
    page = await sit_in(visit, table, tokens, later, PHONE)

    await page.get_by_label("Menu").tap()
    await page.get_by_role("button", name="Score sheet").tap()

    sheet, wild = page.get_by_role("dialog"), view["board"]["wild"][0].replace("X", "A")
    await expect(sheet).to_contain_text("One group is neither a set nor a run.")
    await expect(sheet.locator("[data-card]")).to_have_count(13)
    await expect(sheet.locator(".card.wild")).to_have_count(sum(card[0] in (wild, "X") for card in kept))


async def test_500_rum_words_the_points_laid_and_its_rules_include_the_chapter_that_they_cite(hall, visit):
    def has_laid(view):
        return any(spot.get("played") for spot in view["board"]["spots"])

    table, _, view = await position(hall, "500", has_laid)
    page = await visit(f"/tables/{table}/watch", PHONE)
    await shows(page, view["seq"])
    await expect(page.get_by_text(re.compile(r"^\d+ points laid$"))).to_be_visible()

    await page.get_by_role("button", name="Rules").tap()

    rules = page.get_by_role("dialog")
    await expect(rules.locator("article h2")).to_have_text(["Rummy, on which this game builds", "What the games share"])
    await expect(rules).to_contain_text("Nobody owns a meld")
    await expect(rules).not_to_contain_text("Last discard")
    await expect(rules.get_by_role("img", name="queen of hearts").first).to_be_visible()
