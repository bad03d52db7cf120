"""Acts and reports as the operator sees them, which is with names unmasked."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from meldhall.log.entry import Entry
from meldhall.moderation import acts
from meldhall.moderation.reports.case import Case, Closing, FiledReport, Subject
from meldhall.moderation.state import Sanctions
from meldhall.names.handles import handle_key

Verb = Literal["mask", "unmask", "hide", "show", "end", "suspend", "reinstate", "strike"]
About = Literal["name", "table", "tournament", "player"]

# Each verb's event, and the field of that which holds its subject.
ACTS: dict[Verb, tuple[Any, str]] = {
    "mask": (acts.NameMasked, "text"),
    "unmask": (acts.NameUnmasked, "text"),
    "hide": (acts.StreamHidden, "stream"),
    "show": (acts.StreamShown, "stream"),
    "end": (acts.TableEnded, "stream"),
    "suspend": (acts.AccountSuspended, "player"),
    "reinstate": (acts.AccountReinstated, "player"),
    "strike": (acts.GamesStruck, "player"),
}
_ABOUT: dict[str, About] = {"text": "name", "player": "player"}
_VERBS = {event: verb for verb, (event, _) in ACTS.items()}


class ActView(Struct, frozen=True, gc=False):
    """`subject` is a name, or the id of a table, a tournament or an account, and `about` says which.

    `stands` is true of an act that imposed something which has not been undone since.
    """

    seq: int
    at: int
    act: Verb
    subject: str
    about: About
    handle: str | None
    author: str
    reason: str
    stands: bool


class PlaceView(Struct, frozen=True, gc=False):
    """A table or tournament that a report names."""

    id: str
    kind: Literal["table", "tournament"]
    hidden: bool


class CaseView(Struct, frozen=True, gc=False):
    """All the reports of one name or player since they were last closed, oldest first, and what is in force.

    `since` is the time of the first of them, or of the closing. While it is open, `closing` is the one before.
    """

    id: str
    subject: Subject
    open: bool
    since: int
    reports: tuple[FiledReport, ...]
    closing: Closing | None
    places: tuple[PlaceView, ...]
    masked: bool
    suspended: bool
    struck: bool


def subject_of(act: acts.AnyAct) -> str:
    subject: str = getattr(act, ACTS[_VERBS[type(act)]][1])
    return subject


def act_view(
    entry: Entry, act: acts.AnyAct, sanctions: Sanctions, tournaments: set[str], handles: Mapping[str, str]
) -> ActView:
    """`tournaments` has the ids that are a tournament's and not a table's."""
    verb, subject = _VERBS[type(act)], subject_of(act)
    place: About = "tournament" if subject in tournaments else "table"
    about = _ABOUT.get(ACTS[verb][1], place)
    handle = handles.get(subject) if about == "player" else None
    stands = sanctions.stands(act, entry.seq)
    return ActView(entry.seq, entry.at, verb, subject, about, handle, act.author, act.reason, stands)


def case_view(case: Case, sanctions: Sanctions, tournaments: set[str]) -> CaseView:
    places = tuple(
        PlaceView(where, "tournament" if where in tournaments else "table", where in sanctions.hidden)
        for where in dict.fromkeys(report.where for report in case.reports)
        if where
    )
    return CaseView(
        **asdict(case),
        places=places,
        masked=handle_key(case.subject.name) in sanctions.masked,
        suspended=case.subject.player in sanctions.suspended,
        struck=case.subject.player in sanctions.struck,
    )
