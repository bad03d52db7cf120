"""What the client tells its user without stopping."""

import logging
from collections.abc import Callable
from typing import Literal

from msgspec import Struct


class Notice(Struct, frozen=True):
    code: Literal[
        "unreachable", "entropy_left_out", "key_left_out", "forged_move", "foreign_move", "timed_out",
        "key_changed", "new_era",
    ]  # fmt: skip
    message: str


Warn = Callable[[Notice], None]


def log_notice(notice: Notice) -> None:
    logging.getLogger("meldhall.client").warning(notice.message)
