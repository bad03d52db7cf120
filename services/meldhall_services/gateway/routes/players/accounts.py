"""Signing up, in and out, and what a player may change of their account."""

from functools import partial
from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Meta, Struct
from msgspec.structs import replace

from meldhall.account import commands
from meldhall.account.decide import handle_taken
from meldhall.account.events import HandOver, SecretReplaced, SignedUp
from meldhall.account.state import Session, hash_login, wrong_login
from meldhall.account.stream_type import ACCOUNT
from meldhall.log.entry import Hex32
from meldhall.names.handles import checked_handle, handle_key
from meldhall.stream.command import Command, command_id, order
from meldhall_services.gateway import tokens
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    Asking,
    IdempotencyKey,
    RouteContext,
    SignedIn,
    bearer,
    context_of,
    key_or_random,
)

MOST_HAND_OVERS = 100
NO_EPOCH = "0" * 16  # stands in while a command's id is computed, so that a repeat has the same

Handle = Annotated[str, Meta(max_length=200)]
HandleOrId = Annotated[str, Meta(max_length=200, description="A handle, or an account's id")]


class SignInRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`login` comes from the account's secret, which itself is never sent."""

    handle: Handle
    login: Hex32


class SignUpRequest(SignInRequest, frozen=True):
    """The handle is public, and stays in the logs of its games. `key` is the Ed25519 key with which its seats sign."""

    key: Hex32 | None = None
    bot: bool = False


class NewSession(Struct, frozen=True):
    """`token` is the account's on this device, until that is signed out."""

    id: str
    handle: str
    token: str


class Named(Struct, frozen=True):
    id: str
    handle: str


class OwnAccount(Named, frozen=True):
    bot: bool
    key: str | None
    blocked: list[Named]


class SignOutRequest(Struct, frozen=True, forbid_unknown_fields=True):
    everywhere: bool = False


class LoginRequest(Struct, frozen=True, forbid_unknown_fields=True):
    login: Hex32


class SecretRequest(LoginRequest, frozen=True):
    """`key` is the new secret's. Each seat in play that signs needs a hand-over to it."""

    new_login: Hex32
    key: Hex32 | None = None
    hand_overs: Annotated[tuple[HandOver, ...], Meta(max_length=MOST_HAND_OVERS)] = ()


class KeyRequest(LoginRequest, frozen=True):
    key: Hex32


class BlockRequest(Struct, frozen=True, forbid_unknown_fields=True):
    player: HandleOrId
    blocked: bool = True


class Done(Struct, frozen=True):
    """It has been stored."""


_change = partial(post, status_code=200, tags=["account"], responses=documented(403, 409))


@post("/v1/players", summary="Sign up", tags=["players"], responses=documented(409))
async def sign_up(request: Asking, data: JSONBody[SignUpRequest], key: IdempotencyKey = None) -> NewSession:
    """409 `handle_taken` also for a handle that only looks like another."""
    context = context_of(request)
    context.client_limits.sign_ups.spend(context.client(request))
    return await make_account(context, data, key_or_random(key))


async def make_account(context: RouteContext, asked: SignUpRequest, key: str) -> NewSession:
    """Handles that look alike lead to one stream, and only one append can start it.

    The search is for accounts from before the installation's keys, or the list of look-alikes, were changed.
    """
    handle = checked_handle(asked.handle)
    context.backend.moderation.require_unmasked(handle)
    account = context.account_id(handle)
    if (earlier := await context.backend.accounts.find_if_any(handle)) and earlier.id != account:
        raise handle_taken()
    if await context.backend.store.erasures.among([account]):
        raise handle_taken()
    command = commands.SignUp(handle, hash_login(account, asked.login), asked.key, asked.bot, NO_EPOCH)
    await context.backend.caller.ask(order(account, replace(command, epoch=context.nonce()), command_id(command, key)))
    signed_up = await context.backend.event_at(ACCOUNT, account, 1)  # a repeat has the epoch of the first time
    assert isinstance(signed_up, SignedUp)
    return _new_session(context, Session(account, signed_up.epoch, context.nonce()), handle)


