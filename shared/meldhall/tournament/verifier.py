"""The audit of a tournament: each entry by the director's own checks, and each table against what is said of it."""

from collections import Counter
from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import asdict, replace

from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Flag, Gap, Note, ResultCounts, StreamReport
from meldhall.stream.verifier import Fault, ParentVerifier, StreamVerifier, not_started
from meldhall.table.events import Annulled, Ordered
from meldhall.table.state import Table
from meldhall.table.verifier import TableVerifier
from meldhall.tournament import events
from meldhall.tournament.evolve import evolve
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import checked_plan, required_features
from meldhall.tournament.preconditions import require_fitting
from meldhall.tournament.reporting.preconditions import require_on_time
from meldhall.tournament.tables import opening, outcome
from meldhall.tournament.views.endings import correction_at
from meldhall.tournament.views.notes import given_up_note, notes
from meldhall.tournament.views.rulings import sentence
from meldhall.tournament.views.scorecards import result_notes

Outcome = events.ResultRecorded | events.TableReopened


class TournamentVerifier(ParentVerifier):
    def __init__(self, entry: Entry, created: events.Created) -> None:
        super().__init__()
        try:
            whole = checked_plan(created.plan)
        except Refusal as refusal:
            raise not_started(refusal, "No such tournament can be created") from None
        if whole != created.plan:
            raise Fault(
                "bad_data", "The plan must give its rules' version, every option, its rounds and its tie-breaks"
            )
        if created.requires != required_features(created.plan):
            raise Fault("bad_data", "`requires` must name the features that the plan uses, and no others")
        self.tournament = evolve(None, created, entry, None)
        self._ids = {entry.stream}
        self._named: dict[str, int] = {}  # each table that was opened, with the seq that said so
        self._recorded: dict[str, tuple[int, Outcome, Fixture]] = {}  # with the fixture as it was until then
        self._admitted: set[str] = set()

    @property
    def finished(self) -> bool:
        return self.tournament.closed is not None

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        try:
            require_fitting(self.tournament, event)
            require_on_time(self.tournament, event, entry.at)
        except Refusal as refusal:
            raise Fault("bad_ruling" if isinstance(event, events.Ruling) else "bad_tournament", str(refusal)) from None
        if isinstance(event, events.RoundStarted):
            self._name(entry, (seating.table for seating in event.tables))
        if isinstance(event, events.TableReopened):
            self._name(entry, [event.new_table])
        if isinstance(event, events.TableOpened):
            self._named[event.table] = entry.seq
        if isinstance(event, Outcome):
            self._recorded[event.table] = entry.seq, event, self.tournament.fixture(event.table)
        self.tournament = tournament = evolve(self.tournament, event, entry, secret)
        if isinstance(event, events.Ruling):
            words = sentence(tournament, tournament.rulings[-1])
            self.flags.append(Flag(entry.stream, entry.seq, "ruling", words, event.author, event.reason))
        if isinstance(event, events.TableReopened) and event.author:
            note = given_up_note(tournament.given_up[-1])
            self.flags.append(Flag(entry.stream, entry.seq, "ruling", note.text, note.author, note.reason))

    def notes(self) -> Iterable[Note]:
        stream, told = self.tournament.id, [*notes(self.tournament), *result_notes(self.tournament)]
        return (Note(stream, n.seq, n.code, n.text, n.changes, n.author, n.reason) for n in told)

    def admit(self, part: StreamVerifier, last: Entry) -> None:
        if not isinstance(part, TableVerifier):
            return
        table = part.table
        if table.id not in self._named:
            if part.owner == self.tournament.id:
                raise Fault("wrong_table", "The table claims a tournament that never named it", 1)
            return
        self._admitted.add(table.id)
        recorded = self._recorded.get(table.id)
        fixture = recorded[2] if recorded else self.tournament.fixture(table.id)
        self._require_as_paired(fixture, table)
        self._require_ordered(fixture, table)
        if recorded and not any(each.fixture.table == table.id for each in self.tournament.given_up):
            self._require_as_recorded(*recorded, table, last)

    def amended(self, part: StreamReport) -> StreamReport:
        return replace(part, ending=correction_at(self.tournament, part.id) or part.ending)

    def absent(self) -> Iterable[tuple[str, Gap]]:
        for table, seq in self._named.items():
            if table not in self._admitted:
                yield table, Gap(self.tournament.id, seq, "absent_table", f"Table {table} is absent")

    @property
    def owner(self) -> str | None:
        club = self.tournament.plan.club
        return club.season if club else None

    def report(self, last: Entry) -> StreamReport:
        fixtures = (fixture for round_ in self.tournament.rounds for fixture in round_.fixtures)
        sources = Counter[str](fixture.result.source for fixture in fixtures if fixture.result)
        title, counts = self.tournament.plan.name, ResultCounts(**sources)
        return StreamReport(last.stream, "tournament", title, last.seq, last.hash, self.finished, results=counts)

    def _name(self, entry: Entry, tables: Iterable[str]) -> None:
        for table in tables:
            if table in self._ids:
                raise Fault("bad_tournament", f"The id {table} is in use already")
            self._ids.add(table)
            if self.tournament.plan.opens_at_once:
                self._named[table] = entry.seq

    def _require_as_paired(self, fixture: Fixture, table: Table) -> None:
        asked, plan = opening(self.tournament, fixture.players), self.tournament.plan
        wanted = asdict(asked) | {"rated": plan.rated, "unlisted": plan.unlisted, "needs_all": UNSET}
        seats = (state.invited or player for state, player in zip(table.seat_states, table.opened.seats, strict=True))
        opened = replace(table.opened, seats=tuple(seats))
        for field, value in wanted.items():
            if field != "opener" and getattr(opened, field) != value:
                raise Fault("wrong_table", f"The table's {field} and the tournament's pairing or plan disagree", 1)

    def _require_ordered(self, fixture: Fixture, table: Table) -> None:
        """Only the operator's annulment comes from outside. A table in play may be ahead of its tournament's log."""
        unused = set(fixture.orders)
        for ruling in table.rulings:
            ahead = table.id not in self._recorded and (ruling.cites or 0) > self.tournament.seq
            if not isinstance(ruling, Ordered) or isinstance(ruling, Annulled) or ahead:
                continue
            if ruling not in unused:
                raise Fault("bad_ruling", f"The table has a ruling, {ruling.name()}, that its tournament did not order")
            unused.remove(ruling)

    def _require_as_recorded(self, seq: int, recorded: Outcome, fixture: Fixture, table: Table, last: Entry) -> None:
        """A table that stops short of the recorded end is merely incomplete."""
        if not table.ended and last.seq < recorded.seq:
            return
        if not table.ended or (last.seq, last.hash) != (recorded.seq, recorded.hash):
            raise Fault("wrong_table", f"This is not the table whose end the tournament recorded in its entry {seq}")
        right = outcome(fixture, table, last.hash)
        if isinstance(recorded, events.ResultRecorded) and isinstance(right, events.ResultRecorded):
            right = right if recorded.circumstances else replace(right, circumstances=UNSET)  # they may be left out
        if recorded != right:
            message = f"The recorded result is not how table {table.id} ended"
            raise Fault("wrong_result", message, seq, self.tournament.id)
