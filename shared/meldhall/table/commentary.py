"""What a caster would say of a position with all cards face up.

It is made from the position alone, and never looks at the stock: what is there is the pack less all the other cards.
So it cannot tell how a hand goes on. It does tell what is in every hand, so only a broadcast may carry it.
"""

from collections import Counter
from itertools import chain

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from meldhall.rules.cards import Card, Cards, in_pack_order, less
from meldhall.rules.gin import WALL, Gin, GinHand
from meldhall.rules.match import Match
from meldhall.rules.melding import MeldingGame, MeldingHand
from meldhall.rules.moves import Take
from meldhall.rules.plays import Knocked, Seat
from meldhall.table.outs import gin_outs, laying_outs, likely_discard
from meldhall.table.state import Table


class Outs(Struct, frozen=True, gc=False):
    """A seat's outs by where they lie, each list in the order of a new pack.

    `held` are in other hands. Those in `pile` can be taken from it, and those that are `dead` cannot be had. In gin,
    `knock` and `gin` repeat the outs that would allow one.
    """

    stock: Cards
    held: Cards
    pile: Cards
    dead: Cards
    knock: Cards = ()
    gin: Cards = ()


class Undercut(Struct, frozen=True, gc=False):
    """If `seat` knocked with `count`, the defender would get down to `against` and score `points`."""

    seat: Seat
    count: int
    against: int
    points: int


class Commentary(Struct, frozen=True, gc=False):
    """`outs` and `win` are by seat. `win` is the chance of the match between equal players, in gin."""

    outs: tuple[Outs, ...] | UnsetType = UNSET
    undercuts: tuple[Undercut, ...] | UnsetType = UNSET
    win: tuple[float, ...] | UnsetType = UNSET


def has_win_chance(table: Table) -> bool:
    match = table.match
    is_open = match.stage != "over" and not table.ended and not any(match.departures)
    return isinstance(match.game, Gin) and match.hands > 0 and is_open


def commentary(table: Table, with_engine: bool) -> Commentary | UnsetType:
    """Without the engine there is no chance of winning, and Numba is not imported."""
    match, said = table.match, Commentary()
    game, hand = match.game, match.hand
    if table.stage == "move" and isinstance(game, Gin) and isinstance(hand, GinHand):
        said = _of_gin(match, game, hand)
    elif table.stage == "move" and isinstance(game, MeldingGame) and isinstance(hand, MeldingHand):
        wanted = [laying_outs(cards, hand.melds, game.aces_high) if cards else () for cards in hand.held]
        said = Commentary(tuple(_placed(match, hand, seat, cards) for seat, cards in enumerate(wanted)))
    if with_engine and has_win_chance(table):
        from meldhall.engine.outlook import outlook

        win = round(outlook(match, table.plays).win, 3)
        said = replace(said, win=(win, round(1 - win, 3)))
    return UNSET if said == Commentary() else said


def _of_gin(match: Match, game: Gin, hand: GinHand) -> Commentary:
    """A seat in mid-turn is taken to keep its best ten."""
    kept = [
        in_pack_order(less(cards, [likely_discard(cards, hand.barred)]) if len(cards) > 10 else cards)
        for cards in hand.held
    ]
    outs, undercuts = [], []
    for seat, ten in enumerate(kept):
        wanted = gin_outs(ten, hand.limit)
        placed = _placed(match, hand, seat, wanted.cards)
        if len(hand.stock) <= WALL:
            placed = replace(placed, stock=(), dead=in_pack_order(placed.dead + placed.stock))
        elsewhere = set(wanted.cards).difference(hand.held[seat]).__contains__
        knock, gin = (tuple(filter(elsewhere, cards)) for cards in (wanted.knock, wanted.gin))
        outs.append(replace(placed, knock=knock, gin=gin))
        best = game.arrangement(hand, ten)
        if 0 < best.count <= hand.limit:
            score = game.score(replace(hand, held=tuple(kept), knock=Knocked(seat=seat, card=None, melds=best.melds)))
            if score.outcome == "undercut":
                undercuts.append(Undercut(seat, best.count, score.sheet[1 - seat].count, score.points[1 - seat]))
    return Commentary(tuple(outs), tuple(undercuts))


def _placed(match: Match, hand: GinHand | MeldingHand, seat: Seat, wanted: Cards) -> Outs:
    laid = chain(*hand.melds) if isinstance(hand, MeldingHand) else ()
    stock = Counter(match.game.pack(len(hand.seats))) - Counter(chain(*hand.held, hand.pile, laid))
    others = chain(*(cards for other, cards in enumerate(hand.held) if other != seat))
    buried = len(hand.pile) - _reach(match, hand, seat)
    places = stock.elements(), others, hand.pile[buried:], hand.pile[:buried]
    is_wanted = set[Card](wanted).__contains__
    return Outs(*(in_pack_order(filter(is_wanted, cards)) for cards in places))


def _reach(match: Match, hand: GinHand | MeldingHand, seat: Seat) -> int:
    """How many cards of the pile this seat may yet take. A top card that it cannot take now will be gone or covered."""
    board = match.board()
    if board and board.spread:
        return len(hand.pile)
    return int((hand.phase == "offer" and seat == hand.dealer) or Take() in match.legal(seat))
