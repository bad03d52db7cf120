"""The luck of each player's draws in a table's scored hands."""

from collections import defaultdict
from io import BytesIO

from msgspec import Struct

from meldhall.audit.checked import Entries, streams_in_log
from meldhall.audit.streams import Trust
from meldhall.catalogue.stream_types import empty_history
from meldhall.files.unpacking import as_it_is
from meldhall.luck.evidence import Luck
from meldhall.luck.moves import MoveLuck
from meldhall.rules.plays import Drew, Melded, Took
from meldhall.stream.refusal import Refusal
from meldhall.table.events import HandScored, Player
from meldhall.table.stream_type import TABLE

MOST_WEIGHED = 1_000  # the first draws and choices at a table, of all its seats together
_PICKING_UP = {play.name() for play in (Drew, Took, Melded)}  # a meld may take from the pile


class TableLuck(Struct, frozen=True):
    """`players` has all who are seated, and any who drew and were then replaced."""

    hands: int
    players: dict[Player, Luck]


def table_luck(entries: Entries) -> TableLuck:
    """Void hands and annulled tables count too: to leave any draw out for what followed it would skew the rest."""
    history, moves, weighed = empty_history(entries[0][0].stream), MoveLuck(), 0
    scored, unscored, hands = defaultdict[Player, Luck](Luck), list[tuple[Player, Luck]](), 0
    for entry, secret in entries:
        before, history = history, history.then(entry, secret)
        if entry.type in _PICKING_UP and weighed < MOST_WEIGHED and not (table := before.of(TABLE)).blind:
            if luck := moves.of(table.match, history.of(TABLE).match):
                assert table.match.to_move is not None
                unscored.append((table.opened.seats[table.match.to_move], luck))
                weighed += 1
        elif entry.type == HandScored.name():
            for player, luck in unscored:
                scored[player] += luck
            unscored, hands = [], hands + 1
            if weighed == MOST_WEIGHED:
                break
    return TableLuck(hands, dict.fromkeys(history.of(TABLE).opened.seats, Luck()) | scored)


def exported_luck(log: bytes) -> TableLuck | None:
    """Of one table's log, or None if that fails its audit."""
    try:
        [table] = streams_in_log(as_it_is(BytesIO(log)), Trust())
    except Refusal:
        return None
    return table_luck(table.entries)
