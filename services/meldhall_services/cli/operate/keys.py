"""`meldhall keys`: making an installation's keys, taking them from a backup, and going on with new ones."""

from contextlib import suppress

from meldhall.reading.backup import read_header
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.refusal import Refusal
from meldhall_services.cli.terminal.files import rereadable
from meldhall_services.cli.terminal.output import say
from meldhall_services.runtime import keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.store_keys import create_keys_beside
from meldhall_services.runtime.wiring import stored


async def create(installation: Installation) -> None:
    """A database that is not up yet is no obstacle, since every service compares its keys with the store's."""
    home, made = installation.home, []
    if installation.has_store:
        with suppress(StoreUnavailable):
            async with stored(installation) as store:
                made = await create_keys_beside(store, home)
    made += keys.create_keys(home)
    print(f"{'Made keys' if made else 'The keys are already'} in {home}")
    print(f"Signing key {keys.load_keys(home).signer.key}")


async def replace(installation: Installation) -> None:
    home = installation.home
    async with stored(installation) as store:
        made = keys.create_keys(home)
        await _adopt(store, keys.fingerprint(keys.key_texts(home)))
    say(f"Made {', '.join(made)} in {home}" if made else f"No key was missing from {home}")
    say(f"The store now belongs with these keys. Signing key {keys.load_signer(home).key}")
    say(
        "With a new token.key no earlier link or token works, and with a new signing.key a game that goes on is "
        "flagged by its audit. Copy the keys to every machine, start the services, and make a new backup."
    )
    say("A new signing.key also begins a new era of the ledger. Its witnesses need the vkey that /ledger then shows.")


async def restore(installation: Installation, file: str) -> None:
    with rereadable(file) as opened:
        texts = read_header(opened).keys
    home = installation.home
    if installation.has_store:
        async with stored(installation) as store:
            known = await store.key_fingerprint()
            if known not in (None, keys.fingerprint(texts)) and await store.has_commands():
                raise Refusal("other_keys", "The store's games were played with other keys than this backup has")
    for name in keys.other_keys(home, texts):
        say(f"Another {name} was there, and is kept as {keys.set_aside(home / name)}")
    keys.restore_keys(home, texts)
    say(f"The backup's keys are in {home}. Signing key {keys.load_signer(home).key}")


async def _adopt(store: Store, fingerprint: str) -> None:
    while (known := await store.key_fingerprint()) != fingerprint:
        await store.set_key_fingerprint(known, fingerprint)
