"""A club's pages: for its secretary, for a member with one or two devices, and for everyone."""

import re

import pytest
from playwright.async_api import expect

from meldhall_services.gateway.routes.clubs.demo import make_demo_club
from tests.clubs.secretary import Secretary
from tests.hall import open_hall
from tests.moderation.operating import Operator
from tests.web import clubs
from tests.web import real_cards as cards
from tests.web.accounts import Member, stored
from tests.web.browser import HOSTILE_NAME, PHONE, Visits, browser_test
from tests.web.clubs import link, shows_table, submit
from tests.web.directing import Event, button, choose, headline, press, shared_link
from tests.web.players import choice
from tests.web.shield import move, shield, shows_tone, signers

pytestmark = browser_test

REFUSED = "status of 40[139]"


async def test_an_evening_counts_once_it_is_closed_and_a_member_needs_one_link(hall, visit):
    console, club = await clubs.found(hall, visit, "Corner Club", ["Ann", HOSTILE_NAME, "Cy"])
    await press(console, "Choose its scoring")
    await submit(console, "Start the season", Name="Winter", Points_for_coming=2)
    await clubs.plan_event(console, club, "cards")
    await console.get_by_role("spinbutton", name="Rounds").fill("1")
    for name in "Ann", "Cy":
        await console.get_by_role("checkbox", name=name, exact=True).uncheck()
    event = await clubs.create_event(console, club)

    ann = await clubs.phone_of(visit, club, 1)
    await expect(button(ann, "Enter and play")).to_be_visible()
    assert "#" not in ann.url
    await ann.reload()
    await press(ann, "Enter and play")
    await expect(headline(ann)).to_have_text("You’re in")
    await press(console, "Pair round 1", "Start round 1")
    await cards.enter_result(console, 1, {"Ann": 104, HOSTILE_NAME: 61})
    await expect(console.locator(".notes")).to_have_text("It counts for the season only once it is closed.")
    await link(ann, "Winter").tap()
    await expect(ann.get_by_text("0 events counted, 1 not closed yet")).to_be_visible()

    await event.post("close")
    await link(ann, "Corner Club").tap()
    await shows_table(ann, ["1 Ann 4 1 4", f"2 {HOSTILE_NAME} 3 1 3"])
    await link(ann, "Your record").tap()
    await expect(ann.locator(".history ul")).to_have_text(f"Beat {HOSTILE_NAME}104 : 61")


@pytest.mark.soak
async def test_a_members_two_devices_sign_in_one_match_and_a_third_plays_the_next(hall, visit):
    club = await Secretary.found(hall)
    plan = {"play": "online", "rules": "vegas", "options": {"max_hands": 2}}

    async def started(device):
        event = Event(hall, (await club.event(None, [1], **plan))["id"], hall.operator)
        await event.post("entrants", entrants=[{"name": "House", "bot": "greedy"}])
        await event.post("start", round=1)
        await device.goto(f"/clubs/{club.id}")
        await press(device, "Play")
        await expect(device.locator(".hand .card, [data-choice=bet]").first).to_be_visible()
        return event, device.url.rpartition("/")[2]

    phone = await clubs.phone_of(visit, club, 1)
    await press(phone, "Use on another device")
    carried = await shared_link(phone)
    visit.private.append(carried.rpartition("~")[2])
    event, table = await started(phone)
    laptop = await visit(carried)
    await press(laptop, "Play")
    await move(laptop, "bet")
    await move(phone, "fold")
    assert ([("sat", 2)], 0) in await signers(hall, table)
    await shows_tone(phone, "good")
    await press(laptop, "Close")  # the hand's score
    await shield(laptop).click()
    await expect(laptop.get_by_role("dialog")).to_contain_text("Your moves are signed with your own key (2 moves)")

    await club.post(f"events/{event.id}/drop", {"reason": "A test"})
    by_slip = await clubs.phone_of(visit, club, 1)
    await expect(headline(by_slip)).to_have_text("Ann")
    _, table = await started(by_slip)
    await move(by_slip, "bet")
    await expect(choice(by_slip, "fold")).to_be_visible()
    assert ([("sat", 1)], 0) in await signers(hall, table)


