"""A seek: somebody's wish for a game. A challenge and an offer of a rematch are seeks too, in pools of their own."""

from typing import Literal

from msgspec import Struct

from meldhall.account.state import Session
from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.table.commands import OpenWithTerms
from meldhall.table.events import Clock, Pace, Player
from meldhall.table.rated import require_ratable

USUAL_CLOCK = Clock(turn=45, bank=120)
LIFETIME_MS = 30_000  # since it was last asked about

Kind = Literal["open", "challenge", "rematch"]
Status = Literal["waiting", "matched", "ended"]
Why = Literal["cancelled", "gone", "declined", "replaced", "did_not_come", "called_off"]


class Terms(Struct, frozen=True, gc=False):
    """The table that is wanted. `seats` has a house bot, or None where a seeker is to sit."""

    rules: str
    rated: bool
    seats: tuple[Player | None, ...]
    clock: Clock | None
    idle: int  # as in `Waits`
    options: dict[str, int | bool | str] = {}
    unlisted: bool = False

    @property
    def seekers(self) -> int:
        return self.seats.count(None)

    def require_playable(self) -> None:
        rules = game(self.rules, self.options)
        start(rules, len(self.seats))
        rules.require_playable()
        if self.rated:
            require_ratable(rules, self.clock, self.unlisted)


class Seeker(Struct, frozen=True, gc=False):
    """A guest has no `session`. `opener` stands for the client, as in `Open`."""

    name: str
    session: Session | None
    is_bot: bool
    rating: int | None
    opener: str

    @property
    def account(self) -> str | None:
        return self.session.account if self.session else None


class Seek(Struct, frozen=True, gc=False):
    """Only seeks of one `pool` meet, and they have the same terms."""

    id: str
    kind: Kind
    pool: str
    terms: Terms
    seeker: Seeker
    made_at: int
    pace: Pace = Pace()
    meets_bots: bool = False
    target: str | None = None  # the account that is challenged. The seek that accepts has none
    seat: int | None = None  # in a rematch


class Placement(Struct, frozen=True, gc=False):
    """Where a seek sits. It holds the table's opening, so that whoever asks first can have the table opened."""

    table: str
    seat: int
    opening: OpenWithTerms


def open_pool(terms: Terms) -> str:
    assert terms.clock
    return f"{terms.rules}/{terms.rated:d}/{len(terms.seats)}/{terms.clock.turn}+{terms.clock.bank}"


def rematch_pool(table: str, rated: bool) -> str:
    return f"rematch/{table}/{rated:d}"
