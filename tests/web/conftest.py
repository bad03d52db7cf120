"""One Chromium and one server for all the browser tests.

A module says `pytestmark = browser_test` (from tests.web.browser). `hall` is the server, and
`page = await visit(path, PHONE or DESKTOP)` is a new person with a browser of their own. After each test, no page may
have logged an error, scrolled sideways, put a token in a request's address or misspelt a move.
"""

import os
import shutil
import warnings

import pytest
import pytest_asyncio
from playwright.async_api import Error, async_playwright, expect

from tests.hall import open_hall
from tests.web.browser import INSECURE_HOST, Visits

# The headless shell draws no window, and runs these tests in a third less time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM = os.environ.get("MELDHALL_TEST_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
ABSENT = "The browser tests DID NOT RUN: install Chromium, or set MELDHALL_TEST_CHROMIUM to its program"
# Chromium draws parts of each window as web pages and keeps spare renderers, which doubles what a test costs.
IDLE = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,PaintHolding,Translate,HttpsUpgrades,MediaRouter,OptimizationHints"
)

expect.set_options(timeout=30_000)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    """The machine's Chromium, else the one that Playwright has installed."""
    # Every other name fails to resolve, so a page can load nothing from another site.
    names = f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with async_playwright() as playwright:
        try:
            launched = await playwright.chromium.launch(
                executable_path=CHROMIUM,
                args=[names, "--no-proxy-server", "--disable-gpu", f"--disable-features={IDLE}"],
            )
        except Error:
            if CHROMIUM or os.environ.get("CI"):
                raise
            warnings.warn(ABSENT, stacklevel=1)  # a warning is shown in the summary, and a skip's reason is not
            pytest.skip(ABSENT)
        yield launched
        await launched.close()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def hall(tmp_path_factory):
    async with open_hall(tmp_path_factory.mktemp("web"), rate_limits=False) as opened:
        yield opened


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, hall):
    visits = Visits(browser, hall.url)
    try:
        yield visits
        await visits.check()
    finally:
        await visits.close()
