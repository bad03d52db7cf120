"""`meldhall ratings`: recomputes a server's ratings, prints them, and says whether its leaderboards agree."""

import json
from contextlib import ExitStack, aclosing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich import box
from rich.table import Column, Table

from meldhall.audit.streams import Trust
from meldhall.client.server import PATIENCE, Server
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.cli.terminal.output import console, counted, plain, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.oversight.copy import open_copy
from meldhall_services.oversight.monitor import Level
from meldhall_services.oversight.ratings import BOARD_LENGTH, Checked, check_ratings, handles_of

_COUNTS = ("deviation", "games", "wins", "draws", "losses", "score")


async def run(url: str, trust: Trust, state: Path | None, top: int, as_json: bool) -> int:
    """Returns the exit code."""
    remarks: dict[str, Level] = {}
    async with aclosing(Server(url, PATIENCE, show_notice)) as server:
        with ExitStack() as stack:
            path = state or Path(stack.enter_context(TemporaryDirectory())) / "ledger.sqlite"
            copy = stack.enter_context(open_copy(path))
            with progress("Recomputing the ratings"):
                checked = await check_ratings(server, copy, trust, lambda level, text: remarks.update({text: level}))
                if not as_json:
                    shown = (_rows(checked, rules)[: min(top, BOARD_LENGTH)] for rules in checked.ratings.standings)
                    unnamed = {row["id"] for rows in shown for row in rows if not row["handle"]}
                    checked.handles.update(await handles_of(server, unnamed))
    if as_json:
        print(json.dumps(_report(checked, list(remarks))))
    else:
        _print_tables(checked, top)
    for text, level in remarks.items():
        warn(text, "" if level == "note" else "yellow")
    for difference in checked.differences:
        warn(difference, "bold red")
    if not as_json and not checked.differences:
        say("The server's leaderboards agree", "green")
    return 1 if checked.differences else 0


def _rows(checked: Checked, rules: str) -> list[dict[str, Any]]:
    standings = sorted(checked.ratings.standings[rules].items(), key=lambda each: (-each[1].skill.mu, each[0]))
    return [
        {
            "id": player,
            "handle": checked.handles.get(player),
            "rules": rules,
            "bot": each.kind == "bots",
            "rating": each.skill.rating,
            "deviation": each.skill.deviation,
            "provisional": each.provisional,
            "games": each.tally.games,
            "wins": each.tally.wins,
            "draws": each.tally.draws,
            "losses": each.tally.losses,
            "score": each.score.rating,
            "mu": each.skill.mu,
            "sigma": each.skill.sigma,
        }
        for player, each in standings
    ]


def _report(checked: Checked, remarks: list[str]) -> dict[str, Any]:
    return {
        "origin": checked.checkpoint.origin,
        "size": checked.checkpoint.size,
        "matches": checked.ratings.matches,
        "strikes": checked.strikes,
        "agrees": not checked.differences,
        "differences": checked.differences,
        "remarks": remarks,
        "ratings": [row for rules in sorted(checked.ratings.standings) for row in _rows(checked, rules)],
    }


def _print_tables(checked: Checked, top: int) -> None:
    for rules in sorted(checked.ratings.standings):
        rows = _rows(checked, rules)
        numbers = (Column(name.title(), justify="right") for name in ("rating", *_COUNTS))
        title = f"{rules}: {counted(len(rows), 'player')}" + (f", of whom the first {top:,}" if len(rows) > top else "")
        table = Table(Column("Player", overflow="fold"), *numbers, box=box.SIMPLE_HEAD, title=title, padding=0)
        table.title_justify = "left"
        for row in rows[:top]:
            rating = f"{row['rating']}{'?' if row['provisional'] else ' '}"
            table.add_row(plain(row["handle"] or row["id"]), rating, *(str(row[name]) for name in _COUNTS))
        console().print(table)
    leaves = counted(checked.checkpoint.size, "leaf", "leaves")
    matches = counted(checked.ratings.matches, "rated match", "rated matches")
    say(f"The ledger {checked.checkpoint.origin} has {leaves}: {matches}, after {counted(checked.strikes, 'strike')}")
