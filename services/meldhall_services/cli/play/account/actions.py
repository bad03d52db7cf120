"""What the commands of `meldhall account` do."""

import os
import sys
from getpass import getpass

import typer

from meldhall import client
from meldhall.client import Account, AccountSecret, Refusal
from meldhall.names.handles import checked_handle, handle_key
from meldhall_services.cli.play.account.kept import AccountFile, SavedAccount, as_text
from meldhall_services.cli.play.player import PATIENCE, show_profile
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.cli.terminal.output import counted, plain, say, warn

SECRET_VARIABLE = "MELDHALL_SECRET"
LONGEST_TYPED = 4096  # bytes

_NOT_MADE = ("handle_taken", "bad_handle", "name_masked", "no_accounts")


async def create(file: AccountFile, handle: str, bot: bool) -> None:
    handle, kept = checked_handle(handle), file.read()
    if kept and (kept.token or handle_key(kept.handle) != handle_key(handle)):
        raise _occupied(file, kept)
    secret = AccountSecret.read(kept.secret) if kept else AccountSecret.draw()
    file.write(SavedAccount(file.url, handle, secret.text, bot))
    try:
        account = await client.sign_up(file.url, handle, secret, bot=bot, patience=PATIENCE, on_notice=show_notice)
    except Refusal as refusal:
        if refusal.code in _NOT_MADE:
            file.forget()
        raise
    file.keep(account)
    say(f"Made {_described(account)}. Its handle is public, and stays in the logs of its games")
    _show_secret(file, secret)


def typed_secret() -> AccountSecret:
    """Never from a flag, which other users of the machine and the shell's history would show."""
    if typed := os.environ.get(SECRET_VARIABLE):
        return AccountSecret.read(typed)
    if sys.stdin.isatty():
        try:
            return AccountSecret.read(getpass("Secret: "))
        except EOFError:
            raise typer.Abort from None
    if not (typed := as_text(sys.stdin.buffer.read(LONGEST_TYPED))).strip():
        raise Refusal("bad_secret", f"Give the secret on standard input or in {SECRET_VARIABLE}, or run at a terminal")
    return AccountSecret.read(typed)


async def sign_in(file: AccountFile, handle: str, secret: AccountSecret) -> None:
    if (kept := file.read()) and handle_key(kept.handle) != handle_key(handle.strip()) and kept.id != handle:
        raise _occupied(file, kept)
    account = await client.sign_in(file.url, handle, secret, patience=PATIENCE, on_notice=show_notice)
    file.keep(account)
    say(f"Signed in to {_described(account)}. Its secret is kept in {file.path}")


async def show(file: AccountFile) -> None:
    account = await file.signed_in(PATIENCE)
    held = await account.holdings()
    show_profile(file.url, await client.read_profile(file.url, account.id, patience=PATIENCE, on_notice=show_notice))
    say(f"Signing key  {account.secret.key}")
    say(f"Secret in    {file.path}")
    for table in held.tables:
        say(f"In play      {file.url}/tables/{table.id}  {table.rules}")
    for tournament in held.tournaments:
        say(f"Entered in   {file.url}/tournaments/{tournament}")
    for each in held.challenges:
        say(f"Challenged   by {each.name} to {'rated ' * each.rated}{each.rules}")
    if blocked := await account.blocked():
        say(f"Blocked      {', '.join(blocked)}")


async def replace_secret(file: AccountFile, force: bool) -> None:
    account = await file.signed_in(PATIENCE)
    new = file.stored()[1] or AccountSecret.draw()
    if new.text != account.secret.text:
        file.keep(account, new)
        try:
            await account.replace_secret(new, force=force)
        except Refusal as refusal:
            if refusal.code != "seat_stranded":
                raise
            file.keep(account)
            raise Refusal(refusal.code, f"{refusal.message}, or give up that seat with --force") from None
    file.keep(account)
    say(f"Replaced the secret of {account.handle}. Every other device is signed out")
    _show_secret(file, new)


def confirm_sign_out(file: AccountFile) -> None:
    if kept := file.read():
        warn(f"This deletes {file.path}. Without a copy of the secret in it, nobody can sign in as {kept.handle} again")
        typer.confirm("Sign out?", abort=True, err=True)


async def sign_out(file: AccountFile, everywhere: bool) -> None:
    kept = file.read()
    if everywhere:
        await (await file.signed_in(PATIENCE)).sign_out(everywhere=True)
    elif not kept:
        say(f"Nobody is signed in here at {file.url}")
        return
    elif kept.token:
        try:
            await file.stored(PATIENCE)[0].sign_out()
        except Refusal as refusal:
            if refusal.code not in ("bad_token", "suspended"):
                raise
    file.forget()
    say(f"Signed out of {file.url}" + " on every device" * everywhere)


def confirm_closing(file: AccountFile) -> None:
    handle = plain(file.stored()[0].handle)
    warn(f"A closed account cannot be opened again. The handle {handle} stays taken, and in the logs of its games")
    typer.confirm(f"Close {handle} for good?", abort=True, err=True)


async def close(file: AccountFile) -> None:
    account = await file.signed_in(PATIENCE)
    in_play = len((await account.holdings()).tables)
    await account.close()
    file.forget()
    say(f"Closed {_described(account)}" + f", and left {counted(in_play, 'game')} in play" * bool(in_play))


def _show_secret(file: AccountFile, secret: AccountSecret) -> None:
    say(f"Secret: {secret.text}", "bold")
    say(f"It is shown once, and kept in {file.path}")
    say("Save a copy: whoever has it has the account, and nobody can recover it")


def _described(account: Account) -> str:
    kind = "bot's account" if account.bot else "account"
    return f"the {kind} {account.handle} at {account.url}"


def _occupied(file: AccountFile, kept: SavedAccount) -> Refusal:
    if not kept.token:
        again, forget = file.command("create", kept.handle, *["--bot"] * kept.bot), file.command("sign-out")
        return Refusal(
            "signed_in", f"The making of {kept.handle} was cut short. Finish it with {again}, or run {forget}"
        )
    way_out = f"Give another --home to have both, or first run {file.command('sign-out')}"
    return Refusal("signed_in", f"This home has the account {kept.handle} at {file.url}. {way_out}")