@pytest.mark.soak
async def test_a_claimed_link_follows_the_account_and_opens_nowhere_else(hall, visit):
    visit.expect_errors(REFUSED)
    club, account = await Secretary.found(hall, name="Claimed Club"), await Member.join(hall)
    await club.event(None, [1])
    slip = f"/clubs/{club.id}#{await club.link(1)}"
    phone = await account.visit(hall, visit, slip)
    await press(phone, "Keep it with my account", "Keep it")
    await expect(button(phone, "Keep it with my account")).to_have_count(0)
    await expect(button(phone, "Play")).to_be_visible()
    assert f"member.{club.id}" not in await stored(phone)

    other = await account.visit(hall, visit, "/clubs")
    await other.get_by_role("region", name="Your clubs").get_by_text("Claimed Club").tap()
    await press(other, "Play")
    await expect(headline(other)).to_have_text("You’re in")
    await phone.goto("/")
    await phone.goto(slip)
    await press(phone, "Play")
    await expect(headline(phone)).to_have_text("You’re in")

    stranger = await visit(slip, PHONE)
    await expect(stranger.get_by_role("alert")).to_contain_text("An account has claimed this link")
    await expect(link(stranger, "Follow")).to_be_visible()


@pytest.mark.soak
async def test_a_secretary_looks_after_members_links_and_other_secretaries(hall, visit):
    visit.expect_errors(REFUSED)
    club = await Secretary.found(hall, ["Zoë", "Bo", "Bob", *(f"Member {n}" for n in range(4, 31))])
    page = await visit(f"/clubs/{club.id}/manage#{club.token}", PHONE)
    names = page.locator(".roster .whom")
    await press(page, "Next page")
    await page.reload()
    await expect(names).to_have_count(6)
    await page.get_by_label("Find a member").fill("zoe")
    await expect(names).to_have_text(["Zoë"])

    await press(page, "Link: Zoë")
    zoe = await visit(await shared_link(page), PHONE)
    await expect(headline(zoe)).to_have_text("Zoë")
    await zoe.goto(f"/clubs/{club.id}#{(await club.link(2))[:-4]}")
    await expect(zoe.get_by_role("alert")).to_contain_text("This link does not work")
    await expect(headline(zoe)).to_have_text("Zoë")
    await choose(page, "Manage: Zoë", "Replace their link")
    await submit(page, "Replace it")
    await zoe.reload()
    await expect(zoe.get_by_role("alert")).to_contain_text("This link has been replaced")
    await zoe.goto(await shared_link(page))
    await expect(headline(zoe)).to_have_text("Zoë")

    await page.get_by_label("Find a member").fill("bo")
    await choose(page, "Manage: Bob", "Rename")
    await page.get_by_role("dialog").get_by_label("Name").fill("Bo")
    await press(page, "Rename")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("is member 2")
    await submit(page, "Rename", Name="Bobby")
    await choose(page, "Manage: Bobby", "Merge into another member")
    await page.get_by_role("combobox", name="Into").select_option(label="Bo")
    await submit(page, "Merge")
    await choose(page, "Manage: Bo", "Take off the list")
    await submit(page, "Remove")
    await expect(names).to_have_text(["Bo Left"])
    await press(page, "Add a member")
    await submit(page, "Add", Name="New  One")
    await expect(headline(await visit(await shared_link(page)))).to_have_text("New One")

    await press(page, "Club", "Add a secretary")
    await submit(page, "Add", Name="Tess")
    tess = await visit(await shared_link(page))
    await link(tess, "Print the links").click()
    await expect(tess.locator(".slips > li")).to_have_count(29)
    await choose(page, "Manage: Tess", "Remove")
    await submit(page, "Remove")
    await link(tess, "Back to the club").click()
    await expect(headline(tess)).to_have_text("This page is the secretary’s")


