"""The one rule of visibility: a hand's secrets are released by its score, and until then a seat sees its own cards."""

from msgspec import Struct

from meldhall.event import Event
from meldhall.rules.board import Exposed
from meldhall.rules.cards import Cards
from meldhall.rules.plays import Seat
from meldhall.table.events import Dealt, Reshuffled
from meldhall.table.state import Table


class Sight(Struct, frozen=True, gc=False):
    """The hidden cards that one viewer may see."""

    own: Cards
    exposed: Exposed | None


def released(table: Table, hand: int) -> bool:
    return table.scored is not None and hand <= table.scored.hand


def sight(table: Table, seat: Seat | None, latest: Table) -> Sight:
    """What a seat, or with None a spectator, may see of `table`, given that the log has reached `latest`."""
    match = table.match
    return Sight(
        own=() if seat is None else match.shown(seat),
        exposed=match.exposed() if released(latest, match.hands) else None,
    )


def secret_released(event: Event, latest: Table) -> bool:
    """The secret of `opened`, from which every later deal follows, never is."""
    return isinstance(event, Dealt | Reshuffled) and released(latest, event.hand)
