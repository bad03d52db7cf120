"""From a table's log to a game record, and from a game record to entries that can be replayed."""

from collections.abc import Iterator

from msgspec import Raw

from meldhall.log.entry import FORMAT, GENESIS, Entry
from meldhall.record.steps import Deal, Note, Record, Reshuffle, Step
from meldhall.rules.plays import Play, Resigned, bare
from meldhall.stream.event import Event, Secret
from meldhall.stream.sealing import data_of
from meldhall.table import events
from meldhall.table.evolve import evolve
from meldhall.table.result import hand_result, match_result
from meldhall.table.state import Table

FROM_RECORD = "record"  # the stream of entries that come from a record, and so have no hashes


class Recorder:
    """Gathers the steps of a table's scored hands. A record cannot void a hand by ruling, so it stops at one."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._steps: list[Step] = [Note(f"Table {table.id}")]
        self._unscored: list[Step] = []
        self._stopped = False

    def add(self, event: Event, secret: Secret | None) -> None:
        steps = self._unscored or self._steps
        match event:
            case _ if self._stopped:
                pass
            case events.Dealt() if secret:
                self._unscored = [Deal(event.dealer, tuple(secret["cards"]))]
            case events.Reshuffled() if secret:
                steps.append(Reshuffle(tuple(secret["cards"])))
            case Play():
                steps.append(bare(event))
            case events.TimedOut(seat):
                steps.append(Note(f"{self._table.opened.seats[seat].name} ran out of time"))
            case events.HandScored():
                self._steps += self._unscored
                self._unscored = []
            case events.Ruling():
                self._rule(steps, event)

    def record(self) -> Record:
        opened = self._table.opened
        dealer = next((step.dealer for step in self._steps if isinstance(step, Deal)), None)
        return Record(self._table.match.game, tuple(seat.name for seat in opened.seats), dealer, None, (*self._steps,))

    def _rule(self, steps: list[Step], ruling: events.Ruling) -> None:
        note = f"Ruling by {ruling.author} ({ruling.name()}): {ruling.reason}"
        leaving = ruling.seats if isinstance(ruling, events.NoShow) else ()
        if isinstance(ruling, events.Forfeited):
            leaving = (ruling.seat,)
        all_leave = len(leaving) == len(self._table.seat_states)
        if all_leave or isinstance(ruling, events.HandVoided | events.Abandoned | events.Annulled):
            self._steps += [Note(note), Note("A record cannot say this, so it stops here; the log has the rest")]
            self._stopped = True
        else:
            steps += [Note(note), *(Resigned(seat=seat) for seat in leaving)]


def entries_of(record: Record) -> Iterator[tuple[Entry, Secret | None]]:
    """A checked record as a table's entries, with the scores that follow from its plays."""
    table: Table | None = None

    def enter(event: Event, secret: Secret | None = None) -> tuple[Entry, Secret | None]:
        nonlocal table
        seq = table.seq + 1 if table else 1
        entry = Entry(FROM_RECORD, seq, 0, event.by, event.name(), event.v, Raw(data_of(event)), GENESIS)
        table = evolve(table, event, entry, secret)
        return entry, secret

    game, seats = record.game, tuple(events.Player(name) for name in record.players)
    opened = events.Opened(
        FORMAT, game.features, game.name, game.version, dict(game.options), seats, None, GENESIS, None
    )
    yield enter(opened, {"totals": record.scores, "typed": True})
    for step in record.steps:
        assert table
        match = table.match
        if isinstance(step, Deal):
            dealt = events.Dealt(match.hands + 1, step.dealer, *match.face_up(step.dealer, step.cards))
            yield enter(dealt, {"link": None, "cards": step.cards})
        elif isinstance(step, Reshuffle):
            yield enter(events.Reshuffled(match.hands, match.reshuffles + 1), {"cards": step.cards})
        elif isinstance(step, Play):
            yield enter(step)
        if table.stage == "score":
            yield enter(hand_result(table))
        if table.stage == "over":
            yield enter(match_result(table))
