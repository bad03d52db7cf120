"""House rules in the pages: choosing them, reading them, and playing with jokers."""

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.players import Thumb, held, next_entry, position, sit_in
from tests.web.test_moves import drag

pytestmark = browser_test

JOKERS = {"jokers": 2, "swap_jokers": True}


def pairs(view):
    """For each two cards that make a run of three with a joker, the moves that do so."""
    found = {}
    for move in view["legal"]:
        if move.startswith("meld") and "=" in move and len(move.split()) == 4:
            found.setdefault(tuple(card for card in move.split()[1:] if "=" not in card), []).append(move)
    return found


def pair_with(readings):
    return lambda view: next(((two, moves) for two, moves in pairs(view).items() if len(moves) == readings), None)


async def test_a_preset_is_told_before_sitting_and_in_the_rules_and_is_remembered(hall, visit):
    host = await visit("/", PHONE)
    form = host.get_by_role("article", name="500 Rum").get_by_role("button", name="With friends")
    await form.tap()
    await host.get_by_role("combobox", name="Rules").select_option(label="Family 500")
    await host.get_by_role("button", name="Open the table").tap()
    await host.get_by_role("button", name="Invite Player 2").tap()
    link, table = await host.get_by_label("Link", exact=True).input_value(), host.url.rpartition("/")[2]
    family = {"hand_size": 7, "jokers": 2, "values": "fives", "last_discard": "required"}
    assert (await hall.view(table))["options"].items() > family.items()

    friend = await visit(link, PHONE)
    await expect(friend.get_by_role("list", name="House rules").get_by_role("listitem")).to_have_count(4)
    await expect(friend.locator(".waiting")).to_contain_text("Each player is dealt 7 cards.")
    await expect(friend.get_by_label("Your name")).to_be_in_viewport(ratio=1)
    await expect(friend.get_by_role("button", name="Take my seat")).to_be_in_viewport(ratio=1)
    await friend.get_by_role("button", name="Rules").tap()
    rules = friend.get_by_role("dialog").locator("article")
    for told in ("dealt 7 cards", "5 when played below a two", "only by discarding", "needs two natural cards"):
        await expect(rules).to_contain_text(told)
    for usual in (
        "13 cards each",
        "10 cards each",
        "it scores 1,",
        "without a discard",
        "Where swaps",
        "an ace counts 1,",
    ):
        await expect(rules).not_to_contain_text(usual)

    await host.goto("/")
    await form.tap()
    await expect(host.get_by_role("combobox", name="Rules")).to_have_value("family")
    await host.get_by_text("House rules").tap()
    await host.get_by_role("combobox", name="Jokers").first.select_option("0")
    await expect(host.get_by_role("combobox", name="Rules")).to_have_value("own")


async def test_a_joker_in_doubt_is_asked_about_and_the_table_shows_the_answer(hall, visit):
    table, tokens, view = await position(hall, "500", pair_with(2), options=JOKERS)
    page, (two, moves) = await sit_in(visit, table, tokens, view, PHONE), pair_with(2)(view)

    await Thumb(page).make(f"meld {' '.join(two)} X", view)
    await expect(page.get_by_role("dialog", name="What does the joker stand for?").locator(".way")).to_have_count(2)
    await page.locator(".way").last.tap()

    assert (await next_entry(hall, view))["data"]["melds"] == [[*two, "X"]]
    rank, suit = next(move for move in moves if "=" in move.split()[-1])[-2:]
    await expect(page.locator(f".meld:last-child .joker.rank-{rank}.suit-{suit}")).to_be_visible()
    await expect(page.locator(".narration")).to_contain_text("You melded")


@pytest.mark.soak
async def test_a_joker_with_one_reading_is_not_asked_about(hall, visit):
    table, tokens, view = await position(hall, "500", pair_with(1), options=JOKERS)
    page, (two, _) = await sit_in(visit, table, tokens, view, PHONE), pair_with(1)(view)

    await Thumb(page).make(f"meld {' '.join(two)} X", view)

    assert sorted((await next_entry(hall, view))["data"]["melds"][0]) == sorted([*two, "X"])


def swap_in_a_run(view):
    swaps = [move for move in view["legal"] if move.startswith("swap")]
    return len(swaps) == 1 and swaps[0].replace("swap", "layoff") not in view["legal"] and swaps[0]


@pytest.mark.parametrize("device", [PHONE, pytest.param(DESKTOP, marks=pytest.mark.soak)], ids=["tap", "drag"])
async def test_a_swap_is_a_tap_or_a_drag(hall, visit, device):
    table, tokens, view = await position(hall, "500", swap_in_a_run, options=JOKERS)
    page, (_, card, _, on) = await sit_in(visit, table, tokens, view, device), swap_in_a_run(view).split()
    meld = page.locator(".meld").nth(int(on) - 1)

    await (meld.tap() if device is PHONE else drag(page, held(page, card), meld))

    entry = await next_entry(hall, view)
    assert (entry["type"], entry["data"]["card"]) == ("swapped", card)
    await expect(page.locator('.hand [data-card="X"]')).to_have_count(view["hand"].count("X") + 1)
    await expect(meld.locator(f'[data-card="{card}"]')).to_be_visible()
