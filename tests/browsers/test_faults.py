"""What goes wrong in a page reaches the test, or the other tests here would pass over it."""

import pytest

from meldhall_services.gateway.pages import render
from tests.hall import eventually

pytestmark = [pytest.mark.soak, pytest.mark.timeout(300)]


async def test_an_error_while_a_page_loads_is_noticed(hall, page, monkeypatch):
    broken = b'Promise.reject(new Error("not awaited")); throw new Error("not caught");'
    monkeypatch.setitem(render._FILES, "/js/pages/ledger.js", broken)
    faults = []

    async def both():
        faults.extend(await page.faults())
        return len(faults) >= 2

    await page.visit(f"{hall.url}/ledger")

    await eventually(both)
    assert sorted(faults) == ["Error: not awaited", "Error: not caught"]
