"""The keys of a simulated player. Half of the players sign, and now and then hand the seat on or send a false copy."""

from random import Random

from meldhall.log.seat_keys import Rekey, hand_over_message, move_message
from meldhall.log.signatures import SigningKey
from meldhall.table.commands import MakeMove, SignedMove, Sit, SitWithKey


class Signer:
    def __init__(self, table, seat, seed):
        self._table, self._seat, self._random = table, seat, Random(seed)
        self._keys = {}

    def sit(self, commitment):
        if self._random.random() < 0.5:
            return Sit(self._seat, commitment)
        return SitWithKey(self._seat, commitment, key=self._new_key())

    def commands(self, view, moves):
        """For these answers to one view. A move that is named twice is the same command twice."""
        plain = [MakeMove(self._seat, view["seq"], move) for move in moves]
        if not (signing := view["signing"]):
            return plain
        key, rekey, chance = signing["key"], None, self._random.random()
        if chance < 0.15:
            following = self._new_key() if chance > 0.03 else None
            message = hand_over_message(self._table, self._seat, signing["hand_overs"], following)
            key, rekey = following, Rekey(following, self._keys[key].sign_bytes(message))
        signed = [self._signed(view, move, key, rekey) for move in moves]
        if chance > 0.9:
            return [plain[0], self._signed(view, moves[0], self._new_key(), None), *signed]
        return signed

    def _signed(self, view, move, key, rekey):
        message = move_message(self._table, self._seat, view["seq"], view["hash"], move)
        return SignedMove(self._seat, view["seq"], move, 0, key and self._keys[key].sign_bytes(message), rekey)

    def _new_key(self):
        key = SigningKey(self._random.randbytes(32))
        self._keys[key.key] = key
        return key.key
