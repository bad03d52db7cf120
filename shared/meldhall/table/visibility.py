"""The one rule of visibility: a hand's secrets are released by its score, and until then a seat sees its own cards."""

from meldhall.event import Event
from meldhall.rules.board import Exposed
from meldhall.rules.cards import Cards
from meldhall.rules.plays import Seat
from meldhall.table.events import Dealt, Reshuffled
from meldhall.table.state import Table


def released(table: Table, hand: int) -> bool:
    return table.scored is not None and hand <= table.scored.hand


def own_cards(table: Table, seat: Seat) -> Cards:
    return table.match.shown(seat)


def exposed_cards(table: Table, latest: Table) -> Exposed | None:
    """What anyone may see of the hidden cards of `table`, given that the log has reached `latest`."""
    return table.match.exposed() if released(latest, table.match.hands) else None


def secret_released(event: Event, latest: Table) -> bool:
    """The secret of `opened`, from which every later deal follows, never is."""
    return isinstance(event, Dealt | Reshuffled) and released(latest, event.hand)
