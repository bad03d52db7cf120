"""Profiles and leaderboards. Each test has a server of its own, since it adds leaves whose games do not exist."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.hall import eventually, open_hall
from tests.moderation.operating import Operator
from tests.players.people import resign, seated
from tests.ratings.leaves import enter, match
from tests.ratings.scenes import beat, folded, get
from tests.web.accounts import Member, look_now, own_link
from tests.web.browser import PHONE, browser_test
from tests.web.directing import button, press

pytestmark = browser_test


@pytest_asyncio.fixture(loop_scope="session")
async def hall(tmp_path):
    async with open_hall(tmp_path, rate_limits=False) as opened:
        yield opened


async def rate(hall, *matches):
    backend = hall.context.backend
    await enter(backend.store, [match(*players, at=backend.now()) for players in matches])
    await folded(hall)

    async def is_counted():
        return (await get(hall, "/v1/ledger"))["matches"]

    await eventually(is_counted)


async def test_the_leaderboard_leads_to_a_profile_with_its_rating_record_and_games(hall, visit):
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    await rate(hall, *[(ann.id, bo.id)] * 7, *[(bo.id, ann.id)] * 3)
    table = await beat(hall, ann, bo)
    rating = (await get(hall, f"/v1/players/{ann.id}"))["ratings"]["gin"]

    page = await bo.visit(hall, visit, "/leaderboard")
    await expect(page.locator("tbody tr").first).to_have_text(f"1{ann.handle}{rating['score']}?11")
    await expect(page.locator("tr.own")).to_contain_text(bo.handle)
    await page.get_by_role("link", name=ann.handle).click()

    card = page.locator(".rating")
    await expect(card).to_contain_text(f"{rating['rating']}± {rating['deviation']}Provisional")
    await expect(card).to_contain_text("11 rated matches: 8 won, 3 lost")
    await expect(card.get_by_role("img")).to_have_accessible_name(re.compile(f" to {rating['rating']} on "))
    await expect(page.locator(".notice", has_text="You against")).to_contain_text("3 won, 8 lost")
    await expect(page.locator(".games-list li")).to_contain_text(
        f"Won Gin Rummy · Rated · Resigned · just nowv{bo.handle}"
    )
    await expect(page.get_by_role("link", name="Replay")).to_have_attribute("href", f"/tables/{table}/replay")
    await expect(page.get_by_text(ann.key.key)).to_be_hidden()


@pytest.mark.soak
async def test_games_come_a_page_at_a_time_and_by_game(hall, visit):
    ann = await Member.join(hall)
    page = await ann.visit(hall, visit, f"/players/{ann.handle.upper()}")
    await expect(page.locator("main")).to_contain_text("No games yet")
    await expect(page.locator("main")).to_contain_text("No rating yet")
    for _ in range(21):
        table, tokens = await seated(hall, [ann, "random"])
        await resign(hall, table, tokens[0])
    await seated(hall, [ann], "vegas")
    await page.reload()
    rows = page.locator(".games-list li")

    await expect(rows).to_have_count(20)
    await button(page, "Show more").dblclick()
    await expect(rows).to_have_count(22)
    await expect(button(page, "Show more")).to_have_count(0)
    await page.get_by_label("Game").select_option("basic")
    await expect(page.locator("main")).to_contain_text("No games of Rummy yet")
    await page.get_by_label("Game").select_option("vegas")
    await rows.get_by_role("link", name="Play").click()
    await expect(page.locator('[data-choice="bet"]')).to_be_visible()


@pytest.mark.soak
async def test_bots_have_their_own_board_and_beating_them_earns_no_place(hall, visit):
    ann, robot = await Member.join(hall), await Member.join(hall, "Robot", bot=True)
    backend = hall.context.backend
    leaves = [match(ann.id, robot.id, "greedy", at=backend.now(), robots=[robot.id])] * 10
    await enter(backend.store, leaves)
    await folded(hall)

    page = await ann.visit(hall, visit, "/leaderboard?game=gin")
    await expect(page.locator("#board")).to_contain_text("Nobody has a place at Gin Rummy yet")
    await expect(page.locator("#board")).to_contain_text("You need 10 more rated matches against people")
    await page.get_by_role("link", name="Bots").click()

    await expect(page.locator("tbody th")).to_have_text([f"{robot.handle}Bot", "Greedy bot"])


@pytest.mark.soak
async def test_a_guest_who_would_block_signs_up_first_and_anyone_can_report(hall, visit):
    bo = await Member.join(hall, "Bo")
    page = await visit(f"/players/{bo.id}", PHONE)
    await press(page, "Report")
    await page.get_by_label("What is wrong?").select_option(index=1)
    async with page.expect_response("**/v1/reports") as reported:
        await press(page, "Send the report")
    assert (await reported.value).ok
    assert (await reported.value).request.post_data_json["player"] == bo.id

    await press(page, "Block", "I have an account", "Make an account")
    await page.get_by_label("Handle").fill("Cy")
    await press(page, "Make my account", "Block")

    await expect(page.get_by_text("You have blocked this player")).to_be_visible()
    await own_link(page).click()
    await expect(button(page, f"Unblock {bo.handle}")).to_be_visible()


@pytest.mark.soak
async def test_a_suspended_device_is_told_and_profiles_say_suspended_or_closed(hall, visit):
    visit.expect_errors("status of 403")
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    page = await ann.visit(hall, visit, "/rules")
    await bo.post("/v1/account/close", {"login": bo.login})

    await Operator(hall).act("suspend", ann.id)
    await look_now(page)

    await expect(page.get_by_role("dialog")).to_contain_text(f"has suspended the account {ann.handle}")
    await press(page, "Go on as a guest")
    await expect(own_link(page)).to_have_text("Sign in")
    for member, words in ((ann, "has suspended this account"), (bo, "has been closed")):
        await page.goto(f"/players/{member.id}")
        await expect(page.locator("#profile")).to_contain_text(words)
