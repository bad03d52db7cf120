"""Getting a seat, the fair-deal ceremony, and keeping the seat on a bad connection."""

import asyncio
import json
import re
import subprocess
import sys

import pytest
from playwright.async_api import expect

from tests.infra.relay import Relay
from tests.web.browser import DESKTOP, INSECURE_HOST, PHONE, browser_test
from tests.web.players import choice, may, position, shows
from tests.web.shield import save_bundle, signers

pytestmark = browser_test

AGAINST_A_BOT = ["Ann", {"name": "Bo", "bot": "greedy"}]


def take_seat(page):
    return page.get_by_role("button", name="Take my seat")


async def test_a_bot_is_two_taps_from_the_lobby(hall, visit):
    page = await visit("/", PHONE)

    await page.get_by_role("article", name="Gin Rummy").get_by_role("button", name="Play a bot").tap()
    await page.get_by_role("button", name="Deal").tap()

    await expect(page.locator(".hand .card")).to_have_count(10)
    await expect(page.locator(".viewer-panel.to-move")).to_be_visible()
    await page.get_by_role("link", name="Lobby").tap()
    await page.locator("#yours").get_by_role("link", name="Your turn").tap()
    await expect(page.locator(".hand .card")).to_have_count(10)


async def test_a_short_match_shows_its_number_of_hands_beside_the_target(hall, visit):
    table, tokens = await hall.seated("gin", AGAINST_A_BOT, options={"max_hands": 3})

    page = await visit(f"/tables/{table}#{tokens[0]}", PHONE)

    await expect(page.get_by_text("Hand 1 of 3 · to 100 · knock 10")).to_be_visible()


async def test_a_match_against_bots_can_be_played_again(hall, visit):
    table, tokens = await hall.seated("vegas", AGAINST_A_BOT, options={"max_hands": 1, "chips": 40})
    await hall.play(table, tokens)
    page = await visit(f"/tables/{table}#{tokens[0]}", PHONE)

    await page.get_by_role("dialog").get_by_role("button", name="Play again").tap()

    await expect(choice(page, "bet")).to_be_visible()
    again = await hall.view(page.url.rpartition("/")[2])
    assert (again["status"], again["totals"], again["seats"][1]["bot"]) == ("playing", [40, 40], "greedy")


async def test_no_new_match_is_offered_where_only_the_operator_opens_tables(hall, visit, monkeypatch):
    table, tokens = await hall.seated("vegas", ["Ann"], options={"max_hands": 1})
    await hall.play(table, tokens)
    monkeypatch.setattr(hall.context, "open_tables", False)

    page = await visit(f"/tables/{table}#{tokens[0]}", PHONE)

    await expect(page.locator("dialog footer .button")).to_have_text(["Lobby", "Replay", "Analysis"])


async def test_a_friend_is_invited_by_a_link_that_only_a_tap_uses_up(hall, visit):
    host = await visit("/", DESKTOP)
    await host.get_by_role("article", name="Indian Rummy").get_by_role("button", name="With friends").click()
    await host.get_by_label("Name of player 2").fill("Bo")
    await host.get_by_text("House rules").click()
    await host.get_by_label(re.compile("^Format")).select_option("deals")
    await host.get_by_role("button", name="Open the table").click()
    await host.get_by_role("button", name="Invite Bo").click()
    await expect(host.get_by_role("dialog")).to_contain_text("opens only on this computer")
    await expect(host.get_by_alt_text("QR code")).to_have_attribute("src", re.compile("^data:image/svg"))
    link, table = await host.get_by_label("Link", exact=True).input_value(), host.url.rpartition("/")[2]

    friend = await visit(link, PHONE)
    await expect(take_seat(friend)).to_be_visible()
    assert not (await hall.view(table))["seats"][1]["sat"]
    await take_seat(friend).tap()

    await expect(friend.locator(".hand .card")).to_have_count(13)
    await expect(host.get_by_role("dialog")).to_have_count(0)
    view = await hall.view(table)
    assert [seat["entropy"] for seat in view["seats"]] == ["revealed", "revealed"]
    assert view["options"]["max_hands"] == 2  # the default under deals, since the form sent none
    assert "#" not in friend.url
    latecomer = await visit(link, PHONE)
    await expect(latecomer.get_by_text("has been taken")).to_be_visible()
    await expect(latecomer.locator(".hand")).to_have_count(0)