@post("/v1/sessions", status_code=200, summary="Sign in", tags=["players"], responses=documented(403), security=[{}])
async def sign_in(request: Asking, data: JSONBody[SignInRequest], key: IdempotencyKey = None) -> NewSession:
    """Wrong tries are limited for each handle, but never shut out the right login."""
    context = context_of(request)
    client = context.client(request)
    context.client_limits.sign_ins.spend(client)
    account = await context.backend.accounts.find_if_any(data.handle)
    if not account or not account.has_login(hash_login(account.id, data.login)):
        context.client_limits.wrong_sign_ins.spend(client and f"{client} {handle_key(data.handle)}")
        raise wrong_login()
    session = Session(account.id, account.epoch, context.nonce())
    await context.backend.accounts.of_session(session)
    return _new_session(context, session, account.handle)


@get("/v1/account", summary="One's own account", tags=["account"], responses=documented(403))
async def own_account(request: Asking) -> OwnAccount:
    context = context_of(request)
    account, _ = await context.signed_in(bearer(request))
    others = await context.backend.accounts.several(account.blocked)
    shown = context.backend.moderation.shown
    blocked = [Named(each, shown(others[each].handle)) for each in account.blocked if each in others]
    return OwnAccount(account.id, account.handle, account.bot, account.key, blocked)


@_change("/v1/account/sign-out", summary="Sign out")
async def sign_out(request: Asking, data: JSONBody[SignOutRequest | None] = None, key: IdempotencyKey = None) -> Done:
    """The session's token stops working, and so does every token that was got with it. A repeat gets `signed_out`."""
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    await _ask(context, me, commands.SignOut(me.session, bool(data and data.everywhere), context.nonce()), key)
    return Done()


@_change("/v1/account/secret", summary="Replace the secret")
async def replace_secret(request: Asking, data: JSONBody[SecretRequest], key: IdempotencyKey = None) -> NewSession:
    """It signs out every device, and answers with a new session. If the answer is lost, sign in with the new login."""
    context, me = await _changing(request)
    old, new = (hash_login(me.account.id, login) for login in (data.login, data.new_login))
    command = commands.ReplaceSecret(me.session, old, new, data.key, data.hand_overs, context.nonce())
    replaced = await context.backend.event_at(ACCOUNT, me.account.id, await _ask(context, me, command, key))
    assert isinstance(replaced, SecretReplaced)
    return _new_session(context, Session(me.account.id, replaced.epoch, context.nonce()), me.account.handle)


@_change("/v1/account/key", summary="Give an account its key")
async def give_key(request: Asking, data: JSONBody[KeyRequest], key: IdempotencyKey = None) -> Done:
    """For one whose secret was drawn on a device that cannot sign."""
    context, me = await _changing(request)
    await _ask(context, me, commands.GiveKey(me.session, hash_login(me.account.id, data.login), data.key), key)
    return Done()


@_change("/v1/account/close", summary="Close the account")
async def close_account(request: Asking, data: JSONBody[LoginRequest], key: IdempotencyKey = None) -> Done:
    """For good. Its handle stays taken, and stays in the logs of its games."""
    context, me = await _changing(request)
    await _ask(context, me, commands.CloseAccount(me.session, hash_login(me.account.id, data.login)), key)
    return Done()


@_change("/v1/account/blocks", summary="Block a player, or stop", responses=documented(403, 404, 409))
async def block(request: Asking, data: JSONBody[BlockRequest], key: IdempotencyKey = None) -> Done:
    """No seek, challenge or rematch seats the two together. The other is not told."""
    context, me = await _changing(request)
    other = await context.backend.accounts.find(data.player)
    await _ask(context, me, commands.Block(me.session, other.id, data.blocked), key)
    return Done()


async def _changing(request: Asking) -> tuple[RouteContext, SignedIn]:
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    context.client_limits.changes.spend(context.client(request) and me.account.id)
    return context, me


async def _ask(context: RouteContext, me: SignedIn, command: Command, key: UUID | None) -> int:
    seq = await context.backend.caller.ask(order(me.account.id, command, command_id(command, key_or_random(key))))
    context.backend.accounts.hear(me.account.id)  # in case the announcement is lost
    return seq


def _new_session(context: RouteContext, session: Session, handle: str) -> NewSession:
    return NewSession(
        session.account, handle, context.tokens.issue(tokens.Claim(tokens.ACCOUNT, session.account, session=session))
    )


ROUTES = (sign_up, sign_in, own_account, sign_out, replace_secret, give_key, close_account, block)
