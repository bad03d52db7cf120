"""The moves that take more than a tap, and the guards round them."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.players import CARD, Keys, Thumb, choice, held, may, next_entry, position, shows, sit_in

pytestmark = browser_test


async def order_of(page):
    return await page.locator(".hand .group").evaluate_all(
        "(groups) => groups.map((group) => [...group.querySelectorAll('.card')].map((card) => card.dataset.card))"
    )


async def drag(page, source, target):
    start, end = await source.bounding_box(), await target.bounding_box()
    await page.mouse.move(start["x"] + 8, start["y"] + 20)
    await page.mouse.down()
    await page.mouse.move(end["x"] + 8, end["y"] + 20, steps=3)
    await page.mouse.up()


async def test_two_melds_are_told_apart_in_one_selection(hall, visit):
    table, tokens, view = await position(
        hall, "500", lambda view: may("meld")(view) and len(view["arrangement"]["melds"]) == 2
    )
    page = await sit_in(visit, table, tokens, view, PHONE)
    cards = [card for meld in view["arrangement"]["melds"] for card in meld]
    await page.get_by_label("Sort your cards").select_option("rank")

    await Thumb(page).make(f"meld {' '.join(cards)}", view)

    melded = (await next_entry(hall, view))["data"]["melds"]
    assert sorted(card for meld in melded for card in meld) == sorted(cards)


@pytest.mark.parametrize(("device", "playing"), [(PHONE, Thumb), (DESKTOP, Keys)], ids=["touch", "keyboard"])
async def test_a_deep_take_is_chosen_from_the_pile(hall, visit, device, playing):
    table, tokens, view = await position(hall, "500", may("take "))
    page = await sit_in(visit, table, tokens, view, device)
    move = next(move for move in view["legal"] if move.startswith("take "))

    await playing(page).make(move, view)

    assert (await next_entry(hall, view))["data"]["took"] == view["board"]["pile"][-int(move.split()[1]) :]


async def test_a_knock_needs_no_selection_and_ends_on_the_sheet(hall, visit):
    table, tokens, view = await position(hall, "gin", may("knock"), pace={"hand": 600}, options={"max_hands": 1})
    page = await sit_in(visit, table, tokens, view, DESKTOP)

    await page.keyboard.press("k")

    assert (await next_entry(hall, view))["data"]["card"] == view["legal"][0].split()[1]
    await expect(page.get_by_role("dialog").locator(".terms li").first).to_be_visible()


async def test_a_declaration_names_the_groups_on_the_screen(hall, visit):
    def ready(view):
        loose = view["arrangement"]["deadwood"]
        return len(loose) == 1 and f"declare {loose[0]}" in view["legal"] and view["hand"].count(loose[0]) == 1

    table, tokens, view = await position(hall, "indian", ready)
    page = await sit_in(visit, table, tokens, view, PHONE)
    groups = await order_of(page)

    async with page.expect_request("**/moves") as sent:
        await Thumb(page).make(f"declare {groups[-1][0]}", view)

    named = ", ".join(" ".join(group) for group in groups[:-1])
    assert (await sent.value).post_data_json["move"] == f"declare {groups[-1][0]} with {named}"
    assert (await next_entry(hall, view))["data"]["valid"]


async def test_a_wrong_declaration_is_not_made_by_a_stray_enter(hall, visit):
    table, tokens, view = await position(hall, "indian", lambda view: may("discard")(view) and not may("declare")(view))
    page = await sit_in(visit, table, tokens, view, DESKTOP)
    keys = Keys(page)
    await keys.select(view["hand"][0])

    await keys.press(choice(page, "declare"))
    await expect(page.get_by_role("dialog")).to_contain_text("costs 80 points")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert (await hall.view(table))["seq"] == view["seq"]

    await keys.press(choice(page, "declare"))
    await keys.press(page.get_by_role("button", name="Declare anyway"))
    assert (await next_entry(hall, view))["data"]["valid"] is False


async def test_cards_are_dragged_and_their_order_outlives_a_reload(hall, visit):
    table, tokens, view = await position(hall, "basic", may("draw"))
    page = await sit_in(visit, table, tokens, view, DESKTOP)
    await page.get_by_label("Sort your cards").select_option("rank")
    [cards] = await order_of(page)
    assert [card[0] for card in cards] == sorted((card[0] for card in cards), key="A23456789TJQK".index)

    await drag(page, held(page, cards[-1]), held(page, cards[0]))
    for card in cards[2:4]:
        await Keys(page).select(card)
    await page.keyboard.press("g")
    arranged = [cards[2:4], [cards[-1], *cards[:2], *cards[4:-1]]]
    assert await order_of(page) == arranged
    await page.reload()
    await shows(page, view["seq"])
    assert await order_of(page) == arranged

    await drag(page, page.locator(".stock .card"), held(page, cards[0]))
    await shows(page, view["seq"] + 1)
    await drag(page, held(page, cards[0]), page.locator(".pile"))
    await shows(page, view["seq"] + 2)
    drew, discarded = (await hall.log(table))[view["seq"] :]
    assert (drew["type"], discarded["data"]["card"]) == ("drew", cards[0])


async def test_a_double_tap_bets_and_does_not_also_raise(hall, visit):
    table, tokens, view = await position(hall, "vegas", may("bet"), seats=["Ann"])
    page = await sit_in(visit, table, tokens, view, PHONE)
    await page.get_by_label("Larger ante").tap()
    await page.get_by_label("Bonus bet", exact=True).fill("7")
    box = await choice(page, "bet").bounding_box()
    spot = {"x": box["x"] + box["width"] - 30, "y": box["y"] + 20, "button": "left"}
    browser = await page.context.new_cdp_session(page)
    began = await page.evaluate("Date.now() / 1000")

    for tap in (1, 2):  # stamped a tenth of a second apart, however slow this machine is
        for half in ("mousePressed", "mouseReleased"):
            stamp = {"type": half, "clickCount": tap, "timestamp": began + tap / 10}
            await browser.send("Input.dispatchMouseEvent", spot | stamp)
        await shows(page, view["seq"] + 1)

    await expect(choice(page, "raise")).to_have_text("Raise 20")
    assert [entry["data"] for entry in (await hall.log(table))[view["seq"] :]] == [{"seat": 0, "ante": 20, "bonus": 7}]


async def test_a_refusal_is_explained_and_resigning_asks_first(hall, visit):
    visit.expect_errors("409")
    table, tokens, view = await position(hall, "gin", may("pass"), clock={"turn": 600, "bank": 60})
    page = await sit_in(visit, table, tokens, view, PHONE)
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^(10:00|9:\d\d) \+ 1:00$"))

    await page.locator(".stock .card").tap()
    await expect(page.get_by_role("alert")).to_contain_text("upcard is on offer")
    await page.get_by_label("Menu").tap()
    await page.get_by_role("button", name="Resign…").tap()
    await page.get_by_role("button", name="Resign", exact=True).tap()

    assert (await next_entry(hall, view))["type"] == "resigned"
    await expect(page.get_by_role("dialog")).to_contain_text(f"{view['seats'][1 - view['seat']]['name']} won the match")


async def test_cards_and_turns_are_spoken_and_the_rules_are_a_tap_away(hall, visit):
    table, tokens, view = await position(hall, "gin", may("discard"), options={"oklahoma": True})
    waiting = await hall.view(table, tokens[1 - view["seat"]])
    page = await sit_in(visit, table, tokens, waiting, PHONE)
    named = page.get_by_role("toolbar", name="Your cards").get_by_role("button", name=re.compile(r"^\w+ of \w+s$"))
    await expect(named).to_have_count(len(waiting["hand"]))

    await hall.move(table, tokens[view["seat"]], view["seq"], view["legal"][-1])

    suit = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}[CARD.findall(view["legal"][-1])[0][1]]
    await expect(page.locator("[aria-live]")).to_have_text(re.compile(rf"discarded \w+ of {suit}.*Your turn"))
    await page.get_by_role("button", name="Rules").tap()
    await expect(page.get_by_role("dialog")).to_contain_text(
        re.compile("At this table:The value of the upcard is the knock limit.*What the games share", re.DOTALL)
    )
