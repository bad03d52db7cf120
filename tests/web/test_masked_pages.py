"""Every page, drawn in a browser, is searched for a masked name. Entries still hold it, so a script could print it."""

import re

import pytest

from meldhall_services.gateway.app import GatewayApp
from tests.hall import open_hall
from tests.moderation.operating import Operator
from tests.moderation.scene import AUTHOR, NAME, TITLE, leak_in, questions, scene
from tests.web.browser import Visits, browser_test

pytestmark = [browser_test, pytest.mark.soak, pytest.mark.timeout(900)]

NO_PAGE = re.compile(r"^/(v1/|healthz|readyz|metrics|openapi|manifest|operator|check)")
IS_DRAWN = "!/Loading…|Verifying|Checking|Reading/.test(document.body.innerText) && document.body.innerText.length > 20"
IS_LOADED = "document.readyState === 'complete'"
WHOLE_PAGE = "document.documentElement.outerHTML"


async def test_no_page_prints_a_masked_name(browser, tmp_path):
    async with open_hall(tmp_path, rate_limits=False) as hall:
        values, account = await scene(hall)
        for name in NAME, TITLE, AUTHOR:
            await Operator(hall).mask(name)
        visits, showing = Visits(browser, hall.url), set()
        context = (await visits("about:blank")).context
        for route, _, path, _, tokens in questions(GatewayApp(hall.context), values, account):
            if NO_PAGE.match(route) or not (await hall.http.get(path)).is_success:
                continue
            token = {"direct": 0, "sheet": 0, "play": -3}.get(path.rpartition("/")[2])
            # A player's page may leave for their table at any moment, so each has a tab and is read in one step.
            page = await context.new_page()
            await page.goto(f"{path}#{tokens[token]}" if token is not None else path, wait_until="commit")
            shown = await (
                await page.wait_for_function(f"() => {IS_LOADED} && {IS_DRAWN} && {WHOLE_PAGE}")
            ).json_value()
            await page.close()
            assert leak_in(shown) is None, path
            showing |= {re.sub(r"\b[tep]-[\w-]+", "ID", path)} if "Masked " in shown.partition("<body")[2] else set()
        await visits.close()
    assert {"/tables/ID/replay", "/tables/ID/audit", "/tournaments/ID", "/players/ID"} <= showing
