"""Beginning an era of the stored ledger."""

import secrets

from meldhall.ledger.eras import Cause, Era
from meldhall.store.interface import Store


async def begin_era(store: Store, key: str, cause: Cause, now: int) -> Era:
    while not (era := await _try(store, len(await store.ledger.eras()), key, cause, now)):
        pass
    return era


async def ensure_era(store: Store, key: str, now: int) -> None:
    """Begin one unless the present era has this signing key. Of processes that start together, one does."""
    while not (eras := await store.ledger.eras()) or eras[-1].key != key:
        await _try(store, len(eras), key, "new_key" if eras else "first", now)


async def _try(store: Store, earlier: int, key: str, cause: Cause, now: int) -> Era | None:
    """The origin is random, since a store that was rewound cannot know which ones have been used."""
    inherited = 0 if cause == "first" else await store.ledger.size()
    era = Era(f"meldhall/{secrets.token_hex(12)}", key, inherited, now, cause)
    return era if await store.ledger.add_era(earlier, era) else None
