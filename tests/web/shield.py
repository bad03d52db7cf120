"""A player who sits down through the page, and what their shield and the verifier then say."""

import json
import re

from playwright.async_api import expect

from tests.web.browser import PHONE
from tests.web.directing import press
from tests.web.players import choice


async def seated(visit, link):
    friend = await visit(link, PHONE)
    await press(friend, "Take my seat as Bo")
    return friend


async def betting(hall, visit, host="127.0.0.1", **options):
    """A page that sat down itself and is to bet, with its table."""
    created = await hall.create("vegas", ["Bo"], options=options)
    page = await seated(visit, created["seats"][0]["link"].replace("127.0.0.1", host))
    await expect(choice(page, "bet")).to_be_visible()
    return page, created["id"]


def shield(page):
    return page.get_by_label("Fair deal").and_(page.locator("button"))


async def shows_tone(page, tone):
    await expect(shield(page)).to_have_class(re.compile(tone))


async def move(page, name):
    """By keyboard, so that two in a row are no double tap."""
    await choice(page, name).press("Enter")
    await expect(choice(page, name)).to_have_count(0)


async def signers(hall, table):
    """For each seat, by the verifier: where each of its keys came from and how many moves it signed; and the rest."""
    report = (await hall.http.get(f"/v1/tables/{table}/audit")).raise_for_status().json()
    assert report["failure"] is None
    [stream] = report["streams"]
    return [
        ([(key["origin"], len(key["entries"])) for key in stream["seat_keys"] if key["seat"] == seat], unsigned)
        for seat, unsigned in enumerate(stream["unsigned_moves"])
    ]


async def save_bundle(page, folder):
    """Under the name that the page gives it. Returns its first line."""
    async with page.expect_download() as download:
        await press(page, "Download the proof")
    bundle = folder / (await download.value).suggested_filename
    await (await download.value).save_as(bundle)
    return json.loads(bundle.read_bytes().partition(b"\n")[0])
