"""Whether a match may be opened as rated, and whether it then counts."""

from meldhall.rules.games import game
from meldhall.rules.ruleset import Game
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Abandoned, Clock
from meldhall.table.state import Table


def why_not_ratable(rules: Game, clock: Clock | None, unlisted: bool) -> str | None:
    if not rules.has_ratings:
        return f"{rules.title} has no ratings"
    if unlisted:
        return "A rated match is public, so it cannot be unlisted"
    if not clock:
        return "A rated match needs a clock"
    if rules != game(rules.name, version=rules.version):
        return "A rated match is played with the standard options"
    return None


def require_ratable(rules: Game, clock: Clock | None, unlisted: bool) -> None:
    if why := why_not_ratable(rules, clock, unlisted):
        raise Refusal("not_ratable", why)


def is_rated(table: Table) -> bool:
    """Of a match that has ended, the verdict. Until then, whether it will count if it goes on as it is."""
    opened = table.opened
    if not opened.rated or table.annulled:
        return False
    if table.status == "seating":
        return all(opened.seats[seat].account for seat in _people(table) if table.seat_states[seat].occupied)
    if table.ended and (
        not table.match.hands or why_not_ratable(table.match.game, opened.clock, bool(opened.unlisted))
    ):
        return False
    if not opened.tournament and any(type(ruling) is Abandoned for ruling in table.rulings):
        return False  # it has no result
    accounts = [account_at(table, seat) for seat in _people(table)]
    return all(accounts) and len(set(accounts)) == len(accounts)


def account_at(table: Table, seat: int) -> str | None:
    """That has sat there. One for which the seat was only kept has not played."""
    return (table.opened.seats[seat].account or None) if table.seat_states[seat].sat else None


def _people(table: Table) -> list[int]:
    return [seat for seat, player in enumerate(table.opened.seats) if not player.bot]
