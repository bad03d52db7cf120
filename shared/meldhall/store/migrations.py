"""The schema: numbered migrations for what must be kept, and one script for the projections, which need not be."""

from importlib.resources import files
from typing import Literal

from meldhall.store.interface import StoreUnusable

Dialect = Literal["sqlite", "postgres"]

PROJECTIONS = ("heads", "listings", "players")
PROJECTION_MISSING = "a projection table is missing from the store: run `meldhall rebuild`"


def migrations(dialect: Dialect) -> list[str]:
    """Every migration's script, in order. A store's version is the number of them that it has had."""
    scripts = [file for file in (files(__package__) / "schema" / dialect).iterdir() if file.name[0].isdigit()]
    return [file.read_text("utf-8") for file in sorted(scripts, key=lambda file: file.name)]


def projections_script(dialect: Dialect) -> str:
    return (files(__package__) / "schema" / dialect / "projections.sql").read_text("utf-8")


def upgrade(dialect: Dialect, version: int) -> tuple[str, int]:
    """The script that brings a store up to date, empty if it is so already, and the version that it then has."""
    known = migrations(dialect)
    if version > len(known):
        raise StoreUnusable(
            f"the store has schema version {version}, and this program knows only up to {len(known)}: upgrade Meldhall"
        )
    if version == len(known):
        return "", version
    return "\n".join([*known[version:], projections_script(dialect)]), len(known)
