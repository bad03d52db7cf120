"""Cards and packs."""

Card = str
Cards = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "cdhs"
JOKER: Card = "X"
PACK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)
