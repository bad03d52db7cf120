"""One match of a round, and its result."""

from msgspec import Struct

from meldhall.table.events import Ordered
from meldhall.tournament.events import ResultRecorded


class Result(Struct, frozen=True, gc=False):
    """`totals` and `places` are by seat, and `absent` names the players who did not come."""

    totals: tuple[int, ...]
    places: tuple[int, ...]
    absent: tuple[int, ...]
    corrected: bool = False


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
