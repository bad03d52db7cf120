"""One match of a round, and its result."""

from typing import Literal

from msgspec import Struct

from meldhall.table.events import Forfeited, Ordered
from meldhall.tournament.events import ResultRecorded
from meldhall.tournament.scorecard import Scorecard

Source = Literal["online", "record", "reported"]


class Result(Struct, frozen=True, gc=False):
    """`totals` and `places` are by seat, and `absent` names the players who did not come."""

    totals: tuple[int, ...]
    places: tuple[int, ...]
    absent: tuple[int, ...]
    corrected: bool = False
    source: Source = "online"  # refereed at its table, refereed from a typed record, or on somebody's word
    unplayed: bool = False  # a deadline or a forfeit decided it before any table opened


class Fixture(Struct, frozen=True, gc=False):
    """One match of a round, played at `table`."""

    round: int
    number: int
    table: str
    players: tuple[int, ...]  # by seat
    result: Result | None = None
    recorded: ResultRecorded | None = None  # what the table itself gave, whatever is corrected later
    paused: bool = False
    orders: tuple[Ordered, ...] = ()  # the rulings that the table must be given
    annulled: tuple[str, ...] = ()  # the tables at which it was begun before
    online: bool = True  # `table` has been opened. If not, there is no stream of that id
    scorecard: Scorecard = Scorecard()

    @property
    def streams(self) -> tuple[str, ...]:
        """The tables that have been opened for it."""
        return (*self.annulled, self.table) if self.online else self.annulled

    @property
    def forfeited(self) -> tuple[int, ...]:
        """The players who have been ordered to, while the match has no result."""
        seats = {order.seat for order in self.orders if isinstance(order, Forfeited)}
        return tuple(self.players[seat] for seat in sorted(seats))
