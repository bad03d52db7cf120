"""The pack, the sounds and the motion of a table, the tips of a first game, and the last sheet's main button."""

import pytest
from playwright.async_api import expect

from meldhall.rules import GAMES
from tests.web.accounts import Member
from tests.web.browser import DESKTOP, PHONE, browser_test
from tests.web.directing import press
from tests.web.players import Thumb, choice, may, position, sensible_move, shows, sit_in

pytestmark = browser_test

# Notes what the page plays and throws. The turn's chime has two notes of its own.
SENSES = """
    window.sensed = [];
    for (const [kind, name] of [[AudioBufferSourceNode, "swish"], [OscillatorNode, "note"]]) {
        const start = kind.prototype.start;
        kind.prototype.start = function (at) { sensed.push(name); start.call(this, at); };
    }
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...how) {
        sensed.push(this.closest(".cheer") ? "cheer" : this.classList[0]);
        return animate.apply(this, how);
    };
"""


async def sensing(visit, table, tokens, view, **settings):
    page = await visit("about:blank", PHONE, **settings)
    await page.add_init_script(SENSES)
    await page.goto(f"/tables/{table}#{tokens[view['seat']]}")
    await shows(page, view["seq"])
    return page


async def senses(page, *names):
    await page.wait_for_function("(names) => names.every((name) => sensed.includes(name))", arg=list(names))
    await page.evaluate("sensed.length = 0")


async def colours(page, place):
    return await page.locator(place).evaluate_all(
        "(cards) => new Set(cards.map((c) => getComputedStyle(c).color)).size"
    )


async def test_four_colours_are_remembered_and_go_into_an_overlays_address(hall, visit):
    page = await sit_in(visit, *await position(hall, "gin", may("discard")), DESKTOP)
    await press(page, "Menu", "Cards and sound")
    assert await colours(page, ".sample .card") == 2

    await page.get_by_label("Four colours").check()

    assert await colours(page, ".sample .card") == 4
    await page.reload()
    await press(page, "Menu", "Put it on a stream")
    overlay = await visit(await page.get_by_role("dialog").get_by_label("Overlay").input_value())
    await expect(overlay.locator("html.four-colours .pile .card").last).to_be_attached()


async def test_a_meld_glows_and_sounds_and_the_sounds_can_be_turned_off(hall, visit):
    def may_meld_and_go_on(view):
        return may("meld")(view) and len(view["hand"]) > 8 and len(sensible_move(view).split()) < 6

    table, tokens, view = await position(hall, "basic", may_meld_and_go_on)
    page = await sensing(visit, table, tokens, view, reduced_motion="no-preference")

    await Thumb(page).make(sensible_move(view), view)
    await senses(page, "note", "meld")

    await press(page, "Menu", "Cards and sound")
    await page.get_by_label("Card sounds").uncheck()
    view = await hall.view(table, tokens[view["seat"]])
    thrown = next(move for move in view["legal"] if move.startswith("discard"))
    await shows(page, (await hall.move(table, tokens[view["seat"]], view["seq"], thrown)).json()["seq"])
    assert set(await page.evaluate("sensed")) & {"flying", "swish", "note"} == {"flying"}


@pytest.mark.parametrize(("motion", "moving"), [("no-preference", True), ("reduce", False)])
async def test_a_win_is_cheered_and_the_next_deal_heard_with_motion_only_if_wanted(hall, visit, motion, moving):
    def wins(view):
        return may("knock")(view) and view["arrangement"]["count"] < 12

    while True:  # a knock may be undercut
        table, tokens, view = await position(hall, "gin", wins, options={"target": 1000}, pace={"hand": 1})
        page = await sensing(visit, table, tokens, view, reduced_motion=motion)
        await choice(page, "knock").tap()
        later = await hall.until(table, lambda later, hand=view["hand_number"]: later["hand_number"] > hand)
        if later["score"]["winner"] == view["seat"]:
            break

    await page.wait_for_function("() => sensed.filter((name) => name === 'swish').length >= 10")
    sensed = await page.evaluate("sensed")
    assert sensed.count("note") >= 4
    assert ("cheer" in sensed, sensed.count("flying") > 10) == (moving, moving)
    await expect(page.locator(".cheer, .flying")).to_have_count(0)


