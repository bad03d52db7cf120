"""A table between friends: its host, its invitations, and a seat that is played from elsewhere."""

import re
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from meldhall.system.clocks import wall_clock
from tests.hall import open_hall
from tests.web.browser import INSECURE_HOST, PHONE, browser_test
from tests.web.directing import press, shared_link
from tests.web.players import choice, may, position, seat_token, shows, sit_in
from tests.web.shield import betting, seated, shield

pytestmark = browser_test


async def hosted(visit, game="Gin Rummy", friends=("Bo",), clock=0):
    """Ann's page at a new table, that table, and the first friend's link."""
    host = await visit("/", PHONE)
    await host.get_by_role("article", name=game).get_by_role("button", name="With friends").tap()
    await host.get_by_label("Your name").fill("Ann")
    for number, name in enumerate(friends, 2):
        if number > 2:
            await press(host, "Add a player")
        await host.get_by_label(f"Name of player {number}").fill(name)
    await host.get_by_label(re.compile("^Clock")).select_option(index=clock)
    await press(host, "Open the table", f"Invite {friends[0]}")
    return host, host.url.rpartition("/")[2], await shared_link(host)


@pytest.mark.soak
async def test_the_friend_is_told_for_whom_the_deal_waits_and_any_page_of_the_hosts_lets_it_go_on(hall, visit):
    host, table, link = await hosted(visit, clock=3)
    await host.goto("about:blank")
    friend = await visit(link, PHONE)
    await expect(friend.locator(".terms")).to_have_text("Clock: 2 min a turn, 5 min spare")
    await press(friend, "Take my seat as Bo")
    await expect(friend.locator(".waiting")).to_contain_text("Waiting for Ann to shuffle.")

    await host.goto("/rules")

    await expect(friend.locator(".hand .card")).to_have_count(10)
    assert [seat["entropy"] for seat in (await hall.view(table))["seats"]] == ["revealed", "revealed"]
    await host.get_by_role("link", name=re.compile("^Your (turn|table is ready)")).tap()
    await expect(shield(host)).to_have_class(re.compile("good"))


async def test_a_host_who_opens_the_friends_link_keeps_their_seat(hall, visit):
    host, table, link = await hosted(visit)
    tab = await host.context.new_page()
    await tab.goto(link)
    await expect(tab.get_by_role("alert")).to_have_text("You are seated as Ann. This link is for Bo to open.")

    await press(tab, "Play as Bo here too")
    await expect(tab.locator(".hand .card")).to_have_count(10)
    await tab.goto("/")
    await expect(tab.locator("#yours .listing")).to_have_count(2)
    for address, seat in (f"/tables/{table}", 0), (f"/tables/{table}?as=1", 1):
        await tab.goto(address)
        await expect(tab.locator(".hand .card")).to_have_count(10)
        assert await tab.evaluate("history.state.seat") == seat


async def test_the_wrong_person_is_replaced_and_the_table_cancelled(hall, visit):
    host, table, old = await hosted(visit, "Indian Rummy", ("Bo", "Cy"))
    wrong = await seated(visit, old)
    await expect(host.locator(".waiting")).to_contain_text("Seated")

    await press(host, "Replace the invitation of Bo", "Replace it")
    new = await shared_link(host)
    await expect(wrong.get_by_role("alert")).to_contain_text("The host has replaced this link")
    await expect((await visit(old, PHONE)).get_by_role("alert")).to_contain_text("replaced this invitation")
    await wrong.goto(new)  # the same browser may be the right one after all
    await press(wrong, "Take my seat as Bo")
    await expect(host.locator(".waiting")).to_contain_text("Waiting for Cy to sit down.")

    await press(host, "Cancel the table…", "Cancel the table")
    await host.wait_for_url(f"{hall.url}/")
    await expect(wrong.get_by_role("dialog")).to_contain_text("The host cancelled it")
    assert (await hall.view(table))["status"] == "ended"


