"""The schema: numbered migrations for the entries and settings, and a script that creates each projection's table."""

from importlib.resources import files
from typing import Literal

from meldhall.store.interface import StoreUnusable
from meldhall.store.packing.tables import LAST_SEQ

Dialect = Literal["sqlite", "postgres"]

STORE_ID = int.from_bytes(b"Meld")  # marks a SQLite file as ours, and names our lock in Postgres

# Each may be dropped: `meldhall rebuild` makes it again and fills it from the events or the ledger.
OF_STREAMS = ("heads", "listings", "players", "unentered")
PROJECTIONS = (*OF_STREAMS, "builds", "derived")
PROJECTION_MISSING = "a projection table is missing from the store: run `meldhall rebuild`"


def migrations(dialect: Dialect) -> list[str]:
    """Every migration's script, in order. A store's version is the number of them that it has had."""
    scripts = [file for file in (files(__package__) / dialect / "schema").iterdir() if file.name[0].isdigit()]
    return [file.read_text("utf-8") for file in sorted(scripts, key=lambda file: file.name)]


def projection_script(dialect: Dialect, table: str) -> str:
    return (files(__package__) / dialect / "schema" / f"{table}.sql").read_text("utf-8")


def orphans_sql(table: str) -> str:
    """Removes a projection's rows for streams that have no entries. An erased stream keeps only its head."""
    stream = f"{table}.stream"
    erased = (
        "" if table == "heads" else f" OR (SELECT place FROM leaves WHERE stream = 'erased/' || {stream}) IS NOT NULL"
    )
    return f"DELETE FROM {table} WHERE {LAST_SEQ.format(stream)} IS NULL{erased}"


def upgrade(dialect: Dialect, version: int) -> tuple[str, int]:
    """The script that brings a store up to date, empty if it is so already, and the version that it then has."""
    known = migrations(dialect)
    if version > len(known):
        raise StoreUnusable(
            f"the store has schema version {version}, and this program knows only up to {len(known)}: upgrade Meldhall"
        )
    if version == len(known):
        return "", version
    return "\n".join([*known[version:], *(projection_script(dialect, table) for table in PROJECTIONS)]), len(known)
