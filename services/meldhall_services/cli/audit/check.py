"""`meldhall check`: referees game records from files."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from meldhall.files.unpacking import CannotUnpack, unpacked
from meldhall.record import MAX_BYTES, Illegal, Legal, Report, check
from meldhall.record.unnamed import warnings_of


def run(files: Sequence[str | Path], as_json: bool) -> int:
    """Reports on every file, and returns the exit code: 0 if all are legal."""
    all_legal = True
    for file in files:
        report = _check_file(Path(file))
        all_legal &= report.ok
        if as_json:
            print(json.dumps({"file": str(file), **_as_json(report)}))
        elif isinstance(report, Legal):
            _show_legal(str(file), report)
        else:
            _show_illegal(str(file), report)
        if isinstance(report, Legal):
            _warn_of_unnamed(str(file), report, as_json)
    return 0 if all_legal else 1


def _check_file(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            data = unpacked(file).file.read(MAX_BYTES + 1)  # enough to know that it is too big
    except OSError as error:
        return Illegal(1, "bad_record", f"the file cannot be opened: {error.strerror}")
    except CannotUnpack as refusal:
        return Illegal(1, "bad_record", refusal.message)
    return check(data)


def _as_json(report: Report) -> dict[str, object]:
    if isinstance(report, Illegal):
        return {"ok": False, "line": report.line, "code": report.code, "message": report.message}
    names: dict[int | None, str] = dict(enumerate(report.record.players))
    return {
        "ok": True,
        "hands": [{"outcome": h.outcome, "winner": names.get(h.winner), "points": h.points} for h in report.hands],
        "totals": report.totals,
        "over": report.over,
        "winners": [names[seat] for seat in report.winners],
        "to_move": names.get(report.to_move),
    }


# Rich takes longer to import than a record takes to check, so only these import it.


def _warn_of_unnamed(file: str, report: Legal, as_json: bool) -> None:
    for line, warning in warnings_of((each for each in report.unnamed if each.counted), report.record.players):
        from rich.text import Text

        from meldhall_services.cli.terminal.output import console, plain, with_suits

        sys.stdout.flush()
        where = Text(f"{plain(file)}:{line}: warning: ", "bold yellow")
        console(errors=as_json).print(Text.assemble(where, with_suits(warning)), soft_wrap=True)


def _show_illegal(file: str, report: Illegal) -> None:
    from rich.text import Text

    from meldhall_services.cli.terminal.output import console, plain, with_suits

    out = console()
    where = Text(f"{plain(file)}:{report.line}: ", "bold")
    out.print(Text.assemble(where, with_suits(plain(report.message)), (f" [{report.code}]", "red")), soft_wrap=True)
    if report.text:
        said = plain(report.text[:200].expandtabs(1))
        out.print(Text.assemble((f"{report.line:>5} | ", "dim"), said), no_wrap=True, overflow="ellipsis")


def _show_legal(file: str, report: Legal) -> None:
    from rich.text import Text

    from meldhall_services.cli.terminal.output import bonus_lines, console, plain, score_sheet

    out = console()
    names = [plain(name) for name in report.record.players]
    out.print(
        Text.assemble((f"{plain(file)}: ", "bold"), ("legal", "green"), f" · {report.record.game.title}"),
        soft_wrap=True,
    )
    totals = list(report.record.scores or [report.record.game.first_total] * len(names))
    for number, hand in enumerate(report.hands, 1):
        totals = [total + points for total, points in zip(totals, hand.points, strict=True)]
        out.print(Text(f"\nHand {number}", "bold"))
        out.print(score_sheet(names, hand, tuple(totals)))
    for line in bonus_lines(names, report.bonuses):
        out.print(line)
    standing = ", ".join(f"{name} {total}" for name, total in zip(names, report.totals, strict=True))
    out.print(Text(f"\nTotals: {standing}. {_what_next(report, names)}\n"))


def _what_next(report: Legal, names: Sequence[str]) -> str:
    if report.to_move is not None:
        return f"Hand {len(report.hands) + 1} is in play, with {names[report.to_move]} to move."
    if not report.over:
        return "The match goes on."
    winners = [names[seat] for seat in report.winners]
    if len(winners) > 1:
        return f"The match is over: {' and '.join(winners)} share first place."
    return f"The match is over: {winners[0] if winners else 'nobody'} wins."
