"""What follows from the ratings: a profile's part, head-to-head records, leaderboards, and a match's changes."""

from collections.abc import Collection
from typing import Annotated, Literal

from litestar import get
from litestar.params import PathParameter, QueryParameter
from msgspec import Struct

from meldhall.bots.house import STRATEGIES
from meldhall.ledger.leaves import read_leaf
from meldhall.ratings.boards import EARLIER_WEEKS, recent_matches
from meldhall.ratings.results import HOUSE, Kind, result_of
from meldhall.ratings.standing import RECENT_MATCHES, Standing, Tally
from meldhall.reading import ratings
from meldhall.rules.games import GAMES
from meldhall.stream.refusal import Refusal
from meldhall.table.rated import is_rated
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes.downloads import charge_reading
from meldhall_services.gateway.routes.ledger import Origin
from meldhall_services.gateway.routes.tables.seats import TableId

RATED_GAMES = tuple(name for name, game in GAMES.items() if game.has_ratings)
MOST_RANKED = 100
ERASED_ACCOUNT = "Erased account"
FEW_LEFT_OFF = 10
MOST_LEFT_OFF = 1_000  # past this many, a leaderboard is shorter than was asked

PlayerPath = Annotated[str, PathParameter(max_length=200, description="A handle, or an account's id")]
OpponentPath = Annotated[str, PathParameter(max_length=200, description="The same, or a house bot as `house:strong`")]
GamePath = Annotated[str, PathParameter(max_length=200, description="A game that has ratings, such as `gin`")]


class Results(Struct, frozen=True):
    games: int
    wins: int
    draws: int
    losses: int


class Rating(Results, frozen=True):
    """`score` orders the leaderboard: for a person, the rating that their results against people alone would give.

    `recent` counts the matches that they have towards a place on it, up to the 10 that it wants.
    """

    rating: int
    deviation: int
    provisional: bool
    score: int
    recent: int


class RatingPoint(Struct, frozen=True):
    """The rating after the player's match of this number."""

    games: int
    at: int
    rating: int


class RatedPlayer(Struct, frozen=True):
    """A `house` bot has no profile. Its `handle` is its name."""

    id: str
    handle: str
    bot: bool
    house: bool


class Opponent(RatedPlayer, frozen=True):
    """The counts are of rated matches in all games, from the side of the profile's player."""

    games: int
    wins: int
    draws: int
    losses: int


class HeadToHead(Results, frozen=True):
    """Of rated matches, from the side of `player`. To finish ahead of the other is a win."""

    player: RatedPlayer
    opponent: RatedPlayer
    by_game: dict[str, Results]


class Ranked(Rating, frozen=True):
    rank: int
    id: str
    handle: str
    bot: bool
    house: bool


class Leaderboard(Struct, frozen=True):
    """It follows from the first `size` leaves and the first `strikes` strikes of the ledger `origin`, at the time `at`.

    A place needs `matches_wanted` in this week and the `earlier_weeks` before. `left_off` has the ids of the closed,
    suspended and erased accounts that would stand among the `items`.
    """

    rules: str
    kind: Kind
    items: list[Ranked]
    left_off: list[str]
    origin: str
    size: int
    strikes: int
    at: int
    matches_wanted: int
    earlier_weeks: int


class RatingChange(Struct, frozen=True):
    player: str
    before: int
    after: int
    provisional: bool


class RatingChanges(Struct, frozen=True):
    """`seats` is empty unless the `status` is `rated`. `pending` lasts until a second or two after the match's end."""

    status: Literal["unrated", "pending", "rated", "struck"]
    seats: list[RatingChange]


async def profile_part(
    backend: Backend, player: str
) -> tuple[dict[str, Rating], dict[str, list[RatingPoint]], list[Opponent]]:
    career, now = await ratings.career_of(backend.store, player), backend.now()
    named, _ = await _players(backend, [opponent for opponent, _ in career.opponents])
    return (
        {rules: Rating(*_rating_fields(standing, now)) for rules, standing in career.standings.items()},
        {rules: [RatingPoint(p.games, p.at, p.rating) for p in points] for rules, points in career.histories.items()},
        [Opponent(*_who(named[each]), *_counts(tally)) for each, tally in career.opponents if each in named],
    )


