"""Watching, the overlay, the replay and the audit."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, HOSTILE_NAME, PHONE, browser_test, require_no_sideways_scrolling
from tests.web.players import may, position, shows

pytestmark = browser_test


async def finished(hall, rules, names, **options):
    table = (await hall.create(rules, [{"name": name, "bot": "greedy"} for name in names], options=options))["id"]
    return table, await hall.until(table, lambda view: view["status"] == "ended")


async def cards_of(page, seat):
    shown = page.locator(f'[data-place="seat-{seat}"] [data-card]')
    return sorted(await shown.evaluate_all("(cards) => cards.map((card) => card.dataset.card)"))


@pytest.mark.parametrize(("motion", "flies"), [("reduce", False), ("no-preference", True)])
async def test_a_spectator_follows_the_play_and_sees_no_hand(hall, visit, motion, flies):
    table, tokens, view = await position(hall, "500", may("discard"), seats=[f"Player {n}" for n in range(8)])
    page = await visit(f"/tables/{table}", PHONE, reduced_motion=motion)
    await shows(page, view["seq"])
    await page.evaluate("new MutationObserver(() => { window.flew = true }).observe(document.body, {childList: true})")

    await hall.move(table, tokens[view["seat"]], view["seq"], view["legal"][-1])

    await expect(page.locator(".pile .card").last).to_have_attribute("data-card", view["legal"][-1].split()[1])
    await expect(page.locator(".ticker")).to_contain_text(re.compile(f"Player {view['seat']} .*discarded"))
    await expect(page.locator(".seat.to-move")).to_contain_text(f"Player {(view['seat'] + 1) % 8}")
    await expect(page.locator(".seat [data-card]")).to_have_count(0)
    assert await page.evaluate("window.flew ?? false") == flies


async def test_a_score_sheet_never_hides_the_next_hand_from_a_spectator(hall, visit):
    table, tokens = await hall.seated("vegas", ["Ann"], options={"max_hands": 2})
    page = await visit(f"/tables/{table}/watch", DESKTOP)
    await shows(page, 1)
    await page.clock.install()

    view = await hall.play(table, tokens, until=lambda view: view["hand_number"] == 2)
    await shows(page, view["seq"])
    await page.clock.run_for(5_000)

    assert await page.get_by_role("dialog").count() == 0
    await hall.play(table, tokens)
    await expect(page.get_by_role("dialog")).to_contain_text("Hand 2")


async def test_the_overlay_is_transparent_and_shows_a_hand_only_once_it_is_scored(hall, visit):
    table, tokens, view = await position(hall, "gin", may("pass"))
    page = await visit(f"/tables/{table}/overlay?delay=0", {"viewport": {"width": 1920, "height": 1080}})
    await expect(page.locator(".ticker")).to_contain_text("Waiting for the hand in play to be scored")
    await expect(page.locator("[data-card]")).to_have_count(0)
    colours = "[document.documentElement, document.body].map((box) => getComputedStyle(box).backgroundColor)"
    assert await page.evaluate(colours) == ["rgba(0, 0, 0, 0)"] * 2

    await hall.move(table, tokens[view["seat"]], view["seq"], "resign")

    await expect(page.locator(".seat [data-card]")).to_have_count(20)
    assert await cards_of(page, view["seat"]) == sorted(view["hand"])
    await page.goto(f"/tables/{table}/watch?delay=0")
    await expect(page.locator(".seat [data-card]")).to_have_count(20)


async def test_a_replay_is_scrubbed_stepped_played_and_linked(hall, visit):
    table, last = await finished(hall, "gin", ["Ann", "Bo"], max_hands=3, target=1000)
    deals = [entry["seq"] for entry in await hall.log(table) if entry["type"] == "dealt"]
    page = await visit(f"/tables/{table}/replay", DESKTOP)
    await shows(page, deals[0])

    async def stands_at(seq):
        await expect(page.locator("#table")).to_have_attribute("data-seq", str(seq))
        return [sorted(hand) for hand in (await hall.view(table, at=seq))["exposed"]["hands"]]

    box = await page.get_by_label("Position").bounding_box()
    await page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
    await page.mouse.down()
    await page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=5)
    await page.mouse.up()
    await stands_at(last["seq"])
    await page.get_by_label("Hand", exact=True).select_option("2")
    await stands_at(deals[1])
    await page.get_by_label("Step forward").click()
    await page.keyboard.press("ArrowRight")
    hands = await stands_at(deals[1] + 2)
    assert [await cards_of(page, seat) for seat in (0, 1)] == hands

    await page.get_by_label("Point of view").select_option(label="As Bo")
    await page.wait_for_url(f"**/replay?at={deals[1] + 2}&seat=1")
    await page.reload()
    await stands_at(deals[1] + 2)
    assert [await cards_of(page, seat) for seat in (0, 1)] == [[], hands[1]]
    await expect(page.locator(".chart polyline")).to_have_count(2)
    await page.get_by_label("Speed").select_option("4")
    await page.get_by_label("Play", exact=True).click()
    await shows(page, deals[1] + 4)


async def test_a_face_up_hand_shows_its_melds_then_its_deadwood_and_the_count(hall, visit):
    table, _ = await finished(hall, "gin", ["Ann", "Bo"], max_hands=6, target=1000)
    log = await hall.log(table)
    seq = next(entry["seq"] for entry in log if entry["type"] == "knocked") - 1
    arrangements = (await hall.view(table, at=seq))["arrangements"]
    assert any(best["melds"] for best in arrangements)
    page = await visit(f"/tables/{table}/replay?at={seq}", PHONE)
    await shows(page, seq)
    for seat, best in enumerate(arrangements):
        box = page.locator(f'[data-place="seat-{seat}"]')
        laid = await box.locator(".run > *").evaluate_all(
            """(all) => all.map((each) => {
                const apart = each.offsetLeft >= each.previousSibling?.offsetLeft + each.offsetWidth;
                return (apart ? "," : "") + each.dataset.card;
            })"""
        )
        groups = [group.split() for group in " ".join(laid).split(",")]
        assert groups[: len(best["melds"])] == best["melds"]
        assert sorted(card for group in groups[len(best["melds"]) :] for card in group) == sorted(best["deadwood"])
        await expect(box.locator(".tally")).to_have_text(f"Deadwood {best['count']}")


async def test_every_rank_of_six_indian_hands_can_be_read_on_a_phone(hall, visit):
    table, last = await finished(hall, "indian", [f"Player {n}" for n in range(6)], max_hands=1, max_turns=10)
    page = await visit(f"/tables/{table}/replay?at={last['seq']}", PHONE)
    await shows(page, last["seq"])
    uncovered = """(ranks) => ranks.map((rank) =>
        rank.parentNode.nextSibling.getBoundingClientRect().left - rank.getBoundingClientRect().right)"""

    spare = await page.locator(".seat .rank-T:not(:last-child) > b, .seat .rank-Q:not(:last-child) > b").evaluate_all(
        uncovered
    )

    assert min(spare) >= 0


async def test_a_log_or_a_record_is_opened_from_a_file(hall, visit):
    visit.expect_errors("400")
    table, _ = await finished(hall, "indian", ["Ann", "Bo", "Cy"], max_hands=1)
    page = await visit("/replay", PHONE)

    async def choose(name, content):
        await page.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "", "buffer": content})

    await choose("typo.rummy", b"rules: gin\nplayers: Ann\n")
    await expect(page.get_by_role("alert")).to_contain_text(re.compile("typo.rummy cannot be shown.*line 2", re.I))
    for export in ("record", "log"):
        await choose(export, (await hall.http.get(f"/v1/tables/{table}/{export}")).content)
        await expect(page.locator(".seat [data-card]")).to_have_count(3 * 13)
        await page.reload()


async def test_a_hostile_name_is_text_on_every_page_and_a_long_one_breaks_none(hall, visit):
    table, _ = await finished(hall, "basic", [HOSTILE_NAME, "W" * 60], max_hands=1)
    seating = await hall.create("gin", [HOSTILE_NAME, "W" * 60])
    await hall.turn(*await hall.seated("gin", [HOSTILE_NAME, "W" * 60]))  # for the lobby, which lists tables in play
    page = await visit(f"/tables/{table}/audit", PHONE)
    await expect(page.get_by_role("status")).to_contain_text("Verified")
    await expect(page.locator("pre")).to_have_text(f"meldhall verify {table}.bundle.jsonl --key {hall.context.key}")

    parts = [f"/tables/{table}/{part}" for part in ("audit", "watch", "replay?at=9", "overlay")]
    for path in (*parts, "/", seating["seats"][0]["link"]):
        await page.goto(path)
        await expect(page.get_by_text(HOSTILE_NAME).first).to_be_visible()
        await expect(page.locator('img[src="x"]')).to_have_count(0)
        await require_no_sideways_scrolling(page)
