"""People with browsers, and what must hold of every page that they see."""

import re

import pytest

from meldhall.rules.notation import parse_move, write_move

browser_test = pytest.mark.asyncio(loop_scope="session")

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 360}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
INSECURE_HOST = "club.test"  # the browser resolves it to the test's own server, and takes it for a plain HTTP site
HOSTILE_NAME = "<img src=x onerror=alert(1)>"

_TOKEN = re.compile(r"\b(invitation|seat|player|link|director|account)\.[a-z]+-[a-z0-9]+\.\d+\.")
_TOO_WIDE = """(width) => [document.documentElement, ...document.querySelectorAll("dialog, .felt, .middle, .side")]
    .filter((box) => box.scrollWidth > Math.min(box.clientWidth, width) + 1)
    .map((box) => `${box.tagName}.${box.className}`)"""


async def require_no_sideways_scrolling(page):
    wide = await page.evaluate(_TOO_WIDE, page.viewport_size["width"])
    assert not wide, f"{wide} can be scrolled sideways at {page.url}"


class Visits:
    """`expect_errors` takes a pattern for what a test makes the browser log, such as a refused request.

    `private` is for texts that no request and no socket may hold.
    """

    def __init__(self, browser, url):
        self._browser = browser
        self._url = url
        self._contexts = []
        self._expected = []
        self._sent = []
        self.faults = []
        self.private = []

    async def __call__(self, path, device=DESKTOP, **settings):
        """Motion is reduced unless a test asks for it, so that nothing is tapped in flight."""
        settings = {"base_url": self._url, "reduced_motion": "reduce"} | device | settings
        context = await self._browser.new_context(**settings)
        context.set_default_timeout(30_000)
        context.on("console", self._require_no_error)
        context.on("weberror", lambda error: self.faults.append(error.error.stack or error.error.message))
        context.on("dialog", lambda dialog: self.faults.append(f"A script ran: {dialog.message}"))
        context.on("request", self._check_request)
        self._contexts.append(context)
        page = await context.new_page()
        page.on("websocket", lambda socket: self._require_no_token(socket.url))
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self._sent.append(f"{frame}")))
        await page.goto(path)
        return page

    def expect_errors(self, pattern):
        self._expected.append(pattern)

    async def check(self):
        for context in self._contexts:
            for page in context.pages:
                await require_no_sideways_scrolling(page)
        faults = [fault for fault in self.faults if not any(re.search(known, fault) for known in self._expected)]
        assert not faults, faults
        assert not [sent for sent in self._sent if any(text in sent for text in self.private)]

    async def close(self):
        for context in self._contexts:
            await context.close()

    def _check_request(self, request):
        self._require_no_token(request.url)
        self._require_own_spelling(request)
        self._sent.append(f"{request.url.partition('#')[0]} {request.headers} {request.post_data_buffer}")

    def _require_no_error(self, message):
        """A page asks for a proof until there is one, and the browser logs each refusal."""
        awaited = message.location["url"].endswith("/proof") and "409" in message.text
        if message.type == "error" and not awaited:
            self.faults.append(message.text)

    def _require_own_spelling(self, request):
        """A move can be signed in one spelling only. This holds every move of every test to it, signed or not."""
        move = request.url.endswith("/moves") and request.post_data_json["move"]
        if move and move != write_move(parse_move(move)):
            self.faults.append(f"The referee would spell {move!r} otherwise")

    def _require_no_token(self, url):
        if _TOKEN.search(url.partition("#")[0]):
            self.faults.append(f"A token is in the address {url}")
