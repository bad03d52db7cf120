"""A game record as a value: who played what game, and all that happened in it."""

from msgspec import Struct

from meldhall.rules.cards import Cards
from meldhall.rules.plays import Play, Seat
from meldhall.rules.ruleset import Game

UNNAMED_VERSION = 1  # of the rules, in a record that names none: it must mean the same in every release


class Deal(Struct, frozen=True):
    dealer: Seat | None
    cards: Cards  # the whole pack, top first


class Reshuffle(Struct, frozen=True):
    cards: Cards  # the whole new stock, top first


class Note(Struct, frozen=True):
    """A comment. It is written, and passed over in reading."""

    text: str


Step = Deal | Reshuffle | Play | Note


class Record(Struct, frozen=True):
    """Scores are no steps: they follow from the plays. Nor can a record say a director's ruling, except in a note."""

    game: Game
    players: tuple[str, ...]
    dealer: Seat | None = None  # the first; None is the last player, or nobody in a game without a dealer
    scores: tuple[int, ...] | None = None  # before the first hand; None is the game's own start
    steps: tuple[Step, ...] = ()
