"""Running the rounds, and seeing how things stand."""

import sys
from pathlib import Path
from typing import Annotated

from msgspec import Struct
from typer import Argument, Option

from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.live import LiveRound
from meldhall.tournament.views.overview import TournamentSummary
from meldhall.tournament.views.rounds import RoundView
from meldhall_services.cli import files, flags
from meldhall_services.cli.terminal import say
from meldhall_services.cli.tournament import show
from meldhall_services.cli.tournament.frame import Csv, Player, command
from meldhall_services.cli.tournament.remote import Remote

RUN, LOOK = "Run", "Look"


class _Found(Struct):
    items: list[TournamentSummary]


@command(RUN)
def pair(remote: Remote, again: Annotated[bool, Option("--again", help="Afresh, undoing any swaps.")] = False) -> None:
    """Pair the next round and show it, without starting it."""
    coming = remote.next_round()
    if again or coming.status != "paired":
        remote.post("/pairing", {"round": coming.round})
        remote.await_pairing()
    show.round_(remote.round(coming.round))


@command(RUN)
def swap(remote: Remote, one: Player, other: Player) -> None:
    """Swap two players in the pairing on offer."""
    number = remote.next_round().round
    remote.post("/swap", {"round": number, "players": [each.player for each in remote.players([one, other])]})
    show.round_(remote.round(number))


@command(RUN)
def start(remote: Remote, round_: Annotated[int | None, Argument(metavar="[ROUND]")] = None) -> None:
    """Start the next round, pairing it first if need be. Naming the round makes it safe to repeat."""
    number = round_ or remote.next_round().round
    remote.post("/start", {"round": number})
    remote.await_pairing()
    show.round_(remote.round(number))


@command(RUN)
def close(remote: Remote) -> None:
    """Sign the final standings. Nothing can be changed afterwards."""
    remote.post("/close")
    show.standings(remote.get("/standings", Crosstable))
    show.overview(remote.overview())


@command(LOOK, "list")
def list_(remote: Remote, as_json: flags.Json = False) -> None:
    """List the server's latest tournaments."""
    (show.json if as_json else show.summaries)(remote.find(_Found).items)


@command(LOOK)
def status(remote: Remote, as_json: flags.Json = False) -> None:
    """Show where the tournament stands, each table in play, and who is holding it up."""
    seen, live = remote.overview(), remote.get("/live", LiveRound)
    if as_json:
        show.json({"tournament": seen, "tables": live.tables})
    else:
        show.overview(seen)
        show.live(live)


@command(LOOK)
def standings(
    remote: Remote,
    player: Annotated[str | None, Argument(metavar="[PLAYER]", help="Show their tie-breaks term by term.")] = None,
    as_csv: Csv = False,
    as_json: flags.Json = False,
) -> None:
    """Show the standings and the crosstable."""
    if as_csv:
        remote.download("/standings.csv", sys.stdout.buffer)
        return
    table = remote.get("/standings", Crosstable, player=player and remote.player(player).player)
    (show.json if as_json else show.terms if player else show.standings)(table)


@command(LOOK)
def pairings(
    remote: Remote,
    round_: Annotated[int | None, Argument(metavar="[ROUND]")] = None,
    as_csv: Csv = False,
    as_json: flags.Json = False,
) -> None:
    """Show the pairings of every round or of one, with results so far."""
    _rounds(remote, round_, "/pairings.csv" if as_csv else None, as_json)


@command(LOOK)
def results(
    remote: Remote,
    round_: Annotated[int | None, Argument(metavar="[ROUND]")] = None,
    as_csv: Csv = False,
    as_json: flags.Json = False,
) -> None:
    """The same, but its CSV has totals, places and points too."""
    _rounds(remote, round_, "/results.csv" if as_csv else None, as_json)


@command(LOOK)
def log(remote: Remote, out: Annotated[Path | None, Option(help="Write it here.")] = None) -> None:
    """Download the log of the tournament and all its tables, for `meldhall verify`."""
    if out is None:
        remote.download("/log", sys.stdout.buffer)
        return
    with files.replacing(out) as file:
        remote.download("/log", file)


def _rounds(remote: Remote, number: int | None, sheet: str | None, as_json: bool) -> None:
    if sheet:
        remote.download(f"{sheet}?round={number}" if number else sheet, sys.stdout.buffer)
        return
    found = [remote.round(number)] if number else remote.get("/rounds", list[RoundView])
    if as_json:
        show.json(found)
        return
    for each in found:
        show.round_(each)
    if not found:
        say("No round has been paired")
