"""From a player's report to the operator's mask, and back."""

from playwright.async_api import expect

from tests.moderation.operating import Operator, report
from tests.web.browser import HOSTILE_NAME, PHONE, browser_test

pytestmark = browser_test

NAME = f"Ogre {HOSTILE_NAME}"


async def test_a_reported_name_is_masked_on_a_page_that_is_open_and_the_mask_is_undone(hall, visit):
    table, tokens = await hall.seated("basic", [NAME, NAME.upper()])
    await hall.play(table, tokens, until=lambda view: view["seq"] > 8)
    watcher = await visit(f"/tables/{table}/watch", PHONE)
    await expect(watcher.locator(".ticker")).to_contain_text("Ogre", ignore_case=True)
    await watcher.get_by_label("Menu").click()
    await watcher.get_by_role("button", name="Report a player").click()
    await watcher.get_by_role("button", name=NAME, exact=True).click()
    await watcher.get_by_label("What is wrong?").select_option("offensive_name")
    await watcher.get_by_label("Anything to add?").fill(HOSTILE_NAME)
    await watcher.get_by_role("button", name="Send the report").click()
    await expect(watcher.get_by_role("alert")).to_contain_text("The operator has your report")

    operator = await visit(f"/operator#{hall.operator}", PHONE)
    await expect(operator.locator("q")).to_have_text(HOSTILE_NAME)
    assert operator.url == f"{hall.url}/operator"
    await operator.get_by_role("button", name="Mask the name").click()
    await operator.locator("dialog").get_by_role("button", name="Mask the name").click()
    await expect(operator.get_by_text("No report is waiting")).to_be_visible()

    await expect(watcher.locator(".seat .name").first).to_contain_text("Masked")
    assert "ogre" not in (await watcher.content()).lower()

    await operator.get_by_role("link", name="Record").click()
    await operator.get_by_role("button", name="Undo").first.click()
    await operator.get_by_label("Reason").fill("A mistake")
    await operator.get_by_role("button", name="Unmask the name").click()
    await expect(operator.get_by_text("Undone")).to_be_visible()
    await expect(watcher.locator(".seat .name").first).to_have_text(NAME)


async def test_only_a_table_in_play_can_be_ended(hall, visit):
    playing, ended = (await hall.create())["id"], (await hall.create())["id"]
    for table in playing, ended:
        await report(hall, "stalling", name="Dawdler", where=table)
    await Operator(hall).act("end", ended)
    await hall.until(ended, lambda view: view["status"] == "ended")
    operator = await visit(f"/operator#{hall.operator}", PHONE)
    await expect(operator.get_by_role("button", name="Hide it")).to_have_count(2)
    await operator.get_by_role("button", name="End it").click()
    await expect(operator.locator("dialog")).to_contain_text(playing)
    await operator.locator("dialog").get_by_role("button", name="End the table").click()
    await expect(operator.get_by_text("No report is waiting")).to_be_visible()
