"""A projection across streams: rows of JSON under text keys, folded from the ledger's leaves in their order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from meldhall.ledger.leaves import Leaf

Rows = dict[str, Any]


@dataclass(frozen=True)
class LedgerProjection:
    """Both functions are pure, and pass over a leaf that they do not know.

    Raise `version` when the same leaves would give other rows. The old rows are served until the new ones have caught
    up, so readers must understand both.
    """

    name: str
    version: int
    reads: Callable[[Leaf], Iterable[str]]  # the keys of the rows that `apply` needs
    apply: Callable[[Rows, int, Leaf], None]  # is given those that exist and the leaf's index, and sets rows
