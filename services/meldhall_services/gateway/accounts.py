"""Finding accounts, and checking that a session is still good."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import TTLCache

from meldhall.account.state import Account, Session, signed_out
from meldhall.account.stream_type import ACCOUNT, search_keys
from meldhall.names.handles import ACCOUNT_PREFIX, is_account_id
from meldhall.reading.histories import Histories
from meldhall.store.interface import Search, Store, StoreUnavailable
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import loop_clock
from meldhall_services.gateway.batching import batched_histories
from meldhall_services.gateway.moderation import Moderation

MOST_TRUSTED = 50_000
TRUSTED_FOR = 10  # seconds. It matters only if the announcement of a change is lost


class Accounts:
    def __init__(self, store: Store, histories: Histories, moderation: Moderation) -> None:
        self._moderation = moderation
        self._store = store
        self._histories = histories
        self._current = batched_histories(histories)
        self._trusted: TTLCache[str, Account] = TTLCache(MOST_TRUSTED, TRUSTED_FOR, loop_clock)
        self._changed: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._changes = 0
        moderation.on_change(lambda _: self._wake_the_suspended())

    async def find(self, handle_or_id: str) -> Account:
        """A handle finds its account in any letter case, and so does one that looks like it."""
        if account := await self.find_if_any(handle_or_id):
            return account
        raise Refusal("unknown_player", "There is no player with that handle")

    async def find_if_any(self, handle_or_id: str) -> Account | None:
        if is_account_id(handle_or_id):
            return (await self.several([handle_or_id])).get(handle_or_id)
        for key in search_keys(handle_or_id.replace("\0", "\ufffd")):  # Postgres text cannot hold a NUL
            for listed in await self._store.search(Search(kind=ACCOUNT.noun, player=key, limit=1)):
                return (await self._histories.current(listed.stream)).of(ACCOUNT)
        return None

    async def several(self, ids: Collection[str]) -> dict[str, Account]:
        """As the store has them now. An id that is no account's, or whose log cannot be read, is left out."""
        found = await self._histories.several(filter(is_account_id, set(ids)))
        return {id_: history.state for id_, history in found.items() if history.stream_type is ACCOUNT}

    async def of_session(self, session: Session) -> Account:
        """The account as the store has it now. This is the one check of a session."""
        changes, history = self._changes, await self._current(session.account)
        if history.stream_type is not ACCOUNT:  # a restore has lost it, or it is erased
            raise signed_out()
        account = history.of(ACCOUNT)
        if changes == self._changes:
            self._trusted[account.id] = account
        self._require_good(account, session)
        return account

    async def require_lately_good(self, session: Session) -> None:
        """`of_session` for a seat's token, so that a move needs no read."""
        if account := self._trusted.get(session.account):
            with suppress(Refusal):  # the session may be newer than that
                self._require_good(account, session)
                return
        await self.of_session(session)

    def is_in_use(self, account: Account) -> bool:
        """Whether its owner could sign in."""
        return self.is_good(account, Session(account.id, account.epoch, ""))

    def is_good(self, account: Account, session: Session) -> bool:
        with suppress(Refusal):
            self._require_good(account, session)
            return True
        return False

    async def while_good(self, session: Session) -> None:
        """For a connection to wait on. It never returns, and raises `Refusal` once the session has ended."""
        while True:
            changed = self._changed.setdefault(session.account, asyncio.Event())
            with suppress(StoreUnavailable):
                await self.require_lately_good(session)
            with suppress(TimeoutError):
                async with asyncio.timeout(TRUSTED_FOR * 3):
                    await changed.wait()

    def hear(self, stream: str) -> None:
        """Of new entries in any stream."""
        if stream.startswith(f"{ACCOUNT_PREFIX}-"):
            self._changes += 1
            self._trusted.pop(stream, None)
            if changed := self._changed.pop(stream, None):
                changed.set()

    def _require_good(self, account: Account, session: Session) -> None:
        account.require_session(session)
        if self._moderation.is_suspended(account.id):
            raise Refusal("suspended", "The operator has suspended this account")

    def _wake_the_suspended(self) -> None:
        for account in list(filter(self._moderation.is_suspended, self._changed)):
            self.hear(account)
