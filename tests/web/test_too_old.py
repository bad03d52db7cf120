"""A browser that cannot run the pages gets a sentence, and not a blank page."""

import pytest
from playwright.async_api import expect

from tests.web.browser import PHONE, browser_test

pytestmark = browser_test

NO_SCRIPT = {"body": "", "content_type": "text/javascript"}


@pytest.mark.parametrize(
    "lack",
    [
        "Array.prototype.findLast",
        pytest.param("window.TextDecoderStream", marks=pytest.mark.soak),
        pytest.param("AbortSignal.prototype.throwIfAborted", marks=pytest.mark.soak),
    ],
)
async def test_a_browser_that_is_too_old_is_told_so_though_no_module_runs(hall, visit, lack):
    created = await hall.create()
    page = await visit(f"/tables/{created['id']}", PHONE)
    notice = page.get_by_text("This browser is too old")
    await expect(notice).to_have_count(0)
    await page.route(lambda url: url.endswith(".js") and "too-old" not in url, lambda route: route.fulfill(**NO_SCRIPT))
    await page.add_init_script(f"delete {lack}")

    await page.reload()

    await expect(notice).to_be_in_viewport(ratio=1)
    await notice.click(trial=True)  # nothing covers it
