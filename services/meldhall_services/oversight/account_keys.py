"""Holding the keys that an account's seats signed with against those on its profile."""

import re
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from cachetools import LRUCache
from msgspec import Struct, json

from meldhall.client.server import Server
from meldhall.log.entry import STREAM_ID, Entry
from meldhall.stream.erasure import ERASED
from meldhall.stream.refusal import Refusal

MOST_PROFILES = 50_000


class SeatKey(NamedTuple):
    """A key that a seat took on the server's word alone: in its `sat`, or with a move after its link was replaced.

    One that was handed on is not among them, since the key before vouches for it.
    """

    seat: int
    key: str | None
    at: int
    account: str | None = None  # that its `sat` names
    after_replacement: bool = False


class _Signed(Struct):
    key: str | None = None


class _Data(Struct):
    seat: int | None = None
    signed: _Signed | None = None


class _Sat(Struct):
    seat: int
    key: str | None = None
    account: str | None = None


class _ListedKey(Struct):
    key: str
    since: int


class _Profile(Struct):
    keys: list[_ListedKey]


def seat_key_in(entry: Entry) -> SeatKey | None:
    """Of an entry of a table that has passed the audit."""
    if entry.type == "sat":
        sat = json.decode(entry.data, type=_Sat)
        return SeatKey(sat.seat, sat.key, entry.at, sat.account)
    if entry.by == "referee" and (data := json.decode(entry.data, type=_Data)).signed and data.seat is not None:
        return SeatKey(data.seat, data.signed.key, entry.at, after_replacement=True) if data.signed.key else None
    return None


class AccountKeys:
    def __init__(self, server: Server, confirms_erasure: Callable[[str], Awaitable[bool]]) -> None:
        """`confirms_erasure` tells whether the ledger says that an account has been erased."""
        self._confirms_erasure = confirms_erasure
        self._server = server
        self._known: LRUCache[str, list[_ListedKey]] = LRUCache(MOST_PROFILES)

    async def finding(self, account: str, taken: SeatKey) -> tuple[Literal["warning", "fault"], str] | None:
        """A seat without a key is no finding, and nor is any key of an account that has never had one, or is erased."""
        known = self._known.get(account)
        if known is None or not _explains(known, taken):  # it may have a newer key by now
            try:
                known = self._known[account] = await self._listed(account)
            except Refusal as refusal:
                if refusal.code == ERASED and await self._confirms_erasure(account):
                    return None
                return "fault", f"belongs to {account}, whose keys the server does not give. {refusal}"
        if not known or _explains(known, taken):
            return None
        text = f"signed with {taken.key}, which is not among the keys of its account {account}"
        if taken.after_replacement:
            return "warning", f"{text}. Its link had been replaced, so somebody else may have played on"
        if all(each.since > taken.at for each in known):
            return "warning", f"{text}. The server says that the account had none then"
        return "fault", text

    async def _listed(self, account: str) -> list[_ListedKey]:
        if not re.fullmatch(STREAM_ID, account):
            raise Refusal("bad_answer", "That is no account's id")
        return (await self._server.get(f"/players/{account}", _Profile)).keys


def _explains(known: list[_ListedKey], taken: SeatKey) -> bool:
    return taken.key is None or any(each.key == taken.key for each in known)