async def test_a_tip_stays_until_it_is_acted_on_and_is_not_given_again(hall, visit):
    def may_pick_up(view):
        return {"draw", "take"} <= set(view["legal"])

    page = await sit_in(visit, *await position(hall, "gin", may_pick_up), PHONE)
    tip = page.get_by_role("note", name="Tip")
    await expect(tip).to_contain_text("Collect sets")
    await page.reload()
    await expect(tip).to_contain_text("Collect sets")

    await choice(page, "draw").tap()

    await expect(tip).to_contain_text("deadwood")  # in either tip that can follow
    for rules, told in [("gin", "Take the face-up card only"), ("basic", "Collect sets")]:
        table, tokens, view = await position(hall, rules, may_pick_up)
        await page.goto(f"/tables/{table}#{tokens[view['seat']]}")
        await expect(tip).to_contain_text(told)

    await press(page, "No tips")
    await expect(tip).to_have_count(0)
    await press(page, "Menu", "Cards and sound")
    await page.get_by_label("Tips").check()
    await page.get_by_label("Close").tap()
    await expect(tip).to_contain_text("Collect sets")


@pytest.mark.soak
@pytest.mark.parametrize("rules", GAMES)
async def test_every_game_has_a_first_tip_and_no_jargon_behind_its_shield(hall, visit, rules):
    page = await sit_in(visit, *await position(hall, rules, lambda view: view["legal"]), PHONE)

    await expect(page.get_by_role("note", name="Tip")).to_be_in_viewport(ratio=1)
    await expect(page.locator(".actions")).to_be_in_viewport(ratio=1)
    await page.get_by_label("Fair deal").tap()
    await expect(page.get_by_role("dialog")).to_contain_text("has not been altered")
    await expect(page.locator("body")).not_to_contain_text("hash")


async def test_the_last_sheet_leads_a_player_to_play_and_a_spectator_to_watch(hall, visit):
    table, tokens = await hall.seated("vegas", ["Ann"], options={"max_hands": 1})
    await hall.play(table, tokens)

    for address, main in [(f"#{tokens[0]}", "Play again"), ("/watch", "Watch another game")]:
        page = await visit(f"/tables/{table}{address}", PHONE)
        await expect(page.locator("dialog footer .primary")).to_have_text([main])
        await expect(page.locator("dialog footer .primary")).to_be_focused()


@pytest.mark.soak
async def test_the_word_guest_does_not_cut_a_name_short_on_a_sheet(hall, visit):
    table, tokens = await hall.seated("vegas", ["Grandad"], options={"max_hands": 1})
    await hall.play(table, tokens)

    page = await (await Member.join(hall)).visit(hall, visit, f"/tables/{table}/watch")

    await expect(page.locator(".line .tagged > .badge")).to_have_text("Guest")
    assert await page.locator(".line .tagged > .name").evaluate("(name) => name.scrollWidth <= name.clientWidth")


@pytest.mark.soak
async def test_back_from_a_rematch_leads_to_it_again_until_it_is_over(hall, visit):
    table, tokens = await hall.seated("vegas", ["Ann"], options={"max_hands": 1})
    await hall.play(table, tokens)
    page = await visit(f"/tables/{table}#{tokens[0]}", PHONE)
    main = page.locator("dialog footer .primary")
    await main.tap()
    await expect(choice(page, "bet")).to_be_visible()
    rematch = page.url

    await page.go_back()

    await expect(main).to_have_text("Back to the rematch")
    await main.tap()
    await choice(page, "bet").tap()
    assert page.url == rematch
    await choice(page, "raise").tap()
    await expect(main).to_have_text("Play again")
    await page.goto(f"/tables/{table}")
    await expect(main).to_have_text("Play again")
