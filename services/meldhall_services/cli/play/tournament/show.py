"""A tournament's views, for people at a terminal."""

import sys
from collections.abc import Iterable, Sequence

import msgspec
import segno
from rich import box
from rich.segment import Segments
from rich.table import Table

from meldhall.tournament.views.bracket import BracketColumn, BracketLine
from meldhall.tournament.views.crosstable import Crosstable, OutingView, StandingView
from meldhall.tournament.views.links import PersonalLink
from meldhall.tournament.views.live import LiveRound, LiveTable
from meldhall.tournament.views.notes import NoteView
from meldhall.tournament.views.overview import Overview, PlayerView, TournamentSummary
from meldhall.tournament.views.rounds import FixtureView, RoundView, SideView
from meldhall.tournament.views.scorecards import ScorecardView
from meldhall.tournament.views.words import span
from meldhall_services.cli.terminal.output import console, plain, say

MOST_NAMED = 5  # players in one sentence
_SHORT = {
    "buchholz": "Bh",
    "buchholz-cut1": "Bh-1",
    "sonneborn-berger": "SB",
    "spread": "Spread",
    "head-to-head": "H2H",
}
_UNPLAYED = {
    "forfeit_win": "+F",
    "no_show": "-F",
    "bye": "+bye",
    "requested_bye": "bye",
    "missed": "--",
    "playing": "*",
}
_AWAITED = {"sit": "to sit", "reveal": "to reveal", "move": "to move"}
_NEXT = {
    "too_few_players": "needs at least two players who are present",
    "unpaired": "is next: `pair` shows it, `start` starts it",
    "pairing": "is being paired",
    "paired": "is paired: `start` starts it",
}


