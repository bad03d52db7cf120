"""What the director does unasked: it looks after the round's tables, ends the round, and pairs and starts the next."""

from collections.abc import Mapping

from meldhall.stream.command import Command, Decision, Order, command_id, order
from meldhall.stream.event import Event
from meldhall.stream.history import History
from meldhall.table.commands import Rule
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.tournament import events, schedule
from meldhall.tournament.commands import Propose
from meldhall.tournament.decide.ruling_timing import has_lapsed, must_wait
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.owed import next_task
from meldhall.tournament.pairing.swiss import pair_swiss
from meldhall.tournament.preconditions import require_fitting
from meldhall.tournament.reporting import waiting
from meldhall.tournament.standings import final_places
from meldhall.tournament.state import Tournament
from meldhall.tournament.tables import opening_order, outcome, table_id

QUICK_FIELD = 40  # players who are paired on the spot; the search for more would hold up all other work


class WakeWithTables(Command, frozen=True, tag="look"):
    """A wake, with what the store has of the round's unfinished tables. It never travels on the bus."""

    tables: Mapping[str, History]


def do_scheduled(tournament: Tournament, tables: Mapping[str, History], now: int) -> Decision:
    if settled := waiting.due(tournament, now):
        opened = (tournament.fixture(each.table) for each in settled if isinstance(each, events.TableOpened))
        return Decision(tuple(settled), orders=tuple(opening_order(tournament, f.table, f.players) for f in opened))
    task, due = next_task(tournament) or (None, None)
    if task == "look":
        return _look_after(tournament, tables)
    if due is not None and now < due:
        return Decision()
    match task:
        case "end_round":
            return Decision((events.RoundEnded(len(tournament.rounds)),))
        case "pair" if schedule.next_format(tournament) != "swiss":
            return _paired(tournament, schedule.drawn_pairing(tournament))
        case "pair" if not awaits_search(tournament):
            return _paired(tournament, pair_swiss(schedule.swiss_field(tournament)))
        case "start" if tournament.offer:
            return started(tournament, tournament.offer.pairing)
        case "close":
            return Decision((events.Closed(final_places(tournament)),))
    return Decision()


def awaits_search(tournament: Tournament) -> bool:
    """Whether a pairing is owed that must be computed in another process."""
    return (
        next_task(tournament) == ("pair", None)
        and schedule.next_format(tournament) == "swiss"
        and len(schedule.available(tournament)) > QUICK_FIELD
    )


def proposed(tournament: Tournament, command: Propose) -> Decision:
    """A pairing that comes too late, or a second time, is dropped."""
    wanted = command.basis == tournament.basis and awaits_search(tournament)
    return _paired(tournament, command.pairing) if wanted else Decision()


def started(tournament: Tournament, pairing: events.Pairing) -> Decision:
    number = len(tournament.rounds) + 1
    tables = tuple(
        events.Seating(table_id(tournament.id, number, n, players), players)
        for n, players in enumerate(pairing.tables, 1)
    )
    event = events.RoundStarted(number, tournament.plan.rules, tables, pairing.byes)
    opened = tables if tournament.plan.opens_at_once else ()
    return Decision((event,), orders=tuple(opening_order(tournament, each.table, each.players) for each in opened))


def _paired(tournament: Tournament, pairing: events.Pairing) -> Decision:
    event = events.Paired(len(tournament.rounds) + 1, pairing)
    require_fitting(tournament, event)
    return Decision((event,))


def _look_after(tournament: Tournament, tables: Mapping[str, History]) -> Decision:
    """Open the tables that are absent, record those that have ended, and give the others their rulings."""
    recorded: list[Event] = []
    orders: list[Order[Command]] = []
    for fixture in tournament.online:
        if (history := tables.get(fixture.table)) is None:
            continue
        if not history.seq:
            orders.append(opening_order(tournament, fixture.table, fixture.players))
        elif (table := history.of(TABLE)).ended:
            recorded.append(event := outcome(fixture, table, history.hash))
            if isinstance(event, events.TableReopened) and tournament.plan.opens_at_once:
                orders.append(opening_order(tournament, event.new_table, fixture.players))
        else:
            orders += _rulings_due(tournament, fixture, table)
    return Decision(tuple(recorded), orders=tuple(orders))


def _rulings_due(tournament: Tournament, fixture: Fixture, table: Table) -> list[Order[Command]]:
    """Each is sent until the table shows it or it has lapsed. Its id makes it count once."""
    shown = {ruling.cites for ruling in table.rulings}
    due = [ruling for ruling in fixture.orders if ruling.cites not in shown]
    return [
        order(table.id, Rule(ruling), command_id(table.id, "rule", ruling.cites), table.seq)
        for ruling in due
        if not has_lapsed(ruling, table) and not must_wait(ruling, table, tournament)
    ]
