"""Finding an opponent through the pages."""

from playwright.async_api import expect

from tests.web.directing import press


async def seek(page, game="Gin Rummy", name=None):
    """A guest who has not sought before gives a `name`."""
    await press(page, f"Play {game}")
    if name:
        await page.get_by_label("Your name").fill(name)
        await press(page, "Find an opponent")


async def dealt(*pages, after=None):
    """The one table at which they have all been dealt in, which is not the table `after`."""
    for page in pages:
        await expect(page.locator(f'#table:not([data-table="{after}"]) .hand .card').first).to_be_visible()
    [table] = {page.url.rpartition("/")[2] for page in pages}
    return table


def sheet(page):
    return page.get_by_role("dialog").first


async def waiting(hall):
    return (await hall.http.get("/v1/seeks")).json()["items"]