@pytest.mark.soak
async def test_the_next_event_repeats_the_plan_and_takes_a_latecomer(hall, visit):
    club = await Secretary.found(hall, [f"Member {n}" for n in range(1, 25)])
    season = await club.season()
    plan = {"format": "swiss", "rules": "basic", "rounds": 5, "seats": 3, "play": "either", "check_in": True}
    plan |= {"clock": {"turn": 45, "bank": 7}, "waits": {"sit": 77}, "deadline": {"days": 3, "rule": "attendance"}}
    plan |= {"options": {"max_hands": 5, "target": 150}, "tiebreaks": ["spread"], "settings": {"auto_close": True}}
    first = Event(hall, (await club.event(season, list(range(1, 21)), name="Week 9", **plan))["id"], hall.operator)
    await first.post("check-in", players=list(range(1, 19)))
    page = await visit(f"/clubs/{club.id}/manage#{hall.operator}")
    await link(page, "New event").click()
    await press(page, "As last time")
    second = await clubs.create_event(page, club)

    was, now = await first.get(), await second.get()
    assert now["settings"] == was["settings"]
    pace = {"pace": now["plan"]["pace"]}  # which the form always sets by the size of a table
    assert now["plan"] == was["plan"] | pace | {"name": "Week 10", "club": was["plan"]["club"] | {"number": 2}}
    entered = [each["member"] for each in await second.get("/players")]
    assert sorted(entered) == list(range(1, 19)) != entered  # seeded by lot

    await press(page, "Add a player")
    await expect(page.locator("datalist option")).to_have_count(6)
    await page.get_by_role("dialog").get_by_label("Name").fill("member 24")
    await expect(page.get_by_text("A member of the club.")).to_be_visible()
    await submit(page, "Enter")
    assert (await second.get("/players"))[-1]["member"] == 24
    assert hall.operator not in await stored(page)


@pytest.mark.soak
async def test_a_guest_is_counted_an_event_dropped_and_the_season_reaches_the_ledger(hall, visit):
    visit.expect_errors(REFUSED)
    club = await Secretary.found(hall, name="Reported Club")
    season = await club.season()
    await club.evening(season, ["Dee", "Ann"], name="First")
    await club.event(season, name="Snowed off")
    page = await visit(f"/clubs/{club.id}/manage#{club.token}", PHONE)
    await choose(page, "Manage: First", "Count a guest as a member")
    await page.get_by_role("combobox", name="Is the member").select_option(label="Di")
    await submit(page, "Count them")
    await press(page, "Seasons", "End: Winter", "Sign and end")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("has yet to be closed or dropped")
    await press(page, "Cancel", "Events")
    await choose(page, "Manage: Snowed off", "Drop it")
    await submit(page, "Drop it", Reason="Snow")
    await press(page, "Seasons", "End: Winter")
    await submit(page, "Sign and end")
    await club.proof(season)

    await page.goto("/ledger")
    await page.locator(f"a[href='/seasons/{season}']").tap()
    await shows_table(page, ["1 Di 2 1 2", "2 Ann 1 1 1"])
    await link(page, "Audit").tap()
    await expect(page.locator(".panel", has_text="To note").last.locator("li")).to_contain_text(["a guest", "Snow"])

    await page.goto(f"/clubs/{club.id}")
    await choose(page, "Report a name", "Reported Club")
    await page.get_by_label("What is wrong?").select_option("other")
    await submit(page, "Send the report")
    await page.goto(f"/operator#{hall.operator}")
    await expect(link(page, "this club")).to_have_attribute("href", f"/clubs/{club.id}")


