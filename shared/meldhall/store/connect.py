"""Choose a store by its location. Each driver is imported only when it is wanted, to keep start-up short."""

from pathlib import Path

from meldhall.store.interface import Store, StoreUnusable


async def open_store(location: str | Path, writing: bool = False) -> Store:
    """Open a `postgresql://` URL or a SQLite file, which is made if absent, and bring its schema up to date.

    With `writing`, a Postgres that takes no writes, such as a standby, is unavailable.
    """
    text = str(location)
    if text.startswith(("postgresql://", "postgres://")):
        from meldhall.store.postgres.store import PostgresStore

        return await PostgresStore.open(text, writing)
    if isinstance(location, str) and ("://" in text or "password=" in text):
        raise StoreUnusable("the database URL must start with postgresql://")
    from meldhall.store.sqlite.store import SqliteStore

    return await SqliteStore.open(Path(location))
