"""Cards fill the room that there is, and each can still be read."""

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, PHONE, SIDEWAYS, browser_test
from tests.web.players import may, position, shows, sit_in

pytestmark = browser_test

WIDTH = "(card) => card.offsetWidth"
UNREADABLE = """(ranks) => ranks.filter((rank) => {
    const { x, y, width, height } = rank.getBoundingClientRect();
    return !rank.parentNode.contains(document.elementFromPoint(x + width * 0.7, y + height / 2));
}).map((rank) => rank.parentNode.dataset.card)"""


async def replay_of(hall, visit, rules, players, device):
    """At the deal of a match that is over."""
    bots = [{"name": f"Bot {number}", "bot": "greedy"} for number in range(players)]
    table = (await hall.create(rules, bots, options={"max_hands": 1, "max_turns": 12}))["id"]
    await hall.until(table, lambda view: view["status"] == "ended")
    dealt = next(entry["seq"] for entry in await hall.log(table) if entry["type"] == "dealt")
    page = await visit(f"/tables/{table}/replay?at={dealt}", device)
    await shows(page, dealt)
    return page


@pytest.mark.parametrize(
    ("rules", "players", "device", "least"),
    [
        ("gin", 2, DESKTOP, 80),
        pytest.param("indian", 6, PHONE, 24, marks=pytest.mark.soak),
        pytest.param("gin", 2, PHONE, 38, marks=pytest.mark.soak),
        pytest.param("gin", 2, SIDEWAYS, 32, marks=pytest.mark.soak),
        pytest.param("basic", 4, DESKTOP, 64, marks=pytest.mark.soak),
        pytest.param("indian", 6, DESKTOP, 38, marks=pytest.mark.soak),
    ],
)
async def test_face_up_hands_are_large_and_every_rank_shows(hall, visit, rules, players, device, least):
    page = await replay_of(hall, visit, rules, players, device)

    await expect(page.locator(".seat.open")).to_have_count(players)
    assert await page.locator(".seat .card").first.evaluate(WIDTH) >= least
    assert await page.locator(".seat .card > b").evaluate_all(UNREADABLE) == []
    await expect(page.locator(".pile .card").last).to_be_in_viewport(ratio=1)
    await expect(page.get_by_label("Step forward")).to_be_in_viewport(ratio=1)


async def test_face_up_cards_keep_their_size_through_a_turn_and_follow_the_window(hall, visit):
    page = await replay_of(hall, visit, "gin", 2, DESKTOP)
    card, seq = page.locator(".seat .card").first, int(await page.locator("#table").get_attribute("data-seq"))
    at_first = await card.evaluate(WIDTH)

    for step in range(1, 4):
        await page.get_by_label("Step forward").click()
        await shows(page, seq + step)
        assert await card.evaluate(WIDTH) == at_first

    await page.set_viewport_size({"width": 1920, "height": 1080})
    await page.wait_for_function("(old) => document.querySelector('.seat .card').offsetWidth > old * 1.3", arg=at_first)


@pytest.mark.soak
async def test_a_tip_and_a_large_hand_leave_the_melds_in_sight(hall, visit):
    def is_crowded(view):
        laid = sum(len(meld) for meld in view["board"]["melds"])
        return may("discard")(view) and len(view["hand"]) == 14 and 12 <= laid <= 18

    crowded = await position(hall, "500", is_crowded, ("Mum", "Grandad", "Alexandra"), options={"hand_size": 13})
    page = await sit_in(visit, *crowded, PHONE)

    for size in (PHONE["viewport"], {"width": 360, "height": 600}, {"width": 640, "height": 360}):
        await page.set_viewport_size(size)
        for shown in (page.get_by_role("note", name="Tip"), page.locator(".pile"), page.locator(".meld").last):
            await expect(shown).to_be_in_viewport(ratio=0.99)
        await expect(page.locator(".actions")).to_be_in_viewport(ratio=0.99)


@pytest.mark.soak
async def test_a_clock_does_not_push_a_count_under_the_cards(hall, visit):
    table, tokens, view = await position(hall, "gin", may("pass"), clock={"turn": 45, "bank": 120})
    await hall.move(table, tokens[view["seat"]], view["seq"], "resign")
    page = await visit(f"/tables/{table}/replay?at={view['seq']}&analysis=on", DESKTOP)
    await expect(page.locator(".win-curve")).to_be_visible()

    plate = page.locator(".beside .who:has(.clock):has(.tally)")
    assert await plate.evaluate("(plate) => plate.scrollWidth <= plate.clientWidth")


@pytest.mark.soak
async def test_a_long_name_does_not_squeeze_the_number_of_the_hand(hall, visit):
    table, tokens = await hall.seated("vegas", ["Alexandra-Marie"], options={"max_hands": 1})
    await hall.play(table, tokens)
    page = await visit(f"/tables/{table}/replay", DESKTOP)
    hand = page.get_by_label("Hand", exact=True)
    await expect(page.get_by_role("button", name="Analyse")).to_be_visible()
    with_room = await hand.evaluate(WIDTH)

    await page.set_viewport_size(PHONE["viewport"])

    assert await hand.evaluate(WIDTH) == with_room


async def test_a_court_card_has_its_picture(hall, visit):
    def holds_a_king(view):
        return may("discard")(view) and any(card[0] == "K" for card in view["hand"])

    page = await sit_in(visit, *await position(hall, "gin", holds_a_king), PHONE)

    drawn = await page.locator(".hand .rank-K").first.evaluate(
        """async (card) => {
            const picture = new Image();
            picture.src = /url\\("(.*?)"\\)/.exec(getComputedStyle(card, "::after").backgroundImage)[1];
            await picture.decode();
            return picture.src;
        }"""
    )

    assert drawn.endswith("/courts/king.svg")
