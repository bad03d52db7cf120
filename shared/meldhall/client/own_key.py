"""The seat's own key: signing its moves, and checking that each one in the log was signed."""

from collections.abc import Sequence

from meldhall.log.entry import GENESIS, Entry
from meldhall.log.seat_keys import Rekey, hand_over_message, move_message
from meldhall.log.signatures import SigningKey, is_signed_by
from meldhall.rules.plays import Play
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Dealt, Forfeited, HandVoided, LinkReplaced, NoShow, Paused, Resumed, Sat
from meldhall.table.signing import after_move, after_replacement, own_move
from meldhall.table.state import Signing


class OwnKey:
    """It goes by the entries that the client has checked and never by a view, so it signs no other history."""

    def __init__(
        self, table: str, seat: int, seed: str, hand_over: str | None = None, spare: Sequence[str] = ()
    ) -> None:
        """`hand_over` is the signature by which another device hands the seat on to the key of `seed`.

        The key of a `spare` seed signs only while it is the seat's.
        """
        self.id, self.seq, self.hash, self.moved = table, 0, GENESIS, 0
        self._seat = seat
        self._signer = SigningKey(bytes.fromhex(seed))
        self._signers = {each.key: each for each in (self._signer, *map(SigningKey, map(bytes.fromhex, spare)))}
        self.hand_over = hand_over
        self._signing = Signing()
        self._earlier: list[str] = []

    @property
    def key(self) -> str:
        return self._signer.key

    def has(self, key: str) -> bool:
        return key in self._signers

    def is_vouched_for_by(self, key: str | None) -> bool:
        """Whether that key has handed the seat on to this one, as the log stands."""
        message = hand_over_message(self.id, self._seat, self._signing.hand_overs, self.key)
        return bool(key and self.hand_over and is_signed_by(key, self.hand_over, message))

    def request(self, move: str) -> dict[str, object]:
        """The move in answer to the last entry. It has no `sig` if the seat has no key and may not be given one."""
        signing, signer = self._signing, self._signer
        request: dict[str, object] = {"after": self.seq, "move": move}
        if signing.may_give_key:
            request["key"] = self.key
        elif not signing.key:
            return request
        elif self.has(signing.key):
            signer = self._signers[signing.key]
        else:
            if not (self.hand_over and self.is_vouched_for_by(signing.key)):
                raise Refusal(
                    "other_key",
                    f"Another key signs for this seat at {self.id}. Ask the device that has it for a new link",
                )
            request["rekey"] = Rekey(self.key, self.hand_over)
        digest = signing.sat_hash if move == "resign" else self.hash
        return request | {"sig": signer.sign_bytes(move_message(self.id, self._seat, self.seq, digest or "", move))}

    def objection(self, play: Play) -> str | None:
        """Why this play of the seat's, which is the next entry and which no time-out forced, is forged."""
        try:
            own_move(self, self._signing, play, self._earlier)
        except Refusal as refusal:
            return refusal.message
        return None

    def see(self, entry: Entry, event: Event | None) -> None:
        self._earlier.append(self.hash)
        self.seq, self.hash = entry.seq, entry.hash
        match event:
            case Sat(seat=self._seat):
                self._signing = Signing(event.key or None, sat_hash=entry.hash)
            case LinkReplaced(seat=self._seat):
                self._signing = after_replacement(self._signing)
            case Dealt() | Paused() | Resumed() | HandVoided() | Forfeited() | NoShow():
                self.moved = entry.seq
            case Play():
                self._earlier, self.moved = [], entry.seq
                if event.seat == self._seat:
                    self._signing = after_move(self._signing, event.signed_move, event.rekey)
