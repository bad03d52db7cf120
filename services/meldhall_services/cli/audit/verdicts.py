"""An audit's report in plain words."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from meldhall.audit import Flag, Gap, Inclusion, Note, Report, StreamReport, Verdict
from meldhall_services.cli.terminal.output import console, counted, plain

MOST_SHOWN = 10  # tables, gaps, and the keys of one table's seats

_VERDICTS: dict[Verdict, tuple[str, str]] = {
    "verified": ("green", "The log is complete, and every signature, shuffle, move and score holds."),
    "flagged": ("yellow", "The log is complete and every check holds, but there are things that you should see."),
    "incomplete": ("yellow", "All that is there holds, but the log is not complete."),
    "unsupported": ("yellow", "A newer program wrote this log. Upgrade Meldhall to judge it."),
    "failed": ("red", "A check fails."),
}
_NO_RANDOMNESS = {
    "not_revealed": "Committed, but left out",
    "none": "Gave none",
    "house_bot": "House bots, which give none",
}
_KEY_ORIGINS = {
    "sat": "given on sitting down",
    "hand_over": "to which the seat's key before it handed over",
    "link_replaced": "given after the link was replaced, on the server's word",
}


def show_report(file: str, report: Report) -> None:
    colour, meaning = _VERDICTS[report.verdict]
    _say(Text.assemble((f"{plain(file)}: ", "bold"), (report.verdict, f"bold {colour}")))
    if report.failure:
        _say(Text.assemble("  ", plain(str(report.failure)), (f" [{report.failure.code}]", "red")))
        return
    counts = (
        counted(report.entries, "entry", "entries"),
        counted(report.tables, "table"),
        counted(report.hands, "scored hand"),
    )
    _say(
        f"  {meaning}\n  Checked: {', '.join(counts)}"
        + f", {counted(report.receipts, 'receipt')}" * bool(report.receipts)
    )
    _show_keys(report.keys, report.keys_checked)
    if report.inclusion:
        _show_inclusion(report.inclusion)
    seasons = [stream for stream in report.streams if stream.kind == "season"][:MOST_SHOWN]
    tournaments = [stream for stream in report.streams if stream.kind == "tournament"][:MOST_SHOWN]
    tables = [stream for stream in report.streams if stream.kind == "table"][:MOST_SHOWN]
    for stream in (*seasons, *tournaments, *tables):
        _show_stream(stream)
    if more := sum(stream.kind == "tournament" for stream in report.streams) - len(tournaments):
        _say(f"  … and {counted(more, 'more tournament')}")
    if more := report.tables - len(tables):
        _say(f"  … and {counted(more, 'more table')}. Any player whose randomness is missing from a deal is flagged.")
    _show_notes("Rulings", [note for note in report.notes if note.code == "ruling"])
    _show_notes("Late entries", [note for note in report.notes if note.code == "late_entry"])
    _show_notes("Members renamed", [note for note in report.notes if note.code == "renamed"])
    _show_notes("Deadlines", [note for note in report.notes if note.code == "deadline"])
    _show_notes("Results that no table gave", [note for note in report.notes if note.code == "result"])
    _show_notes("Other flags", [flag for flag in report.flags if flag.code != "ruling"])
    _show_notes("Not checked", report.gaps[:MOST_SHOWN])
    if len(report.gaps) > MOST_SHOWN:
        _say("    … and more")


def show_tally(verdicts: Counter[Verdict], entries: int, keys: Sequence[str], keys_checked: bool) -> None:
    """For a whole store."""
    counts = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in _VERDICTS if verdicts[verdict])
    logs = counted(verdicts.total(), "log")
    _say(Text(f"The store has {logs} of {counted(entries, 'entry', 'entries')}" + (counts and f": {counts}"), "bold"))
    if verdicts["incomplete"]:
        _say("  A table or tournament that is still in play is incomplete.")
    _show_keys(keys, keys_checked)


def _show_keys(keys: Sequence[str], checked: bool) -> None:
    for key in keys[:MOST_SHOWN]:
        _say(f"  Signed with {key}" + ", which you trust" * checked)
    if keys and not checked:
        _say("  No key was checked against anything: name the one that you trust with --key.")


def _show_inclusion(found: Inclusion) -> None:
    _say(plain(f"  {found.stream} is leaf {found.index:,} of the {found.size:,} in the ledger {found.origin}"))
    for each in found.witnesses:
        _say(
            plain(f"    Witnessed by {each.name}, which you trust" if each.trusted else f"    Witnessed by {each.vkey}")
        )
    for name in found.unknown_signers[:MOST_SHOWN]:
        _say(plain(f"    Signed in the name of {name} too, which was not checked"))
    if not any(each.trusted for each in found.witnesses):
        _say("    The server could show others another ledger: name a witness that you trust with --witness.")


def _show_stream(stream: StreamReport) -> None:
    _say(Text.assemble("  ", (f"{stream.kind.title()} {stream.id}", "bold"), f": {plain(stream.title)}"))
    if stream.ending:
        _say(plain(f"    {stream.ending}"))
    if stream.kind != "table":
        _say(f"    {'Final' if stream.finished else 'Latest'} hash {stream.hash}")
        if stream.standings:
            _say(f"    The table, worked out from its events{'' if stream.finished else ' so far'}:")
        for each in stream.standings:
            _say(plain(f"    {each.place:>5}  {each.points:>9.2f}  {each.name}"))
        if (results := stream.results) and (results.record or results.reported):
            refereed = f"{results.online:,} refereed online, {results.record:,} refereed from a game record"
            _say(f"    Results: {refereed}, {results.reported:,} only reported")
    elif any(seat.randomness != "not_dealt" for seat in stream.seats):
        _say(plain(f"    Randomness in every deal: {', '.join(['the server', *_names(stream, 'revealed')])}"))
        for randomness, heading in _NO_RANDOMNESS.items():
            if names := _names(stream, randomness):
                _say(plain(f"    {heading}: {', '.join(names)}"))
        _show_signatures(stream)


def _show_signatures(stream: StreamReport) -> None:
    for key in stream.seat_keys[:MOST_SHOWN]:
        span = " to ".join(map(str, dict.fromkeys(key.entries[:1] + key.entries[-1:])))
        where = f" ({'entry' if len(key.entries) == 1 else 'entries'} {span})" if span else ""
        signed = f"{stream.seats[key.seat].name} signed {counted(len(key.entries), 'move')}{where}"
        _say(plain(f"    {signed} with {key.key}, {_KEY_ORIGINS[key.origin]}"))
    if len(stream.seat_keys) > MOST_SHOWN:
        _say(f"    … and {counted(len(stream.seat_keys) - MOST_SHOWN, 'more key')}")
    counts = zip(stream.seats, stream.unsigned_moves, strict=True)
    if unsigned := [f"{count:,} by {seat.name}" for seat, count in counts if count and seat.randomness != "house_bot"]:
        _say(plain(f"    Moves that are not signed, and so on the server's word: {', '.join(unsigned)}"))


def _names(stream: StreamReport, randomness: str) -> list[str]:
    return [seat.name for seat in stream.seats if seat.randomness == randomness]


def _show_notes(heading: str, notes: Sequence[Flag | Gap | Note]) -> None:
    if notes:
        _say(Text(f"  {heading}", "bold"))
    for note in notes:
        where = f"{note.stream}, entry {note.seq}: " if note.stream else ""
        ruled = f". By {note.author}: {note.reason}" if isinstance(note, Note) and note.code == "ruling" else ""
        _say(Text.assemble("    ", (where, "dim"), plain(note.message + ruled)))
        if isinstance(note, Note):
            reached = [f"Carried out at {counted(len(note.carried_out), 'table')}"] * bool(note.carried_out)
            for line in (*note.changes, *reached):
                _say(f"      {plain(line)}")


def _say(text: Text | str) -> None:
    console().print(text, soft_wrap=True)
