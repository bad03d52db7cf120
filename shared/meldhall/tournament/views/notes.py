"""What people are told about a tournament besides its results: rulings, late entries and tables that were given up."""

from typing import Literal

from msgspec import Struct

from meldhall.tournament import events
from meldhall.tournament.state import GivenUp, LateArrival, Ruled, Tournament
from meldhall.tournament.views.rulings import changes, sentence
from meldhall.tournament.views.words import table_name


class NoteView(Struct, frozen=True, gc=False):
    """`changes` say what it changed, from what to what. A late entry is no ruling, and has no author or reason."""

    seq: int
    at: int
    code: Literal["ruling", "late_entry"]
    text: str
    changes: tuple[str, ...] = ()
    author: str | None = None
    reason: str | None = None


def notes(tournament: Tournament) -> list[NoteView]:
    """Oldest first."""
    found = [_ruled(tournament, index) for index in range(len(tournament.rulings))]
    found += [_late(tournament, each) for each in tournament.late]
    found += map(given_up_note, tournament.given_up)
    return sorted(found, key=lambda note: note.seq)


def given_up_note(each: GivenUp) -> NoteView:
    text = f"Gave up {table_name(each.fixture)}, whose log could not be replayed"
    follows = "Its match starts again at a new table", f"The log lacks {each.fixture.table}, so that table is unchecked"
    return NoteView(each.seq, each.at, "ruling", text, follows, each.author, each.reason)


def _ruled(tournament: Tournament, index: int) -> NoteView:
    ruled = tournament.rulings[index]
    text, ruling = sentence(tournament, ruled), ruled.ruling
    if ruled.fixture and _keeps_a_pause(tournament.rulings, index):
        text = f"Kept {table_name(ruled.fixture)} paused"
    return NoteView(ruled.seq, ruled.at, "ruling", text, changes(tournament, ruled), ruling.author, ruling.reason)


def _keeps_a_pause(rulings: tuple[Ruled, ...], index: int) -> bool:
    """Whether it is a table's own pause, written again straight after every table was resumed."""
    own = rulings[index]
    if not isinstance(own.ruling, events.PauseOrdered) or not own.fixture or not own.fixture.orders:
        return False
    lifted = own.fixture.orders[-1].cites or 0
    before = rulings[max(0, index - (own.seq - lifted))]
    resumed_all = isinstance(before.ruling, events.ResumeOrdered) and not before.fixture
    return resumed_all and (before.seq, before.at) == (lifted, own.at)


def _late(tournament: Tournament, each: LateArrival) -> NoteView:
    who = ", ".join(map(tournament.name, each.players))
    text = f"Late {'entry' if each.entered else 'check-in'}: {who}, after round {each.started} had started"
    return NoteView(each.seq, each.at, "late_entry", text)
