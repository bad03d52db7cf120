"""`meldhall luck`: the luck of players' draws, in logs or at a server."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from urllib.parse import quote

import msgspec
from rich import box
from rich.table import Column, Table

from meldhall.audit.checked import Checked, require_log, streams_in_log
from meldhall.audit.streams import Trust
from meldhall.files.unpacking import unpacked
from meldhall.luck.report import LuckReport, Survey, identity, odds
from meldhall.luck.tables import TableLuck, table_luck
from meldhall.stream.refusal import Refusal
from meldhall.table.stream_type import TABLE
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.cli.audit.pipeline import Pipeline
from meldhall_services.cli.play.tournament.remote import parse_address
from meldhall_services.cli.remote import OwnServer, Requests, client_for, decoded
from meldhall_services.cli.terminal.files import reading
from meldhall_services.cli.terminal.output import console, counted, plain, say, warn
from meldhall_services.cli.terminal.progress import progress

ENTRY_COST = 1_000  # bytes of a log that take as long to audit as one entry takes here


def of_files(files: Sequence[str], among: int | None) -> LuckReport:
    """A table that is in several files counts once, by its longest copy."""
    tournaments: dict[str, Tournament] = {}
    lengths: dict[str, int] = {}
    lucks: dict[str, TableLuck] = {}
    with progress("Reading tables") as advance, Pipeline[str, TableLuck]() as pipeline:
        for each in chain.from_iterable(map(_streams, files)):
            history = each.history
            if history.seq <= lengths.get(history.stream, 0):
                continue
            lengths[history.stream] = history.seq
            if history.stream_type is TOURNAMENT:
                tournaments[history.stream] = history.state
            elif history.stream_type is TABLE:
                lucks.update(pipeline.push(history.stream, partial(table_luck, each.entries), history.seq * ENTRY_COST))
                advance(1)
        lucks.update(pipeline.drain())
    if absent := sum(table not in lucks for each in tournaments.values() for table in TOURNAMENT.parts(each)):
        warn(f"The files lack {absent:,} of their tournaments' tables")
    survey = Survey(partial(identity, tournaments=tournaments))
    for luck in lucks.values():
        survey.add(luck)
    return survey.report(among or 1)


def _streams(file: str) -> Iterator[Checked]:
    try:
        with reading(file) as opened:
            contents = unpacked(opened)
            if contents.kind == "record":
                raise Refusal("bad_log", "This is a game record, whose stock may be made up. Give the table's log")
            require_log(contents, "log")
            for each in streams_in_log(contents, Trust()):
                if any(gap.code == "cut" for gap in each.gaps):
                    warn(f"{file} is cut short in the middle of a line. Download it again")
                yield each
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{file}: {refusal}") from None


def of_tournament(server: OwnServer, address: str, among: int | None) -> LuckReport:
    """The operator's token goes only to the server of the settings, and never to one that a link names."""
    url, tournament, token = parse_address(address)
    if not token and url not in (None, server.address().rstrip("/")):
        raise Refusal("no_token", "Give the director's whole link, or the tournament's id and --url")
    return _ask(url or server.address(), token or server.token(), f"/v1/tournaments/{tournament}/luck", among)


def of_account(server: OwnServer, handle: str, among: int | None) -> LuckReport:
    path = f"/v1/players/{quote(handle, safe='', errors='replace')}/luck"
    return _ask(server.address(), server.token(), path, among)


def _ask(url: str, token: str, path: str, among: int | None) -> LuckReport:
    with client_for(url, token) as http, progress("Reading tables") as advance:
        read = 0
        while True:
            with Requests(http).answer("GET", path, query={"among": among}) as answer:
                report = decoded(answer, LuckReport)
            if not report.pending:
                return report
            advance(report.tables - read)
            read = report.tables


def _figures(count: int, rank: float) -> tuple[str, str]:
    return f"{count:,}", f"{rank:.1%}" if count else ""


def show(report: LuckReport, as_json: bool) -> None:
    if as_json:
        print(msgspec.json.encode(report).decode(), flush=True)
        return
    say(f"The draws of {counted(report.hands, 'scored hand')} at {counted(report.tables, 'table')}")
    figures = (Column(name, justify="right") for name in ("Matches", "Draws", "Luck", "Choices", "Luck"))
    table = Table(Column("Player", overflow="fold"), *figures, "By chance", box=box.SIMPLE_HEAD)
    table.caption, table.caption_justify = "Average luck is 50%. A choice is between the pile and the stock.", "left"
    for each in report.players:
        if each.draws or each.choices:
            luck = *_figures(each.draws, each.rank), *_figures(each.choices, each.choice_rank)
            verdict = odds(each.chance) if each.unusual else "ordinary"
            table.add_row(plain(each.name), f"{each.matches:,}", *luck, verdict)
    if table.row_count:
        console().print(table, "", sep="\n")
    for sentence in report.words:
        say(sentence)
