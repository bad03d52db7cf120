"""A case: its events, its commands, its state, and `decide` and `evolve`."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from meldhall.log.entry import FORMAT, Entry, StreamId
from meldhall.moderation.acts import AccountId, MaskedText
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Event, Role, Secret
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.tournament.events import Reason, RulingAuthor

NOUN = "report"
FEATURE = "reports"
PREFIX = "r"  # of a case's id
NOTE_LENGTH = 300
MOST_REPORTS = 50  # kept in an open case. More would tell the operator nothing, so only the operator lets a case grow

Category = Literal["offensive_name", "impersonation", "cheating", "stalling", "other"]
Outcome = Literal["settled", "dismissed"]
NoteText = Annotated[str, Meta(max_length=NOTE_LENGTH)]


class Subject(Struct, frozen=True, gc=False):
    """A name as it was first reported, or an account with its handle."""

    name: MaskedText
    player: AccountId | None = None


class CaseEvent(Event, frozen=True):
    by: ClassVar[Role] = "registrar"


class CaseOpened(CaseEvent, frozen=True, tag="case_opened"):
    format: int
    requires: tuple[str, ...]
    subject: Subject


class Reported(CaseEvent, frozen=True, tag="reported"):
    """`where` is the table or tournament at which it was seen. Nothing says who reported it."""

    category: Category
    where: StreamId | None
    note: NoteText | None


class CaseClosed(CaseEvent, frozen=True, tag="case_closed"):
    """The next report opens it again."""

    outcome: Outcome
    author: RulingAuthor
    reason: Reason


class FileReport(Command, frozen=True, tag="file_report"):
    role: ClassVar[Role] = "registrar"
    subject: Subject
    report: Reported


class CloseCase(Command, frozen=True, tag="close_case"):
    role: ClassVar[Role] = "registrar"
    closing: CaseClosed


COMMANDS = (FileReport, CloseCase)


class FiledReport(Struct, frozen=True, gc=False):
    """`where` is the id of the table or tournament at which it was seen."""

    at: int
    category: Category
    where: str | None
    note: str | None


class Closing(Struct, frozen=True, gc=False):
    at: int
    outcome: Outcome
    author: str
    reason: str


class Case(Struct, frozen=True, gc=False):
    """The reports of one subject since the case was last opened, oldest first.

    `since` is when it was last opened or closed. In an open case, `closing` tells how it was closed the time before.
    """

    id: str
    subject: Subject
    open: bool
    since: int
    reports: tuple[FiledReport, ...] = ()
    closing: Closing | None = None


def decide(case: Case | None, command: Command, moment: Moment) -> Decision:
    match command:
        case FileReport(subject, report) if case is None:
            return Decision((CaseOpened(FORMAT, (FEATURE,), subject), report))
        case FileReport(report=report) if case and not is_full(case):
            return Decision((report,))
        case CloseCase(closing):
            if case is None:
                raise unknown(NOUN)
            if not case.open:
                raise Refusal("no_change", "That report has been closed already")
            return Decision((closing,))
    return Decision()


def evolve(case: Case | None, event: Event, entry: Entry, secret: Secret | None) -> Case:
    match event:
        case CaseOpened(subject=subject) if case is None:
            return Case(entry.stream, subject, False, entry.at)
        case Reported(category, where, note) if case:
            case = case if case.open else replace(case, open=True, since=entry.at, reports=())
            return replace(case, reports=(*case.reports, FiledReport(entry.at, category, where, note)))
        case CaseClosed(outcome, author, reason) if case:
            return replace(case, open=False, since=entry.at, closing=Closing(entry.at, outcome, author, reason))
    raise ValueError(f"{event.name()} is out of place in a case")


def is_full(case: Case) -> bool:
    return case.open and len(case.reports) >= MOST_REPORTS
