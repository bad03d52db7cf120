"""A table's state, and what can be read off it."""

from itertools import chain
from typing import Literal

from msgspec import Struct

from meldhall.rules.match import Match
from meldhall.rules.plays import Play, Seat
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Annulled, HandScored, MatchEnded, Opened, Player, Ruling

Status = Literal["seating", "playing", "ended"]
Stage = Literal["sit", "reveal", "deal", "move", "reshuffle", "score", "over", "ended"]

Plays = tuple[Play, ...]


class Invitation(Struct, frozen=True, gc=False):
    """What the one good invitation to a seat holds. `takes_over` says that somebody had sat before it was made."""

    generation: int = 0
    nonce: str = ""
    takes_over: bool = False


class Signing(Struct, frozen=True, gc=False):
    """What a seat's next signature depends on.

    `key` must sign its moves. `hand_overs` counts its `rekey`s so far. `sat_hash` is the hash of its `sat`, with which
    a resignation is signed. `may_give_key` is true from a replaced link until a move gives the seat a key.
    """

    key: str | None = None
    hand_overs: int = 0
    sat_hash: str | None = None
    may_give_key: bool = False


class SeatState(Struct, frozen=True, gc=False):
    """What a table knows of a seat, apart from the game."""

    sat: bool = False
    commitment: str | None = None  # only one made before seating closed
    entropy: str | None = None
    generation: int = 0  # tokens of an earlier one have been replaced
    nonce: str = ""  # that the seat's token holds, outside a tournament
    bank: int = 0  # milliseconds
    strikes: int = 0  # turns in a row that timed out
    invitation: Invitation = Invitation()
    vacated: bool = False  # the host has turned away whoever sat, and nobody has come since
    signing: Signing = Signing()
    invited: Player | None = None  # as `opened` had the seat, if its `sat` has changed that

    @property
    def occupied(self) -> bool:
        return self.sat and not self.vacated

    @property
    def owes_reveal(self) -> bool:
        """Whoever takes a seat over does not know the entropy behind its commitment."""
        return bool(self.commitment) and not self.entropy and not self.invitation.takes_over


class Table(Struct, frozen=True, gc=False):
    id: str
    opened: Opened  # with each seat's name and account as they are now
    opened_at: int
    seq: int
    at: int
    match: Match
    seat_states: tuple[SeatState, ...]
    since: int  # when the turn, the time to sit or reveal, or the wait between hands began
    hash: str  # of entry `seq`
    earlier: tuple[str, ...] = ()  # the hashes of the entries just before that, back to `moved` or to a limit
    moved: int = 0  # the seq of the last move, deal, pause or resumption
    seating_closed: bool = False
    paused_at: int | None = None
    timed_out: bool = False  # the referee is playing out this turn
    runs: tuple[Plays, ...] = ()  # the hand's plays in short runs, so that adding one never copies them all
    run: Plays = ()  # the one after those
    scored: HandScored | None = None  # the latest
    rulings: tuple[Ruling, ...] = ()
    ended: MatchEnded | None = None
    root: str | None = None  # secret, and absent from an exported log
    opener: str | None = None  # stored with the root
    link: str | None = None  # secret until the latest hand is scored
    blind: bool = False  # the latest hand's secrets were withheld from this log, so `match` stops before its deal
    typed: bool = False  # it comes from a game record, whose reader has all its cards already
    masked: int = 0  # in a copy with masked names, the version of the masks

    @property
    def stage(self) -> Stage:
        """What must happen next: the match's stage, with the ceremony before it and the end after."""
        if self.ended:
            return "ended"
        stage = self.match.stage
        if stage == "deal" and not self.match.hands and not self.blind:
            return "reveal" if self.seating_closed else "sit"
        return stage

    @property
    def status(self) -> Status:
        if self.ended:
            return "ended"
        return "playing" if self.match.hands or self.stage not in ("sit", "reveal") else "seating"

    @property
    def plays(self) -> Plays:
        """Those of the latest hand."""
        return tuple(chain(*self.runs, self.run))

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def annulled(self) -> bool:
        return any(isinstance(ruling, Annulled) for ruling in self.rulings)

    @property
    def entropies(self) -> tuple[str | None, ...]:
        return tuple(seat_state.entropy for seat_state in self.seat_states)

    @property
    def absent(self) -> tuple[Seat, ...]:
        """The seats still in the match in which nobody sits."""
        return tuple(
            n for n, seat_state in enumerate(self.seat_states) if not seat_state.occupied and not self.match.has_left(n)
        )

    @property
    def awaited(self) -> tuple[Seat, ...]:
        """The seats that the table is waiting for: to sit, to reveal or to move."""
        match self.stage:
            case "move" if (seat := self.match.to_move) is not None:
                return (seat,)
            case "sit":
                return self.absent
            case "reveal":
                return tuple(
                    seat
                    for seat, seat_state in enumerate(self.seat_states)
                    if (seat_state.owes_reveal or seat_state.vacated) and not self.match.has_left(seat)
                )
        return ()

    def require_seat(self, seat: Seat) -> None:
        if not 0 <= seat < len(self.seat_states):
            raise Refusal("no_such_seat", f"This table's seats are numbered 0 to {len(self.seat_states) - 1}")

    def require_holder(self, seat: Seat, generation: int) -> None:
        self.require_seat(seat)
        if generation < self.seat_states[seat].generation:
            who = "director" if self.opened.tournament else "host"
            raise Refusal("link_replaced", f"The {who} has replaced this link; use the new one")

    def require_unfinished(self) -> None:
        if self.stage in ("over", "ended"):
            raise Refusal("match_over", "The match is over")
