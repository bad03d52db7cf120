"""What the ratings read in the ledger: the result of a rated match, and who has been struck."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct, ValidationError, convert

from meldhall.ledger.leaves import Leaf

STRUCK = "struck"  # the type of the leaf that takes a player's matches out of the ratings
HOUSE = "house:"  # with its name, the id of a house bot
BOT_ACCOUNT = "account"
MOST_SEATS = 6

Kind = Literal["people", "bots"]
_Name = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_.-]{1,64}\Z")]


class Seat(NamedTuple):
    player: str
    place: int
    kind: Kind


class Result(NamedTuple):
    rules: str
    at: int
    seats: list[Seat]

    def players(self) -> dict[str, Seat]:
        """Each once. A house bot that had several seats is here with the best of them."""
        return {seat.player: seat for seat in sorted(self.seats, key=lambda seat: -seat.place)}

    def between_people(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.kind == "people"]


class _RatedLeaf(Struct):
    rules: _Name
    at: Annotated[int, Meta(ge=0)]
    players: Annotated[list[_Name | None], Meta(max_length=MOST_SEATS)]
    places: list[Annotated[int, Meta(ge=1, le=MOST_SEATS)]]
    bots: list[_Name | None]


def result_of(leaf: Leaf) -> Result | None:
    """None unless the leaf is that of a rated table, with two or more different players and no guest."""
    if leaf.get("rated") is not True or leaf.get("type") != "table":
        return None
    try:
        table = convert(leaf, _RatedLeaf)
    except ValidationError:
        return None
    seats = [
        Seat(account or f"{HOUSE}{bot}", place, "bots" if bot else "people")
        for account, place, bot in zip(table.players, table.places, table.bots, strict=False)
        if account or bot not in (None, BOT_ACCOUNT)
    ]
    is_whole = len(seats) == len(table.players) == len(table.places) == len(table.bots)
    return Result(table.rules, table.at, seats) if is_whole and len({seat.player for seat in seats}) > 1 else None


def without_struck(strikes: Iterable[Leaf]) -> Callable[[Leaf], bool]:
    """Tells whether a leaf still counts, given these `struck` leaves."""
    struck = {player for leaf in strikes if isinstance(player := leaf.get("player"), str)}

    def counts(leaf: Leaf) -> bool:
        result = result_of(leaf) if struck else None
        return not result or struck.isdisjoint(seat.player for seat in result.seats)

    return counts
