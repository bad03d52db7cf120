"""From the public log of a finished table to its rows."""

import io
from collections.abc import Sequence
from typing import Any

from meldhall.audit.inclusion import require_own_leaf
from meldhall.audit.lines import lines_of
from meldhall.audit.streams import Trust, audit_streams
from meldhall.ledger.leaves import Leaf
from meldhall.log.canonical import jcs
from meldhall.log.entry import Entry
from meldhall.rules.match import Match
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.plays import Drew, Play, Took
from meldhall.stream.event import Secret
from meldhall.stream.verifier import Fault
from meldhall.table.ending import ending_of, exit_of
from meldhall.table.events import Dealt, HandScored
from meldhall.table.evolve import evolve
from meldhall.table.leaf import leaf_fields
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE

Row = dict[str, Any]


class Unusable(Exception):
    """A table's log cannot be had, is damaged, or is too new for this program. The message says which."""


class TableRows:
    """Only a log that verifies to its end gives rows, so each of their cards is of a hand that has been scored."""

    def __init__(self, leaf: Leaf, log: bytes) -> None:
        self.hands: list[Row] = []
        self.moves: list[Row] = []
        self._latest: Table | None = None
        self._deal: tuple[Entry, Dealt, Match] | None = None
        # The audit is the only check of the packs, which are outside the chain of hashes.
        found = next(audit_streams(lines_of(io.BytesIO(log)), Trust(), self._add))
        if found.failure:
            raise Unusable(f"{found.failure.message} [{found.failure.code}]")
        if found.gaps:
            raise Unusable(found.gaps[0].message)
        if not self._latest or self._latest.id != leaf["stream"]:
            raise Unusable("Its log is missing")
        try:
            require_own_leaf(leaf, found)
        except Fault as fault:
            raise Unusable(f"{fault} [{fault.code}]") from None
        self.table: Table = self._latest

    def match(self, index: int, names: Sequence[str]) -> Row:
        """`index` is that of the leaf, and `names` are those that may be shown."""
        table, ending, entered = self.table, ending_of(self.table), leaf_fields(self.table)
        assert ending
        seats = [
            {
                "seat": seat,
                "name": name,
                "account": entered["players"][seat],
                "bot": entered["bots"][seat],
                "total": ending.totals[seat],
                "place": ending.places and ending.places[seat],
                "won": ending.places and seat in ending.winners,
                "exit": exit_of(table, seat),
            }
            for seat, name in enumerate(names)
        ]
        return {
            "table_id": table.id,
            "rules": table.opened.rules,
            "rules_version": table.opened.rules_version,
            "options": jcs(table.opened.options).decode(),
            "tournament": table.opened.tournament,
            "rated": entered["rated"],
            "opened_at": table.opened_at,
            "ended_at": table.at,
            "ending": ending.how,
            "hands": len(self.hands),
            "seats": seats,
            "leaf": index,
            "hash": table.hash,
        }

    def _add(self, entry: Entry, secret: Secret | None) -> None:
        if not self._latest and entry.type != TABLE.events[0].name():
            raise Unusable("Its log is not a table's")
        before, event = self._latest, TABLE.event(entry)
        table = self._latest = evolve(before, event, entry, secret)
        if before and isinstance(event, Play) and not table.blind:
            self.moves.append(_move(before, entry, event))
        elif isinstance(event, Dealt):
            self._deal = entry, event, table.match
        elif self._deal and isinstance(event, HandScored):
            self.hands.append(_hand(table, *self._deal, event))


def _hand(table: Table, deal: Entry, dealt: Dealt, start: Match, scored: HandScored) -> Row:
    cards, lines = start.exposed(), {line.seat: line for line in scored.sheet}
    assert cards
    seats = [
        {"seat": seat, "dealt": cards.hands[seat], "points": scored.points[seat], "total": scored.totals[seat]}
        | ({"melds": line.melds, "deadwood": line.deadwood, "count": line.count} if (line := lines.get(seat)) else {})
        for seat in start.dealt_in
    ]
    return {
        "table_id": table.id,
        "rules": table.opened.rules,
        "hand": dealt.hand,
        "dealer": dealt.dealer,
        "upcard": dealt.up,
        "wild": dealt.wild,
        "house": cards.house,
        "stock": cards.stock,
        "dealt_at": deal.at,
        "scored_at": table.at,
        "outcome": scored.outcome,
        "winner": scored.winner,
        "seats": seats,
    }


def _move(before: Table, entry: Entry, play: Play) -> Row:
    match = before.match
    hand = match.hand if match.stage == "move" else None  # a seat may also resign between hands
    return {
        "table_id": before.id,
        "rules": before.opened.rules,
        "hand": match.hands if hand else None,
        "seq": entry.seq,
        "seat": play.seat,
        "played_at": entry.at,
        "type": entry.type,
        "move": write_move(move_of(play)),
        "card": hand.stock[0] if hand and isinstance(play, Drew) else getattr(play, "card", None),
        "took": (play.card,) if isinstance(play, Took) else getattr(play, "took", ()),
        "held": match.shown(play.seat) if hand else (),
        "pile_top": hand.pile[-1] if hand and hand.pile else None,
        "stock_size": len(hand.stock) if hand else None,
        "timed_out": before.timed_out,
        "signed": play.signed_move is not None,
    }
