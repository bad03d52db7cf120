"""What the gateway answers for pages, without a browser."""

import re

import pytest

from meldhall.rules import GAMES
from meldhall_services.gateway.pages.render import STATIC, STATIC_FOLDER
from meldhall_services.gateway.pages.rulebook import rulebook
from tests.web.accounts import Member
from tests.web.browser import browser_test

BROWSER = {"Accept": "text/html,*/*"}


@browser_test
async def test_every_page_has_a_strict_policy_and_loads_only_files_that_are_served(hall):
    table = (await hall.create())["id"]
    parts = ("", "/watch", "/replay", "/overlay?delay=30", "/audit")
    of_players = ("/account", "/leaderboard", f"/players/{(await Member.join(hall)).handle}")
    of_all = ("/", "/watch", "/tournaments", "/rules", "/replay", "/ledger")
    for path in (*of_all, *of_players, *(f"/tables/{table}{part}" for part in parts)):
        page = (await hall.http.get(path, headers=BROWSER)).raise_for_status()
        policy = page.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        for file in re.findall(r'<(?:link(?! rel="manifest")|script|img)[^>]* (?:href|src)="([^"]+)"', page.text):
            assert "immutable" in (await hall.http.get(file)).raise_for_status().headers["Cache-Control"]


@browser_test
async def test_a_static_file_is_served_as_it_is_and_nothing_outside_their_folder(hall):
    for name, kind in [
        ("js/ui/dom.js", "text/javascript"),
        ("css/site.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
    ]:
        head, got = await hall.http.head(f"{STATIC}/{name}"), await hall.http.get(f"{STATIC}/{name}")
        assert (head.content, got.content) == (b"", (STATIC_FOLDER / name).read_bytes())
        assert head.headers["Content-Length"] == got.headers["Content-Length"]
        assert got.headers["Content-Type"].partition(";")[0] == kind
    for name in ("", "js", "absent.js", "%2e%2e/templates/base.html", "%00"):
        missing = await hall.http.get(f"{STATIC}/{name}")
        assert missing.status_code == 404
        assert "immutable" not in missing.headers.get("Cache-Control", "")


@browser_test
@pytest.mark.parametrize(
    "path",
    [
        "/nowhere",
        "/tables/t-nosuchtable",
        "/tables/t-nosuchtable/nothing",
        "/players/no one",
        "/leaderboard?game=vegas",
    ],
)
async def test_an_unknown_page_is_a_page_that_leads_to_the_lobby(hall, path):
    page = await hall.http.get(path, headers=BROWSER)

    assert (page.status_code, page.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "Go to the lobby" in page.text


@browser_test
@pytest.mark.parametrize("path", ["/v1", "/v1/nowhere", "/v1/tables/t-nosuchtable/nothing"])
async def test_an_unknown_route_of_the_api_is_a_problem_even_for_a_browser(hall, path):
    answer = await hall.http.get(path, headers=BROWSER)

    assert (answer.headers["Content-Type"], answer.json()["code"]) == ("application/problem+json", "not_found")


@browser_test
async def test_a_bad_delay_is_refused_in_words(hall):
    page = await hall.http.get(f"/tables/{(await hall.create())['id']}/overlay?delay=soon", headers=BROWSER)

    assert page.status_code == 400
    assert "delay" in page.text


def test_the_rulebook_has_the_chapters_that_a_table_looks_for():
    chapters = re.findall(r"<h2[^>]*>(.*?)</h2>", rulebook())

    assert chapters[0] == "What the games share"
    assert {game.title for game in GAMES.values()} <= set(chapters)


def test_the_rulebook_has_no_notation_and_tells_each_example_in_words():
    text = re.sub(r"<[^>]*>|\ufe0e", "", rulebook())

    assert not re.findall(r"\b[A2-9TJQK][cdh]\b|\b[2-9TJQK]s\b|\w_\w|layoff|meldhall ", text)
    assert not re.findall("<code|<pre|<blockquote", rulebook())
    assert text.count("An example") == len(GAMES)
    for words in ("Ann draws from the stock: 9♠", "Bo scores 62", "With Both, Q♥K♥A♥ is a run", "Max hands"):
        assert words in text
