"""Reading the ratings that scoring has folded from the ledger. Each read is of a bounded number of rows."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from meldhall.ratings.boards import weeks_counted
from meldhall.ratings.history import Point
from meldhall.ratings.projection import (
    RATINGS,
    Change,
    Opponents,
    board_prefix,
    history_key,
    match_key,
    opponents_key,
    pair_key,
    points_of,
    standing_key,
)
from meldhall.ratings.results import Kind
from meldhall.ratings.standing import Standing, Tally
from meldhall.rules.games import GAMES
from meldhall.store.interface import Store


class Career(NamedTuple):
    """`standings` and `histories` are by game."""

    standings: dict[str, Standing]
    histories: dict[str, list[Point]]
    opponents: Opponents


class Board(NamedTuple):
    """The best, in order, as they follow from the ledger's first `size` leaves and its first `strikes` strikes."""

    size: int
    strikes: int
    standings: dict[str, Standing]


async def ratings_of(store: Store, rules: str, account_ids: Iterable[str]) -> dict[str, int]:
    """The rating that is shown for each. One who has none in this game is absent."""
    keys = {standing_key(player, rules): player for player in account_ids}
    return {keys[key]: standing.skill.rating for key, standing in (await _rows(store, keys))[1].items()}


async def career_of(store: Store, player: str) -> Career:
    standings, histories = ({rules: key(player, rules) for rules in GAMES} for key in (standing_key, history_key))
    _, rows = await _rows(store, [*standings.values(), *histories.values(), opponents_key(player)])
    return Career(
        {rules: rows[key] for rules, key in standings.items() if key in rows},
        {rules: points_of(rows[key], rows[standings[rules]]) for rules, key in histories.items() if key in rows},
        rows.get(opponents_key(player), []),
    )


async def head_to_head(store: Store, player: str, opponent: str) -> dict[str, Tally]:
    """By game, from the side of `player`."""
    key = pair_key(player, opponent)
    by_game: dict[str, Tally] = (await _rows(store, [key]))[1].get(key, {})
    return {rules: tally if player < opponent else tally.reversed() for rules, tally in by_game.items()}


async def changes_by(store: Store, index: int) -> list[Change] | None:
    """What the leaf of this index did, by seat. Empty if it did not count, and None until it has been folded."""
    folded, rows = await _rows(store, [match_key(index)])
    return rows.get(match_key(index), []) if index < folded else None


async def board_of(store: Store, rules: str, kind: Kind, now: int, limit: int) -> Board:
    prefixes = [board_prefix(rules, kind, week) for week in weeks_counted(now)]
    build, rows = await store.derived.first_under(RATINGS.name, prefixes, limit)
    best = sorted(rows, key=lambda key: key.rsplit("/", 2)[1:])[:limit]
    standings = {key.rpartition("/")[2]: RATINGS.decode(key, rows[key]) for key in best}
    return Board(build.folded, build.amendments, standings)


async def _rows(store: Store, keys: Collection[str]) -> tuple[int, dict[str, Any]]:
    """With the number of leaves that they follow from."""
    build, rows = await store.derived.served(RATINGS.name, keys)
    return build.folded, {key: RATINGS.decode(key, text) for key, text in rows.items()}
