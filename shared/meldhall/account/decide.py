"""The registrar's decisions on an account, and how each event changes it."""

from msgspec.structs import replace

from meldhall.account import commands, events
from meldhall.account.state import Account, AccountKey, signed_out
from meldhall.log.entry import FORMAT, Entry
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.table.signing import require_sound_key

COMMANDS = (
    commands.SignUp, commands.ReplaceSecret, commands.GiveKey, commands.SignOut, commands.Block, commands.CloseAccount,
)  # fmt: skip

MOST_BLOCKED = 1_000
MOST_KEYS = 1_000
MOST_SIGNED_OUT = 1_000  # devices that are remembered; the next to sign out takes all the others with it


def decide(account: Account | None, command: Command, moment: Moment) -> Decision:
    if isinstance(command, commands.SignUp):
        if account:
            raise handle_taken()
        require_sound_key(command.key)
        event = events.SignedUp(FORMAT, (events.FEATURE,), command.handle, command.bot, command.key, command.epoch)
        return Decision((event,), {"login_hash": command.login_hash})
    if not isinstance(command, commands.InSession):
        return Decision()
    if account is None:
        raise signed_out()
    account.require_session(command.session)
    match command:
        case commands.ReplaceSecret():
            return _replace_secret(account, command)
        case commands.GiveKey():
            return _give_key(account, command)
        case commands.SignOut(session, everywhere, epoch):
            everywhere = everywhere or len(account.signed_out) >= MOST_SIGNED_OUT
            return Decision((events.SignedOutEverywhere(epoch) if everywhere else events.SignedOut(session.device),))
        case commands.Block():
            return _block(account, command)
        case commands.CloseAccount(_, login_hash):
            account.require_login(login_hash)
            return Decision((events.AccountClosed(),))
    raise ValueError(f"{type(command).__name__} is no command for an account")


def handle_taken() -> Refusal:
    return Refusal("handle_taken", "That handle, or one that looks like it, is taken")


def _replace_secret(account: Account, command: commands.ReplaceSecret) -> Decision:
    account.require_login(command.login_hash)
    if account.has_login(command.new_login_hash):
        raise Refusal("same_secret", "The new secret is the one that the account has already")
    if command.key and len(account.keys) >= MOST_KEYS:
        raise Refusal("too_many_keys", f"An account can have {MOST_KEYS:,} keys in all")
    require_sound_key(command.key)
    event = events.SecretReplaced(command.key, command.epoch, command.hand_overs)
    return Decision((event,), {"login_hash": command.new_login_hash})


def _give_key(account: Account, command: commands.GiveKey) -> Decision:
    account.require_login(command.login_hash)
    if account.key == command.key:
        return Decision()
    if account.key or len(account.keys) >= MOST_KEYS:
        raise Refusal("has_key", "This account has a key already; it gets another with a new secret")
    require_sound_key(command.key)
    return Decision((events.KeyGiven(command.key),))


def _block(account: Account, command: commands.Block) -> Decision:
    if command.account == account.id:
        raise Refusal("own_account", "You cannot block yourself")
    if command.blocked == (command.account in account.blocked):
        return Decision()
    if command.blocked and len(account.blocked) >= MOST_BLOCKED:
        raise Refusal("too_many_blocked", f"An account can block {MOST_BLOCKED:,} others")
    return Decision(((events.Blocked if command.blocked else events.Unblocked)(command.account),))


def evolve(account: Account | None, event: Event, entry: Entry, secret: Secret | None) -> Account:
    login_hash = secret["login_hash"] if secret else None
    if account is None:
        if not isinstance(event, events.SignedUp):
            raise ValueError(f"an account cannot start with {entry.type}")
        return _keyed(
            Account(entry.stream, event.handle, event.bot, entry.at, event.epoch, login_hash), event.key, entry
        )
    match event:
        case events.SecretReplaced(key, epoch, hand_overs):
            account = replace(
                account, login_hash=login_hash, epoch=epoch, signed_out=frozenset(), hand_overs=hand_overs
            )
            return _keyed(account, key, entry)
        case events.KeyGiven(key):
            return _keyed(replace(account, hand_overs=()), key, entry)
        case events.SignedOut(device):
            return replace(account, signed_out=account.signed_out | {device})
        case events.SignedOutEverywhere(epoch):
            return replace(account, epoch=epoch, signed_out=frozenset())
        case events.Blocked(other):
            return replace(account, blocked=(*account.blocked, other))
        case events.Unblocked(other):
            return replace(account, blocked=tuple(each for each in account.blocked if each != other))
        case events.AccountClosed():
            return replace(account, closed=True, login_hash=None, blocked=())
    raise ValueError(f"{event.name()} cannot happen to an account")


def _keyed(account: Account, key: str | None, entry: Entry) -> Account:
    return replace(account, key=key, keys=(*account.keys, AccountKey(key, entry.at)) if key else account.keys)
