"""The turn that every game with a pile shares: draw or take, then discard."""

from abc import abstractmethod
from collections.abc import Iterable
from sys import intern
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from meldhall.rules.board import Board, Score, Spot
from meldhall.rules.cards import ACE_LOW, JOKER, PACK, Card, Cards, less
from meldhall.rules.moves import Discard, Draw, Move, Take
from meldhall.rules.notation import write_move
from meldhall.rules.plays import Discarded, Drew, Play, Seat, Took
from meldhall.rules.ruleset import Deal, Game, Hand, Layout, Seats, left_of, with_item
from meldhall.stream.refusal import Refusal

_DISCARDS = {card: Discard(card) for card in (*PACK, JOKER)}
_NOT_DEALT = Spot(0, "not_dealt")


class PileHand(Hand, frozen=True, kw_only=True):
    standing: Seats  # those who still take turns
    discards: int = 0
    drawn: Card | None = None  # in this turn, as are the next two
    taken: Card | None = None
    had_twin: bool = False

    @property
    def cards(self) -> Cards:
        """Those of the seat to move."""
        return self.held[self.to_move]

    @property
    def barred(self) -> Card | None:
        """The card that may not be thrown back."""
        return None if self.had_twin or len(self.cards) == 1 else self.taken


H = TypeVar("H", bound=PileHand)


def require_held(cards: Cards, named: Iterable[Card]) -> None:
    rest = list(cards)
    for card in named:
        if card not in rest:
            why = "is named more often than it is held" if card in cards else "is not in the hand"
            raise Refusal("card_not_held", f"{card} {why}")
        rest.remove(card)


def require_no_throw_back(hand: PileHand, card: Card | None) -> None:
    if card is not None and card == hand.barred:
        raise Refusal("throw_back", f"{card} was taken this turn and may not be discarded")


def turn_ended(hand: H) -> H:
    to_move = left_of(hand.to_move, hand.standing)
    return replace(hand, to_move=to_move, phase="draw", drawn=None, taken=None, had_twin=False)


class PileGame(Game, Generic[H]):
    moves: tuple[type[Move], ...] = (Draw, Take, Discard)

    @abstractmethod
    def cards_dealt(self, players: int) -> int: ...

    def due_to_deal(self, dealer: Seat, score: Score, players: int) -> Seat:
        """Who deals after this dealer's hand, whether or not that seat is still in the match."""
        return dealer + 1

    def dealer_after(self, last: tuple[Hand, Score] | None, first: Seat, seats: Seats) -> Seat:
        due = self.due_to_deal(last[0].dealer or 0, last[1], len(seats)) if last else first
        return left_of(due - 1, seats)

    def layout(self, dealer: Seat | None, seats: Seats, table_size: int) -> Layout:
        first = seats.index(left_of(dealer or 0, seats))
        up = len(seats) * self.cards_dealt(len(seats))
        hands = {seat: range((place - first) % len(seats), up, len(seats)) for place, seat in enumerate(seats)}
        return Layout(tuple(tuple(hands.get(seat, ())) for seat in range(table_size)), up, None, (), up + 1)

    def opening(self, deal: Deal) -> dict[str, Any]:
        """The fields that every kind of PileHand starts with."""
        return {
            "dealer": deal.dealer,
            "seats": deal.seats,
            "standing": deal.seats,
            "held": deal.held,
            "stock": deal.stock,
            "pile": (deal.cards[deal.layout.up or 0],),
            "to_move": left_of(deal.dealer or 0, deal.seats),
            "phase": "draw",
        }

    def judge(self, hand: H, move: Move) -> Play:
        if hand.phase == "play":
            if isinstance(move, Discard):
                require_held(hand.cards, (move.card,))
                require_no_throw_back(hand, move.card)
                return Discarded(seat=hand.to_move, card=move.card)
        elif hand.phase == "draw":
            if isinstance(move, Draw):
                return Drew(seat=hand.to_move)
            if move == Take():
                return Took(seat=hand.to_move, card=hand.pile[-1])
        raise self.out_of_place(hand, move)

    def out_of_place(self, hand: H, move: Move) -> Refusal:
        verb = write_move(move).split()[0]
        if not isinstance(move, self.moves):
            return Refusal("wrong_phase", f"{verb} is not a move of {self.title}")
        if isinstance(move, Take) and move != Take() and hand.phase != "play":
            return Refusal("wrong_phase", f"only the top card of the pile may be taken in {self.title}")
        return Refusal("wrong_phase", f"{verb} is not possible now: {self.awaited(hand)}")

    def awaited(self, hand: H) -> str:
        """What the seat to move should be doing, in words."""
        return "a turn starts with a draw or a take" if hand.phase == "draw" else "this turn has had its draw or take"

    def played(self, hand: H, play: Play) -> H:
        seat = play.seat
        cards = hand.held[seat]
        if type(play) is Discarded:
            held = with_item(hand.held, seat, less(cards, (play.card,)))
            pile = (*hand.pile, intern(play.card))
            return turn_ended(replace(hand, held=held, pile=pile, discards=hand.discards + 1))
        card = play.card if type(play) is Took else hand.stock[0]
        held = with_item(hand.held, seat, (*cards, card))
        if type(play) is Took:
            return replace(hand, held=held, phase="play", pile=hand.pile[:-1], taken=card, had_twin=card in cards)
        return replace(hand, held=held, phase="play", stock=hand.stock[1:], drawn=card)

    def legal(self, hand: H) -> list[Move]:
        if hand.phase == "draw":
            return [Draw(), Take()]
        barred = hand.barred
        return [_DISCARDS[card] for card in dict.fromkeys(hand.cards) if card != barred]

    def least_move(self, hand: H) -> Move:
        if hand.phase == "draw":
            return Draw()
        if hand.drawn is not None and hand.drawn in hand.cards:
            return Discard(hand.drawn)
        # The player made half a turn, so spoil as little as may be: the highest card that is in no meld.
        loose = self.arrangement(hand, hand.cards).deadwood
        allowed = [card for card in hand.cards if card != hand.barred]
        return Discard(max(allowed, key=lambda card: (card in loose, self.cost(hand, card))))

    def cost(self, hand: H, card: Card) -> int:
        """What it counts to be left with this card."""
        return ACE_LOW.of_card(card)

    def board(self, hand: H) -> Board:
        spots = [self.spot(hand, seat) if seat in hand.seats else _NOT_DEALT for seat in range(len(hand.held))]
        return Board(hand.phase, tuple(spots), hand.dealer, len(hand.stock), hand.pile, (), taken=hand.taken)

    def spot(self, hand: H, seat: Seat) -> Spot:
        return Spot(len(hand.held[seat]))
