"""The ledger as a player sees it: behind the shield, on the audit pages and on its own page."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from meldhall.ledger.notes import WITNESS_KEY, NoteKey
from meldhall.ledger.witnessing import Witness, read_submission
from meldhall.log.signatures import SigningKey
from meldhall.reading.eras import begin_era
from tests.hall import eventually, open_hall
from tests.web.browser import PHONE, browser_test
from tests.web.directing import event_of, headline, press
from tests.web.players import choice
from tests.web.shield import betting, move, save_bundle, shield, shows_tone

pytestmark = browser_test

BOTS = [{"name": "Ada", "bot": "greedy"}]


@asynccontextmanager
async def witness(ready):
    """One that cosigns whatever it is sent, once the event `ready` is set."""
    signer = SigningKey(bytes(range(32)))
    key = NoteKey("rival.example", WITNESS_KEY, signer.key)

    async def answer(reader, writer):
        length = re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
        checkpoint = read_submission(await reader.readexactly(int(length))).checkpoint
        await ready.wait()
        line = str(key.sign(signer, checkpoint.text, 1_800_000_000)).encode()
        writer.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%b" % (len(line), line))
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        try:
            yield Witness(key, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        finally:
            ready.set()


async def finish(page):
    """The one hand of a match, and then its score sheet is put away."""
    await move(page, "bet")
    await move(page, "fold")
    await page.get_by_role("dialog").get_by_label("Close").tap()


async def test_a_game_is_followed_into_the_ledger_and_to_its_witness_and_all_is_in_one_download(visit, tmp_path):
    ready = asyncio.Event()
    async with witness(ready) as rival, open_hall(tmp_path, witnesses=[rival]) as hall:
        page, table = await betting(hall, visit, max_hands=1)
        await finish(page)
        await shield(page).tap()
        findings = page.locator(".findings")
        await expect(findings).to_contain_text("number 1 in the public ledger. This page checked the proof.")
        await expect(findings).to_contain_text("rival.example has not witnessed it yet")
        ready.set()
        await expect(findings).to_contain_text("Witnessed by rival.example")

        await page.get_by_role("dialog").get_by_role("link", name="Audit").tap()
        told = "Bo signed 2 moves with the key with which they sat down.*number 1 in.*Witnessed by rival.example"
        await expect(page.locator("#audit")).to_contain_text(re.compile(told))
        head = await save_bundle(page, tmp_path)
        assert [receipt["type"] for receipt in head["receipts"]] == ["seating_closed", "match_ended"]
        assert (head["witnesses"], "— rival.example " in head["proof"]) == ([str(rival.key)], True)
        log = (await hall.http.get(f"/v1/tables/{table}/log")).content
        assert (tmp_path / f"{table}.bundle.jsonl").read_bytes().partition(b"\n")[2] == log

        await page.get_by_role("link", name="Ledger", exact=True).tap()
        await expect(page.locator("#ledger")).to_contain_text("rival.example has witnessed it up to number 1")
        await expect(page.get_by_role("link", name="Audit")).to_have_attribute("href", f"/tables/{table}/audit")
        await page.close()


@pytest.mark.soak
async def test_the_proof_of_another_game_turns_the_shield_red_and_fails_the_audit(hall, visit):
    other = (await hall.create("vegas", BOTS, options={"max_hands": 1}))["id"]

    async def proof():
        answer = await hall.http.get(f"/v1/tables/{other}/proof")
        return answer.is_success and answer.text

    false = await eventually(proof)
    page, table = await betting(hall, visit, max_hands=1)
    await page.route("**/proof", lambda route: route.fulfill(body=false))

    await finish(page)

    await shows_tone(page, "bad")
    await expect(page.get_by_role("alert")).to_contain_text("The proof is of another game")
    await page.goto(f"/tables/{table}/audit")
    await expect(page.locator(".verdict")).to_contain_text("the ledger does not bear it out")


@pytest.mark.soak
async def test_a_server_that_withholds_the_log_cannot_withhold_the_receipts(hall, visit, tmp_path):
    visit.expect_errors("404")
    page, _ = await betting(hall, visit)
    await page.route("**/log", lambda route: route.fulfill(status=404))
    await shield(page).tap()

    assert (await save_bundle(page, tmp_path))["type"] == "seating_closed"
    await expect(page.locator(".toast")).to_contain_text("Your receipts are saved without the log")


async def test_the_ledgers_page_starts_empty_and_tells_of_a_restore_as_the_audit_does(visit, tmp_path):
    async with open_hall(tmp_path) as hall:
        page = await visit(f"{hall.url}/ledger", PHONE)
        await expect(page.locator("#ledger")).to_contain_text(re.compile("Nothing has finished yet.*no witnesses"))
        table = (await hall.create("vegas", BOTS, options={"max_hands": 1}))["id"]
        await eventually(hall.node.store.ledger.size)
        await begin_era(hall.node.store, hall.context.key, "restore", hall.node.backend.now())

        for path in ("/ledger", f"/tables/{table}/audit"):
            await page.goto(hall.url + path)
            await expect(page.locator("main")).to_contain_text("was restored from a backup. It kept 1 game.")
        await expect(page.locator("main")).to_contain_text("This page checked the proof")
        await page.close()


@pytest.mark.soak
async def test_a_tournaments_audit_counts_the_signed_moves_and_gives_the_receipts_of_its_tables(hall, visit, tmp_path):
    event = await event_of(hall, ["Bo", *BOTS], rules="vegas", rounds=1)
    page = await visit(await event.link(1), PHONE)
    await press(page, "That’s me: use this device")
    await expect(headline(page)).to_have_text("You’re in")
    [fixture] = await event.start(1)
    await expect(choice(page, "bet")).to_be_visible()
    await finish(page)
    await event.until(lambda view: view["status"] == "finished")
    await event.post("close")

    await page.goto(f"{event.page}/audit")

    told = "Players signed 2 of their 2 moves.*This tournament is number .* This page checked the proof"
    await expect(page.locator("#audit")).to_contain_text(re.compile(told))
    assert {receipt["stream"] for receipt in (await save_bundle(page, tmp_path))["receipts"]} == {fixture["table"]}
