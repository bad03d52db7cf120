"""Real cards and deadlines through the pages: a player's phone, and the director's rows.

Figures are given by name, as {"Ann": 104, "Bo": 61}. Each step returns once its page shows that the server has it.
"""

from playwright.async_api import expect

from tests.web.browser import PHONE
from tests.web.directing import button, headline, press

ABSENT = "x"


async def choose_play(form, play, days=None, rule=None):
    """On the plan form. `play` is "online", "cards" or "either", and `rule` "director" or "attendance"."""
    await form.get_by_role("combobox", name="Played").select_option(play)
    if days:
        await form.get_by_label("Give each round a deadline").check()
        await form.get_by_label("Days for a round").fill(str(days))
    if rule:
        await form.get_by_role("combobox", name="At the deadline").select_option(rule)


async def phone_of(visit, event, player):
    """The player's own page, in a new browser that has claimed their link."""
    page = await visit(await event.link(player), PHONE)
    await press(page, "That’s me: use this device")
    await button(page, "Play on another device").wait_for()
    return page


def figure_field(within, kind, name):
    """`kind` is "Points", of a hand, or "Total"."""
    return within.get_by_role("textbox", name=f"{kind} of {name}", exact=True)


async def fill(within, kind, figures):
    for name, value in figures.items():
        await figure_field(within, kind, name).fill(str(value))


def running_totals(within):
    return within.get_by_role("table", name="Running score").locator("tfoot td")


async def note_hand(page, number, points):
    await button(page, f"Note hand {number}").wait_for()
    await fill(page, "Points", points)
    await press(page, f"Note hand {number}")
    await button(page, f"Undo hand {number}").wait_for()


async def start_report(page, totals=None):
    """Opens the form and fills it in. Without totals it has those of the running score."""
    await button(page, "Report the result").or_(button(page, "Change my report")).click()
    await fill(page.get_by_role("dialog"), "Total", totals or {})


async def report(page, totals=None):
    await start_report(page, totals)
    await press(page, "Report")
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def confirm(page):
    await press(page, "Confirm")
    await expect(headline(page)).not_to_have_text("Is this the result?")


async def dispute(page):
    await press(page, "Dispute")
    await expect(headline(page)).to_have_text("The result is disputed")


async def arrive(page):
    """The last to arrive takes everybody to the table, if it can open online."""
    await press(page, "I’m here")
    await expect(button(page, "I’m here")).to_have_count(0)


async def open_results(console):
    await button(console.get_by_role("group", name="Sections"), "Results").click()


def row(console, table):
    return console.get_by_role("listitem", name=f"Table {table}", exact=True)


async def enter_result(console, table, totals):
    """Also replaces one. A total may be ABSENT, and at a table of two the other is then ""."""
    await open_results(console)
    await fill(row(console, table), "Total", totals)
    await row(console, table).get_by_role("textbox").last.press("Enter")
    await expect(row(console, table).locator(".badge")).to_have_text("Saved")


async def accept_report(console, table, name):
    """Decides a dispute for one of its reports."""
    await open_results(console)
    await button(
        console.get_by_role("region", name=f"Table {table} is disputed"), f"Accept the report of {name}"
    ).click()
    await expect(row(console, table).locator(".badge")).to_have_text("Saved")
