"""Cards and packs, and how people write them."""

from collections.abc import Iterable
from sys import intern

from meldhall.stream.refusal import Refusal

Card = str
Cards = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "cdhs"
JOKER: Card = "X"
PACK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)

_ORDER = {card: index for index, card in enumerate((*PACK, JOKER))}
_SIGNS = {"c": "c♣♧", "d": "d♦♢", "h": "h♥♡", "s": "s♠♤"}
_SPELLINGS = {
    spelling: card
    for card in PACK
    for rank in (("t", "10") if card[0] == "T" else (card[0].lower(),))
    for suit in _SIGNS[card[1]]
    for spelling in (rank + suit, suit + rank)
} | dict.fromkeys(("x", "joker", "🃏"), JOKER)
_UNNAMED = {f"{JOKER}={card}": JOKER for card in PACK}
_VARIATION_SELECTORS = {0xFE0E: None, 0xFE0F: None}  # what makes a suit sign an emoji


def parse_card(text: str) -> Card:
    if text in _ORDER:
        return text
    card = _SPELLINGS.get(text.lower().translate(_VARIATION_SELECTORS))
    if card is None:
        raise Refusal("bad_record", f"{quoted(text)} is not a card; write a rank and a suit, such as 5h or Ts")
    return card


def parse_cards(text: str) -> Cards:
    return tuple(map(parse_card, text.replace(",", " ").split()))


def parse_laid(text: str) -> Cards:
    """Cards that go on the table, among which a joker may be named for the card that it stands for: `X=7h`."""
    words = "=".join(map(str.strip, text.split("="))).replace(",", " ").split()
    return tuple([_parse_named(word) if "=" in word else parse_card(word) for word in words])


def _parse_named(text: str) -> Card:
    sides = [_SPELLINGS.get(side.lower().translate(_VARIATION_SELECTORS)) for side in text.split("=")]
    if len(sides) != 2 or sides[0] != JOKER or not sides[1] or sides[1] == JOKER:
        raise Refusal("bad_record", f"{quoted(text)} does not name a joker; write X and its card, such as X=7h")
    return joker_for(sides[1])


def joker_for(card: Card) -> Card:
    """How a move names a joker that stands for this card."""
    return f"{JOKER}={card}"


def unnamed(cards: Iterable[Card]) -> Cards:
    """The cards of a move as they are held."""
    return tuple([_UNNAMED.get(card, card) for card in cards])


def quoted(text: object) -> str:
    """Somebody's input, short and printable enough to repeat in a refusal."""
    shown = repr(text)
    return shown if len(shown) <= 40 else shown[:39] + "…"


def in_pack_order(cards: Iterable[Card]) -> Cards:
    """Twins come side by side."""
    return tuple(sorted(cards, key=_ORDER.__getitem__))


def interned(cards: Iterable[Card]) -> Cards:
    """The same cards, as strings that all tables share: copying a hand then touches far less memory."""
    return tuple(map(intern, cards))


def less(cards: Cards, gone: Iterable[Card]) -> Cards:
    """Takes away one copy for each card that is gone, and keeps the order of the rest."""
    rest = list(cards)
    for card in gone:
        rest.remove(card)
    return tuple(rest)


class Values:
    """What each card counts: its number, 10 for a court card, 15 for a joker, and for an ace what the game says.

    With `fives`, two to nine count 5.
    """

    def __init__(self, *, ace: int, fives: bool = False) -> None:
        by_rank = {rank: 10 if number >= 10 else 5 if fives else number for number, rank in enumerate(RANKS, 1)}
        by_rank |= {"A": ace, JOKER: 15}
        self.of_card = {card: by_rank[card[0]] for card in (*PACK, JOKER)}.__getitem__

    def of(self, cards: Iterable[Card]) -> int:
        return sum(map(self.of_card, cards))


ACE_LOW = Values(ace=1)
