"""Reports and acts in the terminal."""

from datetime import UTC, datetime

from meldhall.moderation.reports.case import MOST_REPORTS
from meldhall.moderation.views import ActView, CaseView, Verb
from meldhall_services.cli.terminal.output import counted, say

_DONE: dict[Verb, str] = {
    "mask": "Masked the name {}",
    "unmask": "Unmasked the name {}",
    "hide": "Hid {}",
    "show": "Showed {} again",
    "end": "Ended {}",
    "suspend": "Suspended {}",
    "reinstate": "Reinstated {}",
    "strike": "Struck the games of {} from the ratings",
}


def done(seen: ActView) -> None:
    label = f". It is shown as Masked {seen.seq}, and remains in the logs" * (seen.act == "mask")
    say(f"{_sentence(seen)}{label}")


def act(seen: ActView) -> None:
    undone = " (undone since)" * (seen.act in ("mask", "hide", "suspend") and not seen.stands)
    say(f"{seen.seq}  {_time(seen.at)}  {_sentence(seen)}{undone}. {seen.author}: {seen.reason}")


def case(seen: CaseView) -> None:
    subject, count = seen.subject, len(seen.reports)
    who = f"the account {subject.name} ({subject.player})" if subject.player else f"the name {subject.name}"
    states = [word for word in ("masked", "suspended", "struck") if getattr(seen, word)]
    reports = counted(count, "report") + " or more" * (count == MOST_REPORTS)
    say(", ".join([f"{seen.id}  {reports} of {who}", *states]), "bold")
    for report in seen.reports:
        where, note = f" at {report.where}" if report.where else "", f": {report.note}" if report.note else ""
        say(f"  {_time(report.at)}  {report.category.replace('_', ' ')}{where}{note}")
    if closing := seen.closing:
        outcome = f"{closing.outcome} before" if seen.open else closing.outcome
        say(f"  {_time(closing.at)}  {outcome}. {closing.author}: {closing.reason}", "dim")


def _sentence(seen: ActView) -> str:
    return _DONE[seen.act].format(seen.handle or seen.subject)


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // 1000, UTC):%Y-%m-%d %H:%M} UTC"
