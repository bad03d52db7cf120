"""Bearer tokens and stream ids: HMACs under the installation's second secret, so that none is ever stored."""

import hmac
from base64 import b32encode, urlsafe_b64encode

from msgspec import Struct

from meldhall.account.state import Session
from meldhall.stream.refusal import Refusal


class Claim(Struct, frozen=True, gc=False):
    """What a token lets its bearer be: a `kind` of person at a stream, such as the seat of some number.

    `nonce` is that of the entry which gave the token out, if it has one. A token that was got while signed in has
    that `session`, and stops working with it.
    """

    kind: str
    stream: str = ""
    number: int = 0
    generation: int = 0
    nonce: str = ""
    session: Session | None = None


OPERATOR = Claim("operator")
INVITATION = "invitation"  # good for taking a seat, once
SEAT = "seat"
HOST = "host"  # held by whoever opened a table
DIRECTOR = "director"
LINK = "link"  # printed on the sheet; good only for claiming
PLAYER = "player"  # held by the device that claimed the link
ACCOUNT = "account"
SEEK = "seek"
MEMBER = "member"
SECRETARY = "secretary"

SEAL_LENGTH = 24  # characters, which are 144 bits


class Tokens:
    def __init__(self, secret: bytes, operator_token: str) -> None:
        self._secret = secret
        self._operator = operator_token.encode()

    def issue(self, claim: Claim) -> str:
        text = f"{claim.kind}.{claim.stream}.{claim.number}.{claim.generation}"
        return f"{text}.{self._seal(text, f'{claim.nonce}_{claim.session}' if claim.session else claim.nonce)}"

    def read(self, token: str) -> Claim:
        if self.is_operator(token):
            return OPERATOR
        text, _, seal = token.rpartition(".")
        tail = seal[SEAL_LENGTH:]
        if not token.isascii() or not hmac.compare_digest(seal, self._seal(text, tail)):
            raise Refusal("bad_token", "This link or token is cut short, mistyped or for another server")
        kind, stream, number, generation = text.split(".")
        nonce, _, session = tail.partition("_")
        return Claim(kind, stream, int(number), int(generation), nonce, Session.read(session) if session else None)

    def session_in(self, token: str) -> Session | None:
        """Quick for a token that has none, which it does not check."""
        return (
            self.read(token).session
            if "_" in token.rpartition(".")[2][SEAL_LENGTH:] and not self.is_operator(token)
            else None
        )

    def is_operator(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._operator)

    def stream_id(self, prefix: str, command_id: str) -> str:
        """The id of the stream that a command starts: the same for a repeat, and not for a caller to choose."""
        return f"{prefix}-{b32encode(self._mac('stream', command_id)[:10]).decode().lower()}"

    def client_tag(self, address: str) -> str:
        """Stands for a client in the store. Its 20 bits are shared by some 4,000 IPv4 addresses, so it names none."""
        return self._mac("client", address).hex()[:5]

    def _seal(self, text: str, tail: str) -> str:
        """The nonce and the session end the token's last field, since clients know tokens as five fields."""
        mac = self._mac(f"token/{tail.encode().hex()}" if tail else "token", text)
        return urlsafe_b64encode(mac).decode()[:SEAL_LENGTH] + tail

    def _mac(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self._secret, f"{purpose}:{text}".encode(), "sha256")
