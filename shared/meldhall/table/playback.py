"""A table's log indexed by hand, so that any point of it is reached by replaying one hand at most."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from meldhall.log.entry import Entry, write_entry
from meldhall.rules.plays import Outcome, Seat
from meldhall.stream.ending import Ending
from meldhall.stream.event import Secret
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Dealt, HandScored
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE, TableSummary, summary
from meldhall.table.view import View, public_view

LONGEST_REPLAY = 5_000  # entries of one hand, three times what the default `max_turns` allows

Entries = Iterable[tuple[Entry, Secret | None]]


class HandSummary(Struct):
    """A hand runs from its deal to the entry before the next deal. Its result is null until it is scored."""

    hand: int
    first_seq: int
    dealt_at: int
    scored_at: int | None = None
    outcome: Outcome | None = None
    winner: Seat | None = None
    points: tuple[int, ...] | None = None
    totals: tuple[int, ...] | None = None


class Step(Struct, frozen=True):
    entry: Raw
    view: View


class TablePlace(Struct, frozen=True):
    """Where a table stands in its tournament. One that was `annulled` was begun again at another."""

    round: int
    number: int
    annulled: bool


class FileFacts(Struct, frozen=True):
    """`keys` signed this table, and `own_key` says that this server's alone did. `warnings` are for people."""

    kind: Literal["log", "record"]
    keys: tuple[str, ...]
    own_key: bool
    warnings: tuple[str, ...]
    places: dict[str, TablePlace]


class Replay(Struct, frozen=True):
    """One hand of a table, entry by entry, as a spectator sees it: with all the cards once it has been scored.

    The first hand's steps start with the seating. `tables` names every table of an uploaded file, and `file`
    says what else is known of it. A game record shows all its cards, scored or not.
    """

    table: TableSummary
    seq: int
    hands: list[HandSummary]
    hand: int
    steps: list[Step]
    tables: tuple[TableSummary, ...] = ()
    file: FileFacts | None = None


class Playback:
    def __init__(self, stream: str) -> None:
        self.latest = History(stream, candidates=(TABLE,))
        self.correction: Ending | None = None  # of the result, by the table's tournament
        self.shown: Callable[[Table], Table] = lambda table: table  # puts in the operator's masks
        self.hands: list[HandSummary] = []
        self._starts = [self.latest]  # before the first entry, then before each deal but the first

    @property
    def table(self) -> Table:
        return self.latest.of(TABLE)

    def add(self, entries: Entries) -> None:
        """Entries that it has already are passed over."""
        for entry, secret in entries:
            if entry.seq <= self.latest.seq:
                continue
            before, self.latest = self.latest, self.latest.then(entry, secret)
            if entry.type == Dealt.name():
                self._starts += [before] if self.hands else []
                self.hands.append(HandSummary(len(self.hands) + 1, entry.seq, entry.at))
            elif entry.type == HandScored.name() and (scored := self.table.scored):
                hand = self.hands[-1]
                hand.scored_at, hand.outcome, hand.winner = entry.at, scored.outcome, scored.winner
                hand.points, hand.totals = scored.points, scored.totals

    def view(self, table: Table, now: int) -> View:
        """A spectator's, of an earlier point or of the latest."""
        seen = public_view(self.shown(table), now, self.table)
        return replace(seen, ending=self.correction) if self.correction and table.ended else seen

    def hand_at(self, seq: int) -> int:
        if not 1 <= seq <= self.latest.seq:
            raise Refusal("no_such_entry", f"This log's entries run from 1 to {self.latest.seq}")
        return bisect_right(self._starts, seq - 1, key=lambda start: start.seq)

    def stretch(self, hand: int) -> tuple[History, int]:
        """The history before the hand's first entry, and the seq of its last."""
        if not 1 <= hand <= len(self._starts):
            raise Refusal("no_such_hand", f"This table's hands run from 1 to {len(self._starts)}")
        return self._starts[hand - 1], self._starts[hand].seq if hand < len(self._starts) else self.latest.seq

    def replayable(self, hand: int) -> tuple[History, int]:
        """The hand's stretch, unless it is too long to send a view of each entry."""
        start, last = self.stretch(hand)
        if last - start.seq > LONGEST_REPLAY:
            message = f"Hand {hand} has over {LONGEST_REPLAY:,} entries; replay its log with `meldhall replay`"
            raise Refusal("hand_too_long", message)
        return start, last

    def replay_json(
        self, hand: int, entries: Entries, tables: tuple[TableSummary, ...] = (), file: FileFacts | None = None
    ) -> Iterator[bytes]:
        """A `Replay` in pieces, each step made only when it is asked for. `entries` are those of the hand's stretch."""
        latest = self.shown(self.table)
        outline = json.encode(Replay(summary(latest, self.correction), latest.seq, self.hands, hand, [], tables, file))
        before, _, after = outline.partition(b'"steps":[')  # in a name the quotes would be escaped
        steps = (
            b"," * bool(number) + json.encode(Step(Raw(write_entry(entry)), self.view(table, entry.at)))
            for number, (entry, table) in enumerate(states(self.replayable(hand)[0], entries))
        )
        return chain([before, b'"steps":['], steps, [after])


def states(history: History, entries: Entries) -> Iterator[tuple[Entry, Table]]:
    """Each entry with the table after it."""
    for entry, secret in entries:
        history = history.then(entry, secret)
        yield entry, history.of(TABLE)
