"""A scored hand played again from one of its decisions, by one seat against house bots. None of it is stored."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import UNSET, Raw, Struct
from msgspec.structs import replace

from meldhall.bots import strategy, turn_of
from meldhall.log.entry import GENESIS, Entry
from meldhall.names.spelling import HouseBot
from meldhall.rules.notation import parse_move
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import data_of
from meldhall.table.deal import next_reshuffle
from meldhall.table.events import Player
from meldhall.table.evolve import evolve
from meldhall.table.playback import HandSummary
from meldhall.table.result import hand_result
from meldhall.table.state import SeatState, Table
from meldhall.table.view import View, view
from meldhall.table.visibility import released

MOST_MOVES = 2_000  # of all seats, in one try
MOST_REPLIES = 24  # in one answer; bots may have a long way to go once the viewer has dropped out
PRACTICE = "practice"  # the stream of its entries, which have no hashes


class Practice(Struct, frozen=True):
    """`moves` are those that were sent and the bots' replies. Send them back with the next move added.

    To take the seat's last move back, send the first `undo` of them. `views` are the seat's: after the moves that were
    sent, and after each reply. If the last awaits another seat, send `moves` again for more replies. `entries` are the
    hand's plays from its deal on, and `happened` is how it really ended. `bot` is the one that replied.
    """

    moves: list[str]
    undo: int | None
    bot: HouseBot
    entries: list[Entry]
    views: list[View]
    happened: HandSummary


def require_scored(latest: Table, hand: int) -> None:
    if not released(latest, hand):
        raise Refusal("hand_not_scored", f"Hand {hand} can be tried again once it has been scored")


class Attempt:
    """The hand as it goes this time. `table` is a point of a hand that `require_scored` has passed.

    The table's root is dropped, since later hands follow from it. A reshuffle comes from the hand's own seed, which its
    score made public, so the same moves lead to the same stock as they did.
    """

    def __init__(self, table: Table, bot: HouseBot) -> None:
        if (seat := table.match.to_move) is None:
            raise Refusal("no_decision", f"Nobody is to move after entry {table.seq}; choose a point within a hand")
        players = tuple(Player(each.name, bot=None if n == seat else bot) for n, each in enumerate(table.opened.seats))
        opened = replace(table.opened, seats=players, clock=None, tournament=None, rated=UNSET)
        seated = tuple(SeatState(sat=True, entropy=entropy) for entropy in table.entropies)
        self._table = replace(table, opened=opened, seat_states=seated, paused_at=None, root=None, opener=None)
        self._seat, self._bot, self._start = seat, bot, table.seq
        self._undo: int | None = None
        self._moves: list[str] = []
        self._entries: list[Entry] = []
        self._views: list[View] = []

    def steps(self, moves: Sequence[str]) -> Iterator[None]:
        """Make the moves, each for the seat that is to move, and then the replies. It yields as it goes."""
        plays = self._table.plays
        for seq, play in enumerate(plays, self._start - len(plays) + 1):
            self._entries.append(self._entry(play, seq))
            yield
        for move in moves:
            self._make(move)
            yield
        self._look()
        for _ in range(min(MOST_REPLIES, MOST_MOVES - len(moves))):
            table = self._table
            if (seat := table.match.to_move) is None or seat == self._seat:
                return
            yield
            chance = Random(f"{PRACTICE}:{table.id}:{table.seq}")
            self._make(strategy(self._bot)(turn_of(table.match, seat, table.plays, chance)))
            self._look()
        if len(self._moves) == MOST_MOVES and self._table.stage == "move" and len(self._views) == 1:
            raise Refusal("hand_too_long", f"A try may have {MOST_MOVES:,} moves; undo some, or start over")

    def result(self, happened: HandSummary) -> Practice:
        return Practice(self._moves, self._undo, self._bot, self._entries, self._views, happened)

    def _make(self, move: str) -> None:
        if (seat := self._table.match.to_move) is None:
            raise Refusal("wrong_phase", f"The hand ends with move {len(self._moves)}, so no more can follow")
        self._enter(self._table.match.judge(seat, parse_move(move)))
        if seat == self._seat:
            self._undo = len(self._moves)
        self._moves.append(move)
        if self._table.stage == "reshuffle":
            self._enter(*next_reshuffle(self._table))
        if self._table.stage == "score":
            self._enter(hand_result(self._table))

    def _enter(self, event: Event, secret: Secret | None = None) -> None:
        self._entries.append(self._entry(event, self._table.seq + 1))
        self._table = evolve(self._table, event, self._entries[-1], secret)

    def _entry(self, event: Event, seq: int) -> Entry:
        return Entry(PRACTICE, seq, self._table.at, event.by, event.name(), event.v, Raw(data_of(event)), GENESIS)

    def _look(self) -> None:
        seen = view(self._table, self._seat, self._table.at)
        self._views.append(replace(seen, hash=None, ruling=None, deadline=None, abandons_at=None))
