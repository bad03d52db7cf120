"""The replay of a live table, of a damaged one and of a file, and its keys."""

import asyncio
import gzip
import re

import pytest
from playwright.async_api import expect

from tests.audit import games
from tests.audit.altering import altered, put, rows_of_log
from tests.audit.files import MID_HAND, WRONG, receipts
from tests.audit.forgery import as_file, entries_of, public_key
from tests.cli.inline import meldhall
from tests.web.browser import DESKTOP, PHONE, browser_test, require_no_sideways_scrolling
from tests.web.players import may, position

pytestmark = browser_test


async def stands_at(page, seq):
    await expect(page.locator("#table")).to_have_attribute("data-seq", str(seq))


async def simulated(file, plan):
    await asyncio.to_thread(meldhall, "simulate", *plan.split(), "--out", file)
    return entries_of(file.read_bytes())


async def choose(page, content):
    await page.goto("/replay")
    await page.get_by_label("Choose a file").set_input_files({"name": "game", "mimeType": "", "buffer": content})


async def test_the_replay_of_a_live_table_catches_up_and_shows_a_hand_once_it_is_scored(hall, visit):
    table, tokens, view = await position(hall, "gin", may("pass"))
    page = await visit(f"/tables/{table}/replay?at={view['seq']}", PHONE)
    await stands_at(page, view["seq"])

    await hall.move(table, tokens[view["seat"]], view["seq"], "pass")
    await stands_at(page, view["seq"] + 1)
    await expect(page.locator(".seat [data-card]")).to_have_count(0)
    await page.get_by_label("Step back").click()
    await hall.move(table, tokens[view["seat"]], view["seq"] + 1, "resign")

    last = await hall.until(table, lambda view: view["status"] == "ended")
    await expect(page.get_by_label("Position")).to_have_attribute("max", str(last["seq"]))
    await expect(page.locator(".seat [data-card]")).to_have_count(20)
    await stands_at(page, view["seq"])


async def test_the_keys_work_whichever_control_has_the_focus_and_an_unknown_seat_means_all_cards(hall, visit):
    table = (await hall.create("gin", [{"name": name, "bot": "greedy"} for name in "AB"], options={"max_hands": 1}))[
        "id"
    ]
    await hall.until(table, lambda view: view["status"] == "ended")
    page = await visit(f"/tables/{table}/replay?at=5&seat=9", DESKTOP)
    await expect(page.locator(".seat [data-card]")).to_have_count(20)
    await page.wait_for_url("**/replay?at=5")

    for seq, label in enumerate(["Point of view", "Speed", "Position"], 6):
        await page.get_by_label(label).focus()
        await page.keyboard.press("ArrowRight")
        await stands_at(page, seq)
    await expect(page.get_by_label("Point of view")).to_have_value("all")
    await page.get_by_label("Step back").click()
    await page.keyboard.press("Space")
    await page.get_by_label("Pause").click()

    seq = int(await page.locator("#table").get_attribute("data-seq"))
    await page.keyboard.press("Tab")
    await page.keyboard.press("Space")  # on "Step forward", which was reached by keyboard
    await stands_at(page, seq + 1)
    await expect(page.get_by_label("Pause")).to_have_count(0)


@pytest.mark.soak
async def test_the_replay_of_an_altered_table_warns_and_leads_to_the_audit_and_the_log(hall, visit, tmp_path):
    visit.expect_errors("500")
    for seed, change in enumerate([("discarded", '"at":', '"at":1'), ("discarded", '"data":', '"data"')], 81):
        log = await simulated(tmp_path / "game", f"--rules gin --option max_hands=1 --seed {seed}")
        [(table, rows)] = rows_of_log(log).items()
        rows, seq = altered(rows, *change)
        await put(hall.node.store, {table: rows})
        page = await visit(f"/tables/{table}/replay", PHONE)
        await expect(page.get_by_role("alert")).to_contain_text(f"fails its audit at entry {seq}")
        await page.get_by_role("link", name="See the audit").click()
        await expect(page.get_by_role("heading", name="Failed")).to_be_visible()
        async with page.expect_download() as download:
            await page.get_by_role("link", name="Download the log").click()
        assert (await (await download.value).path()).read_bytes().count(b"\n") == len(log)


@pytest.mark.soak
async def test_a_file_is_named_for_what_it_is_and_a_log_for_its_key_and_its_gaps(hall, visit):
    visit.expect_errors("400")
    page = await visit("/replay", PHONE)
    for content, words in [
        (as_file(receipts()), "a file of receipts"),
        (b"", "an empty file"),
        (WRONG["png"][0](), "a picture"),
        (b" " * (hall.context.limits.upload + 1), "up to 8,388,608 bytes"),
    ]:
        await choose(page, content)
        await expect(page.get_by_role("alert")).to_contain_text(words)
        await require_no_sideways_scrolling(page)

    await choose(page, gzip.compress(as_file(games.match())[:-30]))
    await expect(page.locator(".notices")).to_contain_text(re.compile("cut short.*unfinished"))
    await page.get_by_text("Signed with another key").click()
    await expect(page.get_by_text(public_key())).to_be_visible()
    await require_no_sideways_scrolling(page)

    await choose(page, as_file(await hall.log((await hall.create("gin"))["id"])))
    await expect(page.locator(".notices")).to_contain_text("Signed with this server’s key")

    await choose(page, MID_HAND.encode())
    await expect(page.locator(".seat [data-card]")).to_have_count(20)
    await expect(page.locator(".notices")).to_contain_text("with Mia to move")
    await page.get_by_label("Hide these notices").click()
    await expect(page.get_by_label("Point of view")).to_be_in_viewport(ratio=1)
    await page.get_by_label("Menu").click()
    await page.get_by_role("button", name="About this file").click()
    await expect(page.get_by_role("dialog")).to_contain_text("with Mia to move")


async def test_a_tournaments_tables_are_listed_by_round_and_open_after_the_file_has_changed(visit, tmp_path):
    plan, file = "--tournament knockout --rules vegas --option max_hands=1 --players 4 --seed 1", tmp_path / "cup.jsonl"
    final = (await simulated(file, plan))[-1]
    page = await visit("/replay", PHONE)
    await page.get_by_label("Choose a file").set_input_files(file)
    tables = page.get_by_label("Table", exact=True)
    places = ["Round 1, table 1: ", "Round 1, table 2: ", "Round 2, table 1: "]
    await expect(tables.locator("option")).to_contain_text(places)

    file.write_text("Something else")
    async with page.expect_response(re.compile(f"table={final['stream']}")) as answer:
        await tables.select_option(index=2)

    assert (await (await answer.value).json())["table"]["id"] == final["stream"]
    await expect(tables).to_have_value(final["stream"])
