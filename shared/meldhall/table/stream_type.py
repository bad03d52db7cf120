"""Tables as a type of stream, and their listing in the lobby."""

import msgspec
from msgspec import Struct

from meldhall.names.spelling import name_key
from meldhall.stream.ending import Ending
from meldhall.stream.stream_type import Listing, PlayedBy, StreamType, account_key, listed_kind
from meldhall.table.ending import ending_of
from meldhall.table.events import EVENTS, Player
from meldhall.table.evolve import evolve
from meldhall.table.leaf import leaf_fields
from meldhall.table.owed import owed
from meldhall.table.rated import is_rated
from meldhall.table.state import Status, Table
from meldhall.table.verifier import TableVerifier


class TableSummary(Struct, frozen=True, gc=False):
    """A table in a list. `hands` counts those that have been scored."""

    id: str
    rules: str
    status: Status
    seats: tuple[Player, ...]
    hands: int
    totals: tuple[int, ...]
    places: tuple[int, ...] | None
    tournament: str | None
    opened_at: int
    ended_at: int | None
    ending: Ending | None = None
    rated: bool = False
    unlisted: bool = False


def summary(table: Table, correction: Ending | None = None) -> TableSummary:
    opened, ended = table.opened, table.ended
    return TableSummary(
        id=table.id,
        rules=opened.rules,
        status=table.status,
        seats=opened.seats,
        hands=table.scored.hand if table.scored else 0,
        totals=table.match.totals,
        places=ended.places if ended else None,
        tournament=opened.tournament,
        opened_at=table.opened_at,
        ended_at=table.at if ended else None,
        ending=correction or ending_of(table),
        rated=is_rated(table),
        unlisted=bool(opened.unlisted),
    )


def played_by(table: Table) -> PlayedBy | None:
    """None until cards are dealt to somebody who sat, and for a table that was annulled."""
    people = [
        seat_state for seat_state, seat in zip(table.seat_states, table.opened.seats, strict=True) if not seat.bot
    ]
    if not table.match.hands or (table.ended and table.annulled):
        return None
    if not people:
        return "bots"
    return "people" if any(seat_state.sat for seat_state in people) else None


def listing(table: Table) -> Listing:
    opened = table.opened
    accounts = [account_key(seat.account) for seat in opened.seats if seat.account]
    players = tuple(dict.fromkeys([*(name_key(seat.name) for seat in opened.seats), *accounts]))
    kind = listed_kind("table", bool(opened.unlisted))
    shown = msgspec.json.encode(summary(table)).decode()
    return Listing(kind, opened.rules, bool(table.ended), table.opened_at, players, shown, played_by(table))


def _listed_from(table: Table) -> object:
    """All that the listing is made from. Every move compares this, so nothing is worked out here."""
    match, ended = table.match, table.ended and (table.ended, table.at, table.seat_states)
    sitting = [(each.sat, each.vacated) for each in table.seat_states]
    return table.opened, table.status, table.scored, match.totals, match.hands > 0, table.rulings, sitting, ended


TABLE = StreamType(
    noun="table",
    events=EVENTS,
    evolve=evolve,
    owed=owed,
    summary=_listed_from,
    listing=listing,
    verifier=TableVerifier,
    feature=None,
    never_exported=("root",),
    leaf_fields=leaf_fields,
    clock_keeper="referee",
)
