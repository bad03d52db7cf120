"""Setting a tournament up: creating it, entering players, their links, and who is there."""

from enum import StrEnum
from html import escape
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec
from typer import Argument, Option

from meldhall.names.spelling import HouseBot, name_key
from meldhall.stream.refusal import Refusal
from meldhall.system.disk import replacing
from meldhall.tournament import plan
from meldhall.tournament.views.links import Links
from meldhall.tournament.views.overview import PlayerView
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament import show
from meldhall_services.cli.play.tournament.lists import ListFlags, read_list
from meldhall_services.cli.play.tournament.options import Player, app, command
from meldhall_services.cli.play.tournament.remote import Remote
from meldhall_services.cli.terminal import failures
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.runtime.settings import game_options

PANEL = "Set up"
LIST_HELP = "A CSV, xlsx, xls or ods file, or - for a list pasted on standard input."
Players = Annotated[list[str] | None, Argument(metavar="PLAYER...")]
# Typer takes a list of an enum's members, but not of a Literal's.
TieBreak = StrEnum("TieBreak", {name: name for name in get_args(plan.TieBreak)})  # type: ignore[misc]
TieBreaks = Annotated[list[TieBreak] | None, Option(metavar="NAME", help=f"Once for each: {', '.join(TieBreak)}.")]
_SHEET_STYLE = (
    "body{font:12pt sans-serif}main{display:grid;grid-template-columns:repeat(3,1fr)}img{width:45mm}"
    "figure{margin:0;padding:4mm;border:1px dashed #999;text-align:center;break-inside:avoid;overflow-wrap:anywhere}"
)


def _seconds(explanation: str, least: int = 0) -> Any:
    return Option(min=least, metavar="SECONDS", help=explanation)


@app.command(rich_help_panel=PANEL)
@flags.taking(ListFlags)
def entrants(
    given: ListFlags, file: Annotated[str, Argument(metavar="FILE", help=LIST_HELP)], as_json: flags.Json = False
) -> None:
    """Show how a list of entrants is read. Needs no server."""
    with failures.explained():
        found = read_list(file, given)
        if as_json:
            show.json([{"name": each.name, "rating": each.rating} for each in found])
        else:
            show.grid(["#", "Name", "Rating"], ([n, each.name, each.rating] for n, each in enumerate(found, 1)))


@command(PANEL)
def create(
    remote: Remote,
    name: Annotated[str, Argument(metavar="NAME")],
    rules: flags.Rules,
    format_: Annotated[plan.Format, Option("--format")] = "swiss",
    option: flags.GameOptions = None,
    seats: flags.Seats = None,
    rounds: flags.Rounds = None,
    cycles: flags.Cycles = None,
    cut: flags.Cut = None,
    tiebreak: TieBreaks = None,
    check_in: Annotated[bool, Option("--check-in", help="Pair only those who have checked in.")] = False,
    absentees_last: Annotated[
        bool, Option("--absentees-last", help="Place those who come to no match below all who do.")
    ] = False,
    rated: Annotated[bool, Option("--rated", help="Matches between accounts count towards their ratings.")] = False,
    unlisted: Annotated[bool, Option("--unlisted", help="Keep it and its tables out of every list.")] = False,
    server_ratings: Annotated[
        bool, Option("--server-ratings", help="Seed accounts by their ratings on this server.")
    ] = False,
    play: Annotated[plan.Play, Option(help="Online, with real cards, or either way.")] = "online",
    days: Annotated[int | None, Option(min=1, max=plan.MOST_DAYS, help="Each round's deadline.")] = None,
    at_deadline: Annotated[
        plan.DeadlineRule, Option(help="What decides a match that is unplayed by then.")
    ] = "director",
    turn: Annotated[int, _seconds("For a turn; 0 for no clock.")] = plan.USUAL_CLOCK.turn,
    bank: Annotated[int, _seconds("In a match, for longer turns.")] = plan.USUAL_CLOCK.bank,
    sit: Annotated[int, _seconds("To sit, after which a player forfeits.", 1)] = plan.TIME_TO_SIT,
    hand_pace: Annotated[float, _seconds("Between hands, to read the score.")] = 6,
    bot_pace: Annotated[float, _seconds("Before a house bot's move.")] = 1,
    as_json: flags.Json = False,
) -> None:
    """Create a tournament. Needs the operator's token."""
    switches = {
        "absentees_last": absentees_last,
        "rated": rated,
        "unlisted": unlisted,
        "server_ratings": server_ratings,
    }
    if at_deadline != "director" and not days:
        raise Refusal("bad_setting", "--at-deadline needs a deadline: give --days")
    created = remote.create(
        {
            "name": name,
            "format": format_,
            "rules": rules,
            "options": game_options(rules, option or ()),
            "seats": seats or 2,
            "rounds": rounds,
            "cycles": cycles or 1,
            "cut": cut,
            "tiebreaks": tiebreak,
            "check_in": check_in,
            "clock": {"turn": turn, "bank": bank} if turn else None,
            "pace": {"bot": bot_pace, "hand": hand_pace},
            "waits": {"sit": sit},
            **({"play": play} if play != "online" else {}),
            **({"deadline": {"days": days, "rule": at_deadline}} if days else {}),
            **{switch: True for switch, is_on in switches.items() if is_on},  # an older server refuses the fields
        }
    )
    if as_json:
        show.json(created)
        return
    say(f"Public page      {created['page']}")
    say(f"Director's link  {created['console']}")
    say(f"To direct it from here: export MELDHALL_TOURNAMENT={created['id']}")


