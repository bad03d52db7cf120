"""All that a route needs: the backend, the tokens, the limits and who is asking."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from ipaddress import ip_network
from typing import Annotated, Any, NamedTuple, cast
from uuid import UUID, uuid4

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.params import HeaderParameter
from msgspec import Meta, Struct, to_builtins

from meldhall.account.state import Account, Session
from meldhall.names.handles import ACCOUNT_PREFIX, handle_key, is_account_id
from meldhall.stream.command import command_id
from meldhall.stream.erasure import erased
from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Founders, Limits
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.grants import random_nonce
from meldhall_services.gateway.http.limits import ClientLimits
from meldhall_services.gateway.rankings import Rankings
from meldhall_services.gateway.tokens import ACCOUNT, OPERATOR, Claim, Tokens

Asking = Request[Any, Any, Any]
Connection = ASGIConnection[Any, Any, Any, Any]
SCOPE_KEY = "meldhall.context"
OPTIONAL_TOKEN: list[dict[str, list[str]]] = [{}, {"token": []}]  # for OpenAPI
Token = Annotated[str, Meta(max_length=200)]
IdempotencyKey = Annotated[
    UUID | None,
    HeaderParameter(name="Idempotency-Key", description="Send the same one again to get the first answer again"),
]


class SignedIn(NamedTuple):
    account: Account
    session: Session


@dataclass
class RouteContext:
    backend: Backend
    tokens: Tokens
    key: str  # the public signing key
    url: str  # the gateway as others reach it
    limits: Limits = field(default_factory=Limits)
    rate_limits: bool = True
    open_tables: bool = True  # whether anyone may create a table, or the operator alone
    club_founders: Founders = "operator"
    on_look: Callable[[], Awaitable[None]] | None = None  # called when someone looks at the lobby
    nonce: Callable[[], str] = random_nonce
    draining: bool = False

    def __post_init__(self) -> None:
        self.client_limits = ClientLimits(self.limits)
        self.rankings = Rankings()

    def client(self, connection: Connection, token: str | None = None) -> str | None:
        """Whom the rate limits count against, or None for nobody. One IPv6 network is one client."""
        token = token or bearer(connection)
        if not self.rate_limits or (token and self.tokens.is_operator(token)):
            return None
        address = connection.client.host if connection.client else "unknown"
        if ":" not in address or "." in address:
            return address
        try:
            return str(ip_network(f"{address}/64", strict=False))
        except ValueError:
            return address

    def claim(self, token: str | None, stream: str) -> Claim | None:
        """What the token, if there is one, is good for at this stream."""
        claim = self.tokens.read(token) if token else None
        if claim not in (None, OPERATOR) and claim and claim.stream != stream:
            raise Refusal("wrong_token", "This token belongs to another table or tournament")
        return claim

    def require(self, token: str | None, stream: str, *kinds: str) -> Claim:
        claim = self.claim(token, stream)
        if claim is None:
            raise Refusal("no_token", f"Send the {kinds[0]}'s token as `Authorization: Bearer …`")
        if claim.kind not in kinds:
            raise Refusal("wrong_token", f"This needs the {kinds[0]}'s token, not the {claim.kind}'s")
        return claim

    def account_id(self, handle: str) -> str:
        return self.tokens.stream_id(ACCOUNT_PREFIX, handle_key(handle))

    async def player(self, handle_or_id: str) -> Account:
        """As `Accounts.find`, but it knows an erased account, whose handle is stored nowhere."""
        try:
            return await self.backend.accounts.find(handle_or_id)
        except Refusal:
            id_ = handle_or_id if is_account_id(handle_or_id) else self.account_id(handle_or_id)
            if await self.backend.store.erasures.among([id_]):
                raise erased("account") from None
            raise

    async def signed_in(self, token: str | None) -> SignedIn:
        """The account whose own token this is, as the store has it now."""
        claim = self.tokens.read(token) if token else None
        if claim is None:
            raise Refusal("no_token", "Sign in, and send the account's token as `Authorization: Bearer …`")
        if claim.kind != ACCOUNT or not claim.session:
            raise Refusal("wrong_token", f"This needs an account's token, not the {claim.kind}'s")
        return SignedIn(await self.backend.accounts.of_session(claim.session), claim.session)


def context_of(connection: Connection) -> RouteContext:
    return cast(dict[str, RouteContext], connection.scope)[SCOPE_KEY]


def bearer(connection: Connection) -> str | None:
    header = connection.headers.get("authorization")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Refusal("bad_token", "The Authorization header must be `Bearer` and a token")
    return token.strip()


def key_or_random(key: UUID | None) -> str:
    return str(key or uuid4())


def request_id(asked: Struct, key: str, *later_fields: str) -> str:
    """A field that was added later counts only if it is set, so that a repeat from before an upgrade is still one."""
    return command_id(
        {name: value for name, value in to_builtins(asked).items() if value or name not in later_fields}, key
    )
