"""SQL that is written once for both databases. Arguments are `$1`, `$2` and so on, and `IN ($1)` takes a list."""

from collections.abc import Sequence
from typing import Any, Protocol

Arguments = Sequence[object]
Check = tuple[str, Arguments]  # a statement that must find or change a row
Change = tuple[str, Sequence[Arguments]]  # a statement, run once for each of these

IN_LIST = r"IN \(\$(\d+)\)"


class Sql(Protocol):
    async def fetch(self, query: str, *arguments: object) -> list[Any]: ...

    async def commit(self, checks: Sequence[Check], changes: Sequence[Change] = (), patient: bool = False) -> bool:
        """Run all in one durable transaction. False, and nothing is changed, if a check fails.

        With `patient` it may take longer than a call usually may.
        """
