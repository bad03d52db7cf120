"""Reading a table's entries for one seat: the ceremony, the plays of the hand, and what was done in its name."""

from random import Random

import msgspec

from meldhall.bots import Turn
from meldhall.client.account_secret import AccountSecret, find_entropy
from meldhall.client.chain import BrokenLog
from meldhall.client.notices import Notice, Warn
from meldhall.client.own_key import OwnKey
from meldhall.client.saved import SavedSeat
from meldhall.log.entry import Entry
from meldhall.log.shuffle import seat_commitment
from meldhall.rules import Game, game, moves
from meldhall.rules.notation import move_of, parse_move, write_move
from meldhall.rules.plays import Play, bare
from meldhall.stream.event import Event
from meldhall.stream.stream_type import UnknownEvent
from meldhall.table import events
from meldhall.table.evolve import WITHIN_A_TURN
from meldhall.table.stream_type import TABLE
from meldhall.table.view import View


class SeatChecks:
    """After a restart it reads the log from the start again."""

    def __init__(
        self, table: str, seat: int, kept: SavedSeat, warn: Warn, key: OwnKey, secret: AccountSecret | None = None
    ) -> None:
        """`secret` is the account's, if the seat is played as one."""
        self._table = table
        self._seat = seat
        self._kept = kept
        self._warn = warn
        self._key = key
        self._secret = secret
        self.takes_over = False  # another device has sat
        self._revealed_elsewhere = False
        self._has_warned_of_key = False
        self._game: Game | None = None
        self._plays: list[Play] = []
        self._random = Random()
        self._committed = self._closed = self._revealed = self._dealt = self._timed_out = False
        self.changed = 0  # the seq of the last entry that moved a card or a turn

    @property
    def commitment(self) -> str:
        return seat_commitment(self._table, self._seat, self._kept.entropy)

    @property
    def should_reveal(self) -> bool:
        """Only a signed `seating_closed`, after this seat's own commitment and key, makes it safe."""
        return self._committed and self._closed and not self._revealed and not self._dealt

    def turn(self, view: View) -> Turn:
        if not (self._game and view.board):
            raise BrokenLog(self._table, view.seq, "comes with moves to make, though no hand has been dealt")
        return Turn(
            seat=self._seat,
            game=self._game,
            cards=view.hand,
            legal=view.legal,
            board=view.board,
            totals=view.totals,
            plays=tuple(self._plays),
            random=self._random,
        )

    def warn_of_key(self) -> None:
        if not self._has_warned_of_key:
            self._has_warned_of_key = True
            said = f"The log of {self._table} lacks this seat's key, so it cannot show which moves are this client's"
            self._warn(Notice("key_left_out", said))

    def see(self, entry: Entry) -> None:
        match event := self._event(entry):
            case events.Opened():
                self._game = game(event.rules, event.options, event.rules_version)
            case events.Sat(self._seat, commitment) if not self._closed:
                if commitment and self.takes_over:
                    self._adopt_entropy(commitment)
                self._committed = commitment == self.commitment
                if self._committed and not self._is_own(event.key or None):
                    self._committed = False
                    self.warn_of_key()
            case events.SeatingClosed():
                self._closed = True
            case events.Revealed(self._seat, entropy) if self._committed and self._closed:
                self._revealed = entropy == self._kept.entropy
            case events.Revealed(self._seat):
                self._revealed_elsewhere = self.takes_over
            case events.Dealt():
                if not self._dealt and not self._revealed:
                    said = f"The cards at {self._table} are dealt without this seat's entropy, on the server's word"
                    if self._revealed_elsewhere:
                        said = f"Another device sat at {self._table}, so this one cannot check the entropy of the seat"
                    self._warn(Notice("entropy_left_out", said))
                self._plays, self._dealt, self._timed_out, self.changed = [], True, False, entry.seq
            case events.Forfeited():
                self.changed = entry.seq
            case events.TimedOut(self._seat):
                self._timed_out = True
                if self._is_news(entry):
                    self._warn(Notice("timed_out", f"This seat ran out of time at entry {entry.seq} of {self._table}"))
            case Play():
                if event.seat == self._seat:
                    self._see_own(event, entry)
                self._plays.append(bare(event))
                self.changed = entry.seq
        self._key.see(entry, event)

    def _is_own(self, key: str | None) -> bool:
        if key is None:
            return not self._kept.sits_with_key
        if self._secret:  # its hand-overs come from the server, and so vouch for nothing
            return self._key.has(key) or key == self._kept.sat_key
        return self._key.has(key) or self._key.is_vouched_for_by(key)

    def _adopt_entropy(self, commitment: str) -> None:
        """The account's other device may be one that cannot sign."""
        if self._secret and (found := find_entropy(self._secret, self._table, self._seat, commitment)):
            self._kept.entropy, self._kept.sits_with_key = found, False

    def _see_own(self, play: Play, entry: Entry) -> None:
        sent, move = self._kept.sent, move_of(play)
        asked = parse_move(sent.move) if sent and sent.move and sent.after >= self.changed else None
        if sent and sent.move == "resign" and isinstance(move, moves.Resign):  # it holds whatever came between
            asked = move
        if self._timed_out:  # the referee plays out the turn
            self._timed_out = isinstance(play, WITHIN_A_TURN) and not play.then
        elif why := self._key.objection(play):
            said = f"Entry {entry.seq} of {self._table} is `{write_move(move)}` by this seat, and is forged. {why}"
            self._warn(Notice("forged_move", said))
        elif self._secret and play.signed_move:  # by any of the account's devices
            pass
        elif self._is_news(entry) and not (asked and moves.may_become(asked, move)):
            said = f"Entry {entry.seq} of {self._table} is `{write_move(move)}` by this seat, which did not send it"
            self._warn(Notice("foreign_move", said))

    def _is_news(self, entry: Entry) -> bool:
        """All that came before the last move was sent had been looked at by then."""
        return not self._kept.sent or entry.seq > self._kept.sent.after

    def _event(self, entry: Entry) -> Event | None:
        try:
            event = TABLE.event(entry)
        except UnknownEvent:  # from a newer server
            return None
        except msgspec.ValidationError as error:
            raise BrokenLog(self._table, entry.seq, f"cannot be read: {error}") from None
        if entry.by != event.by:  # as the referee's, it would need no signature
            raise BrokenLog(self._table, entry.seq, f"is by the {entry.by}, and should be by the {event.by}")
        return event
