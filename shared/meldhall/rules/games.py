"""The list of games."""

from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct

from meldhall.rules.basic import Basic
from meldhall.rules.cards import quoted
from meldhall.rules.five_hundred import FiveHundred
from meldhall.rules.gin import Gin
from meldhall.rules.indian import Indian
from meldhall.rules.options import Option, Preset, Value
from meldhall.rules.ruleset import Game
from meldhall.rules.vegas import Vegas
from meldhall.stream.refusal import Refusal

# Stored games are judged by the version that they name, so a new version goes after the old one, which stays.
_RELEASED: tuple[type[Game], ...] = (
    Basic,
    FiveHundred,
    Vegas,
    Gin,
    Indian,
)

GAMES: Mapping[str, type[Game]] = MappingProxyType({rules.name: rules for rules in _RELEASED})


class Description(Struct, frozen=True):
    name: str
    title: str
    summary: str
    version: int
    min_players: int
    max_players: int
    options: tuple[Option, ...]
    has_ratings: bool = True
    presets: tuple[Preset, ...] = ()


def game(name: str, options: Mapping[str, object] = MappingProxyType({}), version: int | None = None) -> Game:
    """Options that are left out have their defaults, and the version is the newest unless one is named."""
    newest = _newest(name)
    if version is None:
        return newest(options)
    versions = {rules.version: rules for rules in _RELEASED if rules.name == name}
    if version not in versions:
        known = ", ".join(map(str, versions))
        raise Refusal("unknown_version", f"this program has no version {version} of {name}; it has {known}")
    return versions[version](options)


def options_from_text(name: str, texts: Mapping[str, str]) -> dict[str, Value]:
    """Options as people type them, in any letter case."""
    rules = _newest(name)
    return {key.lower(): rules.option(key.lower()).from_text(text) for key, text in texts.items()}


def catalogue() -> tuple[Description, ...]:
    return tuple(
        Description(
            name,
            of.title,
            of.summary,
            of.version,
            of.min_players,
            of.max_players,
            of.offered(),
            of.has_ratings,
            of.presets,
        )
        for name, of in GAMES.items()
    )


def _newest(name: str) -> type[Game]:
    if name not in GAMES:
        raise Refusal("unknown_rules", f"there is no game {quoted(name)}; the games are {', '.join(GAMES)}")
    return GAMES[name]
