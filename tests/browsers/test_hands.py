"""A whole hand in Firefox and WebKit, from the invitation to the score sheet: signed, or on plain HTTP unsigned."""

import pytest

from meldhall.audit import verify
from tests.browsers.page import DESKTOP, PHONE
from tests.browsers.playing import play_hand, take_seat
from tests.web.browser import INSECURE_HOST
from tests.web.shield import signers

pytestmark = [pytest.mark.soak, pytest.mark.timeout(300)]

# WebKitGTK's driver turns a touch into a mouse's click, so WebKit has the phone's width but not its finger.
WAYS = {
    "firefox-mouse": ("firefox", "mouse", DESKTOP),
    "firefox-touch": ("firefox", "touch", PHONE),
    "webkit-mouse": ("webkit", "mouse", DESKTOP),
    "webkit-mouse-narrow": ("webkit", "mouse", PHONE),
}
NOTE_POINTERS = """window.pointers = new Set();
    addEventListener("pointerdown", (event) => pointers.add(event.isTrusted && event.pointerType), true);"""


async def require_sheet(page, view):
    points = view["score"]["points"]
    for line in view["score"]["sheet"]:
        won = points[line["seat"]]
        await page.says("dialog[open] .line .points", f"{won:+}".replace("-", "−") if won else "0")
    await page.says("dialog[open] .standings", "Ann")


@pytest.mark.parametrize("rules", ["gin", "indian"])
@pytest.mark.parametrize(("page", "pointer", "size"), WAYS.values(), ids=WAYS, indirect=["page"])
async def test_a_hand_is_dragged_and_tapped_to_its_sheet_and_every_move_is_signed(hall, page, pointer, size, rules):
    page.pointer = pointer
    table, token = await take_seat(hall, page, rules, size)
    assert (await hall.view(table, token))["signing"]["key"], await page.run("return JSON.stringify(localStorage)")
    await page.run(NOTE_POINTERS)

    moves, view = await play_hand(hall, page, table, token)

    await require_sheet(page, view)
    assert await page.run("return [...pointers]") == [pointer]
    await hall.until(table, lambda view: view["status"] == "ended")
    signed = [entry["data"]["signed"] for entry in await hall.log(table) if entry["data"].get("signed")]
    assert [each["move"].partition(" with ")[0] for each in signed] == [move.partition(" with ")[0] for move in moves]
    assert (await signers(hall, table))[0] == ([("sat", len(moves))], 0)
    assert verify((await hall.http.get(f"/v1/tables/{table}/log")).content).verdict == "verified"


async def test_a_game_is_played_on_plain_http_with_no_webcrypto(hall, page):
    table, token = await take_seat(hall, page, "gin", PHONE, INSECURE_HOST)
    assert await page.run("return [isSecureContext, typeof crypto.subtle]") == [False, "undefined"]

    moves, view = await play_hand(hall, page, table, token)

    await require_sheet(page, view)
    assert view["seats"][0]["entropy"] == "revealed"
    await hall.until(table, lambda view: view["status"] == "ended")
    assert (await signers(hall, table))[0] == ([], len(moves))
    assert verify((await hall.http.get(f"/v1/tables/{table}/log")).content).verdict == "verified"
