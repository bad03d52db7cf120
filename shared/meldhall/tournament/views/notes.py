"""What people are told about a tournament besides its results: rulings, late entries and tables that were given up."""

from typing import Literal

from msgspec import Struct

from meldhall.tournament.state import DeadlineMove, GivenUp, LateArrival, Tournament
from meldhall.tournament.views.rulings import ruled_views
from meldhall.tournament.views.words import span, table_name


class NoteView(Struct, frozen=True, gc=False):
    """`changes` say what it changed, from what to what. Only a ruling has a reason."""

    seq: int
    at: int
    code: Literal["ruling", "late_entry", "deadline", "result"]
    text: str
    changes: tuple[str, ...] = ()
    author: str | None = None
    reason: str | None = None


def notes(tournament: Tournament) -> list[NoteView]:
    """Oldest first."""
    found = [
        NoteView(r.seq, r.at, "ruling", r.text, r.changes, r.ruling.author, r.ruling.reason)
        for r in ruled_views(tournament)
    ]
    found += [_late(tournament, each) for each in tournament.late]
    found += [_moved(tournament, each) for each in tournament.deadline_moves]
    found += map(given_up_note, tournament.given_up)
    return sorted(found, key=lambda note: note.seq)


def given_up_note(each: GivenUp) -> NoteView:
    text = f"Gave up {table_name(each.fixture)}, whose log could not be replayed"
    follows = "Its match starts again at a new table", f"The log lacks {each.fixture.table}, so that table is unchecked"
    return NoteView(each.seq, each.at, "ruling", text, follows, each.author, each.reason)


def _moved(tournament: Tournament, each: DeadlineMove) -> NoteView:
    author = tournament.authors[each.author]
    by = f"{span(abs(each.until - each.was))} {'earlier' if each.until < each.was else 'later'}"
    text = f"The deadline of round {each.round} was moved {by} by {author}"
    return NoteView(each.seq, each.at, "deadline", text, author=author)


def _late(tournament: Tournament, each: LateArrival) -> NoteView:
    who = ", ".join(map(tournament.name, each.players))
    text = f"Late {'entry' if each.entered else 'check-in'}: {who}, after round {each.started} had started"
    return NoteView(each.seq, each.at, "late_entry", text)
