"""Bearer tokens and stream ids: HMACs under the installation's second secret, so that none is ever stored."""

import hmac
from base64 import b32encode, urlsafe_b64encode

from msgspec import Struct

from meldhall.refusal import Refusal


class Claim(Struct, frozen=True, gc=False):
    """What a token lets its bearer be: a `kind` of person at a stream, such as the seat of some number."""

    kind: str
    stream: str = ""
    number: int = 0
    generation: int = 0


OPERATOR = Claim("operator")


class Tokens:
    def __init__(self, secret: bytes, operator_token: str) -> None:
        self._secret = secret
        self._operator = operator_token.encode()

    def issue(self, claim: Claim) -> str:
        text = f"{claim.kind}.{claim.stream}.{claim.number}.{claim.generation}"
        return f"{text}.{self._seal(text)}"

    def read(self, token: str) -> Claim:
        if self.is_operator(token):
            return OPERATOR
        text, _, seal = token.rpartition(".")
        if not token.isascii() or not hmac.compare_digest(seal, self._seal(text)):
            raise Refusal("bad_token", "This token was not issued by this server")
        kind, stream, number, generation = text.split(".")
        return Claim(kind, stream, int(number), int(generation))

    def is_operator(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self._operator)

    def stream_id(self, prefix: str, command_id: str) -> str:
        """The id of the stream that a command starts: the same for a repeat, and not for a caller to choose."""
        return f"{prefix}-{b32encode(self._mac('stream', command_id)[:10]).decode().lower()}"

    def _seal(self, text: str) -> str:
        return urlsafe_b64encode(self._mac("token", text)[:18]).decode()

    def _mac(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self._secret, f"{purpose}:{text}".encode(), "sha256")
