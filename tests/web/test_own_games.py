"""Downloading one's own games from the account's page."""

from playwright.async_api import expect

from meldhall.audit import verify
from tests.players.people import resign, seated
from tests.web.accounts import Member
from tests.web.browser import browser_test
from tests.web.directing import button, press

pytestmark = browser_test


async def test_the_account_page_saves_the_finished_games_as_one_log(hall, visit):
    ann = await Member.join(hall)
    page = await ann.visit(hall, visit, "/account")
    await press(page, "Download my games")
    await expect(page.get_by_text("You have not finished a game")).to_be_visible()
    for unlisted in (False, True):
        table, tokens = await seated(hall, [ann, "greedy"], unlisted=unlisted)
        await resign(hall, table, tokens[0])
    async with page.expect_download() as started:
        await button(page, "Download my games").dblclick()
    saved = await started.value
    report = verify((await saved.path()).read_bytes())
    assert (saved.suggested_filename, report.tables) == ("meldhall-games.jsonl", 2)
    assert (report.failure, report.gaps) == (None, [])
