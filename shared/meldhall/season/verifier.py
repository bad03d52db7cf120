"""The audit of a season: each entry by the registrar's own checks, and each event against what is said of it."""

from collections.abc import Iterable

from meldhall.log.entry import Entry
from meldhall.season import events
from meldhall.season.counting import counted
from meldhall.season.preconditions import require_fitting
from meldhall.season.standings import standings
from meldhall.season.state import Season, evolve
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Flag, Gap, Note, Placing, StreamReport
from meldhall.stream.verifier import Fault, ParentVerifier, StreamVerifier
from meldhall.tournament.plan import ClubEvent
from meldhall.tournament.verifier import TournamentVerifier


class SeasonVerifier(ParentVerifier):
    depth = 2

    def __init__(self, entry: Entry, opened: events.SeasonOpened) -> None:
        super().__init__()
        self._season = evolve(None, opened, entry, None)
        self._added: dict[str, int] = {}  # each event, with the seq that added it
        self._counted: dict[str, int] = {}
        self._admitted: set[str] = set()
        self._renamings: list[Note] = []

    @property
    def finished(self) -> bool:
        return self._season.closed is not None

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        season = self._season
        try:
            require_fitting(season, event)
        except Refusal as refusal:
            raise Fault("bad_season", str(refusal)) from None
        match event:
            case events.EventAdded():
                self._added[event.event] = entry.seq
            case events.EventCounted():
                self._counted[event.event] = entry.seq
            case events.MemberNamed(member, called):
                words = f"{season.names[member]} is now called {called}"
                self._renamings.append(Note(entry.stream, entry.seq, "renamed", words))
            case events.Ruling(author=author):
                words, reason = told(season, event)
                self.flags.append(Flag(entry.stream, entry.seq, "ruling", words, author, reason))
        self._season = evolve(season, event, entry, secret)

    def notes(self) -> Iterable[Note]:
        return sorted((*super().notes(), *self._renamings), key=lambda note: note.seq)

    def admit(self, part: StreamVerifier, last: Entry) -> None:
        season, leg = self._season, self._season.legs.get(last.stream)
        if leg is None:
            if part.owner == season.id:
                raise Fault("wrong_event", "The event claims a season that never named it", 1)
            return
        if not isinstance(part, TournamentVerifier):
            raise Fault("wrong_event", "The season names this as an event, and it is no tournament", 1)
        self._admitted.add(leg.id)
        plan = part.tournament.plan
        if (plan.club, plan.name, plan.rules) != (
            ClubEvent(season.opened.club, season.id, leg.number),
            leg.title,
            leg.rules,
        ):
            raise Fault("wrong_event", f"The event's plan is not that of event {leg.number} of its season", 1)
        if not leg.counted or (not part.finished and last.seq < leg.counted.seq):  # which is merely incomplete
            return
        seq = self._counted[leg.id]
        if not part.finished or (last.seq, last.hash) != (leg.counted.seq, leg.counted.hash):
            raise Fault("wrong_event", f"This is not the event that the season counted in its entry {seq}")
        if leg.counted != counted(part.tournament):
            raise Fault("wrong_result", f"The counted results are not those of the event {leg.id}", seq, season.id)

    def absent(self) -> Iterable[tuple[str, Gap]]:
        for leg in self._season.legs.values():
            if not leg.dropped and leg.id not in self._admitted:
                words = f"Event {leg.number}, {leg.id}, is absent"
                yield leg.id, Gap(self._season.id, self._added[leg.id], "absent_event", words)

    def report(self, last: Entry) -> StreamReport:
        season = self._season
        table = tuple(Placing(row.place, season.names[row.member], row.hundredths / 100) for row in standings(season))
        title = f"{season.opened.club_name}: {season.opened.title}"
        return StreamReport(last.stream, "season", title, last.seq, last.hash, self.finished, standings=table)


def told(season: Season, ruling: events.Ruling) -> tuple[str, str]:
    """What a ruling does to the season as it stood before, and why."""
    if isinstance(ruling, events.MembersMerged):
        into = season.names.get(ruling.kept, f"member {ruling.kept}")
        return f"The points of {season.names[ruling.merged]} go to {into}", "They are one person"
    assert isinstance(ruling, events.EventDropped | events.GuestCounted)
    leg = season.leg(ruling.event)
    if isinstance(ruling, events.EventDropped):
        return f"Event {leg.number}, {leg.title}, does not count", ruling.reason
    assert leg.counted
    guest = next(each.name for each in leg.counted.finishes if each.player == ruling.player)
    member = season.names.get(ruling.member, f"member {ruling.member}")
    return f"The points of {guest}, a guest at event {leg.number}, go to {member}", "The guest is that member"
