"""What a finished table's leaf says of it, and the count of matches that follows from those leaves."""

from meldhall.ledger.leaves import Leaf
from meldhall.ledger.projections import LedgerProjection, Rows
from meldhall.table.state import Table


def leaf_fields(table: Table) -> Leaf:
    assert table.ended
    seats = table.opened.seats
    return {
        "rules": table.opened.rules,
        "places": table.ended.places,
        "players": [None for _ in seats],
        "bots": [seat.bot for seat in seats],
        "rated": False,
    }


def _game(leaf: Leaf) -> list[str]:
    return [leaf["rules"]] if leaf["type"] == "table" else []


def _count(rows: Rows, index: int, leaf: Leaf) -> None:
    for rules in _game(leaf):
        rows[rules] = rows.get(rules, 0) + 1


MATCHES = LedgerProjection("matches", 1, _game, _count)