async def test_a_double_tap_sits_down_once(hall, visit):
    created = await hall.create("gin", AGAINST_A_BOT)
    page = await visit(created["seats"][0]["link"], PHONE)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url.rpartition("/")[2]))

    await take_seat(page).evaluate("(button) => [button.click(), button.click()]")

    await expect(page.locator(".hand .card")).to_have_count(10)
    assert [route for route in sent if route != "holdings"] == ["sit", "reveal"]


@pytest.mark.soak
async def test_a_lost_answer_loses_no_seat(hall, visit):
    created = await hall.create("gin", AGAINST_A_BOT)
    page = await visit(created["seats"][0]["link"], PHONE)
    await page.route("**/sit", lambda route: route.fetch(), times=1)  # the server gets it; the page hears nothing
    await take_seat(page).tap()
    await hall.until(created["id"], lambda view: view["seats"][0]["sat"])

    await page.reload()
    await take_seat(page).tap()

    await expect(page.locator(".hand .card")).to_have_count(10)
    assert (await hall.view(created["id"]))["seats"][0]["entropy"] == "revealed"


@pytest.mark.soak
async def test_on_plain_http_the_ceremony_runs_and_its_bundle_verifies(hall, visit, tmp_path):
    created = await hall.create("vegas", ["Ann"], options={"max_hands": 1})
    table = created["id"]
    page = await visit(created["seats"][0]["link"].replace("127.0.0.1", INSECURE_HOST), PHONE)
    assert await page.evaluate("[isSecureContext, typeof crypto.subtle]") == [False, "undefined"]
    await take_seat(page).tap()
    await expect(page.get_by_role("alert")).to_contain_text("checked no signature")
    await choice(page, "bet").tap()
    await choice(page, "fold").tap()

    await page.get_by_role("dialog").get_by_label("Close").tap()
    await page.get_by_label("Fair deal").tap()
    told = "Your own randomness.*checked no signature, and signs no move.*server says that this game is number"
    await expect(page.get_by_role("dialog")).to_contain_text(re.compile(told))
    head = await save_bundle(page, tmp_path)

    assert [receipt["type"] for receipt in head["receipts"]] == ["seating_closed", "match_ended"]
    assert await signers(hall, table) == [([], 2)]
    _, *arguments = (await page.locator("dialog pre").inner_text()).split()
    command = [sys.executable, "-m", "meldhall_services.cli", *arguments, "--json"]
    verified = await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(verified.stdout)["verdict"] == "verified"


async def test_entropy_is_kept_from_a_server_whose_signature_is_wrong(hall, visit):
    def forge(socket):
        server = socket.connect_to_server()
        server.on_message(lambda frame: socket.send(re.sub(r'"sig":"\w+"', f'"sig":"{"0" * 128}"', frame)))

    created = await hall.create("gin", AGAINST_A_BOT)
    page = await visit(created["seats"][0]["link"], PHONE)
    await page.route_web_socket("**/socket", forge)
    await page.reload()
    await take_seat(page).tap()

    await expect(page.get_by_role("alert")).to_contain_text("The signature on entry 1 is wrong")
    view = await hall.until(created["id"], lambda view: view["stage"] != "sit")
    await shows(page, view["seq"])
    assert (await hall.view(created["id"]))["seats"][0]["entropy"] == "committed"


async def test_a_player_left_out_of_the_deal_is_warned(hall, visit):
    created = await hall.create("gin", AGAINST_A_BOT, waits={"sit": 1})
    await hall.until(created["id"], lambda view: view["status"] == "playing")
    page = await visit(created["seats"][0]["link"], PHONE)

    await take_seat(page).tap()

    await expect(page.get_by_role("alert")).to_contain_text("Your randomness is not in this deal")


async def test_a_lost_connection_is_regained_with_what_was_missed(hall, visit):
    visit.expect_errors("ERR_CONNECTION|ERR_INCOMPLETE_CHUNKED_ENCODING")  # the feed of phrases is cut too
    table, tokens, view = await position(hall, "basic", may("discard"))
    async with Relay(hall.url) as relay:
        page = await visit(f"{relay.url.replace('@', '')}/tables/{table}#{tokens[1 - view['seat']]}", PHONE)
        await shows(page, view["seq"])

        relay.cut()
        await expect(page.get_by_role("status")).to_contain_text("Reconnecting")
        await hall.move(table, tokens[view["seat"]], view["seq"], view["legal"][-1])
        await relay.mend()

        await choice(page, "draw").tap()
        await expect(page.locator(".hand .card")).to_have_count(11)
        await expect(page.get_by_role("status")).to_have_count(0)
        await page.close()
