"""Who plays whom in an arena, from which seats and on which deals."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from random import Random
from typing import NamedTuple

from msgspec import Struct

from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.rules.ruleset import Game
from meldhall.stream.refusal import Refusal

MOST_BOTS = 16
MOST_MATCHES = 1_000_000  # of all groups together


class Fixture(NamedTuple):
    """One match. `deals` numbers its set of deals from 0, and `bots` are by seat, as places in the plan's list."""

    deals: int
    bots: tuple[int, ...]


class Plan(Struct, frozen=True):
    """Every group of `seats` bots plays the same `sets` of deals, each set once with each bot in each seat."""

    rules: str
    options: dict[str, int | bool | str]
    bots: tuple[str, ...]
    seats: int
    sets: int
    seed: int

    @property
    def game(self) -> Game:
        return game(self.rules, self.options)

    @property
    def matches(self) -> int:
        return comb(len(self.bots), self.seats) * self.sets * self.seats

    @property
    def names(self) -> list[str]:
        """A bot that is named twice is told apart by a number."""
        counts = [self.bots[: place + 1].count(bot) for place, bot in enumerate(self.bots)]
        return [f"{bot} ({count})" if count > 1 else bot for bot, count in zip(self.bots, counts, strict=True)]

    def fixtures(self) -> Iterator[Fixture]:
        for deals in range(self.sets):
            for group in combinations(range(len(self.bots)), self.seats):
                # Moving round the table keeps each bot's neighbours, so those change from set to set.
                order = tuple(Random(f"seats {self.seed} {deals}").sample(group, self.seats))
                yield from (Fixture(deals, order[turn:] + order[:turn]) for turn in range(self.seats))

    def seed_of(self, fixture: Fixture) -> str:
        return f"arena {self.seed} {fixture.deals}"


def planned(rules: Game, bots: tuple[str, ...], seats: int, matches: int, seed: int) -> Plan:
    """`matches` are for each group, and are rounded up to whole sets."""
    rules.require_playable()
    start(rules, seats)
    if not seats <= len(bots) <= MOST_BOTS:
        raise Refusal("bad_players", f"Name {seats} to {MOST_BOTS} bots for tables of {seats}, not {len(bots)}")
    plan = Plan(rules.name, dict(rules.options), bots, seats, -(-matches // seats), seed)
    if plan.matches > MOST_MATCHES:
        raise Refusal("bad_setting", f"That makes {plan.matches:,} matches, and an arena plays up to {MOST_MATCHES:,}")
    return plan
