"""Bearer tokens and stream ids: HMACs under the installation's second secret, so that none is ever stored."""

import hmac
from base64 import b32encode, urlsafe_b64encode

from msgspec import Struct

from meldhall.stream.refusal import Refusal


class Claim(Struct, frozen=True, gc=False):
    """What a token lets its bearer be: a `kind` of person at a stream, such as the seat of some number.

    `nonce` is that of the entry which gave the token out, if it has one.
    """

    kind: str
    stream: str = ""
    number: int = 0
    generation: int = 0
    nonce: str = ""


OPERATOR = Claim("operator")
INVITATION = "invitation"  # good for taking a seat, once
SEAT = "seat"
HOST = "host"  # held by whoever opened a table
DIRECTOR = "director"
LINK = "link"  # printed on the sheet; good only for claiming
PLAYER = "player"  # held by the device that claimed the link

SEAL_LENGTH = 24  # characters, which are 144 bits


class Tokens:
    def __init__(self, secret: bytes, operator_token: str) -> None:
        self._secret = secret
        self._operator = operator_token.encode()

    def issue(self, claim: Claim) -> str:
        text = f"{claim.kind}.{claim.stream}.{claim.number}.{claim.generation}"
        return f"{text}.{self._seal(text, claim.nonce)}"

    def read(self, token: str) -> Claim:
        if self.is_operator(token):
            return OPERATOR
        text, _, seal = token.rpartition(".")
        nonce = seal[SEAL_LENGTH:]
        if not token.isascii() or not hmac.compare_digest(seal, self._seal(text, nonce)):
            raise Refusal("bad_token", "This link or token is cut short, mistyped or for another server")
        kind, stream, number, generation = text.split(".")
        return Claim(kind, stream, int(number), int(generation), nonce)

    def is_operator(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._operator)

    def stream_id(self, prefix: str, command_id: str) -> str:
        """The id of the stream that a command starts: the same for a repeat, and not for a caller to choose."""
        return f"{prefix}-{b32encode(self._mac('stream', command_id)[:10]).decode().lower()}"

    def client_tag(self, address: str) -> str:
        """Stands for a client in the store. Its 20 bits are shared by some 4,000 IPv4 addresses, so it names none."""
        return self._mac("client", address).hex()[:5]

    def _seal(self, text: str, nonce: str) -> str:
        """The nonce ends the token's last field, since clients know tokens as five fields."""
        mac = self._mac(f"token/{nonce.encode().hex()}" if nonce else "token", text)
        return urlsafe_b64encode(mac).decode()[:SEAL_LENGTH] + nonce

    def _mac(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self._secret, f"{purpose}:{text}".encode(), "sha256")