def json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def some_of(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def grid(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Too wide for the terminal, cells fold rather than lose text; into a pipe, each row is one line."""
    listed = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, title in enumerate(head):
        numeric = all(not isinstance(row[index], str) for row in listed)
        table.add_column(title, justify="right" if numeric else "left", overflow="fold")
    for row in listed:
        table.add_row(*map(_cell, row))
    room = console().options.update_width(console().width if console().is_terminal else 10_000)
    console().print(Segments(console().render(table, room)), crop=False)


def overview(seen: Overview) -> None:
    plan = seen.plan
    say(f"{plan.name}: {plan.format}, {plan.rules}, {seen.present:,} of {seen.players:,} players present")
    terms = {"rated": plan.rated, "unlisted": plan.unlisted, "seeded by the server's ratings": plan.server_ratings}
    if held := [term for term, holds in terms.items() if holds]:
        say(f"It is {' and '.join(held)}")
    if seen.status == "playing":
        say(f"Round {seen.round} of {seen.rounds}: {seen.tables_left:,} of {seen.tables:,} tables still in play")
        if seen.deadline:
            ahead = seen.deadline - seen.now
            say(f"Its deadline is in {span(ahead)}" if ahead > 0 else f"Its deadline passed {span(-ahead)} ago")
    elif seen.next and seen.next.starts_at:
        say(f"Round {seen.next.round} of {seen.rounds} starts in {_span(seen.next.starts_at - seen.now)}")
    elif seen.next:
        say(f"Round {seen.next.round} of {seen.rounds} {_NEXT[seen.next.status]}")
    elif seen.status == "finished":
        say("No round is left: `close` signs the final standings")
    else:
        say("Closed" + (f", and won by {', '.join(seen.winners)}" if seen.winners else ""))
        say(f"Final hash  {seen.hash}")
        say(f"Signing key {seen.key}")
    if seen.paused:
        say("The tournament is paused")


def summaries(found: Sequence[TournamentSummary]) -> None:
    rows = ([t.id, t.name, t.format, t.rules, t.players, f"{t.round}/{t.rounds}", t.status] for t in found)
    grid(["Id", "Name", "Format", "Rules", "Players", "Round", "Status"], rows)


def players(everyone: Sequence[PlayerView]) -> None:
    def row(each: PlayerView) -> list[object]:
        link = f"{each.bot} bot" if each.bot else "claimed" if each.claimed else "unclaimed"
        attendance = each.attendance + (f", {each.out.code.replace('_', ' ')}" if each.out else "")
        return [each.player, each.name, each.rating, attendance, link, " ".join(str(b.round) for b in each.byes)]

    grid(["#", "Name", "Rating", "Attendance", "Link", "Bye in round"], map(row, everyone))


def link(personal: PersonalLink, with_code: bool) -> None:
    say(f"{personal.player:>4}  {personal.name}  {personal.link}")
    if with_code and console().is_terminal:
        segno.make_qr(personal.link).terminal(compact=True)


def pairing(seen: RoundView) -> None:
    _heading(seen)
    rows = ([t.number, "  v  ".join(side.name for side in t.seats), _notes(t)] for t in seen.tables)
    grid(["Table", "Players", ""], rows)
    _byes(seen)


def results(seen: RoundView) -> None:
    """A line for each seat, in the order in which `correct` takes their places."""

    def row(table: FixtureView, side: SideView) -> list[object]:
        is_first = side is table.seats[0]
        ending = table.ending
        way = (ending and ending.seats[table.seats.index(side)]) or ""
        stop = ending.label if ending and ending.label not in ending.seats and not table.corrected else None
        notes = {"in play": not table.finished, "absent": side.absent, "corrected": table.corrected}
        notes |= {way.lower(): bool(way) and not side.absent, (stop or "").lower(): bool(stop)}
        notes |= {"reported": table.source == "reported", "game record": table.source == "record"}
        note = ", ".join(text for text, holds in notes.items() if holds)
        number, stream = (table.number, table.table if table.online else None) if is_first else (None, None)
        return [number, side.name, side.total, side.place, side.points, note, stream]

    _heading(seen)
    rows = (row(table, side) for table in seen.tables for side in table.seats)
    grid(["Table", "Name", "Total", "Place", "Points", "", "Id"], rows)
    for table in seen.tables:
        if table.onward:
            say(f"Table {table.number}: {table.onward.text}")
    _byes(seen)


def live(seen: LiveRound) -> None:
    def row(table: LiveTable) -> list[object]:
        names = "  v  ".join(f"{seat.name} {_cell(seat.total)}".strip() for seat in table.seats)
        return [table.number, names, table.hand_number or None, _waiting(table, seen.now)]

    if seen.tables:
        grid(["Table", "Players", "Hand", "Waiting for"], map(row, seen.tables))


def standings(table: Crosstable) -> None:
    rounds = [f"R{number}" for number in range(1, len(table.rounds) + 1)]
    played = _outings(table)
    rows = (
        [row.place, row.player, _noted(row), row.score, *(tally.total for tally in row.tiebreaks), *played[row.player]]
        for row in table.rows
    )
    grid(["Place", "#", "Name", "Score", *(_SHORT[name] for name in table.tiebreaks), *rounds], rows)


def terms(table: Crosstable) -> None:
    for row in table.rows:
        penalty = f", after a penalty of {_cell(row.penalty)}" if row.penalty else ""
        say(f"{row.name}: place {row.place} with {_cell(row.score)}{penalty}; {' '.join(_outings(table)[row.player])}")
        for name, tally in zip(table.tiebreaks, row.tiebreaks, strict=True):
            counted = ((n, _cell(term)) for n, term in enumerate(tally.terms) if term is not None)
            parts = " + ".join(f"({term} dropped)" if n == tally.dropped else term for n, term in counted)
            say(f"{name}: " + ("does not apply" if tally.total is None else f"{parts or 0} = {_cell(tally.total)}"))


def notes(made: Sequence[NoteView]) -> None:
    rows = ([note.seq, ". ".join((note.text, *note.changes)), note.author or "", note.reason or ""] for note in made)
    grid(["Entry", "Ruling", "By", "Reason"], rows)


def bracket(columns: Sequence[BracketColumn], seen: Overview) -> None:
    def side(line: BracketLine | None) -> str:
        return f"{line.name} ({line.seed}) {line.mark or _cell(line.total)}".strip() if line else "-"

    if not columns:
        say("No knockout has been drawn")
        return
    rows = [
        [column.round, f"{side(one)}  v  {side(other)}", told.text if told else "Not played" * column.dropped]
        for column in columns[:-1]
        for one, other, told in zip(column.lines[::2], column.lines[1::2], column.onward, strict=True)
        if one or other
    ]
    grid(["Round", "Players and seeds", ""], rows)
    if note := columns[-1].note:
        say(note)
    elif winner := columns[-1].lines[0]:
        say(f"Winner: {winner.name}")
    say(seen.level_rule or "")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return "" if value is None else plain(str(value))


def _noted(row: StandingView) -> str:
    notes = {
        row.attendance: row.attendance != "present",
        "never came": row.absentee,
        f"penalty {_cell(row.penalty)}": bool(row.penalty),
    }
    noted = ", ".join(note for note, holds in notes.items() if holds)
    return f"{row.name} ({noted})" if noted else row.name


def _outings(table: Crosstable) -> dict[int, list[str]]:
    """As in a chess crosstable, "+9" beat player 9. Where any table had more seats, all are points."""
    in_points = any(len(outing.opponents) > 1 for row in table.rows for outing in row.rounds)

    def told(outing: OutingView) -> str:
        if outing.how != "played":
            return _UNPLAYED[outing.how]
        return _cell(outing.points) if in_points else "-=+"[round(outing.points * 2)] + str(outing.opponents[0])

    return {row.player: list(map(told, row.rounds)) for row in table.rows}


def _heading(seen: RoundView) -> None:
    state = {"offered": "on offer", "playing": "in play", "ended": "ended"}[seen.status]
    say(f"Round {seen.round} ({seen.format}), {state}")


def _byes(seen: RoundView) -> None:
    for bye in seen.byes:
        kind = "Requested bye" if bye.requested else "Bye, and not their first" if bye.again else "Bye"
        say(f"{kind}: {bye.name} ({_cell(bye.points)})")


def _notes(table: FixtureView) -> str:
    name = {side.player: side.name for side in table.seats}
    notes = [f"{name[one]} has met {name[other]}" for one, other in table.rematches]
    return "; ".join([*notes, *(["paused"] * table.paused)])


def _waiting(table: LiveTable, now: int) -> str:
    if table.unreadable:
        return f"you: its log cannot be replayed, and `reopen {table.number}` starts the match again"
    if table.scorecard:
        return "paused" if table.paused else _unopened(table, table.scorecard, now)
    awaited = ", ".join(seat.name for seat in table.seats if seat.awaited)
    if table.paused or not awaited or table.since is None:
        return "paused" if table.paused else "the next hand" if table.stage == "deal" else ""
    left = f", {_span(table.deadline - now)} left" if table.deadline else ""
    return f"{awaited} {_AWAITED[table.stage]} ({_span(now - table.since)}{left})"


def _unopened(table: LiveTable, card: ScorecardView, now: int) -> str:
    name = {seat.player: seat.name for seat in table.seats}
    reports = [f"{name[each.player]} reports {' to '.join(map(str, each.totals))}" for each in card.reports]
    if card.status == "disputed":
        return "you: " + "; ".join([*reports, *(f"{name[player]} disputes it" for player in card.disputers)])
    if card.status == "reported":
        return f"a confirmation: {reports[0]}"
    if card.status == "scoring" or not (card.opens_online or table.deadline):
        return "the result"
    came = [
        f"{name[each.player]} " + ("is here" if now < until else f"was here {span(now - until)} ago")
        for each in card.attendance
        for until in [visit.until for visit in each.visits[-1:]]
    ]
    return f"its players: {'; '.join(came) or 'nobody has come'}"


def _span(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"
