"""Making sure that a store is used with the keys that its games were played with, unless the operator replaces them."""

from pathlib import Path

import structlog

from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall_services.runtime import keys

_WAYS_ON = (
    "Put the old ones back, or take them from a backup with `meldhall keys restore FILE`. "
    "If they are lost for good, `meldhall keys replace` goes on with new ones"
)


log = structlog.get_logger()


async def create_keys_beside(store: Store, home: Path) -> list[str]:
    """Makes the keys that are missing, unless the store has been played on with others."""
    if (lost := keys.missing_keys(home, keys.IRREPLACEABLE)) and await store.has_commands():
        raise Refusal("no_key", f"The store has games, but {home} has no {' and no '.join(lost)}. {_WAYS_ON}")
    if (made := keys.create_keys(home)) and await store.streams("", 1):
        log.warning("Made new keys beside a store that has entries", files=made, home=str(home))
    return made


async def require_own_keys(store: Store, home: Path, record: bool = False) -> None:
    """Refuse keys other than those that the store's games were played with. A store without games takes any.

    With `record`, the fingerprint of the accepted keys is saved in the store.
    """
    ours = keys.fingerprint(keys.key_texts(home))
    while (known := await store.key_fingerprint()) != ours:
        if known and await store.has_commands():
            pairs = zip(keys.IRREPLACEABLE, known.split(), ours.split(), strict=True)
            others = " and ".join(name for name, one, other in pairs if one != other)
            why = f"The store's games were played with another {others} than {home} has"
            raise Refusal("other_keys", f"{why}. {_WAYS_ON}")
        if not record or await store.set_key_fingerprint(known, ours):
            return
