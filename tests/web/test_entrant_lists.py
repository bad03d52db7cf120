"""Importing a list on the director's page: its account, its questions and its controls."""

import pytest
from playwright.async_api import expect

from tests.web.browser import DESKTOP, HOSTILE_NAME, PHONE, browser_test
from tests.web.directing import button, event_of, press

pytestmark = browser_test

ORDERS = f"""Order;Buyer;Attendee;Rating;Status
5012;Jiří Dvořák;Jiří Dvořák;1820;Paid
5012;Jiří Dvořák;Zdeněk Černý;1640;Waitlisted
5077;Ines Okafor;Ines Okafor;1500;Refunded
5090;Teo Brandt;{HOSTILE_NAME};;Paid
"""


async def opened(hall, visit, screen=DESKTOP):
    event = await event_of(hall)
    page = await visit(event.console, screen)
    await press(page, "Import entrants")
    return event, page, page.locator("dialog tbody td:first-child")


async def give(page, data):
    await page.get_by_label("A spreadsheet").set_input_files({"name": "list", "mimeType": "text/csv", "buffer": data})


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_a_question_is_answered_and_rows_are_chosen_before_anybody_is_entered(hall, visit, screen):
    event, page, names = await opened(hall, visit, screen)
    await give(page, ORDERS.encode("cp1250", "ignore"))
    dialog = page.get_by_role("dialog")
    await expect(dialog).to_contain_text("'Zdeněk Černý' is marked 'Waitlisted' in column E. Do they play?")
    await expect(dialog).to_contain_text("Windows-1250")
    await expect(dialog).to_contain_text("B 'Buyer', not the player's name")
    await press(page, "Answer first")
    await expect(button(dialog, "Enter them")).to_be_focused()
    await press(page, "Leave them out")
    await expect(names).to_have_count(2)
    leave = dialog.get_by_role("button", name="Leave out").first
    await expect(leave).to_have_css("white-space", "nowrap")
    await press(page, "Keep Ines Okafor")
    await expect(names).to_have_count(3)
    await press(page, "Leave out Jiří Dvořák")
    await expect(names).to_have_count(2)
    await dialog.get_by_text("Read it otherwise").click()
    await dialog.get_by_role("combobox", name="Name", exact=True).select_option("B")
    await expect(names).to_have_text(["Ines Okafor", "Teo Brandt"])
    await press(page, "Enter 2 players")
    entered = await event.until(len, "/players")
    assert [(each["name"], each["rating"]) for each in entered] == [("Ines Okafor", 1500), ("Teo Brandt", None)]


async def test_a_faulty_row_can_be_left_out_and_another_kind_of_file_is_named(hall, visit):
    visit.expect_errors("status of 400")
    _, page, names = await opened(hall, visit)
    await give(page, b"%PDF-1.7" + bytes(9 * 2**20))
    await expect(page.get_by_role("dialog")).to_contain_text("This is a PDF")
    await page.get_by_label("Or paste names").fill("Ann Lee\nBo Chen\nAnn Lee")
    await press(page, "Preview", "Leave out row 3")
    await expect(names).to_have_text(["Ann Lee", "Bo Chen"])
    await page.get_by_text("Read it otherwise").click()
    await press(page, "Undo my choices")
    await expect(page.get_by_role("dialog")).to_contain_text("Row 3: 'Ann Lee' is in row 1 too")
