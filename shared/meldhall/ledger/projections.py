"""A projection across streams: rows of JSON under text keys, folded from the ledger's leaves in their order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import json

from meldhall.ledger.leaves import Leaf

Rows = dict[str, Any]  # None stands for a row that is to be removed


@dataclass(frozen=True)
class Amending:
    """Leaves of this `type` take other leaves out of a projection, earlier ones too, so each starts a new build."""

    type: str
    counted: Callable[[Sequence[Leaf]], Callable[[Leaf], bool]]  # given those, tells whether a leaf still counts


@dataclass(frozen=True)
class LedgerProjection:
    """The functions are pure, and pass over a leaf that they do not know.

    Raise `version` when the same leaves would give other rows. The old rows are served until the new ones have caught
    up, so readers must understand both.
    """

    name: str
    version: int
    reads: Callable[[Leaf], Iterable[str]]  # the keys of the rows that `apply` needs
    apply: Callable[[Rows, int, Leaf], None]  # is given those that exist and the leaf's index, and sets rows
    decode: Callable[[str, str], Any] = lambda key, text: json.decode(text)
    amending: Amending | None = None
