"""The director's rulings. Each goes on the record with its author and reason."""

from typing import Annotated

from msgspec import UNSET
from typer import Argument, Option

from meldhall.stream.refusal import Refusal
from meldhall.tournament import events
from meldhall.tournament.views.links import Links
from meldhall.tournament.views.live import LiveRound, LiveTable
from meldhall.tournament.views.notes import NoteView
from meldhall.tournament.views.rulings import RuledView
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament import show
from meldhall_services.cli.play.tournament.options import Player, command
from meldhall_services.cli.play.tournament.remote import Remote
from meldhall_services.cli.terminal.output import say

PANEL = "Rule"
DIRECTOR = "director"
Reason = Annotated[str, Option("--reason", "-r", help="Public and permanent.")]
Author = Annotated[str, Option(envvar="MELDHALL_AUTHOR", help="Who makes the ruling.")]
TableNumber = Annotated[int, Argument(metavar="TABLE", help="Its number in the round.")]
AnyTable = Annotated[int | None, Argument(metavar="[TABLE]", help="Its number in the round.", show_default="all")]


@command(PANEL)
def pause(remote: Remote, reason: Reason, table: AnyTable = None, author: Author = DIRECTOR) -> None:
    """Stop one table's clock and play, or every table's and the start of rounds."""
    _rule(remote, events.PauseOrdered(table=_id(remote, table), author=author, reason=reason))


@command(PANEL)
def resume(remote: Remote, reason: Reason, table: AnyTable = None, author: Author = DIRECTOR) -> None:
    """End a pause."""
    _rule(remote, events.ResumeOrdered(table=_id(remote, table), author=author, reason=reason))


@command(PANEL)
def add_time(
    remote: Remote,
    seconds: Annotated[int, Argument(min=1, metavar="SECONDS")],
    reason: Reason,
    table: AnyTable = None,
    player: Annotated[str | None, Option(help="For this player alone.")] = None,
    author: Author = DIRECTOR,
) -> None:
    """Add to the players' banks, or before the first deal to the time to sit."""
    who = remote.player(player).player if player else None
    _rule(
        remote, events.TimeGranted(seconds=seconds, table=_id(remote, table), player=who, author=author, reason=reason)
    )


@command(PANEL)
def void(remote: Remote, table: TableNumber, reason: Reason, author: Author = DIRECTOR) -> None:
    """Void the hand in play at a table."""
    found = next((each for each in _in_play(remote) if each.number == table and each.stage == "move"), None)
    if not found:
        raise Refusal("no_hand", f"No hand is in play at table {table}")
    _rule(remote, events.VoidOrdered(table=found.table, hand=found.hand_number, author=author, reason=reason))


@command(PANEL, asks=True)
def forfeit(remote: Remote, player: Player, reason: Reason, author: Author = DIRECTOR) -> None:
    """Make a player lose their match in play."""
    who = remote.player(player)
    found = next((each for each in _in_play(remote) if any(seat.player == who.player for seat in each.seats)), None)
    if not found:
        raise Refusal("not_seated", f"{who.name} is not playing now; `correct` changes a result")
    _rule(remote, events.ForfeitOrdered(table=found.table, player=who.player, author=author, reason=reason))


@command(PANEL, asks=True)
def penalise(
    remote: Remote,
    player: Player,
    reason: Reason,
    points: Annotated[float, Option(min=-100, max=100, help="In steps of 0.5; below 0 gives points back.")] = 1,
    author: Author = DIRECTOR,
) -> None:
    """Take points from a player's score."""
    if not (points * 2.0).is_integer():
        raise Refusal("bad_penalty", "A penalty goes in steps of 0.5")
    who = remote.player(player).player
    _rule(remote, events.Penalised(player=who, half_points=int(points * 2), author=author, reason=reason))


