"""What the lobby and the page of games to watch list."""

from playwright.async_api import expect

from tests.hall import open_hall
from tests.web.browser import PHONE, browser_test

pytestmark = browser_test


async def test_people_come_first_and_a_table_that_nobody_sat_at_is_not_shown(tmp_path, visit):
    async with open_hall(tmp_path) as hall:
        await hall.until((await hall.seated("gin"))[0], lambda view: view["hand_number"])
        bots = [{"name": name, "bot": "random"} for name in ("One", "Two")]
        for _ in range(7):
            await hall.create("gin", ["Buy pills", "Now"])
            dealt = await hall.create("gin", bots, pace={"bot": 600})
        unsat = await hall.create("gin", ["Buy more", "Now"], waits={"sit": 1})
        for table in (dealt, unsat):
            await hall.until(table["id"], lambda view: view["hand_number"])

        page = await visit(f"{hall.url}/watch", PHONE)
        listed = page.locator("#live .listing")
        await expect(listed).to_have_count(6)
        await expect(listed.first).to_contain_text("Ann")
        await page.get_by_role("button", name="Show more").tap()
        await expect(listed).to_have_count(8)
        await expect(page.locator("main")).not_to_contain_text("Buy")

        await hall.seated("gin", ["Cy", "Di"])
        await expect(listed).to_have_count(9)
        await expect(listed.first).to_contain_text("Cy")
        await page.close()
