"""Putting a label in the place of each masked name, in a state from which views are then built.

Whatever holds no masked name is given back as the same object, at the cost of one look-up for each name.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from meldhall.names.handles import handle_key
from meldhall.table.ending import renamed
from meldhall.table.events import Player, Ruling
from meldhall.table.state import Table
from meldhall.table.stream_type import TableSummary
from meldhall.tournament.events import AnyRuling
from meldhall.tournament.state import GivenUp, Tournament
from meldhall.tournament.views.overview import TournamentSummary

_key = lru_cache(maxsize=30_000)(handle_key)  # room for the names at all the tables that a gateway holds

Reword = Callable[[str], str]
Signed = TypeVar("Signed", bound=Ruling | AnyRuling | GivenUp)
State = TypeVar("State")


class Masks:
    """The masks at one moment: by look-alike key, the seq of the act. `version` tells one such moment from another."""

    def __init__(self, masked: Mapping[str, int], version: int) -> None:
        self.masked = masked
        self.version = version

    def __bool__(self) -> bool:
        return bool(self.masked)

    def label(self, name: str) -> str | None:
        """What stands for the name, if it is masked. Each mask has its own, so that players can be told apart."""
        seq = self.masked.get(_key(name)) if self.masked else None
        return f"Masked {seq}" if seq else None

    def shown(self, name: str) -> str:
        return self.label(name) or name

    def rewording(self, names: Iterable[str]) -> Reword:
        """For sentences that may hold these names. Those that are masked are replaced where they stand as words."""
        spelt = set(filter(None, names))
        masked = [name.lower() for name in spelt if self.label(name)]
        if not masked:
            return self.shown
        # Longer names that hold a masked one are matched too, so that a mask on Ann leaves Ann Lee as she is.
        found = sorted((name for name in spelt if any(each in name.lower() for each in masked)), key=len, reverse=True)
        labels = {name.lower(): self.label(name) for name in found}
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, found))})(?!\w)", re.IGNORECASE)
        return lambda text: self.label(text) or pattern.sub(lambda name: labels.get(name[0].lower()) or name[0], text)

    def state(self, state: State) -> State:
        """Of a stream of any type."""
        if not self.masked:
            return state
        if isinstance(state, Table):
            return self.table(state)  # type: ignore[return-value]
        return self.tournament(state) if isinstance(state, Tournament) else state  # type: ignore[return-value]

    def table(self, table: Table) -> Table:
        if not self.masked:
            return table
        seats = table.opened.seats
        if not self._any_seat(seats) and not (table.rulings and self._any_signed(table.rulings)):
            return table
        reword = self.rewording(names_at(table))
        rulings = tuple(self.signed(ruling, reword) for ruling in table.rulings)
        opened = replace(table.opened, seats=self._seats(seats))
        return replace(table, opened=opened, rulings=rulings, masked=self.version)

    def tournament(self, tournament: Tournament) -> Tournament:
        if not self.masked:
            return tournament
        names, plan = names_in(tournament), tournament.plan
        if not any(map(self.label, names)) and not self._any_signed(_signed_in(tournament)):
            return tournament
        reword = self.rewording(names)
        return replace(
            tournament,
            plan=replace(plan, name=self.shown(plan.name)),
            contestants=tuple(
                replace(each, name=label) if (label := self.label(each.name)) else each
                for each in tournament.contestants
            ),
            rulings=tuple(replace(each, ruling=self.signed(each.ruling, reword)) for each in tournament.rulings),
            given_up=tuple(self.signed(each, reword) for each in tournament.given_up),
            authors=tuple(map(self.shown, tournament.authors)),
            masked=self.version,
        )

    def table_summary(self, summary: TableSummary) -> TableSummary:
        """With its table's own ending. Take a correction from the masked tournament."""
        if not self.masked or not self._any_seat(summary.seats):
            return summary
        seats = self._seats(summary.seats)
        ending = summary.ending and renamed(summary.ending, [seat.name for seat in seats], bool(summary.tournament))
        return replace(summary, seats=seats, ending=ending)

    def tournament_summary(self, summary: TournamentSummary) -> TournamentSummary:
        return replace(summary, name=self.shown(summary.name), winners=tuple(map(self.shown, summary.winners)))

    def signed(self, ruling: Signed, reword: Reword) -> Signed:
        return replace(ruling, author=self.shown(ruling.author), reason=reword(ruling.reason))

    def _any_seat(self, seats: tuple[Player, ...]) -> bool:
        for seat in seats:  # noqa: SIM110  (every move pays for this, and a generator costs twice as much)
            if _key(seat.name) in self.masked:
                return True
        return False

    def _any_signed(self, rulings: Iterable[Ruling | AnyRuling | GivenUp]) -> bool:
        return any(self.label(ruling.author) or self.label(ruling.reason) for ruling in rulings)

    def _seats(self, seats: tuple[Player, ...]) -> tuple[Player, ...]:
        return tuple(replace(seat, name=self.shown(seat.name)) for seat in seats)


NO_MASKS = Masks({}, 0)


def names_at(table: Table) -> list[str]:
    return [*(seat.name for seat in table.opened.seats), *(ruling.author for ruling in table.rulings)]


def names_in(tournament: Tournament) -> list[str]:
    entrants = (each.name for each in tournament.contestants)
    return [tournament.plan.name, *entrants, *tournament.authors, *(ruling.author for ruling in _signed_in(tournament))]


def _signed_in(tournament: Tournament) -> list[AnyRuling | GivenUp]:
    return [*(each.ruling for each in tournament.rulings), *tournament.given_up]