@command(PANEL, asks=True)
def disqualify(remote: Remote, player: Player, reason: Reason, author: Author = DIRECTOR) -> None:
    """Put a player out: they forfeit any match in play and are placed last."""
    _rule(remote, events.Disqualified(player=remote.player(player).player, author=author, reason=reason))


@command(PANEL, asks=True)
def reinstate(remote: Remote, player: Player, reason: Reason, author: Author = DIRECTOR) -> None:
    """Lift a disqualification."""
    _rule(remote, events.Reinstated(player=remote.player(player).player, author=author, reason=reason))


@command(PANEL, asks=True)
def correct(
    remote: Remote,
    table: TableNumber,
    places: Annotated[list[int], Argument(metavar="PLACE...", help="One for each seat in order, such as 2 1.")],
    reason: Reason,
    round_: Annotated[int | None, Option("--round", min=1, show_default="the last that started")] = None,
    total: Annotated[list[int] | None, Option(help="Card points, once for each seat.")] = None,
    absent: Annotated[list[str] | None, Option(metavar="PLAYER", help="Did not come.")] = None,
    author: Author = DIRECTOR,
) -> None:
    """Put another result in place of a finished table's."""
    corrected = events.ResultCorrected(
        table=remote.table(table, round_).table or "",
        places=tuple(places),
        totals=tuple(total) if total else None,
        absent=tuple(each.player for each in remote.players(absent or [])),
        author=author,
        reason=reason,
    )
    _rule(remote, corrected)


@command(PANEL, asks=True)
def call_time(
    remote: Remote,
    reason: Reason,
    at_once: Annotated[bool, Option("--at-once", help="Do not wait for those who have not sat.")] = False,
    author: Author = DIRECTOR,
) -> None:
    """End the round: each table finishes its hand, and one that has not been dealt plays one."""
    number = remote.overview().round or 1
    _rule(remote, events.TimeCalled(round=number, at_once=at_once or UNSET, author=author, reason=reason))


@command(PANEL)
def reopen(remote: Remote, table: TableNumber, reason: Reason, author: Author = DIRECTOR) -> None:
    """Give up a table whose log cannot be replayed, and start its match again at a new one."""
    before = remote.overview().seq
    _tell(remote, before, remote.post("/reopen", {"table": _id(remote, table), "author": author, "reason": reason}))


@command(PANEL)
def replace_link(remote: Remote, player: Player, reason: Reason, author: Author = DIRECTOR) -> None:
    """Give a player a new personal link, which takes over their seat. The old one stops working."""
    who = remote.player(player).player
    _rule(remote, events.LinkReissued(player=who, author=author, reason=reason))
    show.link(remote.get("/links", Links, player=who).links[0], with_code=True)


@command(PANEL, asks=True)
def cut_short(remote: Remote, reason: Reason, author: Author = DIRECTOR) -> None:
    """Leave out the rounds that have not started, so that the tournament can be closed."""
    _rule(remote, events.CutShort(author=author, reason=reason))


@command("Look")
def rulings(remote: Remote, as_json: flags.Json = False) -> None:
    """List the rulings so far with what each changed, and the late entries. The JSON has the rulings alone."""
    if as_json:
        show.json(remote.get("/rulings", list[RuledView]))
    else:
        show.notes(remote.get("/notes", list[NoteView]))


def _rule(remote: Remote, ruling: events.AnyRuling) -> None:
    before = remote.overview().seq
    _tell(remote, before, remote.post("/rulings", ruling))


def _tell(remote: Remote, after: int, until: int) -> None:
    for note in remote.get("/notes", list[NoteView]):
        if after < note.seq <= until and note.code == "ruling":
            say(note.text)
            for change in note.changes:
                if change not in remote.warned:
                    say(f"  {change}")


def _id(remote: Remote, number: int | None) -> str | None:
    return None if number is None else remote.table(number).table


def _in_play(remote: Remote) -> tuple[LiveTable, ...]:
    return remote.get("/live", LiveRound).tables
