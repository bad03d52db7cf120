"""A season of three evenings for twelve, through the pages alone, to a table that is worked out here."""

import re

import pytest
from playwright.async_api import expect

from tests.ledger.scenes import command
from tests.web import clubs
from tests.web import real_cards as cards
from tests.web.browser import PHONE, browser_test
from tests.web.clubs import link, shows_table, submit
from tests.web.directing import headline, press, shared_link
from tests.web.shield import save_bundle

pytestmark = [browser_test, pytest.mark.soak, pytest.mark.timeout(1200)]

MEMBERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lou"]  # best rated first
# Each round's matches, as winner>loser.
ONLINE = ("Ann>Gus Bo>Hal Cy>Ida Di>Jo Ed>Kit Flo>Lou", "Ann>Di Ed>Bo Cy>Flo Gus>Jo Kit>Hal Ida>Lou")
CARDS = ("Hal>Ann Bo>Ida Jo>Cy Di>Kit Ed>Lou Guest>Gus", "Bo>Hal Jo>Di Guest>Ed Ann>Ida Cy>Kit Lou>Gus")
MIXED = ("Ann>Gus Hal>Bo Cy>Ida Jo>Di Ed>Kit Flo>Lou", "Flo>Ann Cy>Hal Jo>Ed Bo>Ida Kit>Di Gus>Lou")
DISPUTED = "Hal", "Ann"

# An evening gives 1 for coming and 3 for each win, so 1, 4 or 7. A member's best two count.
# Place, member, each evening's points, and their total. Flo misses the second, and the guest gets nothing.
TABLE = (
    (1, "Cy", (7, 4, 7), 7 + 7),
    (1, "Jo", (1, 7, 7), 7 + 7),
    (3, "Ann", (7, 4, 4), 7 + 4),
    (3, "Bo", (4, 7, 4), 7 + 4),
    (3, "Ed", (7, 4, 4), 7 + 4),
    (3, "Flo", (4, "–", 7), 7 + 4),
    (7, "Di", (4, 4, 1), 4 + 4),
    (7, "Gus", (4, 1, 4), 4 + 4),
    (7, "Hal", (1, 4, 4), 4 + 4),
    (7, "Kit", (4, 1, 4), 4 + 4),
    (11, "Ida", (4, 1, 1), 4 + 1),
    (11, "Lou", (1, 4, 1), 4 + 1),
)


class League:
    def __init__(self, club, console, phones):
        self.club, self.console, self.phones = club, console, phones

    async def come(self, names):
        for name in names:
            await self.phones[name].goto(f"/clubs/{self.club.id}")
            await press(self.phones[name], "Play")
            await expect(headline(self.phones[name])).to_have_text("You’re in")

    async def evening(self, event, rounds, ways):
        """`ways` says how each match of a round is played."""
        for number, matches in enumerate(rounds, 1):
            await press(self.console, f"Pair round {number}", f"Start round {number}")
            await event.until(lambda view, number=number: view["round"] == number)
            tables = (await event.get(f"/rounds/{number}"))["tables"]
            numbers = {frozenset(seat["name"] for seat in table["seats"]): table["number"] for table in tables}
            for match, way in zip(matches.split(), ways, strict=True):
                winner, loser = match.split(">")
                await way(numbers[frozenset((winner, loser))], winner, loser)
        await expect(self.console.locator(".notes")).to_have_text("It counts for the season only once it is closed.")
        await press(self.console, "Close the tournament", "Sign and close")
        await link(self.console, "The season’s table").click()

    async def online(self, _, winner, loser):
        for name in winner, loser:
            await expect(self.phones[name].locator(".hand .card").first).to_be_visible()
        await press(self.phones[loser], "Menu", "Resign…", "Resign")
        for name in winner, loser:
            await self.phones[name].get_by_role("dialog").get_by_role("link", name="Back to the tournament").tap()

    async def online_by_choice(self, table, winner, loser):
        for name in winner, loser:
            await cards.arrive(self.phones[name])
        await self.online(table, winner, loser)

    async def reported(self, table, winner, loser):
        await cards.report(self.phones[winner], {winner: 104, loser: 61})
        if (winner, loser) != DISPUTED:
            return await cards.confirm(self.phones[loser])
        await cards.dispute(self.phones[loser])
        return await cards.accept_report(self.console, table, winner)

    async def entered(self, table, winner, loser):
        await cards.enter_result(self.console, table, {winner: 110, loser: 35})


