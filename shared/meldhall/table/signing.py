"""Whether a move is its seat's own: one check, for the referee, the verifier and the client."""

from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace
from nacl.bindings import crypto_core_ed25519_is_valid_point

from meldhall.log.seat_keys import Rekey, Signed, hand_over_message, move_message
from meldhall.log.signatures import is_signed_by
from meldhall.rules.moves import Move, Resign, may_become
from meldhall.rules.notation import move_of, parse_move, write_move
from meldhall.rules.plays import Play, Seat
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import SignedMove
from meldhall.table.state import Signing


class LogHead(Protocol):
    """Where a table's log stands, as a `Table` tells it."""

    @property
    def id(self) -> str: ...
    @property
    def seq(self) -> int: ...
    @property
    def hash(self) -> str: ...
    @property
    def moved(self) -> int: ...


def require_sound_key(key: str | None) -> None:
    """No signature holds under a weak key, so a seat that took one could never move."""
    if key and not crypto_core_ed25519_is_valid_point(bytes.fromhex(key)):
        raise Refusal("bad_key", "This is not an Ed25519 public key, or it is a weak one; make a new pair of keys")


def require_fresh(table: LogHead, after: int, move: Move) -> None:
    """A player means a resignation whatever has happened since."""
    if after > table.seq or (after < table.moved and not isinstance(move, Resign)):
        raise _stale()


def to_store(signing: Signing, command: SignedMove) -> tuple[Signed | None, Rekey | None]:
    """What counts of all that came with a move.

    A seat without a key has no use for a signature. A hand-over or a key that has taken effect is passed over, so a
    device may send it until it is sure of that.
    """
    rekey = command.rekey if command.rekey and signing.key not in (None, command.rekey.key) else None
    given = command.key if signing.may_give_key else None
    if given and not command.sig:
        raise Refusal("unsigned_move", "A move that gives the seat a key must be signed with it")
    key = rekey.key if rekey else given or signing.key
    if key != signing.key:
        require_sound_key(key)
    return Signed(command.after, command.move, command.sig, given) if key and command.sig else None, rekey


def require_own(
    table: LogHead,
    seat: Seat,
    signing: Signing,
    move: Move,
    signed: Signed | None,
    rekey: Rekey | None,
    earlier: Sequence[str],
) -> None:
    """`move` is what `signed.move` says. `earlier` has the hashes of entries that come just before the table's last.

    A signature is good once: playing its move makes `after` stale, and a seat that has resigned is gone.
    """
    key = _handed_on(table, seat, signing, rekey) if rekey else signing.key
    if not signed:
        if key:
            raise Refusal("unsigned_move", "This seat has a key, and the move is not signed")
        return
    if signed.key and not signing.may_give_key:
        raise Refusal("bad_signature", "The move gives the seat a new key, though its link has not been replaced")
    if not (key := signed.key or key):
        raise Refusal("bad_signature", "The move has a signature, though the seat has no key")
    if signed.move != write_move(move):
        raise Refusal("bad_spelling", f"A signed move has one spelling, and this one's is “{write_move(move)}”")
    require_fresh(table, signed.after, move)
    digest = signing.sat_hash if isinstance(move, Resign) else _hash_of(table, signed.after, earlier)
    if not is_signed_by(key, signed.sig, move_message(table.id, seat, signed.after, digest or "", signed.move)):
        raise Refusal("bad_signature", "The signature is not one that the seat's key made of this move at this point")


def own_move(table: LogHead, signing: Signing, play: Play, earlier: Sequence[str]) -> Move:
    """The move behind a play that would be the table's next entry. Refuses one that its seat did not ask for.

    It needs no cards, so it cannot tell whether the rules would fill in what the move left unnamed as the play has it.
    """
    signed, played = play.signed_move, move_of(play)
    move = parse_move(signed.move) if signed else played
    require_own(table, play.seat, signing, move, signed, play.rekey, earlier)
    if signed and not may_become(move, played):
        raise Refusal("bad_signature", f"The move that was signed is “{signed.move}”")
    return move


def after_replacement(signing: Signing) -> Signing:
    """A seat that has not sat gives its key when it does."""
    return replace(signing, key=None, may_give_key=signing.sat_hash is not None)


def after_move(signing: Signing, signed: Signed | None, rekey: Rekey | None) -> Signing:
    if rekey:
        return replace(signing, key=rekey.key, hand_overs=signing.hand_overs + 1)
    return replace(signing, key=signed.key, may_give_key=False) if signed and signed.key else signing


def _handed_on(table: LogHead, seat: Seat, signing: Signing, rekey: Rekey) -> str | None:
    message = hand_over_message(table.id, seat, signing.hand_overs, rekey.key)
    if not signing.key or not is_signed_by(signing.key, rekey.sig, message):
        raise Refusal("bad_signature", "The seat's present key did not sign this hand-over")
    return rekey.key


def _hash_of(table: LogHead, seq: int, earlier: Sequence[str]) -> str:
    if table.seq - seq > len(earlier):
        raise _stale()
    return table.hash if seq == table.seq else earlier[seq - table.seq]


def _stale() -> Refusal:
    return Refusal("stale", "The table has moved on since the view that this move answers")
