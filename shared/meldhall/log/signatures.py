"""Ed25519, by one rule for entries, moves and checkpoints alike. Keys and signatures are in hex.

Libraries differ on unusual keys and signatures. The rule is libsodium's, which the log format spells out.
"""

from nacl.bindings import crypto_sign, crypto_sign_open, crypto_sign_seed_keypair
from nacl.exceptions import CryptoError


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        """`seed` is the 32 secret bytes that RFC 8032 calls the private key."""
        public, self._secret = crypto_sign_seed_keypair(seed)
        self.key = public.hex()

    def sign_bytes(self, message: bytes) -> str:
        return crypto_sign(message, self._secret)[:64].hex()


def is_signed_by(key: str, sig: str, message: bytes) -> bool:
    try:
        public, signature = bytes.fromhex(key), bytes.fromhex(sig)
        if len(public) != 32 or len(signature) != 64:  # the binding checks neither length
            return False
        crypto_sign_open(signature + message, public)
    except (CryptoError, ValueError):
        return False
    return True
