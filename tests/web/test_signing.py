"""The page signs its player's moves, and tells them when the server plays false with their key."""

import json

import pytest
from playwright.async_api import expect

from meldhall.log.entry import chain_hash
from tests.audit.forgery import public_key
from tests.web.browser import PHONE, browser_test
from tests.web.directing import press
from tests.web.players import choice, seat_token
from tests.web.shield import betting, move, seated, shield, shows_tone, signers

pytestmark = browser_test


async def forging(page, change):
    """From now on the page's server puts the bet that `change` makes in place of the true one, with a right hash."""
    last = {}

    def alter(text):
        frame = json.loads(text)
        for entry in frame.get("entries", ()):
            if entry["type"] == "bet":
                change(entry["data"])
                hashed = [entry[name] for name in ("stream", "seq", "at", "by", "type", "v", "data")]
                entry["hash"] = frame["view"]["hash"] = chain_hash(last["hash"], *hashed)
            last.update(entry)
        return json.dumps(frame)

    def relay(socket):
        socket.connect_to_server().on_message(lambda text: socket.send(alter(text)))

    await page.route_web_socket("**/socket", relay)
    await page.reload()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda data: data.update(ante=20), "The player signed “bet 10”, which is another move"),
        pytest.param(lambda data: data.pop("signed"), "the move has no signature", marks=pytest.mark.soak),
    ],
)
async def test_a_move_that_the_seats_key_did_not_sign_turns_the_shield_red(hall, visit, change, why):
    page, _ = await betting(hall, visit)
    await forging(page, change)
    await shows_tone(page, "good")

    await move(page, "bet")

    await shows_tone(page, "bad")
    await expect(page.get_by_role("alert")).to_contain_text("is a move for your seat that your key did not sign")
    await expect(page.get_by_role("alert")).to_contain_text(why)


@pytest.mark.parametrize(
    ("key", "words"),
    [(public_key(), "with a key that is not yours"), pytest.param(None, "without your key", marks=pytest.mark.soak)],
)
async def test_entropy_is_kept_from_a_server_that_seats_the_player_with_another_key(hall, visit, key, words):
    created = await hall.create("vegas", ["Bo"])
    page = await visit(created["seats"][0]["link"], PHONE)
    sent = []
    page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    await page.route("**/sit", lambda route: route.continue_(post_data=route.request.post_data_json | {"key": key}))

    await press(page, "Take my seat as Bo")

    await expect(page.get_by_role("alert")).to_contain_text(f"The server seated you {words}")
    assert (await hall.until(created["id"], lambda view: view["stage"] == "reveal"))["seats"][0]["sat"]
    assert "reveal" not in sent


async def test_a_reload_and_a_second_tab_sign_with_the_same_key_and_so_does_a_resignation(hall, visit):
    page, table = await betting(hall, visit)
    await page.reload()
    await move(page, "bet")
    tab = await page.context.new_page()
    await tab.goto(page.url)

    await press(tab, "Menu", "Resign…", "Resign")

    await hall.until(table, lambda view: view["status"] == "ended")
    assert await signers(hall, table) == [([("sat", 2)], 0)]
    await shows_tone(page, "good")


@pytest.mark.soak
async def test_an_open_page_signs_on_when_the_storage_is_cleared_and_another_tab_makes_a_new_seed(hall, visit):
    page, table = await betting(hall, visit)
    await page.evaluate("localStorage.clear()")
    tab = await page.context.new_page()
    await tab.goto("/")
    assert await tab.evaluate("localStorage['meldhall:seed']")

    await move(page, "bet")
    await move(page, "fold")

    assert await signers(hall, table) == [([("sat", 2)], 0)]
    await shows_tone(page, "good")


@pytest.mark.soak
async def test_a_browser_with_the_token_but_not_the_key_is_told_what_to_do(hall, visit):
    first, table = await betting(hall, visit)

    page = await visit(f"/tables/{table}#{await seat_token(first, table)}", PHONE)
    await choice(page, "bet").tap()

    for place in (".notices", ".toast"):
        await expect(page.locator(place)).to_contain_text("choose “Play on another device” and open that link here")
    assert await signers(hall, table) == [([("sat", 0)], 0)]


@pytest.mark.soak
async def test_whoever_takes_a_seat_over_gives_it_a_key_with_their_first_move(hall, visit):
    created = await hall.create("vegas", ["Bo", "Cy"])
    table, (bo, cy) = created["id"], created["seats"]
    wrong = await seated(visit, bo["link"])
    await seat_token(wrong, table)
    await wrong.context.close()
    again = await hall.post(table, "invitations", created["host"], {"seat": 0})
    page = await seated(visit, again.json()["link"])
    await seat_token(page, table)
    tokens = [None, (await hall.post(table, "sit", cy["invitation"], {})).json()["token"]]

    for name in ("bet", "fold"):
        while (view := await hall.until(table, lambda view: view["to_move"] is not None, tokens[1]))["legal"]:
            await hall.move(table, tokens[1], view["seq"], view["legal"][0])
        await move(page, name)

    assert (await signers(hall, table))[0] == ([("sat", 0), ("link_replaced", 2)], 0)
    await shows_tone(page, "warn")  # for the randomness alone
    await expect(page.locator(".notices")).not_to_contain_text("Do not trust")


@pytest.mark.soak
@pytest.mark.parametrize(
    ("lack", "words"),
    [
        ("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }", "without a key"),
        (
            "SubtleCrypto.prototype.importKey = async () => { throw new DOMException('', 'NotSupportedError') }",
            "signs no move: this browser has no Ed25519",
        ),
    ],
)
async def test_a_browser_that_cannot_keep_or_use_a_key_plays_unsigned_and_says_so(hall, visit, lack, words):
    created = await hall.create("vegas", ["Bo"])
    page = await visit("/rules", PHONE)
    await page.add_init_script(lack)
    await page.goto(created["seats"][0]["link"])
    await press(page, "Take my seat as Bo")

    await move(page, "bet")

    assert await signers(hall, created["id"]) == [([], 1)]
    await shows_tone(page, "warn")
    await shield(page).tap()
    await expect(page.locator(".findings")).to_contain_text(words)
