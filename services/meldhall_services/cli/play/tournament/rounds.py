"""Running the rounds, and seeing how things stand."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec import Struct
from typer import Argument, Option

from meldhall.stream.refusal import Refusal
from meldhall.system.disk import replacing
from meldhall.tournament.views.bracket import BracketColumn
from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.live import LiveRound
from meldhall.tournament.views.overview import TournamentSummary
from meldhall.tournament.views.rounds import RoundView
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament import show
from meldhall_services.cli.play.tournament.options import Csv, Player, command
from meldhall_services.cli.play.tournament.remote import Remote
from meldhall_services.cli.terminal.output import say, warn

RUN, LOOK = "Run", "Look"
Round = Annotated[int | None, Argument(min=1, metavar="[ROUND]")]


class _Found(Struct):
    items: list[TournamentSummary]


@command(RUN, asks=True)
def pair(remote: Remote, again: Annotated[bool, Option("--again", help="Afresh, undoing any swaps.")] = False) -> None:
    """Pair the next round and show it, without starting it."""
    coming = remote.next_round()
    if again or coming.status != "paired":
        remote.post("/pairing", {"round": coming.round})
        remote.await_pairing()
    _show_pairing(remote, coming.round)


@command(RUN)
def swap(remote: Remote, one: Player, other: Player) -> None:
    """Swap two players in the pairing on offer."""
    number = remote.next_round().round
    remote.post("/swap", {"round": number, "players": [each.player for each in remote.players([one, other])]})
    _show_pairing(remote, number)


@command(RUN, asks=True)
def start(remote: Remote, round_: Round = None) -> None:
    """Start the next round, pairing it first if need be. Naming the round makes it safe to repeat."""
    number = round_ or remote.next_round().round
    seen = remote.overview()
    if remote.asks and seen.next and (seen.next.round, seen.next.status) == (number, "unpaired") and not seen.paused:
        remote.post("/pairing", {"round": number})  # so that what is said of the start covers its pairing
        remote.await_pairing()
    remote.post("/start", {"round": number})
    remote.await_pairing()
    _show_pairing(remote, number)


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
        if player:
            raise Refusal("bad_setting", "The CSV has every player: leave out the name, or --csv")
        _print_sheet(remote, "/standings.csv", as_json)
        return
    table = remote.get("/standings", Crosstable, player=player and remote.player(player).player)
    (show.json if as_json else show.terms if player else show.standings)(table)


@command(LOOK)
def pairings(remote: Remote, round_: Round = None, as_csv: Csv = False, as_json: flags.Json = False) -> None:
    """Show who meets whom, in every round or in one."""
    if as_csv:
        _print_sheet(remote, "/pairings.csv", as_json, round_)
    else:
        _print_rounds(_rounds(remote, round_), show.pairing, as_json, "No round has been paired")


@command(LOOK)
def results(remote: Remote, round_: Round = None, as_csv: Csv = False, as_json: flags.Json = False) -> None:
    """Show each table's totals, places and points, in every round or in one."""
    if as_csv:
        _print_sheet(remote, "/results.csv", as_json, round_)
    else:
        started = [each for each in _rounds(remote, round_) if each.status != "offered"]
        _print_rounds(started, show.results, as_json, "There are no results yet")


@command(LOOK)
def bracket(remote: Remote, as_json: flags.Json = False) -> None:
    """Show the knockout: each match, who goes on, and the winner."""
    columns = remote.get("/bracket", list[BracketColumn])
    if as_json:
        show.json(columns)
    else:
        show.bracket(columns, remote.overview())


@command(LOOK)
def log(remote: Remote, out: Annotated[Path | None, Option(help="Write it here.")] = None) -> None:
    """Download the log of the tournament and all its tables, for `meldhall verify`."""
    if out is None:
        remote.download("/log", sys.stdout.buffer)
        return
    with replacing(out) as file:
        remote.download("/log", file)
    say(f"Wrote the log to {out}")


def _show_pairing(remote: Remote, number: int) -> None:
    show.pairing(remote.round(number))
    for upset in remote.preview("/start", {"round": number}).upsets:
        warn(upset.text)


def _rounds(remote: Remote, number: int | None) -> list[RoundView]:
    return [remote.round(number)] if number else remote.get("/rounds", list[RoundView])


def _print_rounds(found: list[RoundView], shown: Callable[[RoundView], None], as_json: bool, if_none: str) -> None:
    if as_json:
        show.json(found)
        return
    for each in found:
        shown(each)
    if not found:
        say(if_none)


def _print_sheet(remote: Remote, route: str, as_json: bool, round_: int | None = None) -> None:
    if as_json:
        raise Refusal("bad_setting", "Give either --csv or --json")
    remote.download(route, sys.stdout.buffer, round=round_)
