"""An account on this device: signing up, in and out, and what its player may ask or change."""

from contextlib import aclosing

from msgspec import Struct

from meldhall.client.account_secret import AccountSecret, seeds_at
from meldhall.client.notices import Warn, log_notice
from meldhall.client.server import PATIENCE, Server, in_path
from meldhall.log.entry import StreamId
from meldhall.log.seat_keys import Rekey, hand_over_message
from meldhall.log.signatures import SigningKey
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall.table.stream_type import TableSummary
from meldhall.table.view import View


class Challenge(Struct, frozen=True):
    """`name`, `account`, `bot` and `rating` are the challenger's."""

    id: StreamId
    name: str
    account: str
    bot: bool
    rating: int | None
    rules: str
    rated: bool
    clock: Clock | None
    unlisted: bool


class Holdings(Struct, frozen=True):
    """The `tables` at which the account has a seat in play, the ids of its open `tournaments`, and its challenges."""

    tables: tuple[TableSummary, ...]
    tournaments: tuple[str, ...]
    challenges: tuple[Challenge, ...]


class OwnSeat(Struct, frozen=True):
    """Unless it has `sat`, `token` is for sitting. `rekey` is owed with the next move, if the secret was replaced."""

    seat: int
    token: str
    sat: bool
    rekey: Rekey | None = None


class _Session(Struct):
    id: StreamId
    handle: str
    token: str


class _Named(Struct):
    handle: str


class _Own(Struct):
    bot: bool
    key: str | None
    blocked: list[_Named]


class _Standing(Struct):
    closed: bool


class _Place(Struct):
    table: TableSummary
    seat: int
    token: str
    sat: bool


class _Holding(Struct):
    token: str
    place: _Place | None = None


class _Holdings(Struct):
    items: list[_Holding]
    challenges: list[Challenge]


class Account:
    """Got from `sign_up` or `sign_in`. `token` is this device's, and is good until that is signed out."""

    url: str
    id: str
    handle: str
    bot: bool
    token: str
    secret: AccountSecret

    def __init__(
        self,
        url: str,
        id: str,
        handle: str,
        bot: bool,
        token: str,
        secret: AccountSecret,
        patience: float = PATIENCE,
        warn: Warn = log_notice,
    ) -> None:
        self.url, self.id, self.handle, self.bot, self.token, self.secret = url, id, handle, bot, token, secret
        self._patience = patience
        self._warn = warn

    def __repr__(self) -> str:
        return f"Account({self.handle!r} at {self.url})"

    async def holdings(self) -> Holdings:
        async with self._server() as server:
            return await holdings_of(server, self)

    async def blocked(self) -> tuple[str, ...]:
        """Their handles."""
        async with self._server() as server:
            return tuple(each.handle for each in (await server.get("/account", _Own, self.token)).blocked)

    async def block(self, player: str, blocked: bool = True) -> None:
        """No seek, challenge or rematch then seats the two together. `player` is a handle or an id."""
        async with self._server() as server:
            await server.post("/account/blocks", {"player": player, "blocked": blocked}, object, self.token)

    async def decline(self, challenge: Challenge) -> None:
        async with self._server() as server:
            await server.post(f"/challenges/{challenge.id}/decline", None, object, self.token)

    async def replace_secret(self, new: AccountSecret, *, force: bool = False) -> None:
        """It signs out every other device, and hands each seat in play on to the new key. Keep `new` before you call.

        Unless `force`, it is refused while a seat has a key that the present secret does not give.
        """
        async with self._server() as server:
            try:
                body = {"login": self.secret.login, "new_login": new.login, "key": new.key}
                hand_overs = await self._hand_overs(server, new.key, force)
                session = await server.post("/account/secret", body | {"hand_overs": hand_overs}, _Session, self.token)
            except Refusal as refusal:
                # It may be an earlier attempt, whose answer was lost, that has signed this device out.
                if refusal.code != "signed_out" or not (found := await _session_if_any(server, self.handle, new)):
                    raise
                session = found
        self.token, self.secret = session.token, new

    async def sign_out(self, *, everywhere: bool = False) -> None:
        """Games in play go on, and so do their clocks."""
        async with self._server() as server:
            if everywhere:  # which a device that is signed out already cannot do
                await server.get("/account", object, self.token)
            try:
                await server.post("/account/sign-out", {"everywhere": everywhere}, object, self.token)
            except Refusal as refusal:
                if refusal.code != "signed_out":
                    raise

    async def close(self) -> None:
        """For good. The handle stays taken, and stays in the logs of its games."""
        async with self._server() as server:
            try:
                await server.post("/account/close", {"login": self.secret.login}, object, self.token)
            except Refusal as refusal:
                if refusal.code != "signed_out":
                    raise
                if not (await server.get(f"/players/{in_path(self.id)}", _Standing)).closed:
                    raise

    def _server(self) -> aclosing[Server]:
        return aclosing(Server(self.url, self._patience, self._warn))

    async def _hand_overs(self, server: Server, key: str, force: bool) -> list[dict[str, str]]:
        held, hand_overs = await server.get("/account/holdings", _Holdings, self.token), []
        for place in (each.place for each in held.items if each.place and each.place.sat):
            table = place.table.id
            signing = (await server.get(f"/tables/{in_path(table)}", View, place.token)).signing
            if not signing or not signing.key:
                continue
            signers = (SigningKey(bytes.fromhex(seed)) for seed in seeds_at(self.secret, table, place.seat))
            if signer := next((each for each in signers if each.key == signing.key), None):
                message = hand_over_message(table, place.seat, signing.hand_overs, key)
                hand_overs.append({"table": table, "sig": signer.sign_bytes(message)})
            elif not force:
                raise Refusal(
                    "seat_stranded",
                    f"The seat at {table} has an earlier key, and could not move again. Make a move there first",
                )
        return hand_overs


