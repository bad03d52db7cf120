"""The audit of the seats' own signatures, and the list of what each key signed."""

from collections import Counter

from meldhall.log.entry import Entry
from meldhall.rules.moves import Move
from meldhall.rules.notation import move_of
from meldhall.rules.plays import Play, Seat
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import KeyOrigin, KeyReport
from meldhall.stream.verifier import Fault
from meldhall.table.events import Sat, TimedOut
from meldhall.table.signing import own_move
from meldhall.table.state import Table


class Signatures:
    def __init__(self) -> None:
        self._earlier: list[str] = []  # unlike the referee, it keeps every hash that a move may still answer
        self._late: Seat | None = None  # the last seat to time out
        self._keys: list[tuple[Seat, str, KeyOrigin, list[int]]] = []
        self._signed: dict[Seat, list[int]] = {}  # by each seat's latest key
        self.unsigned: Counter[Seat] = Counter()

    def check_play(self, table: Table, play: Play) -> Move:
        """Returns the move that the play must be the rules' answer to."""
        if table.timed_out and play.seat == self._late:
            if play.signed_move or play.rekey:
                raise forged(table, play, "a move that a time-out forces has no signature and no hand-over")
            return move_of(play)
        try:
            return own_move(table, table.seat_states[play.seat].signing, play, self._earlier)
        except Refusal as refusal:
            raise forged(table, play, refusal.message) from None

    def follow(self, before: Table, event: Event, entry: Entry) -> None:
        """Note an entry that has passed."""
        if isinstance(event, Play):
            self._earlier.clear()
            if event.rekey and event.rekey.key:
                self._begin(event.seat, event.rekey.key, "hand_over")
            if signed := event.signed_move:
                if signed.key:
                    self._begin(event.seat, signed.key, "link_replaced")
                self._signed[event.seat].append(entry.seq)
            elif not (before.timed_out and event.seat == self._late):
                self.unsigned[event.seat] += 1
            return
        self._earlier.append(before.hash)
        if isinstance(event, TimedOut):
            self._late = event.seat
        elif isinstance(event, Sat) and event.key:
            self._begin(event.seat, event.key, "sat")

    def report(self) -> tuple[KeyReport, ...]:
        return tuple(KeyReport(seat, key, origin, tuple(seqs)) for seat, key, origin, seqs in self._keys)

    def _begin(self, seat: Seat, key: str, origin: KeyOrigin) -> None:
        self._signed[seat] = []
        self._keys.append((seat, key, origin, self._signed[seat]))


def forged(table: Table, play: Play, why: str) -> Fault:
    name = table.opened.seats[play.seat].name
    return Fault("forged_move", f"Nothing shows that {name} made this move: {why[:1].lower()}{why[1:200]}")
