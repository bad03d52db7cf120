"""Installations of both kinds, with tables put straight into their stores."""

import asyncio

from meldhall.log.canonical import jcs
from meldhall.log.entry import GENESIS, write_entry
from meldhall.reading.projection import projection
from meldhall.store.connect import open_store
from meldhall.store.interface import Append, Row
from meldhall_services.runtime.keys import SIGNING_KEY, create_keys
from meldhall_services.runtime.settings import Installation
from tests.audit.forgery import PRIVATE


def flags(installation):
    database = ["--database-url", installation.database_url] if installation.database_url else []
    return ["--home", installation.home, *database]


def in_store(installation, work):
    async def run():
        store = await open_store(installation.store_location)
        try:
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(run())


def all_rows(installation):
    async def read(store):
        return await store.read(dict.fromkeys(await store.streams("", 1000), 0), 10_000)

    return in_store(installation, read)


def holding(home, felt, database_url=None, change=lambda text: text):
    """An installation with the key that `Felt` signs with, and its table, whose stored text may be changed."""
    create_keys(home)
    (home / SIGNING_KEY).write_text(PRIVATE.hex())
    rows = [
        Row(entry.seq, change(write_entry(entry).decode()), secret and change(jcs(secret).decode()), None)
        for entry, _, secret in felt.entries
    ]
    installation = Installation(home, database_url)
    in_store(installation, lambda store: store.append([Append(GENESIS, rows, projection(felt.history))]))
    return installation