async def sign_up(
    url: str,
    handle: str,
    secret: AccountSecret,
    *,
    bot: bool = False,
    patience: float = PATIENCE,
    on_notice: Warn = log_notice,
) -> Account:
    """Keep the secret before you call. A repeat with the same handle and secret signs in.

    The handle is public, and stays in the logs of its games. An account that a program plays must be a `bot`.
    """
    async with aclosing(Server(url, patience, on_notice)) as server:
        body = {"handle": handle, "login": secret.login, "key": secret.key, "bot": bot}
        try:
            session = await _new_session(server, "/players", body)
        except Refusal as refusal:
            if refusal.code != "handle_taken" or not (found := await _session_if_any(server, handle, secret)):
                raise
            session = found
        return await _account(server, session, secret)


async def sign_in(
    url: str, handle: str, secret: AccountSecret, *, patience: float = PATIENCE, on_notice: Warn = log_notice
) -> Account:
    async with aclosing(Server(url, patience, on_notice)) as server:
        session = await _new_session(server, "/sessions", {"handle": handle, "login": secret.login})
        return await _account(server, session, secret)


def token_at(server: Server, account: Account) -> str:
    """Refuses any other server than the account's, which could otherwise have the token by sending a link."""
    if server.url.lower() != account.url.lower():
        raise Refusal("other_server", f"The account {account.handle} is at {account.url}, and not at {server.url}")
    return account.token


async def holdings_of(server: Server, account: Account) -> Holdings:
    held = await server.get("/account/holdings", _Holdings, token_at(server, account))
    return Holdings(
        tuple(each.place.table for each in held.items if each.place),
        tuple(each.token.split(".")[1] for each in held.items if each.token.startswith("player.")),
        tuple(held.challenges),
    )


async def own_seat(server: Server, account: Account, table: str) -> OwnSeat | None:
    return await server.find(f"/tables/{table}/seat", OwnSeat, token_at(server, account))


async def _new_session(server: Server, path: str, body: object) -> _Session:
    try:
        return await server.post(path, body, _Session)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise Refusal(
            "no_accounts", f"There are no accounts at {server.url}. Is that the server's front page?"
        ) from None


async def _session_if_any(server: Server, handle: str, secret: AccountSecret) -> _Session | None:
    try:
        return await _new_session(server, "/sessions", {"handle": handle, "login": secret.login})
    except Refusal as refusal:
        if refusal.code != "wrong_login":
            raise
        return None


async def _account(server: Server, session: _Session, secret: AccountSecret) -> Account:
    own = await server.get("/account", _Own, session.token)
    if own.key is None:  # the secret was drawn on a device that cannot sign
        await server.post("/account/key", {"login": secret.login, "key": secret.key}, object, session.token)
    return Account(server.url, session.id, session.handle, own.bot, session.token, secret, server.patience, server.warn)
