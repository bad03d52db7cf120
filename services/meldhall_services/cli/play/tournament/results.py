"""Entering the results of matches with real cards, and moving a round's deadline. Neither is a ruling."""

from pathlib import Path
from typing import Annotated

from msgspec import Struct
from typer import Argument, Option

from meldhall.record import MAX_BYTES
from meldhall.record.lines import decode
from meldhall.record.referee import Illegal, check
from meldhall.stream.refusal import Refusal
from meldhall.table.events import DAY
from meldhall.tournament.events import RECORD_LENGTH
from meldhall.tournament.plan import MOST_DAYS
from meldhall.tournament.views.rounds import FixtureView
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament import show
from meldhall_services.cli.play.tournament.options import command
from meldhall_services.cli.play.tournament.remote import Remote
from meldhall_services.cli.play.tournament.rounds import RUN
from meldhall_services.cli.play.tournament.rulings import DIRECTOR, TableNumber
from meldhall_services.cli.terminal.output import say

Author = Annotated[str, Option(envvar="MELDHALL_AUTHOR", help="Who does it. Public and permanent.")]
Totals = Annotated[
    list[int] | None,
    Argument(metavar="[TOTAL]...", help="One for each seat in order. Put -- before them if one is below 0."),
]


class _Stored(Struct):
    table: FixtureView


@command(RUN)
def report(
    remote: Remote,
    table: TableNumber,
    totals: Totals = None,
    round_: Annotated[int | None, Option("--round", min=1, show_default="the last that started")] = None,
    place: Annotated[list[int] | None, Option(help="Once for each seat, if the totals do not give the places.")] = None,
    absent: Annotated[list[str] | None, Option(metavar="PLAYER", help="Did not come.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="The game as text, to be refereed.")] = None,
    replace: Annotated[bool, Option("--replace", help="In place of the result that the table has.")] = False,
    author: Author = DIRECTOR,
    as_json: flags.Json = False,
) -> None:
    """Enter the result of a match that was not played online."""
    body = {
        "round": round_ or remote.overview().round or 1,
        "table": table,
        "totals": totals or None,
        "places": place or None,
        "absent": [each.player for each in remote.players(absent)] if absent else [],
        "record": _text_of(record) if record else None,
        "replace": replace,
        "author": author,
    }
    entered = remote.ask("/results", body, _Stored).table
    if as_json:
        show.json(entered)
        return
    sides = ", ".join(f"{side.name} {'absent' if side.absent else f'{side.total:,}'}" for side in entered.seats)
    say(f"Table {entered.number} of round {entered.round}: {sides}. {entered.ending}")


@command(RUN)
def deadline(
    remote: Remote,
    days: Annotated[float, Argument(min=0, max=MOST_DAYS, metavar="DAYS", help="From now; 0 for at once.")],
    author: Author = DIRECTOR,
) -> None:
    """Move the deadline of the round in play."""
    if not 0 <= days <= MOST_DAYS:  # such as nan, which passes the argument's own bounds
        raise Refusal("bad_setting", f"Give a number of days from 0 to {MOST_DAYS}")
    seen = remote.overview()
    until = seen.now + round(days * DAY * 1000) if days else None
    remote.post("/deadline", {"round": seen.round or 1, "until": until, "author": author})
    show.overview(remote.overview())


def _text_of(file: Path) -> str:
    """Refereed here first, where the file's name and its kind are known."""
    with file.open("rb") as opened:
        data = opened.read(MAX_BYTES + 1)
    if isinstance(found := check(data), Illegal):
        raise Refusal("bad_record", f"{file}, line {found.line}: {found.message}")
    if len(text := decode(data)) > RECORD_LENGTH:
        raise Refusal(
            "too_large", f"A result takes a record of up to {RECORD_LENGTH:,} characters, and {file} has more"
        )
    return text