@get(
    "/v1/players/{handle:str}/against/{opponent:str}",
    summary="A head-to-head record",
    tags=["ratings"],
    responses=documented(404),
)
async def head_to_head(request: Asking, handle: PlayerPath, opponent: OpponentPath) -> HeadToHead:
    backend = context_of(request).backend
    one = (await context_of(request).player(handle)).id
    other = opponent if _is_house(opponent) else (await context_of(request).player(opponent)).id
    tallies = await ratings.head_to_head(backend.store, one, other)
    named, _ = await _players(backend, [one, other])
    by_game = {rules: Results(*_counts(tally)) for rules, tally in tallies.items()}
    return HeadToHead(*_counts(sum(tallies.values(), Tally())), named[one], named[other], by_game)


@get("/v1/leaderboards/{rules:str}", summary="A leaderboard", tags=["ratings"], responses=documented(404, 409))
async def leaderboard(
    request: Asking,
    rules: GamePath,
    kind: Annotated[Kind, QueryParameter(description="`bots` has the bots' accounts and the house bots")] = "people",
    limit: Annotated[int, QueryParameter(ge=1, le=MOST_RANKED)] = 50,
    origin: Origin = None,
) -> Leaderboard:
    """The best first, by `score`."""
    backend = context_of(request).backend
    require_leaderboard(rules)
    now = backend.now()
    for spare in (FEW_LEFT_OFF, MOST_LEFT_OFF):
        board = await ratings.board_of(backend.store, rules, kind, now, limit + spare)
        charge_reading(request, len(board.standings))
        named, barred = await _players(backend, board.standings)
        items: list[Ranked] = []
        left_off = []
        for player, standing in board.standings.items():
            if len(items) == limit:
                break
            if player in named and player not in barred:
                items.append(Ranked(*_rating_fields(standing, now), len(items) + 1, *_who(named[player])))
            else:
                left_off.append(player)
        if len(items) == limit or len(board.standings) < limit + spare:
            break
    era = await backend.ledger.era(origin)
    return Leaderboard(
        rules, kind, items, left_off, era.origin, board.size, board.strikes, now, RECENT_MATCHES, EARLIER_WEEKS
    )


@get(
    "/v1/tables/{table:str}/ratings", summary="What a match did to ratings", tags=["ratings"], responses=documented(404)
)
async def changes(request: Asking, table: TableId) -> RatingChanges:
    """By seat. A later strike of anyone whom these players have met may change the numbers."""
    backend = context_of(request).backend
    store = backend.store
    if not is_rated((await backend.histories.current(table)).of(TABLE)) or not await store.ledger.was_played_here(
        table
    ):
        return RatingChanges("unrated", [])
    leaf = (await store.ledger.leaves_of([table])).get(table)
    if leaf and not result_of(read_leaf(leaf.leaf)):  # one house bot had every seat
        return RatingChanges("unrated", [])
    made = await ratings.changes_by(store, leaf.index) if leaf else None
    if made is None:
        return RatingChanges("pending", [])
    return RatingChanges("rated" if made else "struck", [RatingChange(*each) for each in made])


def require_leaderboard(rules: str) -> None:
    if rules not in RATED_GAMES:
        raise Refusal("no_leaderboard", f"The games that have a leaderboard are {', '.join(RATED_GAMES)}")


async def _players(backend: Backend, ids: Collection[str]) -> tuple[dict[str, RatedPlayer], set[str]]:
    """How each is shown, and those who may not be on a leaderboard. Every name in these routes comes from here."""
    accounts = await backend.accounts.several(ids)
    moderation = backend.moderation
    named = {
        each.id: RatedPlayer(each.id, moderation.shown(each.handle), each.bot, False) for each in accounts.values()
    }
    named |= {each: RatedPlayer(each, each.removeprefix(HOUSE), True, True) for each in ids if _is_house(each)}
    erased = {each for each in ids if each in backend.erasures}
    named |= {each: RatedPlayer(each, ERASED_ACCOUNT, False, False) for each in erased}
    return named, erased | {each.id for each in accounts.values() if each.closed or moderation.is_suspended(each.id)}


def _is_house(player: str) -> bool:
    return player.startswith(HOUSE) and player.removeprefix(HOUSE) in STRATEGIES


def _who(player: RatedPlayer) -> tuple[str, str, bool, bool]:
    return player.id, player.handle, player.bot, player.house


def _counts(tally: Tally) -> tuple[int, int, int, int]:
    return tally.games, tally.wins, tally.draws, tally.losses


def _rating_fields(standing: Standing, now: int) -> tuple[int, int, int, int, int, int, bool, int, int]:
    skill, recent = standing.skill, recent_matches(standing, now)
    return *_counts(standing.tally), skill.rating, skill.deviation, standing.provisional, standing.score.rating, recent


ROUTES = (head_to_head, leaderboard, changes)
