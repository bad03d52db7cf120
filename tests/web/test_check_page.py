"""The checking page in a browser: saved, opened from the file with no network, and given a player's files."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from meldhall_services.gateway.pages.joined_modules import joined_modules
from tests.audit import files
from tests.audit.forged_moves import FORGERIES
from tests.audit.forgery import as_file, public_key, resigned
from tests.audit.signed_games import signed_match
from tests.ledger.scenes import finish
from tests.ledger.test_verify import LOG, OTHER_HISTORY, WITNESS, bundle_of, proof_of
from tests.web.browser import HOSTILE_NAME, INSECURE_HOST, PHONE, browser_test
from tests.web.checking import Case
from tests.web.node import ROOT

HOLDS, FAILS = "This file passes the check", "This file fails the check"
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "game.bundle.jsonl"));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def saved(hall, tmp_path):
    answer = (await hall.http.get("/check?download=1")).raise_for_status()
    assert answer.headers["Content-Disposition"] == 'attachment; filename="meldhall-check.html"'
    (tmp_path / "check.html").write_bytes(answer.content)
    return (tmp_path / "check.html").as_uri()


async def give(page, *contents):
    given = [{"name": f"file-{n}", "mimeType": "text/plain", "buffer": each} for n, each in enumerate(contents)]
    await page.locator("#file").set_input_files(given)


async def says(page, *words):
    for each in words:
        await expect(page.locator("#result")).to_contain_text(each)


@browser_test
async def test_the_saved_page_checks_a_dropped_bundle_offline_and_says_what_it_left(visit, saved):
    page = await visit(saved, PHONE, offline=True)
    await page.evaluate(DROP, bundle_of().decode())
    await says(page, HOLDS, "1 receipt", "number 3 of 5", "left to the program “meldhall verify”", "came with the file")

    await page.get_by_text("Keys that you trust").first.click()
    await page.get_by_label("Witnesses’ keys").fill(str(WITNESS))
    await says(page, "“rival.example/w”, whom you trust")
    await page.get_by_label("The server’s key").fill("abc")
    await says(page, "Nothing was checked")
    await expect(page.locator("#keys-fault")).to_contain_text("“abc” is not")
    await page.get_by_label("The server’s key").fill(public_key(bytes(32)))
    await says(page, FAILS, "untrusted_key")
    await page.get_by_label("The server’s key").fill(public_key().upper())
    await says(page, HOLDS, "a key that you trust")

    for name, log in {
        "forged_move": as_file(FORGERIES["a_replayed_move"]()[0]),
        "receipt": bundle_of(OTHER_HISTORY),
        "unwitnessed": bundle_of(proof=proof_of(cosigner=None)),
    }.items():
        assert Case(name, log, {"witnesses": [str(WITNESS)]}).by_command()[0] == name
        await give(page, log)
        await says(page, FAILS, f"Its code is {name}")

    visit.expect_errors("Content Security Policy")
    blocked = """() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("data:,").catch(() => {});
    })"""
    assert await page.evaluate(blocked) == "connect-src"


@pytest.mark.soak
@browser_test
async def test_a_servers_own_download_passes_on_the_page_that_was_saved_from_it(visit, hall, tmp_path):
    [table] = await finish(hall)
    page = await visit("about:blank")
    for path, control in (("/check", "Save this page"), (f"/tables/{table}/audit", "Download the proof")):
        await page.goto(path)
        async with page.expect_download() as begun:
            await page.locator(".button", has_text=control).click()
        download = await begun.value
        await download.save_as(tmp_path / download.suggested_filename)
    await page.context.set_offline(True)
    await page.goto((tmp_path / "meldhall-check.html").as_uri())
    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Choose a file").click()
    await (await chooser.value).set_files(tmp_path / f"{table}.bundle.jsonl")
    await says(page, HOLDS, "in the server’s signed public list", "No player added randomness")


@browser_test
async def test_the_saved_page_tells_files_apart_by_their_contents(visit, saved):
    page = await visit(saved, PHONE, offline=True)
    hostile = resigned([LOG[0] | {"data": LOG[0]["data"] | {"seats": [{"name": HOSTILE_NAME}]}}])
    for given, words in [
        ([as_file(files.receipts()), proof_of().encode(), as_file(LOG)], [HOLDS, "2 receipts", "number 3 of 5"]),
        ([proof_of().encode()], ["the ledger’s proof, without the game"]),
        ([as_file(signed_match())], [HOLDS, "by “Ann” and “Bo” are signed"]),
        ([as_file(LOG), as_file(LOG)], ["one game or tournament at a time"]),
        ([files.RECORD], ["Nothing was checked", "a game record"]),
        ([files.zipped({"game": bundle_of()})], ["unpack it first"]),
        ([b"```json\n" + bundle_of()], [FAILS, "line 1 of the file"]),
        ([b""], ["It is empty"]),
        ([as_file(hostile)], ["Sound so far", HOSTILE_NAME]),
        ([(ROOT / "tests/release/format-1/tournament.jsonl").read_bytes()], ["things to note", "A ruling by"]),
    ]:
        await give(page, *given)
        await says(page, *words)


@browser_test
async def test_on_plain_http_the_page_vouches_for_no_signature_and_offers_a_copy_that_can(visit, hall):
    page = await visit(f"{hall.url.replace('127.0.0.1', INSECURE_HOST)}/check")
    await expect(page.locator("#no-signatures")).to_contain_text("Save this page")
    await give(page, bundle_of())
    await says(page, "Only partly checked", "repeated 1 deal", "None could be checked here")
    await expect(page.locator("#result")).not_to_contain_text("genuine")
    await expect(page.get_by_role("link", name="Save this page")).to_have_attribute("href", "/check?download=1")


@pytest.mark.soak
@browser_test
async def test_a_browser_without_ed25519_says_so_and_still_finds_a_broken_chain(visit, saved):
    page = await visit(saved, offline=True)
    refusal = 'crypto.subtle.importKey = async () => { throw new DOMException("", "NotSupportedError"); };'
    await page.add_init_script(refusal)
    await page.reload()
    await expect(page.locator("#no-signatures")).to_contain_text("Use a newer browser")
    await give(page, bundle_of())
    await says(page, "Only partly checked")
    await give(page, bundle_of([*LOG[:3], LOG[3] | {"at": 1}, *LOG[4:]]))
    await says(page, FAILS, "entry 4, line 5 of the file", "bad_hash")


@pytest.mark.soak
@browser_test
async def test_a_browser_that_is_too_old_for_the_page_is_told_so(visit, saved):
    page = await visit(saved, offline=True)
    await expect(page.get_by_text("a recent browser")).to_be_hidden()
    await page.add_init_script("delete AbortSignal.prototype.throwIfAborted")
    await page.reload()
    await expect(page.get_by_text("Your saved copy")).to_be_visible()
    await expect(page.get_by_text("a recent browser")).to_be_visible()


@pytest.mark.parametrize("source", ['import * as b from "./b.js";', "export let a;", 'const a = "</SCRIPT>";'])
def test_a_module_that_one_script_cannot_hold_is_refused(tmp_path, source):
    (tmp_path / "a.js").write_text(source)
    with pytest.raises(ValueError, match=r"a\.js cannot be joined"):
        joined_modules(tmp_path, "a.js")
