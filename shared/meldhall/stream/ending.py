"""How a match ended, as views, lists and reports give it. `table/ending.py` finds the words."""

from typing import Literal

from msgspec import Struct

Exit = Literal["out", "resigned", "timed_out", "forfeited", "no_show"]
Stop = Literal["time_called", "no_chips", "abandoned", "annulled", "cancelled", "called_off"]
How = Literal["played", "level", "corrected", Exit, Stop]


class Ending(Struct, frozen=True, gc=False):
    """`places` and `totals` are those that count, after any correction; `places` is null if there is no result.

    `label` is a word or two for a list, and null after an ordinary win. `seats` has the same for each seat.
    """

    how: How
    headline: str
    detail: str | None
    label: str | None
    winners: tuple[int, ...]
    places: tuple[int, ...] | None
    totals: tuple[int, ...]
    seats: tuple[str | None, ...]

    def __str__(self) -> str:
        return f"{self.headline}. {self.detail or ''}".strip()
