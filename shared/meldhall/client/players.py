"""What anyone may read of the players, and reporting one to the operator."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from urllib.parse import urlencode

from msgspec import Struct

from meldhall.account.state import AccountKey
from meldhall.client.notices import Warn, log_notice
from meldhall.client.server import PATIENCE, Server, in_path
from meldhall.stream.refusal import Refusal
from meldhall.table.stream_type import TableSummary


class Rating(Struct, frozen=True):
    """In one game. `score` is what orders the leaderboard."""

    rating: int
    deviation: int
    provisional: bool
    games: int
    wins: int
    draws: int
    losses: int
    score: int


class RatingPoint(Struct, frozen=True):
    """The rating after the player's match of this number, which ended `at` so many milliseconds after 1970."""

    games: int
    at: int
    rating: int


class Opponent(Struct, frozen=True):
    """The counts are of rated matches, from the side of the profile's player."""

    id: str
    handle: str
    bot: bool
    house: bool
    games: int
    wins: int
    draws: int
    losses: int


class Profile(Struct, frozen=True):
    """`ratings` and `history` are by game. `keys` are all with which the account has signed, oldest first."""

    id: str
    handle: str
    bot: bool
    closed: bool
    suspended: bool
    created_at: int
    keys: tuple[AccountKey, ...]
    ratings: dict[str, Rating]
    history: dict[str, tuple[RatingPoint, ...]]
    opponents: tuple[Opponent, ...]


class Ranked(Rating, frozen=True):
    rank: int
    id: str
    handle: str
    bot: bool
    house: bool


class _Games(Struct):
    items: list[TableSummary]
    next: str | None


class _Leaderboard(Struct):
    items: tuple[Ranked, ...]


async def read_profile(url: str, player: str, *, patience: float = PATIENCE, on_notice: Warn = log_notice) -> Profile:
    """`player` is a handle or an account's id."""
    async with aclosing(Server(url, patience, on_notice)) as server:
        return await server.get(_path_of(player), Profile)


async def read_games(
    url: str, player: str, *, rules: str | None = None, patience: float = PATIENCE, on_notice: Warn = log_notice
) -> AsyncGenerator[TableSummary, None]:
    """All of a player's listed games, newest first. They are fetched a page at a time, as they are taken."""
    query = {"limit": "50"} | ({"rules": rules} if rules else {})
    async with aclosing(Server(url, patience, on_notice)) as server:
        while True:
            page = await server.get(f"{_path_of(player)}/games?{urlencode(query, errors='replace')}", _Games)
            for game in page.items:
                yield game
            if not page.next:
                return
            query["before"] = page.next


async def read_leaderboard(
    url: str, rules: str, *, bots: bool = False, limit: int = 50, patience: float = PATIENCE
) -> tuple[Ranked, ...]:
    """The best first. People and `bots` have one each."""
    query = urlencode({"kind": "bots" if bots else "people", "limit": limit})
    async with aclosing(Server(url, patience, log_notice)) as server:
        return (await server.get(f"/leaderboards/{in_path(rules)}?{query}", _Leaderboard)).items


async def send_report(
    url: str,
    category: str,
    *,
    player: str | None = None,
    name: str | None = None,
    where: str | None = None,
    note: str | None = None,
    patience: float = PATIENCE,
) -> None:
    """Of an account's `player`, or else of any `name`. `where` is the id of a table or tournament."""
    body = {"category": category, "player": player, "name": name, "where": where, "note": note}
    async with aclosing(Server(url, patience, log_notice)) as server:
        await server.post("/reports", body, object)


def _path_of(player: str) -> str:
    if not player or "/" in player:  # which would lead to another route
        raise Refusal("unknown_player", "There is no player with that handle")
    return f"/players/{in_path(player)}"