@pytest.mark.soak
async def test_a_host_starts_again_when_the_wrong_person_has_been_dealt_in(hall, visit):
    host, table, link = await hosted(visit)
    await seated(visit, link)
    await expect(host.locator(".hand .card")).to_have_count(10)

    await press(host, "Menu", "Wrong person? Start again…", "Start again", "Invite Bo")

    assert table not in await shared_link(host)
    assert (await hall.view(table))["ruling"]["type"] == "annulled"


async def test_a_link_that_was_cut_short_says_so_before_any_tap(hall, visit):
    link = (await hall.create())["seats"][0]["link"]
    page = await visit("/rules", PHONE)
    for cut in (link[:-3], link[:-26], link[:-40]):
        await page.goto("/rules")
        await page.goto(cut)
        await expect(page.get_by_role("alert")).to_contain_text("cut short")
        await expect(page.get_by_role("button", name="Take my seat")).to_have_count(0)


async def test_no_bot_is_given_the_players_own_name(visit):
    page = await visit("/", PHONE)
    await page.get_by_role("button", name="Play a bot").first.tap()

    await page.get_by_label("Your name").fill("ada ")

    await expect(page.get_by_label("Name of player 2")).to_have_attribute("placeholder", "Basil")


async def test_an_unsigned_move_sent_from_elsewhere_is_marked_and_turns_the_shield_red(hall, visit):
    page, table = await betting(hall, visit, INSECURE_HOST)
    await choice(page, "bet").tap()
    await expect(choice(page, "fold")).to_be_visible()
    await page.reload()
    await expect(shield(page)).to_have_class(re.compile("warn"))

    await hall.move(table, await seat_token(page, table), (await hall.view(table))["seq"], "fold")

    await page.get_by_role("dialog").get_by_label("Close").tap()
    for _ in range(2):
        await expect(page.locator(".notices")).to_contain_text("1 unsigned move in your seat did not come from")
        await expect(shield(page)).to_have_class(re.compile("bad"))
        await expect(page.locator(".narration")).to_contain_text(re.compile("from another device, folded.*You bet"))
        await page.reload()
    await press(page, "That was me")
    await expect(shield(page)).to_have_class(re.compile("warn"))


async def test_the_referees_moves_after_a_time_out_are_not_taken_for_a_strangers(hall, visit):
    created = await hall.create("basic", ["Bo", {"name": "Cy", "bot": "random"}], clock={"turn": 1})
    page = await seated(visit, created["seats"][0]["link"])

    await shows(page, (await hall.until(created["id"], lambda view: view["status"] == "ended"))["seq"])

    await expect(page.locator(".narration")).to_contain_text("You ran out of time, resigned")
    await expect(shield(page)).to_have_class(re.compile("good"))


async def test_a_player_resigns_while_their_move_is_on_its_way_and_the_table_moves_on(hall, visit):
    table, tokens, view = await position(hall, "basic", may("draw"))
    page = await sit_in(visit, table, tokens, view, PHONE)

    async def overtake(route):
        if route.request.post_data_json["move"] == "resign":
            await hall.move(table, tokens[view["seat"]], view["seq"], "take")
            await route.continue_()

    await page.route("**/moves", overtake)
    await choice(page, "draw").tap()
    await press(page, "Menu", "Resign…", "Resign")

    assert (await hall.until(table, lambda later: later["status"] == "ended"))["seats"][view["seat"]]["left"]


async def test_a_table_without_a_clock_warns_before_it_is_abandoned(visit, tmp_path):
    clock = SimpleNamespace(now=wall_clock())
    async with open_hall(tmp_path, now=lambda: clock.now) as hall:
        table, tokens, view = await position(hall, "basic", may("draw"))
        clock.now += 21 * 3_600_000 - 600_000

        page = await visit(f"{hall.url}/tables/{table}#{tokens[view['seat']]}", PHONE)
        await expect(page.locator(".notices .notice")).to_have_text("Unless you move, this table is abandoned in 3 h.")
        await page.goto(hall.url)
        await expect(page.locator(".call")).to_contain_text("Abandoned in 3 h")
        await expect(page.locator("#yours")).to_contain_text("Abandoned in 3 h")
        await page.close()
