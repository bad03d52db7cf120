"""Masking the audit's report. It is made from the log itself, so its sentences are reworded afterwards."""

from collections.abc import Iterable

from msgspec.structs import replace

from meldhall.audit.report import Report
from meldhall.moderation.masks import Masks, Reword
from meldhall.stream.report import StreamReport


def masked_report(report: Report, masks: Masks, names: Iterable[str]) -> Report:
    """`names` are those in the stream's state. The report itself lists only the seats of its first tables."""
    if not masks:
        return report
    seats = (seat.name for stream in report.streams for seat in stream.seats)
    authors = (flag.author for flag in report.flags if flag.author)
    reword = masks.rewording([*names, *seats, *authors])
    flags = [
        replace(
            flag,
            message=reword(flag.message),
            author=flag.author and masks.shown(flag.author),
            reason=flag.reason and reword(flag.reason),
        )
        for flag in report.flags
    ]
    notes = [
        replace(
            note,
            message=reword(note.message),
            changes=tuple(map(reword, note.changes)),
            author=note.author and masks.shown(note.author),
            reason=note.reason and reword(note.reason),
        )
        for note in report.notes
    ]
    return replace(
        report,
        flags=flags,
        notes=notes,
        gaps=[replace(gap, message=reword(gap.message)) for gap in report.gaps],
        failure=report.failure and replace(report.failure, message=reword(report.failure.message)),
        streams=[_stream(stream, masks, reword) for stream in report.streams],
    )


def _stream(stream: StreamReport, masks: Masks, reword: Reword) -> StreamReport:
    ending = stream.ending
    return replace(
        stream,
        title=reword(stream.title),
        standings=tuple(replace(each, name=masks.shown(each.name)) for each in stream.standings),
        seats=tuple(replace(seat, name=masks.shown(seat.name)) for seat in stream.seats),
        ending=ending
        and replace(ending, headline=reword(ending.headline), detail=ending.detail and reword(ending.detail)),
    )
