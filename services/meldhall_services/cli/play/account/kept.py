"""The private file in which a command finds its account. There is one for each server."""

import re
import shlex
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from meldhall.client import Account, AccountSecret, Refusal, sign_in
from meldhall.client.saved import write_private
from meldhall.client.server import PATIENCE, checked_url
from meldhall.files.kinds import wide_encoding
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.runtime.settings import Installation


class SavedAccount(Struct, omit_defaults=True):
    """A secret is written before it is sent for, so that no lost answer can lose the account.

    There is no `token` until the server has answered. `next_secret` is one that may have replaced `secret`.
    """

    url: str
    handle: str
    secret: str
    bot: bool = False
    id: str = ""
    token: str = ""
    next_secret: str | None = None


class AccountFile:
    def __init__(self, url: str, home: Path | None) -> None:
        self.url = checked_url(url)
        self._home = home
        name = re.sub(r"[^a-z0-9.]+", "-", self.url.lower().partition("://")[2])[:60]
        digest = sha256(self.url.lower().encode()).hexdigest()[:8]
        self.path = Installation(home).home / "accounts" / f"{name}-{digest}.json"

    def command(self, *words: str) -> str:
        """One of `meldhall account`, for this server and home, as a shell takes it."""
        home = ("--home", str(self._home)) if self._home else ()
        return f"`{shlex.join(('meldhall', 'account', *words, '--url', self.url, *home))}`"

    def read(self) -> SavedAccount | None:
        try:
            kept = msgspec.json.decode(as_text(self.path.read_bytes()), type=SavedAccount)
            for secret in (kept.secret, kept.next_secret or kept.secret):
                AccountSecret.read(secret)
        except FileNotFoundError:
            return None
        except (ValueError, Refusal) as error:
            raise self._unreadable(str(error)) from None
        if not re.fullmatch(r"[\w.-]*", kept.token, re.ASCII):
            raise self._unreadable("its token holds characters that no token has")
        if kept.url.rstrip("/").lower() != self.url.lower():
            raise self._unreadable(f"it is for {kept.url}")
        return kept

    def write(self, kept: SavedAccount) -> None:
        write_private(self.path, msgspec.json.format(msgspec.json.encode(kept)) + b"\n")

    def keep(self, account: Account, next_secret: AccountSecret | None = None) -> None:
        secret, following = account.secret.text, next_secret.text if next_secret else None
        self.write(SavedAccount(self.url, account.handle, secret, account.bot, account.id, account.token, following))

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)

    def _other_servers(self) -> list[str]:
        """One server may have two addresses, as `localhost` and `127.0.0.1` are."""
        urls = []
        for path in sorted(self.path.parent.glob("*.json")):
            with suppress(OSError, ValueError, Refusal):
                urls.append(checked_url(msgspec.json.decode(as_text(path.read_bytes()), type=SavedAccount).url))
        return urls

    def stored(self, patience: float = PATIENCE, bot: bool = False) -> tuple[Account, AccountSecret | None]:
        """The account as the file has it, and its `next_secret`. `bot` says which kind to advise if there is none."""
        if not (kept := self.read()):
            create, other = self.command("create", "HANDLE", *["--bot"] * bot), self.command("sign-in", "HANDLE")
            advice = f"Make one with {create}, or run {other}"
            if others := self._other_servers():
                advice = f"This home has one for {' and for '.join(others)}, which --url chooses. {advice}"
            raise Refusal("no_account", f"There is no account here for {self.url}. {advice}")
        if not kept.token:
            again = self.command("create", kept.handle, *["--bot"] * kept.bot)
            raise Refusal("no_account", f"The making of {kept.handle} was cut short. Finish it with {again}")
        secret = AccountSecret.read(kept.secret)
        account = Account(self.url, kept.id, kept.handle, kept.bot, kept.token, secret, patience, show_notice)
        return account, AccountSecret.read(kept.next_secret) if kept.next_secret else None

    async def signed_in(self, patience: float) -> Account:
        """The account, once the server has taken its token. It completes a replacement whose answer was lost."""
        account, next_secret = self.stored(patience)
        try:
            await account.blocked()
            return account
        except Refusal as refusal:
            if refusal.code not in ("signed_out", "bad_token"):
                raise
            why = refusal.message if refusal.code == "signed_out" else "The server does not know this device's token"
        if next_secret:
            try:
                account = await sign_in(self.url, account.handle, next_secret, patience=patience, on_notice=show_notice)
                self.keep(account, next_secret)  # `replace-secret` has yet to show it
                return account
            except Refusal as refusal:
                if refusal.code != "wrong_login":
                    raise
        again, forget = self.command("sign-in", account.handle), self.command("sign-out")
        raise Refusal("signed_out", f"{why}. Run {again}, or to forget the account {forget}")

    async def bots_account(self, patience: float) -> Account:
        if not (stored := self.stored(bot=True)[0]).bot:
            make = f"`meldhall account create HANDLE --bot --url {shlex.quote(self.url)} --home FOLDER`"
            raise Refusal(
                "not_a_bot",
                f"{stored.handle} is a person's account. A bot must be marked as one, so that people meet it only if "
                f"they choose to. Make one with {make}, and give that --home here too",
            )
        return await self.signed_in(patience)

    def _unreadable(self, why: str) -> Refusal:
        return Refusal("bad_file", f"{self.path} cannot be used: {why}. Mend it, or move it away and sign in again")


def as_text(saved: bytes) -> str:
    """As an editor or a shell wrote it, also on Windows."""
    return saved.decode(wide_encoding(saved) or "utf-8", "replace").removeprefix("\ufeff")
