"""The notes of a report, in which a tournament's ruling is told once however many tables it reached."""

from msgspec.structs import replace

from meldhall.stream.report import Note
from meldhall.stream.verifier import StreamVerifier


class Notes:
    def __init__(self) -> None:
        self._told: dict[tuple[str | None, int | None], tuple[Note, list[tuple[str, int]]]] = {}  # by stream and seq

    def add(self, verifier: StreamVerifier) -> None:
        """A table's ruling is told by itself if the file lacks the entry that ordered it."""
        for note in verifier.notes():
            if ordered := self._told.get((verifier.owner, verifier.cites.get(note.seq))):
                ordered[1].append((note.stream, note.seq))
            else:
                self._told[note.stream, note.seq] = note, []

    def all(self) -> list[Note]:
        return [replace(note, carried_out=tuple(places)) for note, places in self._told.values()]
