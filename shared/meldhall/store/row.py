"""An entry as the store keeps it."""

from msgspec import Struct


class Row(Struct, frozen=True, gc=False):
    """One stored entry: its public JSON, its secret's JSON, and the id of the command that made it."""

    seq: int
    entry: str
    secret: str | None
    command: str | None
