"""Which secrets an export holds, said the plain way, for tests that make logs without a store."""

from meldhall.table.events import Dealt, Reshuffled
from meldhall.table.visibility import released


def secret_released(event, latest):
    return isinstance(event, Dealt | Reshuffled) and released(latest, event.hand)
