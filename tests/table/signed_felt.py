"""A table whose players sign their moves. They sign by the format's text alone, and with another library."""

from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from meldhall.log.seat_keys import Rekey
from meldhall.log.shuffle import seat_commitment
from meldhall.table.commands import SignedMove, SitWithKey
from tests.audit.forgery import canonical, public_key
from tests.table.felt import Felt, entropy


class Device:
    """The holder of one key."""

    def __init__(self, name, seed=None):
        self.seed = seed or sha256(name.encode()).digest()
        self.key = public_key(self.seed)

    def sign_move(self, table, seat, after, digest, move):
        return self._sign("meldhall/1/move", table, seat, after, digest, move)

    def hand_over(self, table, seat, earlier, to):
        """`to` is a device, or None for one that cannot sign."""
        key = to and to.key
        return Rekey(key, self._sign("meldhall/1/key", table, seat, earlier, key))

    def _sign(self, *parts):
        return Ed25519PrivateKey.from_private_bytes(self.seed).sign(canonical(parts)).hex()


class SignedFelt(Felt):
    """`devices` has the device that plays each seat, or None if that cannot sign."""

    def __init__(self, *arguments, **settings):
        super().__init__(*arguments, **settings)
        self.devices = [Device(player.name) for player in self.table.opened.seats]
        self._extras = {}  # by seat, what goes with its next move

    def sit(self, seat):
        if not self.devices[seat]:
            return super().sit(seat)
        commitment = seat_commitment(self.table.id, seat, entropy(seat))
        return self.do(SitWithKey(seat, commitment, key=self.devices[seat].key))

    def signed(self, move, seat=None, by=None, after=None, **extras):
        """The command, signed by the seat's device unless `by` is another."""
        seat, after = self.mover if seat is None else seat, after or self.table.seq
        sat = next(entry for entry, event, _ in self.entries if entry.type == "sat" and event.seat == seat)
        digest = (sat if move == "resign" else self.entries[after - 1][0]).hash
        device = by or self.devices[seat]
        sig = device and device.sign_move(self.table.id, seat, after, digest, move)
        return SignedMove(seat, after, move, self.table.seat_states[seat].generation, sig, **extras)

    def move(self, move, seat=None, **more):
        seat = self.mover if seat is None else seat
        return self.do(self.signed(move, seat, **self._extras.pop(seat, {})), **more)

    def hand_over(self, seat, to):
        """It takes effect with the seat's next move."""
        earlier = sum(getattr(event, "rekey", None) is not None and event.seat == seat for _, event, _ in self.entries)
        rekey = self.devices[seat].hand_over(self.table.id, seat, earlier, to)
        self.devices[seat], self._extras[seat] = to, {"rekey": rekey}
        return rekey

    def give_key(self, seat, device):
        """With the seat's next move, as may be done once its link has been replaced."""
        self.devices[seat], self._extras[seat] = device, {"key": device.key}
