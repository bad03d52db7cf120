"""Acts and reports as the operator sees them, which is with names unmasked."""

from collections.abc import Container, Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from meldhall.log.entry import Entry
from meldhall.moderation import acts
from meldhall.moderation.reports.case import Case, Closing, FiledReport, Subject
from meldhall.moderation.state import Sanctions
from meldhall.names.handles import handle_key

Verb = Literal["mask", "unmask", "hide", "show", "end", "suspend", "reinstate", "strike"]
Place = Literal["table", "tournament", "club"]
About = Literal["name", Place, "player"]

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
    """A table, tournament or club that a report names. Only a table can be `in_play`, and so be ended."""

    id: str
    kind: Place
    hidden: bool
    in_play: bool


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
    entry: Entry, act: acts.AnyAct, sanctions: Sanctions, kinds: Mapping[str, Place], handles: Mapping[str, str]
) -> ActView:
    """`kinds` has the ids that are not a table's."""
    verb, subject = _VERBS[type(act)], subject_of(act)
    place: About = kinds.get(subject, "table")
    about = _ABOUT.get(ACTS[verb][1], place)
    handle = handles.get(subject) if about == "player" else None
    stands = sanctions.stands(act, entry.seq)
    return ActView(entry.seq, entry.at, verb, subject, about, handle, act.author, act.reason, stands)


def case_view(case: Case, sanctions: Sanctions, kinds: Mapping[str, Place], in_play: Container[str]) -> CaseView:
    places = tuple(
        PlaceView(where, kinds.get(where, "table"), where in sanctions.hidden, where in in_play)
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