async def test_three_evenings_add_up_to_the_table_that_is_written_out(hall, visit, tmp_path):
    listed = [f"{name}, {2000 - 10 * index}" for index, name in enumerate(MEMBERS)]
    console, club = await clubs.found(hall, visit, "Twelve", listed)
    await press(console, "Choose its scoring")
    await console.get_by_label("Points are for").select_option("match")
    await submit(console, "Start the season", Name="Spring", Points_for_a_win=3, Points_for_coming=1, Best_events=2)
    phones = {name: await clubs.phone_of(visit, club, number) for number, name in enumerate(MEMBERS, 1)}
    league = League(club, console, phones)

    await clubs.plan_event(console, club, "online")
    await console.get_by_label("Name", exact=True).fill("Week 1")
    await console.get_by_role("spinbutton", name="Rounds").fill("2")
    await console.get_by_role("combobox", name="Length").select_option("0")
    await console.get_by_role("combobox", name="Clock").select_option(label="No clock")
    await console.get_by_label("Seed by the ratings").check()
    event = await clubs.create_event(console, club)
    await league.come(MEMBERS)
    await league.evening(event, ONLINE, [league.online] * 6)

    await clubs.plan_event(console, club, "cards")
    await console.get_by_role("checkbox", name="Flo", exact=True).uncheck()
    event = await clubs.create_event(console, club)
    await press(console, "Add a player")
    await submit(console, "Enter", Name="Guest")
    phones["Guest"] = await visit(await shared_link(console), PHONE)
    await press(phones["Guest"], "That’s me: use this device")
    await league.come(name for name in MEMBERS if name != "Flo")
    await league.evening(event, CARDS, [league.reported] * 6)

    await clubs.plan_event(console, club, "either")
    event = await clubs.create_event(console, club)
    await league.come(MEMBERS)
    await league.evening(event, MIXED, [league.online_by_choice, league.reported, league.entered] * 2)

    came = {name: 2 if name == "Flo" else 3 for name in MEMBERS}
    rows = [" ".join(map(str, (place, name, total, came[name], *each))) for place, name, each, total in TABLE]
    await shows_table(console, rows)
    await link(console, "Manage the club").click()
    await press(console, "Seasons", "End: Spring")
    await submit(console, "Sign and end")

    flo = phones["Flo"]
    await flo.goto(f"/clubs/{club.id}")
    await expect(flo.get_by_text("Final table, after 3 events")).to_be_visible()
    await shows_table(flo, rows)
    await link(flo, "Your record").tap()
    await expect(flo.locator(".history > li > .row a")).to_have_text(["Week 3", "Week 1"])
    await press(flo, "Head to head")
    await expect(flo.get_by_role("row", name="Lou").locator("td")).to_have_text(["2", "0", "0"])

    await link(flo, "Spring").tap()
    await link(flo, "Audit").tap()
    placings = [f"{place} {name} {total}" for place, name, _, total in TABLE]
    await shows_table(flo, placings)
    words = ["12 refereed online", "12 only reported", "4 refereed online, 8 only reported"]
    sources = flo.locator(".panel", has_text="Whose word each result is")
    await expect(sources.locator("summary .small")).to_have_text(words)
    await expect(sources.locator("li", has_text=re.compile("disput", re.IGNORECASE))).to_have_count(1)
    await expect(flo.get_by_text("This page checked the proof")).to_be_visible()
    assert (await save_bundle(flo, tmp_path))["proof"]
    [bundle] = tmp_path.glob("*.bundle.jsonl")
    said = await command("verify", bundle)
    assert [" ".join(line.split()) for line in said.split("events:\n")[1].splitlines()[:12]] == [
        f"{place} {total}.00 {name}" for place, name, _, total in TABLE
    ]
    await flo.goto("/check")
    await flo.locator("#file").set_input_files(bundle)
    await expect(flo.locator(".verdict h2")).to_have_text("This file passes the check")
    await shows_table(flo, placings)