@pytest.mark.soak
@pytest.mark.parametrize("founders", ["operator", "accounts", "anyone"])
async def test_the_demo_club_is_on_the_front_page_and_founding_follows_the_setting(browser, tmp_path, founders):
    async with open_hall(tmp_path, rate_limits=False, club_founders=founders) as hall:
        await make_demo_club(hall.context)
        visit = Visits(browser, hall.url)
        page = await visit("/", PHONE)
        await page.get_by_text("Under way: Winter league").tap()
        await expect(headline(page)).to_have_text("Demo evening 4")
        await expect(page.locator(".ranking tbody tr")).to_have_count(6)

        await page.goto("/clubs")
        if founders == "accounts":
            await expect(link(page, "Sign in to found a club")).to_be_visible()
            page = await (await Member.join(hall)).visit(hall, visit, "/clubs")
        await press(page, "Found a club")
        await expect(page.get_by_label("Operator’s token")).to_have_count(int(founders == "operator"))
        if founders == "operator":
            await page.get_by_label("Operator’s token").fill(hall.operator)
        await page.get_by_label("The club’s name").fill("Ours")
        await page.get_by_label("The secretary’s name").fill("Sam")
        await press(page, "Found the club")
        await page.wait_for_url(re.compile(r"/manage$"))
        await page.reload()
        await expect(headline(page)).to_have_text("Add your members")
        await visit.check()
        await visit.close()


@pytest.mark.soak
async def test_members_with_ratings_are_drawn_by_lot_until_the_secretary_chooses_to_seed_them(hall, visit):
    club = await Secretary.found(hall, ["Ann"])
    await club.post("members", {"members": [{"name": "Bo", "rating": 1500}]})
    page = await visit(f"/clubs/{club.id}/manage#{club.token}")
    await expect(headline(page)).to_have_text("Start a season")
    for ticks, ratings in (False, {None}), (True, {None, 1500}), (False, {None, 1500}):
        await clubs.plan_event(page, club)
        if ticks:
            await page.get_by_label("Seed by the ratings").check()
        event = await clubs.create_event(page, club)
        assert {each["rating"] for each in await event.get("/players")} == ratings


@pytest.mark.soak
async def test_a_season_that_has_ended_leads_to_its_table_and_to_the_next(hall, visit):
    console, _ = await clubs.found(hall, visit, "Corner Club", ["Ann", "Bo"])
    await press(console, "Choose its scoring")
    await submit(console, "Start the season", Name="Winter")
    await press(console, "Seasons", "End: Winter")
    await submit(console, "Sign and end")

    await expect(headline(console)).to_have_text("The season is over")
    await expect(button(console, "Start the next season")).to_be_visible()
    await link(console, "See the final table").click()
    await expect(console.get_by_role("heading", level=1)).to_have_text("Winter")


@pytest.mark.soak
async def test_the_tabs_of_a_clubs_open_pages_lose_a_name_that_is_changed_or_masked(hall, visit):
    console, club = await clubs.found(hall, visit, "Corner Club", ["Ogre", "Bo"])
    await press(console, "Choose its scoring")
    await submit(console, "Start the season", Name="Rude")
    table = await visit(f"/clubs/{club.id}")
    await link(table, "Scoring and audit").click()
    public, member = await visit(f"/clubs/{club.id}"), await visit(f"/clubs/{club.id}/members/1")
    await expect(member.get_by_role("heading", level=1)).to_have_text("Ogre")

    await press(console, "Club", "Rename the club")
    await submit(console, "Rename", Name="Gin Circle")
    for name in "Ogre", "Rude":
        await Operator(hall).mask(name)

    for page, title in [
        (console, "Gin Circle, Rummy club"),
        (public, "Gin Circle, Rummy club"),
        (member, r"Masked \d+, member of Gin Circle"),
        (table, r"Masked \d+, club season"),
    ]:
        await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await expect(page).to_have_title(re.compile(f"^{title} · Meldhall$"))
    await expect(link(member, "Gin Circle")).to_be_visible()
