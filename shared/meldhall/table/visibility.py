"""The one rule of visibility: a hand's secrets are released by its score, and until then a seat sees its own cards."""

from meldhall.rules.board import Exposed
from meldhall.rules.cards import Cards
from meldhall.rules.plays import Seat
from meldhall.table.state import Table


def released(table: Table, hand: int) -> bool:
    """The rules must agree that the hand has ended, so that an altered score cannot release the hand in play."""
    if table.scored is None or hand > table.scored.hand:
        return table.typed
    return hand < table.match.hands or table.match.stage not in ("move", "reshuffle")


def own_cards(table: Table, seat: Seat) -> Cards:
    return table.match.shown(seat)


def exposed_cards(table: Table, latest: Table) -> Exposed | None:
    """What anyone may see of the hidden cards of `table`, given that the log has reached `latest`."""
    return table.match.exposed() if released(latest, table.match.hands) else None
