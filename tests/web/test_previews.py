"""What a shared link says of itself, to a chat that runs no script and in the tab of a browser that does."""

from html.parser import HTMLParser

import pytest
from playwright.async_api import expect

from tests.clubs.secretary import Secretary
from tests.gateway.scenes import Evening
from tests.hall import eventually
from tests.moderation.operating import Operator
from tests.players.people import resign
from tests.web.accounts import Member, new_handle
from tests.web.browser import browser_test

pytestmark = browser_test

MARKUP = '"></title><b>&amp;'


class Head(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.text, self.title, self.meta = text.partition("</head>")[0], "", {}
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        if tag == "meta":
            named = dict(attributes)
            self.meta[named.get("property") or named.get("name")] = named.get("content")

    def handle_data(self, data):
        self.title += data.strip() if self.lasttag == "title" else ""


async def head_of(hall, path):
    head = Head((await hall.http.get(path)).raise_for_status().text)
    assert head.title == f"{head.meta['og:title']} · Meldhall"
    assert head.meta["og:description"] == head.meta["description"]
    return head


async def title_of(hall, path):
    return (await head_of(hall, path)).meta["og:title"]


async def named_everywhere(hall, name):
    """The ids of a table, a tournament and a club, and the pages of all that has the name."""
    table = (await hall.create("gin", [name, "Bo"]))["id"]
    tournament = (await Evening.open(hall, [{"name": "Ann"}], name=name, rules="gin")).id
    club = await Secretary.found(hall, [name], name)
    season = await club.season(name)
    pages = {
        f"/tables/{table}": "{0} v Bo, Gin Rummy",
        f"/tables/{table}/watch": "{0} v Bo, Gin Rummy",
        f"/tables/{table}/replay": "Replay · {0} v Bo, Gin Rummy",
        f"/tables/{table}/audit": "Audit · {0} v Bo, Gin Rummy",
        f"/tournaments/{tournament}": "{0}, Gin Rummy tournament",
        f"/tournaments/{tournament}/join": "Join {0}, Gin Rummy tournament",
        f"/tournaments/{tournament}/audit": "Audit · {0}, Gin Rummy tournament",
        f"/clubs/{club.id}": "{0}, Rummy club",
        f"/clubs/{club.id}/members/1": "{0}, member of {0}",
        f"/seasons/{season}": "{0}, club season",
        f"/seasons/{season}/audit": "Audit · {0}, club season",
    }
    return (table, tournament, club.id), pages


async def test_a_link_says_what_it_leads_to_and_a_name_stays_text(hall):
    _, pages = await named_everywhere(hall, MARKUP)

    for path, title in pages.items():
        head = await head_of(hall, path)
        assert head.meta["og:title"] == title.format(MARKUP)
        assert "<b>" not in head.text
        assert "robots" not in head.meta


async def test_a_masked_name_stays_masked(hall):
    player = await Member.join(hall, "Troll")
    _, pages = await named_everywhere(hall, player.handle)
    label = await Operator(hall).mask(player.handle)

    for path, title in (pages | {f"/players/{player.id}": "{0}, Rummy player"}).items():
        head = await head_of(hall, path)
        assert head.meta["og:title"] == title.format(label)
        assert "Troll" not in head.text


async def test_what_the_operator_has_hidden_is_not_named_or_offered_to_search_engines(hall):
    streams, pages = await named_everywhere(hall, "Spam")
    for stream in streams:
        await Operator(hall).act("hide", stream)

    for path in pages:
        head = await head_of(hall, path)
        assert "Spam" not in head.text
        assert head.meta["robots"] == "noindex"


async def test_the_tables_of_a_hidden_tournament_are_not_named(hall):
    evening = await Evening.open(hall, [{"name": "Ann"}, {"name": "Bo"}], rules="gin", waits={"sit": 3600})
    await evening.direct("start", {"round": 1})
    await evening.until("playing")
    table = (await hall.http.get(f"{evening.path}/rounds/1")).json()["tables"][0]["table"]
    await eventually(lambda: is_open(hall, table))
    assert "Ann" in await title_of(hall, f"/tables/{table}/watch")
    await Operator(hall).act("hide", evening.id)

    assert await title_of(hall, f"/tables/{table}/watch") == "Gin Rummy"


async def is_open(hall, table):
    return (await hall.http.get(f"/v1/tables/{table}")).is_success


async def test_an_unlisted_table_is_named_to_whoever_has_its_link_but_not_offered_to_search_engines(hall):
    head = await head_of(hall, f"/tables/{(await hall.create('gin', unlisted=True))['id']}")

    assert (head.meta["og:title"], head.meta["robots"]) == ("Ann v Bo, Gin Rummy", "noindex")


async def test_a_link_does_not_give_away_the_result(hall):
    table, tokens = await hall.seated("gin")
    await hall.turn(table, tokens)
    paths = [f"/tables/{table}/{part}" for part in ("watch?delay=300", "replay", "audit")]
    during = [(await head_of(hall, path)).text for path in paths]
    await resign(hall, table, tokens[0])
    await hall.until(table, lambda view: view["status"] == "ended")

    assert [(await head_of(hall, path)).text for path in paths] == during


@pytest.mark.parametrize(
    ("rules", "names", "title"),
    [
        ("vegas", "A", "A, Vegas Three Card Rummy"),
        ("basic", "ABCD", "A v B v C v D, Rummy"),
        ("basic", "ABCDE", "A v B v C and 2 more, Rummy"),
    ],
)
async def test_a_title_names_at_most_four_players(hall, rules, names, title):
    assert await title_of(hall, f"/tables/{(await hall.create(rules, names))['id']}") == title


@pytest.mark.parametrize("names", ["AB", "ABCDE"])
async def test_a_tables_script_keeps_its_title(hall, visit, names):
    table, tokens = await hall.seated("basic", names)
    await hall.turn(table, tokens)
    page = await visit(f"/tables/{table}/watch")
    await page.locator("#table[data-seq]").wait_for()

    assert await page.title() == f"{await title_of(hall, page.url)} · Meldhall"


async def test_a_profiles_script_keeps_its_title(hall, visit):
    player = await Member.join(hall)
    page = await visit(f"/players/{player.id}")
    await expect(page.get_by_role("heading", level=1)).to_have_text(player.handle)

    assert await page.title() == f"{await title_of(hall, page.url)} · Meldhall"


async def test_a_mask_reaches_the_title_of_a_tournament_that_is_open(hall, visit):
    name = new_handle("Rude Cup")
    page = await visit(f"/tournaments/{(await Evening.open(hall, [{'name': 'Ann'}], name=name, rules='gin')).id}")
    await page.get_by_role("button", name="Standings").wait_for()
    label = await Operator(hall).mask(name)

    await expect(page).to_have_title(f"{label}, Gin Rummy tournament · Meldhall")
    await expect(page.get_by_role("heading", level=1)).to_contain_text(label)  # the page is drawn a moment later
    assert name not in await page.content()
