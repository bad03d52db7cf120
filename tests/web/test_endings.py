"""How a match ended is told alike at the table, in the lobby, the tournament, the overlay and the audit."""

from playwright.async_api import expect

from meldhall.audit import verify
from meldhall.throttle.limits import Limits
from tests.gateway.tournaments import Organiser
from tests.hall import open_hall
from tests.web.browser import PHONE, browser_test

pytestmark = browser_test


async def test_a_corrected_result_is_shown_everywhere_with_what_it_replaced(tmp_path, visit):
    async with open_hall(tmp_path) as hall:
        cup = await Organiser.create(hall.http, hall.operator, ["Ann", "Bo"], rules="gin", rounds=1)
        players = [await cup.claimed(player) for player in (1, 2)]
        await cup.post("start", {"round": 1})
        [table] = [each["table"] for each in await cup.opened()]
        tokens = [(await cup.get("me", player))["seat"]["token"] for player in players]
        for token in tokens:
            await hall.post(table, "sit", token, {})
        await hall.move(table, tokens[1], (await hall.turn(table, tokens))["seq"], "resign")
        played = await cup.until(lambda seen: seen["tables"][0]["finished"], "rounds/1")
        assert played["tables"][0]["ending"] == (await hall.view(table))["ending"]
        await cup.rule("result_corrected", table=table, places=[2, 1], totals=[0, 30])
        replaced = "The director corrected the result. At the table: Ann won the match. Bo resigned."
        assert str(verify(await cup.log()).streams[1].ending) == f"Bo won the match. {replaced}"

        page = await visit(f"{hall.url}/watch", PHONE)
        listed = page.locator("#ended .listing")
        await expect(listed.locator(".won")).to_have_text("Bo30")
        await expect(listed).to_contain_text("Corrected")
        for path in (
            "watch",
            "watch?delay=0",
            "overlay",
            "overlay?delay=0",
            f"replay?at={(await hall.view(table))['seq']}",
            "audit",
        ):
            await page.set_viewport_size({"width": 1280 if "overlay" in path else 360, "height": 720})
            await page.goto(f"{hall.url}/tables/{table}/{path}")
            await expect(page.get_by_text(replaced).first).to_be_visible()
            await expect(page.get_by_text("Bo won the match").first).to_be_attached()
        await page.goto(f"{hall.url}/tournaments/{cup.created['id']}?show=pairings")
        await expect(page.get_by_text(replaced)).to_be_visible()
        await page.close()


async def test_an_abandoned_table_names_no_winner(tmp_path, visit):
    async with open_hall(tmp_path, limits=Limits(idle=1)) as hall:
        table, _ = await hall.seated()
        page = await visit(f"{hall.url}/tables/{table}/watch", PHONE)
        await expect(page.get_by_role("dialog")).to_contain_text("The match was abandoned")
        await expect(page.locator("body")).not_to_contain_text("1st")
        await page.goto(f"{hall.url}/watch")
        await expect(page.locator("#ended .listing")).to_contain_text("Abandoned")
        await expect(page.locator("#ended .won")).to_have_count(0)
        await page.close()
