"""What the games share in which melds go on the table during play, and anyone may lay off on them."""

from abc import abstractmethod

from msgspec import Struct
from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Line
from meldhall.rules.cards import Card, Cards, Values, less
from meldhall.rules.melds import as_meld, mask_of, melds_within, open_ends, require_melds
from meldhall.rules.moves import LayOff, Meld, Move
from meldhall.rules.plays import Groups, LaidOff, Melded, Play, Seat
from meldhall.rules.ruleset import Deal, with_item
from meldhall.rules.solver import arrange
from meldhall.rules.traits import Traits
from meldhall.rules.turns import PileGame, PileHand, require_held
from meldhall.stream.refusal import Refusal


class Laying(Struct, frozen=True, gc=False):
    """Cards that a seat put on the table, and the meld that they were then part of."""

    seat: Seat
    turn: int  # the number of discards before it
    cards: Cards
    meld: Cards

    @property
    def is_new_meld(self) -> bool:
        return self.cards == self.meld


class MeldingHand(PileHand, frozen=True, kw_only=True):
    melds: Groups = ()
    layings: tuple[Laying, ...] = ()

    @property
    def gone_out(self) -> Seat | None:
        for seat in self.seats:
            if not self.held[seat]:
                return seat
        return None


class MeldingGame(PileGame[MeldingHand]):
    moves = (*PileGame.moves, Meld, LayOff)

    @property
    @abstractmethod
    def aces_high(self) -> bool:
        """May an ace follow a king, as well as come before a two?"""

    @property
    @abstractmethod
    def values(self) -> Values:
        """What held cards count."""

    def dealt(self, deal: Deal) -> MeldingHand:
        return MeldingHand(**self.opening(deal))

    def judge(self, hand: MeldingHand, move: Move) -> Play:
        if hand.phase == "play" and isinstance(move, Meld | LayOff):
            require_held(hand.cards, cards_of(move))
            return self.judge_laying(hand, move)
        return super().judge(hand, move)

    def judge_laying(self, hand: MeldingHand, move: Meld | LayOff) -> Melded | LaidOff:
        """For cards that the player is known to have."""
        if isinstance(move, Meld):
            if not move.melds:
                raise Refusal("not_a_meld", "no meld is named")
            return Melded(seat=hand.to_move, melds=require_melds(move.melds, self.aces_high))
        on, longer = self._lengthened(hand.melds, move)
        return LaidOff(seat=hand.to_move, cards=tuple(card for card in longer if card in move.cards), on=on)

    def _lengthened(self, melds: Groups, move: LayOff) -> tuple[int, Cards]:
        """The number of the meld that a lay-off is for, and that meld with the cards added."""
        if move.on is not None and not 1 <= move.on <= len(melds):
            raise Refusal("no_such_meld", f"there is no meld {move.on}: the table has {len(melds) or 'none'}")
        numbers = range(1, len(melds) + 1) if move.on is None else (move.on,)
        fits = [(on, longer) for on in numbers if (longer := as_meld(melds[on - 1] + move.cards, self.aces_high))]
        named = " ".join(move.cards)
        if not fits or not move.cards:
            where = "any meld on the table" if move.on is None else f"meld {move.on}, {' '.join(melds[move.on - 1])}"
            raise Refusal("does_not_fit", f"{named} does not fit {where}")
        if len(fits) > 1:
            which = " and ".join(str(on) for on, _ in fits)
            raise Refusal("ambiguous_meld", f"{named} fits melds {which}; say which, as in 'on {fits[0][0]}'")
        return fits[0]

    def played(self, hand: MeldingHand, play: Play) -> MeldingHand:
        seat = play.seat
        if type(play) is Melded:
            melds = hand.melds + play.melds
            layings = tuple([Laying(seat, hand.discards, meld, meld) for meld in play.melds])
        elif type(play) is LaidOff:
            longer = hand.melds[play.on - 1] + play.cards
            longer = as_meld(longer, self.aces_high) or longer
            melds = with_item(hand.melds, play.on - 1, longer)
            layings = (Laying(seat, hand.discards, play.cards, longer),)
        else:
            return PileGame.played(self, hand, play)
        cards = less(hand.held[seat] + play.took, [card for laying in layings for card in laying.cards])
        held, pile = with_item(hand.held, seat, cards), hand.pile[: len(hand.pile) - len(play.took)]
        return replace(hand, held=held, pile=pile, melds=melds, layings=hand.layings + layings, phase="play")

    def legal(self, hand: MeldingHand) -> list[Move]:
        moves = super().legal(hand)
        return [*self.legal_layings(hand), *moves] if hand.phase == "play" else moves

    def legal_layings(self, hand: MeldingHand) -> list[Meld | LayOff]:
        """Each meld and each card that can be laid off, singly: longer moves are these one after another."""
        cards, aces_high = hand.cards, self.aces_high
        moves: list[Meld | LayOff] = [Meld((shape.cards,)) for shape in melds_within(mask_of(cards), aces_high)]
        for on, meld in enumerate(hand.melds, 1):
            for card in open_ends(meld, aces_high):
                if card in cards:
                    moves.append(LayOff((card,), on))
        return moves

    def cost(self, hand: MeldingHand, card: Card) -> int:
        return self.values.of_card(card)

    def own_traits(self) -> Traits:
        return Traits(ace_count=self.values.of_card("As"), aces_high=self.aces_high)

    def board(self, hand: MeldingHand) -> Board:
        return replace(super().board(hand), melds=hand.melds)

    def arrangement(self, hand: MeldingHand, cards: Cards) -> Arrangement:
        return arrange(cards, self.values, self.aces_high)

    def line(self, hand: MeldingHand, seat: Seat, terms: tuple[tuple[str, int], ...]) -> Line:
        own = [laying for laying in hand.layings if laying.seat == seat]
        melds = tuple(laying.cards for laying in own if laying.is_new_meld)
        laid_off = tuple(card for laying in own if not laying.is_new_meld for card in laying.cards)
        return Line(seat, melds, laid_off, hand.held[seat], self.values.of(hand.held[seat]), terms)


def cards_of(move: Meld | LayOff) -> Cards:
    return move.cards if isinstance(move, LayOff) else tuple([card for meld in move.melds for card in meld])
