"""A move is what a player asks for. The referee answers it with a play or a refusal."""

from msgspec import Struct

from meldhall.rules.cards import JOKER, Card, Cards, unnamed
from meldhall.rules.plays import Groups


class Draw(Struct, frozen=True, gc=False):
    pass


class Meld(Struct, frozen=True, gc=False):
    """Here and in a lay-off, a joker may be named, as in `X=7h`."""

    melds: Groups


class LayOff(Struct, frozen=True, gc=False):
    """`on` counts melds from 1, and may be left out when just one fits."""

    cards: Cards
    on: int | None = None


class Swap(Struct, frozen=True, gc=False):
    """The card takes the place of a joker. `on` is as in a lay-off."""

    card: Card
    on: int | None = None


class Take(Struct, frozen=True, gc=False):
    """The top card of the pile, or the top `depth` cards together with a `play` of the deepest."""

    depth: int = 1
    play: Meld | LayOff | None = None


class Discard(Struct, frozen=True, gc=False):
    card: Card


class Pass(Struct, frozen=True, gc=False):
    pass


class Knock(Struct, frozen=True, gc=False):
    """Without a card it is big gin; without melds the referee finds them."""

    card: Card | None
    melds: Groups = ()


class Declare(Struct, frozen=True, gc=False):
    """Without groups the referee looks for them."""

    card: Card
    groups: Groups = ()


class Drop(Struct, frozen=True, gc=False):
    pass


class Bet(Struct, frozen=True, gc=False):
    ante: int
    bonus: int = 0


class Raise(Struct, frozen=True, gc=False):
    pass


class Fold(Struct, frozen=True, gc=False):
    pass


class Resign(Struct, frozen=True, gc=False):
    pass


Move = Draw | Take | Discard | Meld | LayOff | Swap | Pass | Knock | Declare | Drop | Bet | Raise | Fold | Resign


def may_become(move: Move, played: Move) -> bool:
    """Whether they agree in all that the move names. The referee orders the cards, and finds what was left unnamed."""
    match move, played:
        case Take(depth, laying), Take(taken, laid) if laying and laid:
            return depth == taken and may_become(laying, laid)
        case Meld(), Meld():
            in_turn = len(move.melds) == len(played.melds) and all(map(_may_lie_as, move.melds, played.melds))
            return in_turn or _unordered(move.melds) == _unordered(played.melds)
        case LayOff(), LayOff():
            return _may_lie_as(move.cards, played.cards) and move.on in (None, played.on)
        case Swap(), Swap():
            return move.card == played.card and move.on in (None, played.on)
        case Knock(), Knock():
            return move.card == played.card and _unordered(move.melds) in ([], _unordered(played.melds))
        case Declare(), Declare():
            return move.card == played.card and move.groups in ((), played.groups)
    return move == played


def _may_lie_as(asked: Cards, laid: Cards) -> bool:
    """A joker keeps the name that it was given, unless it lies in a set, where it has none."""
    names = [card for card in asked if card not in laid and card != JOKER]
    is_set = JOKER in laid and len({card[-2:-1] for card in (*laid, *names) if card != JOKER}) == 1
    return (not names or is_set) and sorted(unnamed(asked)) == sorted(unnamed(laid))


def _unordered(groups: Groups) -> list[list[str]]:
    return sorted(map(sorted, groups))
