"""What a finished table's leaf says of it, and the count of matches that follows from those leaves."""

from meldhall.ledger.leaves import Leaf
from meldhall.ledger.projections import LedgerProjection, Rows
from meldhall.table.rated import account_at, is_rated
from meldhall.table.state import Table


def leaf_fields(table: Table) -> Leaf:
    assert table.ended
    seats = table.opened.seats
    return {
        "rules": table.opened.rules,
        "places": table.ended.places,
        "players": [account_at(table, seat) for seat in range(len(seats))],
        "bots": ["account" if each.bot_account and account_at(table, n) else each.bot for n, each in enumerate(seats)],
        "rated": is_rated(table),
    }


def _game(leaf: Leaf) -> list[str]:
    return [leaf["rules"]] if leaf["type"] == "table" else []


def _count(rows: Rows, index: int, leaf: Leaf) -> None:
    for rules in _game(leaf):
        rows[rules] = rows.get(rules, 0) + 1


MATCHES = LedgerProjection("matches", 1, _game, _count)
