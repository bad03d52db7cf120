"""What a game allows and what it calls things, so that a viewer never has to work out which game it is.

Every view carries these, so a field at its default is left out of the JSON.
"""

from typing import Literal

from msgspec import Struct


class DeclarationRules(Struct, frozen=True, gc=False, omit_defaults=True):
    """A valid declaration has at least `runs` runs, of which `pure_runs` have no wild card standing in."""

    runs: int
    pure_runs: int
    wrong_cost: int
    long_sets: bool = False  # a set may have more than four cards, the others wild


class BettingRules(Struct, frozen=True, gc=False):
    """The house plays on a count of `qualifying` or less. A bonus bet wins on `bonus_count` or less."""

    min_bet: int
    max_bet: int
    qualifying: int
    bonus_count: int
    best_bonus_odds: int


class Traits(Struct, frozen=True, gc=False, omit_defaults=True):
    """What the game allows, with these options, and what it calls things. A field at its default is left out."""

    target: int | None = None  # the total that ends the match
    out_at: int | None = None  # the total that puts a player out of it
    hands: int | None = None  # the most hands, unless that is only a backstop to one of those totals
    lowest_wins: bool = False
    count_name: Literal["deadwood", "count"] = "deadwood"  # for the worth of the cards outside melds
    ace_count: int = 1  # what an ace outside a meld counts
    aces_high: bool = False  # an ace may follow a king, as well as come before a two
    joker_names: str | None = None  # the rank that is wild when the card turned up to name it is a joker
    jokers: bool = False  # melds on the table may hold jokers, beside two natural cards
    no_stock: bool = False  # nobody draws, takes or discards
    knocking: bool = False
    declaring: DeclarationRules | None = None
    betting: BettingRules | None = None  # against the house
