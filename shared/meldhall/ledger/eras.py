"""Eras: a ledger that may have been rewound, or has a new key, goes on with its leaves under a new origin."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from meldhall.stream.refusal import Refusal

Cause = Literal["first", "restore", "annul", "new_key"]


class Era(Struct, frozen=True, gc=False):
    """`key` signs its checkpoints, and `inherited` counts the leaves that it began with."""

    origin: str
    key: str
    inherited: int
    began_at: int
    cause: Cause


class NewEra(Refusal):
    """The ledger now has another `origin`. Only its first `inherited` leaves are those of the old one."""

    def __init__(self, origin: str, inherited: int) -> None:
        message = f"The ledger has begun a new era, {origin}, which has the first {inherited:,} leaves of the old one"
        if not inherited:
            message = (
                f"The ledger's origin is {origin}, and it has no leaf from the origin that you gave. "
                "That one was lost in a restore, was empty, is another server's, or is mistyped"
            )
        super().__init__("new_era", message)
        self.args = origin, inherited  # pickle and copy call the constructor with these
        self.origin = origin
        self.inherited = inherited


def require_present(eras: Sequence[Era], origin: str | None) -> None:
    """A restore may have lost a whole era. Nothing is known of that one, so none of its leaves counts as inherited."""
    if origin not in (None, eras[-1].origin):
        inherited = next((later.inherited for era, later in pairwise(eras) if era.origin == origin), 0)
        raise NewEra(eras[-1].origin, inherited)
