"""The ratings as rows of the store, laid out so that every read is of a bounded number of them.

| key | row |
| --- | --- |
| `standing/PLAYER/RULES` | `Standing` |
| `history/PLAYER/RULES` | The `Point`s that are kept |
| `board/RULES/KIND/WEEK/ORDER` | The `Standing` again, for as long as it belongs there |
| `pair/PLAYER/PLAYER` | By game, the `Tally` of the one whose id sorts first |
| `opponents/PLAYER` | The most played, each with the player's `Tally` over all games |
| `match/INDEX` | By seat, the `Change` that the leaf of this index made |
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.json import Decoder, encode

from meldhall.ledger.leaves import Leaf
from meldhall.ledger.projections import Amending, LedgerProjection, Rows
from meldhall.ratings.boards import filed_under, order_of
from meldhall.ratings.history import Point, is_kept, up_to
from meldhall.ratings.model import START
from meldhall.ratings.results import STRUCK, Kind, Result, result_of, without_struck
from meldhall.ratings.standing import Standing, Tally, standings_after

MOST_OPPONENTS = 10


class Change(NamedTuple):
    player: str
    before: int
    after: int
    provisional: bool


Opponents = list[tuple[str, Tally]]

_POINTS = Decoder(list[Point])
_DECODERS: dict[str, Decoder[Any]] = {
    "standing": Decoder(Standing),
    "history": Decoder(Raw),  # it is long, and seldom needed
    "board": Decoder(Standing),
    "pair": Decoder(dict[str, Tally]),
    "opponents": Decoder(Opponents),
    "match": Decoder(list[Change]),
}


def standing_key(player: str, rules: str) -> str:
    return f"standing/{player}/{rules}"


def history_key(player: str, rules: str) -> str:
    return f"history/{player}/{rules}"


def board_prefix(rules: str, kind: Kind, week: int) -> str:
    return f"board/{rules}/{kind}/{week}/"


def pair_key(one: str, other: str) -> str:
    return f"pair/{min(one, other)}/{max(one, other)}"


def opponents_key(player: str) -> str:
    return f"opponents/{player}"


def match_key(index: int) -> str:
    return f"match/{index:012}"


def points_of(history: Raw | None, standing: Standing) -> list[Point]:
    return up_to(_POINTS.decode(history) if history else [], standing)


def _decode(key: str, text: str) -> Any:
    return _DECODERS[key.partition("/")[0]].decode(text)


def _reads(leaf: Leaf) -> Iterator[str]:
    if result := result_of(leaf):
        players = result.players()
        for player in players:
            yield from (standing_key(player, result.rules), history_key(player, result.rules), opponents_key(player))
        yield from (pair_key(*pair) for pair in combinations(players, 2))


def _apply(rows: Rows, index: int, leaf: Leaf) -> None:
    if not (result := result_of(leaf)):
        return
    rules = result.rules
    before = {player: row for player in result.players() if (row := rows.get(standing_key(player, rules)))}
    after = standings_after(result, before)
    changes = {}
    for player, new in after.items():
        old = before.get(player)
        rows[standing_key(player, rules)] = new
        if old:
            _file(rows, rules, player, old, None)
        _file(rows, rules, player, new, new)
        if is_kept(new):
            history = history_key(player, rules)
            rows[history] = Raw(encode(points_of(rows.get(history), new)))
        changes[player] = Change(player, old.skill.rating if old else START, new.skill.rating, new.provisional)
    rows[match_key(index)] = [changes[seat.player] for seat in result.seats]
    _count_pairs(rows, result)


def _file(rows: Rows, rules: str, player: str, standing: Standing, row: Standing | None) -> None:
    if (week := filed_under(standing)) is not None:
        rows[board_prefix(rules, standing.kind, week) + order_of(player, standing)] = row


def _count_pairs(rows: Rows, result: Result) -> None:
    for one, other in combinations(sorted(result.players().values()), 2):
        by_game = rows.setdefault(pair_key(one.player, other.player), {})
        by_game[result.rules] = by_game.get(result.rules, Tally()).after(one.place, other.place)
        total = sum(by_game.values(), Tally())
        _note_opponent(rows, one.player, other.player, total)
        _note_opponent(rows, other.player, one.player, total.reversed())


def _note_opponent(rows: Rows, player: str, opponent: str, total: Tally) -> None:
    """Counts only grow, so nobody can come among the most played but the opponent of the moment."""
    known = dict(rows.get(opponents_key(player), ())) | {opponent: total}
    rows[opponents_key(player)] = sorted(known.items(), key=lambda each: (-each[1].games, each[0]))[:MOST_OPPONENTS]


RATINGS = LedgerProjection("ratings", 1, _reads, _apply, _decode, Amending(STRUCK, without_struck))
