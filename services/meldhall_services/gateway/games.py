"""The games as the API and the pages describe them."""

from functools import cache

from msgspec.structs import asdict

from meldhall.bots.house import distinct_bots
from meldhall.names.spelling import HouseBot
from meldhall.rules import games


class Description(games.Description, frozen=True):
    """`house_bots` are those that play this game each in its own way, the strongest first."""

    house_bots: tuple[HouseBot, ...] = ()


@cache
def described_games() -> tuple[Description, ...]:
    return tuple(Description(**asdict(game), house_bots=distinct_bots(game.name)) for game in games.catalogue())