@command(PANEL, "set")
def set_(
    remote: Remote,
    joining: Annotated[bool | None, Option(help="Anyone with the public link may enter.")] = None,
    auto_start: Annotated[bool | None, Option(help="Rounds after the first start by themselves.")] = None,
    auto_close: Annotated[bool | None, Option(help="It closes by itself after the last round.")] = None,
    intermission: Annotated[int | None, _seconds("Before either.")] = None,
) -> None:
    """Change settings, and show them."""
    given = {"joining": joining, "auto_start": auto_start, "auto_close": auto_close, "intermission": intermission}
    if changes := {name: value for name, value in given.items() if value is not None}:
        remote.post("/settings", changes)
    show.grid(["Setting", "Value"], msgspec.structs.asdict(remote.overview().settings).items())


@command(PANEL, asks=True)
@flags.taking(ListFlags, at=1)
def enter(
    remote: Remote,
    given: ListFlags,
    file: Annotated[str | None, Argument(metavar="[FILE]", help=LIST_HELP)] = None,
    name: Annotated[str | None, Option(help="One player, in place of a list.")] = None,
    rating: Annotated[int | None, Option(min=0, max=plan.HIGHEST_RATING, help="Theirs, for the seeding.")] = None,
    bot: Annotated[
        HouseBot | None, Option(help="The house bot that plays for them. Outside gin, master is strong.")
    ] = None,
) -> None:
    """Enter a list of players, or one. In a Swiss that has begun they are late entries."""
    if (file is None) == (name is None) or (file and rating is not None):
        raise Refusal("bad_setting", "Give either a list, or --name with or without --rating")
    if not file and given != ListFlags():
        raise Refusal("bad_setting", "Columns, rows, a sheet and an encoding are chosen only for a list")
    listed = read_list(file, given) if file else [plan.Applicant(name or "", rating)]
    remote.post("/entrants", {"entrants": [plan.Applicant(each.name, each.rating, bot) for each in listed]})
    say(f"Entered {show.some_of([each.name for each in listed])}; there are {remote.overview().players:,} in all")
    if name and not bot:
        number = next(each.player for each in remote.everyone() if name_key(each.name) == name_key(name))
        show.link(remote.get("/links", Links, player=number).links[0], with_code=True)


@command(PANEL)
def players(remote: Remote, as_json: flags.Json = False) -> None:
    """List the entrants, with who is there and who has claimed their link."""
    (show.json if as_json else show.players)(remote.everyone())


@command(PANEL)
def links(
    remote: Remote,
    player: Annotated[str | None, Argument(metavar="[PLAYER]", help="Just this player's, with its QR code.")] = None,
    sheet: Annotated[Path | None, Option(help="Write a page of QR codes to print.")] = None,
    as_json: flags.Json = False,
) -> None:
    """Show the personal links, or write the sheet of QR codes."""
    who = remote.player(player) if player else None
    if who and who.bot:
        raise Refusal("no_link", f"{who.name} is a house bot, and has no link")
    found = remote.get("/links", Links, player=who and who.player, qr=bool(sheet))
    while sheet and len(found.links) < found.players:
        found.links.extend(remote.get("/links", Links, qr=True, offset=len(found.links)).links)
    if found.loopback:
        warn("These links work only on this machine. For phones run `meldhall serve --lan`, or set MELDHALL_URL")
    if sheet:
        with replacing(sheet, private=True) as out:
            out.write(_sheet(remote.overview().plan.name, found).encode())
        say(f"Wrote {counted(len(found.links), 'QR code')} to {sheet}")
    elif as_json:
        show.json(found)
    else:
        for each in found.links:
            show.link(each, with_code=bool(player))
        if not player:
            say(f"To join          {found.join}")
            say(f"Director's link  {found.console}")


@command(PANEL, asks=True)
def check_in(
    remote: Remote, players: Players = None, everyone: Annotated[bool, Option("--all", help="All expected.")] = False
) -> None:
    """Check players in, or bring them back after withdrawing."""
    if everyone == bool(players):
        raise Refusal("bad_setting", "Name players, or give --all")
    _attend(remote, "/check-in", remote.players(players) if players else remote.expected(), "Checked in")


@command(PANEL, asks=True)
def withdraw(remote: Remote, players: Annotated[list[str], Argument(metavar="PLAYER...")]) -> None:
    """Leave players out of the rounds to come. A match in play goes on; `forfeit` ends it."""
    _attend(remote, "/withdraw", remote.players(players), "Withdrew")


@command(PANEL, asks=True)
def bye(
    remote: Remote,
    player: Player,
    round_: Annotated[int | None, Option("--round", min=1, show_default="the next")] = None,
    points: Annotated[float, Option(help="0, 0.5 or 1.")] = 0.5,
    cancel: Annotated[bool, Option("--cancel", help="Take the bye back.")] = False,
) -> None:
    """Grant the bye that a player has asked for."""
    if points not in (0, 0.5, 1):
        raise Refusal("bad_setting", "A bye is worth 0, 0.5 or 1 point")
    who, number = remote.player(player), round_ or remote.overview().round + 1
    remote.post("/byes", {"player": who.player, "round": number, "half_points": None if cancel else int(points * 2)})
    say(f"{who.name} {'plays in' if cancel else 'sits out'} round {number}")


def _attend(remote: Remote, route: str, chosen: list[PlayerView], done: str) -> None:
    remote.post(route, {"players": [each.player for each in chosen]})
    names = show.some_of([each.name for each in chosen]) or "nobody"
    say(f"{done} {names}; {remote.overview().present:,} are present")


def _sheet(title: str, found: Links) -> str:
    figures = "".join(
        f'<figure><img alt="" src="{escape(each.qr or "")}"><figcaption>{each.player}. <b>{escape(each.name)}</b>'
        f"<br>{escape(title)}</figcaption></figure>"
        for each in found.links
    )
    head = f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title><style>{_SHEET_STYLE}</style>'
    return f"{head}<main>{figures}</main>\n"
