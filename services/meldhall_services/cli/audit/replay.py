"""`meldhall replay`: a table from its events alone, move by move or at one point."""

import re
from pathlib import Path

from msgspec.structs import replace
from rich.text import Text

from meldhall.audit import verify
from meldhall.audit.checked import Checked, Entries
from meldhall.audit.game_file import GameFile
from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import STREAM_ID, Entry
from meldhall.reading.corrections import correction_of
from meldhall.reading.export import export_stream
from meldhall.reading.histories import Histories
from meldhall.reading.rows import pages
from meldhall.rules.plays import Drew
from meldhall.stream.ending import Ending
from meldhall.stream.history import entries_in
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall.table.ending import ending_of
from meldhall.table.events import Dealt, HandScored
from meldhall.table.playback import TablePlace, states
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.table.view import View, view
from meldhall.table.visibility import released
from meldhall_services.cli.terminal.drawing import entry_line, seats_picture, sheet_picture, view_picture
from meldhall_services.cli.terminal.files import reading
from meldhall_services.cli.terminal.output import cards, console, plain, warn
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored

_WITHHELD = "This hand is not scored yet, so its cards stay hidden."
MOST_LISTED = 50  # of a tournament's tables


async def replay(installation: Installation, source: str, table: str | None, at: int | None, seat: int | None) -> None:
    if _is_file(source):
        game, chosen = chosen_table(source, table)
        entries, latest, correction = chosen.entries, chosen.history.state, game.correction(chosen)
    else:
        entries, latest, correction = await _from_store(installation, source)
    if seat is not None:
        latest.require_seat(seat)
    if at is not None and not 1 <= at <= latest.seq:
        raise Refusal("no_such_entry", f"This log's entries run from 1 to {latest.seq}")
    showing = _Showing(latest, seat, correction or ending_of(latest))
    for entry, state in states(empty_history(latest.id), entries[:at]):
        if at is None:
            showing.step(entry, state)
        elif entry.seq == at:
            showing.point(entry, state)


def _is_file(source: str) -> bool:
    return source == "-" or not re.fullmatch(STREAM_ID, source) or Path(source).exists()


def chosen_table(file: str, table: str | None) -> tuple[GameFile, Checked]:
    """The named table of a file or its first, once the user has been told what is known of the file."""
    with reading(file) as opened:
        game = GameFile(opened)
        tables = game.tables()
        chosen = next((each for each in tables if table in (None, each.history.stream)), None)
        if chosen is None:
            raise game.no_such_table(table)
        if table is None and (second := next(tables, None)):
            warn(f"This is the file's first table. Choose another as in --table {second.history.stream}", "dim")
            _list_places(game.places)
    facts = game.facts(chosen)
    for key in facts.keys:
        warn(f"Signed with {key}, which `meldhall verify --key` holds against the key that you trust", "dim")
    for warning in facts.warnings:
        warn(warning)
    return game, chosen


def _list_places(places: dict[str, TablePlace]) -> None:
    for table, place in list(places.items())[:MOST_LISTED]:
        warn(f"  Round {place.round}, table {place.number}{' (annulled)' * place.annulled}: {table}", "dim")
    if len(places) > MOST_LISTED:
        warn(f"  … and {len(places) - MOST_LISTED:,} more", "dim")


async def _from_store(installation: Installation, table: str) -> tuple[Entries, Table, Ending | None]:
    """With its tournament's correction of the result, if there is one."""
    try:
        async with stored(installation) as store:
            history = await (histories := Histories(store, wall_clock)).current(table)
            correction = await correction_of(histories, history.state) if history.stream_type is TABLE else None
            entries = [each async for rows in pages(store, table, until=history.seq) for each in entries_in(rows)]
            log = b"".join([chunk async for chunk in export_stream(store, history)])
    except Refusal as refusal:
        raise Refusal(refusal.code, f"There is no file {table}. {refusal}") from None
    if not history.seq:
        raise Refusal("unknown_table", f"There is no file {table}, and the store has no table with that id")
    if history.stream_type is not TABLE:
        raise Refusal("unknown_table", f"{table} is a tournament: replay one of its tables")
    if failure := verify(log).failure:
        warn(f"This table fails its audit, so do not trust it. {failure}", "bold red")
    return entries, history.state, correction


class _Showing:
    """With a seat, what that seat saw; else all the cards. Either way, of a log, only once a hand is scored."""

    def __init__(self, latest: Table, seat: int | None, ending: Ending | None) -> None:
        self._ending = ending
        self._latest = latest
        self._seat = seat
        self._names = [player.name for player in latest.opened.seats]

    def step(self, entry: Entry, table: Table) -> None:
        event, out = TABLE.event(entry), console()
        line = entry_line(entry.seq, event, self._names)
        if isinstance(event, Drew) and self._seat in (None, event.seat) and not self._is_hidden(table):
            line.append(" (").append(cards(table.match.shown(event.seat)[-1:])).append(")")
        if isinstance(event, Dealt):
            out.print()
        out.print(line, soft_wrap=True)
        if isinstance(event, Dealt):
            out.print(Text(_WITHHELD, "dim") if self._is_hidden(table) else seats_picture(self._view(table)))
        if isinstance(event, HandScored) and event.sheet:
            out.print(sheet_picture(self._view(table)))
        if table.ended:
            out.print(Text(plain(str(self._ending)), "bold"), soft_wrap=True)

    def point(self, entry: Entry, table: Table) -> None:
        out = console()
        out.print(entry_line(entry.seq, TABLE.event(entry), self._names), soft_wrap=True)
        if not table.blind:
            out.print(
                "", view_picture(replace(self._view(table), ending=self._ending if table.ended else None)), sep="\n"
            )
        if self._is_hidden(table):
            out.print(_WITHHELD, style="dim")

    def _is_hidden(self, table: Table) -> bool:
        return table.blind or (table.match.hands > 0 and not released(self._latest, table.match.hands))

    def _view(self, table: Table) -> View:
        if self._seat is None or self._is_hidden(table):
            return view(table, None, table.at, self._latest)
        return view(replace(table, typed=False), self._seat, table.at)  # a record's seat saw no more than any other
