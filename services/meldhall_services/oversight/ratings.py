"""Recomputing a server's ratings from its signed ledger, and holding its leaderboards against them."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple, get_args
from urllib.parse import urlencode

from msgspec import Struct, json

from meldhall.audit.streams import Trust
from meldhall.client.server import Server, in_path
from meldhall.ledger.checkpoints import Checkpoint
from meldhall.ledger.leaves import Leaf
from meldhall.ratings.recomputed import Recomputed
from meldhall.ratings.results import STRUCK, Kind
from meldhall.ratings.standing import Standing
from meldhall.rules.games import GAMES
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall_services.oversight.copy import LedgerCopy
from meldhall_services.oversight.monitor import Monitor, Tell

BOARD_LENGTH = 100
ASKED_AT_ONCE = 8
MOST_SKEW = 86_400_000  # ms between a board's time and this machine's, past which it is remarked on


class Place(Struct, frozen=True):
    rank: int
    id: str
    score: int
    rating: int
    deviation: int
    provisional: bool
    games: int
    wins: int
    draws: int
    losses: int


class _Named(Place, frozen=True):
    handle: str


class _Profile(Struct):
    handle: str


class ServedBoard(Struct, frozen=True):
    rules: str
    kind: Kind
    items: list[_Named]
    left_off: list[str]
    origin: str
    size: int
    strikes: int
    at: int

    @property
    def title(self) -> str:
        return f"The {self.rules} leaderboard of {self.kind}"


class Checked(NamedTuple):
    """`ratings` follow from all the leaves of the checkpoint. `handles` are the server's word, for those on a board."""

    checkpoint: Checkpoint
    ratings: Recomputed
    strikes: int
    handles: dict[str, str]
    differences: list[str]


async def check_ratings(server: Server, copy: LedgerCopy, trust: Trust, tell: Tell) -> Checked:
    """Each board is compared at the size, the strikes and the time that it names, so play may go on meanwhile."""
    monitor = Monitor(server, copy, trust, tell)
    await monitor.catch_up()  # the long part, so that the boards are fresh when they are compared
    boards = await _boards(server)
    checkpoint = await monitor.catch_up()
    if any(board.origin != checkpoint.origin for board in boards):
        raise Refusal("new_era", "The ledger has just begun a new era; run this again")
    strikes = [(index, leaf) for index, leaf in _leaves(copy, STRUCK) if leaf.get("type") == STRUCK]
    differences: list[str] = []
    possible = []
    for board in boards:
        if 0 <= board.size <= checkpoint.size and 0 <= board.strikes <= len(strikes):
            possible.append(board)
        else:
            differences.append(f"{board.title} claims leaves or strikes that the ledger does not have")
    for count in sorted({len(strikes), *(board.strikes for board in possible)}):  # the last has every strike
        ratings, leaves, size = Recomputed(leaf for _, leaf in strikes[:count]), _leaves(copy), 0
        for board in sorted((board for board in possible if board.strikes == count), key=lambda board: board.size):
            for _, leaf in islice(leaves, board.size - size):
                ratings.add(leaf)
            size = board.size
            differences += _differences(board, ratings)
        for _, leaf in leaves if count == len(strikes) else ():
            ratings.add(leaf)
    _remark(possible, checkpoint.size, [index for index, _ in strikes], tell)
    handles = {item.id: item.handle for board in boards for item in board.items}
    return Checked(checkpoint, ratings, len(strikes), handles, differences)


async def handles_of(server: Server, players: Collection[str]) -> dict[str, str]:
    """From their profiles. A house bot has none, and is left out."""
    handles, left = {}, iter(players)

    async def ask() -> None:
        for player in left:
            with suppress(Refusal):
                handles[player] = (await server.get(f"/players/{in_path(player)}", _Profile)).handle

    await asyncio.gather(*(ask() for _ in range(ASKED_AT_ONCE)))
    return handles


async def _boards(server: Server) -> list[ServedBoard]:
    boards = []
    for rules in (name for name, game in GAMES.items() if game.has_ratings):
        for kind in get_args(Kind):
            query = urlencode({"kind": kind, "limit": BOARD_LENGTH})
            boards.append(board := await server.get(f"/leaderboards/{rules}?{query}", ServedBoard))
            if (board.rules, board.kind) != (rules, kind):
                raise Refusal("bad_answer", f"Asked for the {rules} leaderboard of {kind}, the server gave another")
    return boards


def _leaves(copy: LedgerCopy, holding: str = "") -> Iterator[tuple[int, Leaf]]:
    return ((index, json.decode(leaf)) for index, leaf in copy.leaves(holding))


def _differences(board: ServedBoard, ratings: Recomputed) -> list[str]:
    """Only the first, since one player too many or too few moves all below."""
    left_off = set(board.left_off)
    placed = [each for each in ratings.board(board.rules, board.kind, board.at) if each[0] not in left_off]
    right = [_place(rank, *each) for rank, each in enumerate(placed[:BOARD_LENGTH], 1)]
    for rank, (given, wanted) in enumerate(zip_longest(board.items, right), 1):
        if not given or not wanted or given.id != wanted.id:
            theirs, ours = (each.id if each else "nobody" for each in (given, wanted))
            return [f"{board.title} has {theirs} in place {rank}, where the ledger gives {ours}"]
        for name in Place.__struct_fields__:
            if (shown := getattr(given, name)) != (true := getattr(wanted, name)):
                return [f"{board.title} gives {given.id} the {name} {shown}, where the ledger gives {true}"]
    return []


def _place(rank: int, player: str, standing: Standing) -> Place:
    skill, tally = standing.skill, standing.tally
    rated = standing.score.rating, skill.rating, skill.deviation, standing.provisional
    return Place(rank, player, *rated, tally.games, tally.wins, tally.draws, tally.losses)


def _remark(boards: Sequence[ServedBoard], size: int, strikes: Sequence[int], tell: Tell) -> None:
    """What the server may say of its boards with honest cause, but a reader should know."""
    if boards and (least := min(board.size for board in boards)) < size:
        tell("note", f"The leaderboards stood at {least:,} of the {size:,} leaves, and were compared as of then")
    if boards and (heeded := min(board.strikes for board in boards)) < len(strikes):
        waiting = f"The leaderboards do not heed the strike in leaf {strikes[heeded]:,} yet"
        tell("warning", f"{waiting}, and were compared without it. They should once the server has refolded")
    if any(abs(board.at - wall_clock()) > MOST_SKEW for board in boards):
        tell("warning", "The leaderboards' time is over a day from this machine's, and it decides who has lapsed")
    if left_off := sorted({player for board in boards for player in board.left_off}):
        tell("note", f"Left off by the server as closed, suspended or erased: {', '.join(left_off)}")
