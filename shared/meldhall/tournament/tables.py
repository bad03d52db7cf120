"""How a tournament and one of its tables must agree. The director acts on this, and the audit checks it."""

from msgspec import UNSET

from meldhall.stream.command import Command, Order, command_id, order
from meldhall.table.commands import Open, with_terms
from meldhall.table.ending import circumstances
from meldhall.table.events import NoShow, Player
from meldhall.table.state import Table
from meldhall.tournament.events import ResultRecorded, TableReopened
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Tournament


def table_id(tournament: str, round_: int, number: int, *identity: object) -> str:
    """Fixed by the pairing, so a table opens once; and unlike that of any other players, so no token carries over."""
    return f"{tournament[:40]}-r{round_}-t{number}-{command_id(tournament, *identity)[:8]}"


def next_table_id(tournament: str, fixture: Fixture) -> str:
    """Of the table at which the match would start again."""
    return table_id(tournament, fixture.round, fixture.number, fixture.table)


def opening(tournament: Tournament, players: tuple[int, ...]) -> Open:
    plan = tournament.plan
    contestants = map(tournament.contestant, players)
    seats = tuple(Player(each.name, f"{tournament.id}/{each.player}", each.bot) for each in contestants)
    asked = Open(plan.rules, plan.options, seats, plan.clock, plan.pace, plan.waits, tournament.id, plan.rules_version)
    return with_terms(asked, rated=bool(plan.rated), unlisted=bool(plan.unlisted))


def opening_order(tournament: Tournament, table: str, players: tuple[int, ...]) -> Order[Command]:
    """The same command however often it is sent."""
    return order(table, opening(tournament, players), command_id(table, "open"))


def outcome(fixture: Fixture, table: Table, last_hash: str) -> ResultRecorded | TableReopened:
    """What the tournament records of a table that has ended."""
    assert table.ended
    if table.annulled:
        return TableReopened(table.id, table.seq, last_hash, next_table_id(table.opened.tournament or "", fixture))
    seats = range(len(fixture.players))
    staying = [seat for seat in seats if not table.match.has_left(seat)]
    # A player whose opponents all forfeited at once has won without having to sit.
    missing = {seat for seat in seats if not table.seat_states[seat].sat and staying != [seat]}
    missing.update(*(ruling.seats for ruling in table.rulings if isinstance(ruling, NoShow)))  # even if they sat later
    absent = tuple(fixture.players[seat] for seat in sorted(missing))
    facts = circumstances(table)
    told = facts if facts.stop or any(facts.exits) else UNSET
    return ResultRecorded(table.id, table.seq, last_hash, table.ended.totals, table.ended.places, absent, told)
