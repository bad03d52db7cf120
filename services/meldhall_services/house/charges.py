"""Whose allowance a house bot's move uses, and how much of it."""

from itertools import chain, islice
from typing import NamedTuple

from meldhall.table.commands import BY_OPERATOR
from meldhall.table.state import Table

UNANSWERED_PLAYS = 300  # plays in a row by bots, after which a table counts as one of bots alone
LONG_TABLE = 10_000  # entries. Where bots play alone, a move costs 1 more for each so many that the table has


class Charge(NamedTuple):
    """For a table's next bot move. A client has one allowance with people, and one without."""

    client: str
    with_people: bool
    cost: int


def charge_of(table: Table) -> Charge:
    """A table is charged to its tournament, or else to its opener. Tables with neither share one allowance."""
    client = table.opened.tournament or table.opener or ""
    with_people = _is_person_playing(table)
    if table.opened.tournament or client == BY_OPERATOR:
        return Charge(client, with_people, 0)
    return Charge(client, with_people, 1 if with_people else 1 + table.seq // LONG_TABLE)


def _is_person_playing(table: Table) -> bool:
    people = {seat for seat, each in enumerate(table.opened.seats) if not each.bot and not table.match.has_left(seat)}
    if not people:
        return False
    newest_first = chain.from_iterable(map(reversed, chain([table.run], reversed(table.runs))))
    latest = [play.seat for play in islice(newest_first, UNANSWERED_PLAYS)]
    return len(latest) < UNANSWERED_PLAYS or not people.isdisjoint(latest)
