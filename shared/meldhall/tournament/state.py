"""A tournament's state, and what can be read off it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from msgspec import Struct

from meldhall.stream.refusal import Refusal
from meldhall.tournament.events import AnyRuling, Closed, Pairing, PairingAsked
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import Format, Plan, Settings
from meldhall.tournament.scores import Outing, outings

Attendance = Literal["expected", "present", "withdrawn", "disqualified"]
Swaps = tuple[tuple[int, int], ...]


class Contestant(Struct, frozen=True, gc=False):
    player: int
    name: str
    rating: int | None
    bot: str | None
    attendance: Attendance
    generation: int = 0  # of the personal link; tokens of an earlier one have been replaced
    claimed: bool = False
    link_nonce: str = ""  # that the personal link holds
    claim_nonce: str = ""  # that the tokens of the device which claimed it hold
    penalty: int = 0  # half points
    withdrawals: int = 0
    account: str | None = None  # that has claimed the link
    member: int | None = None  # their number in the club whose event it is


class Round(Struct, frozen=True, dict=True):
    number: int
    format: Format
    fixtures: tuple[Fixture, ...]
    pairing: Pairing
    granted: Mapping[int, int]  # the half points of each player with a requested bye
    departed: frozenset[int]  # withdrawn or disqualified when it started
    started_at: int
    ended_at: int | None = None
    time_called: bool = False
    deadline: int | None = None

    @cached_property
    def outings(self) -> dict[int, Outing]:
        """Kept, since a result changes one round and the standings need them all."""
        return outings(self.fixtures, self.pairing.byes, self.granted)


class Offer(Struct, frozen=True, gc=False):
    """The pairing of the next round, as it has stood since entry `seq`."""

    seq: int
    pairing: Pairing
    swaps: Swaps = ()


class Ruled(Struct, frozen=True, gc=False):
    seq: int
    at: int
    ruling: AnyRuling
    fixture: Fixture | None  # of the table that the ruling names, as it was then
    started: int  # rounds by then
    planned: int  # rounds in all until then
    penalty: int  # the half points that had been taken from the player whom it names


class LateArrival(Struct, frozen=True, gc=False):
    """Players who entered, or first checked in, when `started` rounds had started."""

    seq: int
    at: int
    started: int
    players: tuple[int, ...]
    entered: bool


class GivenUp(Struct, frozen=True, gc=False):
    """A table whose log could not be replayed, so that its match began again at another."""

    seq: int
    at: int
    fixture: Fixture
    author: str
    reason: str


class DeadlineMove(Struct, frozen=True, gc=False):
    seq: int
    at: int
    round: int
    was: int
    until: int
    author: int  # an index into the tournament's `authors`


class Tournament(Struct, frozen=True, gc=False):
    id: str
    plan: Plan
    settings: Settings
    created_at: int
    seq: int
    at: int
    hash: str
    key: str | None
    granted: Mapping[tuple[int, int], int]  # half points by round and player, for rounds to come
    contestants: tuple[Contestant, ...] = ()
    rounds: tuple[Round, ...] = ()
    asked: PairingAsked | None = None
    offer: Offer | None = None
    basis: int = 0  # the seq since which a pairing computed from this state has been the right one
    seating: int = 0  # the seq of the last entry that sent anyone to a table, or ended a link or the tournament
    rulings: tuple[Ruled, ...] = ()
    late: tuple[LateArrival, ...] = ()
    given_up: tuple[GivenUp, ...] = ()
    deadline_moves: tuple[DeadlineMove, ...] = ()
    authors: tuple[str, ...] = ()  # who have entered a result or moved a deadline, each once
    undone: Swaps = ()  # swaps for the next round that were lost when it was paired afresh
    paused: bool = False
    cut_short: bool = False
    closed: Closed | None = None
    masked: int = 0  # in a copy with masked names, the version of the masks

    @property
    def playing(self) -> Round | None:
        """The round that has started and not ended."""
        return self.rounds[-1] if self.rounds and self.rounds[-1].ended_at is None else None

    @property
    def unfinished(self) -> tuple[Fixture, ...]:
        return tuple(fixture for fixture in self.playing.fixtures if not fixture.result) if self.playing else ()

    @property
    def online(self) -> tuple[Fixture, ...]:
        """The unfinished matches that have a table's stream."""
        return tuple(fixture for fixture in self.unfinished if fixture.online)

    @property
    def main_rounds(self) -> tuple[Round, ...]:
        """The rounds that count towards scores: all but the finals."""
        return tuple(round_ for round_ in self.rounds if round_.format == self.plan.format)

    @property
    def knockout_rounds(self) -> tuple[Round, ...]:
        return tuple(round_ for round_ in self.rounds if round_.format == "knockout")

    def contestant(self, player: int) -> Contestant:
        if not 1 <= player <= len(self.contestants):
            raise Refusal("unknown_player", f"There is no player {player} in this tournament")
        return self.contestants[player - 1]

    def name(self, player: int) -> str:
        return self.contestant(player).name

    def holder(self, player: int, generation: int) -> Contestant:
        """The contestant, if their link is still of that generation."""
        contestant = self.contestant(player)
        if generation != contestant.generation:
            raise Refusal("link_replaced", "The director has replaced this link; use the new one")
        return contestant

    def fixture(self, table: str) -> Fixture:
        for round_ in reversed(self.rounds):
            for fixture in round_.fixtures:
                if fixture.table == table:
                    return fixture
        raise Refusal("no_such_table", "That is not one of this tournament's tables")

    def numbered(self, round_: int, number: int) -> Fixture:
        if not 1 <= round_ <= len(self.rounds):
            raise Refusal("not_in_play", f"Round {round_} has not started")
        fixtures = self.rounds[round_ - 1].fixtures
        if not 1 <= number <= len(fixtures):
            raise Refusal("no_such_table", f"Round {round_} has no table {number}; it has {len(fixtures):,}")
        return fixtures[number - 1]

    def unfinished_of(self, player: int) -> Fixture | None:
        fixtures = self.playing.fixtures if self.playing else ()
        return next((fixture for fixture in fixtures if player in fixture.players and not fixture.result), None)
