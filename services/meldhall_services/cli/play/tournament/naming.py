"""Which player a director means by what they type."""

import unicodedata
from collections.abc import Sequence

from meldhall.names.likeness import TakenNames
from meldhall.names.spelling import name_key
from meldhall.stream.refusal import Refusal
from meldhall.tournament.views.overview import PlayerView
from meldhall_services.cli.play.tournament.show import some_of


def player_named(everyone: Sequence[PlayerView], text: str) -> PlayerView:
    """By number, by name, by whole words of one, by any part or by its look: the first of these that fits anybody."""
    key = name_key(text)
    part = "" if key.isdecimal() else _unaccented(text)
    found = (
        [each for each in everyone if str(each.player) == key]
        or [each for each in everyone if name_key(each.name) == key]
        or [each for each in everyone if part and f" {part} " in f" {_unaccented(each.name)} "]
        or [each for each in everyone if part and part in _unaccented(each.name)]
        or _looking_like(everyone, text)
    )
    if not found:
        raise Refusal("unknown_player", f"No player is called {text!r} or has that number")
    if len(found) > 1:
        named = some_of([f"{each.name} ({each.player})" for each in found])
        raise Refusal("unknown_player", f"{text!r} fits {len(found):,} players: {named}")
    return found[0]


def _looking_like(everyone: Sequence[PlayerView], text: str) -> list[PlayerView]:
    """A name with a Cyrillic letter in it is typed as it looks."""
    typed = TakenNames[bool]()
    typed.add(text, True)
    return [each for each in everyone if typed.like(each.name)]


def _unaccented(name: str) -> str:
    """As typed at a terminal. Commas go too, so that "Lee" is a whole word of "Lee, Ann"."""
    letters = unicodedata.normalize("NFD", name_key(name.replace(",", " ").replace("’", "'")))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
