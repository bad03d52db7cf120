"""Seeks, challenges and phrases, in the pages."""

import re

import pytest
from playwright.async_api import expect

from meldhall.seeks import seating
from tests.hall import eventually, open_hall
from tests.players.people import Person, Seek
from tests.web.accounts import Member, look_now, new_handle
from tests.web.browser import HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import button, press
from tests.web.seeking import dealt, seek, sheet, waiting

pytestmark = browser_test


async def seek_other_than(hall, earlier=None):
    async def look():
        return next((each for each in await waiting(hall) if each != earlier), None)

    return await eventually(look)


@pytest.mark.soak
async def test_a_seek_ends_with_its_page_outlasts_a_lapse_and_an_absentee_and_is_offered_a_bot(
    tmp_path, visit, monkeypatch
):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        page = await visit(hall.url, PHONE)
        async with page.expect_request(re.compile(r"/v1/seeks/.*\?wait=")):  # only then has it the token to cancel with
            await seek(page, name=HOSTILE_NAME)
        await seek_other_than(hall)
        await page.reload()

        async def nobody_waits():
            return not await waiting(hall)

        await eventually(nobody_waits, seconds=20)  # sooner than it would lapse
        await seek(page)
        first = await seek_other_than(hall)
        assert first["name"] == HOSTILE_NAME

        seeks = hall.node.backend.store.seeks
        await seeks.end([each.id for each in await seeks.waiting("kind", "open", hall.node.backend.now(), 10)], "gone")
        await look_now(page)
        await seek_other_than(hall, first)
        await expect(sheet(page)).to_contain_text("Looking for an opponent")

        monkeypatch.setattr(seating, "TIME_TO_SIT", 6)
        absentee = await Person(hall.http, "Absentee").seek()
        await absentee.until("matched")
        await expect(sheet(page)).to_contain_text("Waiting for Absentee to sit down")
        monkeypatch.undo()
        await expect(sheet(page)).to_contain_text("Your search goes on")

        await page.evaluate("() => { const now = Date.now; Date.now = () => now() + 10_000 }")
        await press(page, "Greedy bot")
        view = await hall.view(await dealt(page))
        assert {(each["name"] == HOSTILE_NAME, each["bot"]) for each in view["seats"]} == {
            (True, None),
            (False, "greedy"),
        }
        assert "Greedy bot" in [each["name"] for each in view["seats"]]  # as its button called it
        await page.close()


async def test_a_challenge_is_declined_and_then_accepted_and_phrases_can_be_muted(hall, visit):
    ann, bo = await Member.join(hall), await Member.join(hall, "Bo")
    page = await ann.visit(hall, visit, f"/players/{bo.id}")
    await press(page, "Challenge", "Send the challenge")

    async def challenges():
        return (await bo.get("/v1/account/holdings"))["challenges"]

    [offer] = await eventually(challenges)
    assert (offer["name"], offer["rated"]) == (ann.handle, True)
    await bo.post(f"/v1/challenges/{offer['id']}/decline")
    await expect(sheet(page)).to_contain_text(f"{bo.handle} has declined")

    made = await bo.post("/v1/challenges", {"player": ann.id, "rules": "gin"})
    await look_now(page)
    await expect(page.get_by_label("A challenge")).to_contain_text(bo.handle)
    await press(page, "Accept")
    table, token = await Seek(bo, **made).sit()
    assert await dealt(page) == table

    await press(page, "Say something")
    await hall.post(table, "phrases", token, {"phrase": "good_luck"})
    await expect(page.locator(".seat .said")).to_have_text("Good luck")
    await press(page, "Mute")
    await hall.post(table, "phrases", token, {"phrase": "good_game"})
    await press(page, "Say something", "Thank you")
    await page.get_by_text("You: Thank you").first.wait_for()
    assert await page.locator(".said").all_inner_texts() == ["You: Thank you"]


async def test_a_friends_table_is_unlisted_and_the_friend_gives_their_own_name(hall, visit):
    page, name = await visit("/", PHONE), new_handle("Cy")
    await page.locator('[data-game="gin"][data-against="friend"]').tap()
    await press(page, "Open the table")
    await expect(page.get_by_text("Unlisted: only those who have a link")).to_be_visible()
    assert (await hall.view(page.url.rpartition("/")[2]))["unlisted"]

    created = await hall.create("gin", ["Player 1", "Bo"])
    await page.goto(created["seats"][0]["link"])
    await page.get_by_label("Your name").fill(name)
    await press(page, f"Take my seat as {name}")
    await hall.until(created["id"], lambda view: view["seats"][0]["name"] == name)


@pytest.mark.soak
async def test_a_server_whose_operator_opens_the_tables_offers_no_seek_but_a_rated_tournament(tmp_path, visit):
    async with open_hall(tmp_path, open_tables=False) as hall:
        page = await visit(hall.url, PHONE)
        await expect(button(page, "With friends").first).to_be_visible()
        await expect(button(page, "Play Gin Rummy").or_(button(page, "Challenge a player"))).to_have_count(0)

        await page.goto(f"{hall.url}/tournaments/new#{hall.operator}")
        await page.get_by_label("Name", exact=True).fill("Ladder")
        for tick in ("Unlisted", "Seed by the server", "Rated"):
            await page.get_by_role("checkbox", name=re.compile(f"^{tick}")).check()
        await press(page, "Create the tournament")
        await page.wait_for_url("**/direct*")
        path = page.url.removeprefix(hall.url).partition("/direct")[0]
        plan = (await hall.http.get(f"/v1{path}")).json()["plan"]
        assert [bool(plan.get(each)) for each in ("rated", "server_ratings", "unlisted")] == [True, True, False]
        await page.close()
