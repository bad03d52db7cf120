"""A server, and a new Firefox or WebKit, for each test.

`page` is each of the two in turn, unless the test names its own with `indirect=True`. After each test, no page may have
had a script error, broken its policy or failed to load a file.
"""

import asyncio
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from jinja2 import ChoiceLoader, DictLoader

from infra import browsers
from meldhall_services.gateway.pages import render
from tests.browsers.page import WATCH, Page
from tests.browsers.proxy import proxy_to
from tests.hall import open_hall

ENGINES = {"firefox": browsers.firefox, "webkit": browsers.webkit}


@pytest.fixture
def watched_pages(monkeypatch):
    """WebKit's driver neither tells of a script's error nor runs a script first, so the server sends ours."""
    base = (render.WEB_FOLDER / "templates/base.html").read_text("utf-8")
    watched = DictLoader({"base.html": base.replace("<head>", '<head><script src="{{ static }}/watch.js"></script>')})
    monkeypatch.setattr(render.templates, "loader", ChoiceLoader([watched, render.templates.loader]))
    monkeypatch.setitem(render._FILES, "/watch.js", WATCH.encode())


@pytest.fixture
async def hall(tmp_path, watched_pages):
    async with open_hall(tmp_path, rate_limits=False) as opened:
        yield opened


@pytest.fixture(params=ENGINES)
async def page(request, hall, tmp_path_factory):
    async with proxy_to(urlsplit(hall.url).port) as socks_port:
        running = ExitStack()
        browser = ENGINES[request.param](tmp_path_factory.mktemp(request.param), socks_port)
        try:
            opened = Page(await asyncio.to_thread(running.enter_context, browser))
            yield opened
            assert await opened.faults() == []
        finally:
            await asyncio.to_thread(running.close)
