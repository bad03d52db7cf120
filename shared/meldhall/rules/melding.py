"""What the games share in which melds go on the table during play, and anyone may lay off on them."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from meldhall.log.features import HOUSE_RULES
from meldhall.rules.board import Arrangement, Board, Line, Terms
from meldhall.rules.cards import JOKER, PACK, Card, Cards, Values, less, unnamed
from meldhall.rules.joker_solver import arrange_with_jokers
from meldhall.rules.jokers import (
    joker_ends,
    named,
    named_lay_off,
    only_reading,
    pairs_within,
    readings,
    require_joker_melds,
    swapped,
    swaps,
)
from meldhall.rules.melds import as_meld, mask_of, melds_within, open_ends, require_melds
from meldhall.rules.moves import Discard, LayOff, Meld, Move, Swap
from meldhall.rules.options import Setting, choice, switch
from meldhall.rules.plays import Groups, LaidOff, Melded, Play, Seat, Swapped
from meldhall.rules.ruleset import Deal, with_item
from meldhall.rules.solver import arrange
from meldhall.rules.traits import Traits
from meldhall.rules.turns import PileGame, PileHand, require_held
from meldhall.stream.refusal import Refusal

FIVES = Values(ace=15, fives=True)
LEAST_STOCK = 10  # after a deal of a chosen size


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


def last_discard_choice(feature: str | None = None) -> Setting[str]:
    explanation = "required: the last card must be discarded, not played."
    return choice(("optional", "required"), explanation, feature).told("You can go out only by discarding.")


def values_choice(told: str) -> Setting[str]:
    explanation = "pips: a card counts its number. fives: two to nine count 5, ten to king 10, and an ace 15."
    return choice(("pips", "fives"), explanation, HOUSE_RULES).told(told)


class MeldingGame(PileGame[MeldingHand]):
    moves = (*PileGame.moves, Meld, LayOff, Swap)

    last_discard: Setting[str]  # each game declares it, since only some had it in the first release
    jokers = choice(
        (0, 1, 2), "How many jokers each pack has. A joker stands for any card, and counts 15.", HOUSE_RULES
    ).told(
        {
            "1": "Each pack has a joker, which stands for any card and counts 15.",
            "2": "Each pack has two jokers, which stand for any card and count 15.",
        }
    )
    swap_jokers = switch("A card may be swapped for the joker that stands for it on the table.", HOUSE_RULES).told(
        "You may take a joker from the table by putting its card in its place.", needs="jokers"
    )
    hand_size = choice(
        (0, *range(5, 14)), "How many cards each player is dealt. 0 is the usual number.", HOUSE_RULES
    ).told("Each player is dealt {} cards.")
    values = values_choice("Two to nine count 5, ten to king 10, and an ace 15.")

    @property
    @abstractmethod
    def aces_high(self) -> bool:
        """May an ace follow a king, as well as come before a two?"""

    @property
    @abstractmethod
    def card_values(self) -> Values:
        """What held cards count."""

    @abstractmethod
    def own_hand_size(self, players: int) -> int: ...

    def packs(self, players: int) -> int:
        return 1

    def pack(self, players: int) -> Cards:
        return PACK * self.packs(players) + (JOKER,) * (self.jokers * self.packs(players))

    def cards_dealt(self, players: int) -> int:
        return self.hand_size or self.own_hand_size(players)

    def require_room(self, players: int) -> None:
        """Players may leave, and fewer may have fewer packs."""
        for count in range(players, 1, -1) if self.hand_size else ():
            most = (len(self.pack(count)) - 1 - LEAST_STOCK) // count
            if self.hand_size > most:
                who = f"{count} players" + (", as there may be if some leave," if count < players else "")
                short = f"hand_size {self.hand_size} would leave {who} a stock of under {LEAST_STOCK} cards"
                raise Refusal("bad_option", f"{short}; {count} can have at most {most} each")

    def dealt(self, deal: Deal) -> MeldingHand:
        return MeldingHand(**self.opening(deal))

    def judge(self, hand: MeldingHand, move: Move) -> Play:
        if type(move) is Discard or hand.phase != "play":  # most moves
            return PileGame.judge(self, hand, move)
        if isinstance(move, Meld | LayOff):
            require_held(hand.cards, cards_of(move))
            play = self.judge_laying(hand, move)
            self.require_discard_kept(hand.cards, move)
            return play
        if isinstance(move, Swap):
            return self._judge_swap(hand, move)
        return super().judge(hand, move)

    def require_discard_kept(self, cards: Cards, move: Meld | LayOff) -> None:
        if self.last_discard == "required" and len(cards_of(move)) == len(cards):
            raise Refusal("must_keep_discard", "a card must be kept for the last discard")

    def judge_laying(self, hand: MeldingHand, move: Meld | LayOff) -> Melded | LaidOff:
        """For cards that the player is known to have."""
        if isinstance(move, Meld):
            if not move.melds:
                raise Refusal("not_a_meld", "no meld is named")
            require = require_joker_melds if self.jokers else require_melds
            return Melded(seat=hand.to_move, melds=require(move.melds, self.aces_high))
        on, longer = self._lengthened(hand.melds, move)
        added = less(longer, named(hand.melds[on - 1]))
        stands_for = tuple([card[-2:] for card in added if "=" in card])
        return LaidOff(seat=hand.to_move, cards=unnamed(added), on=on, stands_for=stands_for)

    def _lengthened(self, melds: Groups, move: LayOff) -> tuple[int, Cards]:
        """The number of the meld that a lay-off is for, and that meld with the cards added."""
        fits = {on: found for on in _numbers(melds, move.on) if (found := self._with(melds[on - 1], move.cards))}
        if not fits or not move.cards:
            raise Refusal("does_not_fit", f"{' '.join(move.cards)} does not fit {_where(melds, move.on)}")
        on = _only_meld(list(fits), move.cards)
        return on, only_reading(fits[on], move.cards)

    def _with(self, meld: Cards, cards: Cards) -> list[Cards]:
        """Each meld that laying off these cards could make."""
        if self.jokers:
            return readings(named(meld) + cards, self.aces_high)
        longer = as_meld(meld + cards, self.aces_high)
        return [longer] if longer else []

    def _judge_swap(self, hand: MeldingHand, move: Swap) -> Swapped:
        require_held(hand.cards, (move.card,))
        fits = [on for on in _numbers(hand.melds, move.on) if move.card in swaps(hand.melds[on - 1])]
        if not self.swap_jokers:
            raise Refusal("no_swap", "jokers may not be swapped at this table")
        if not fits:
            raise Refusal("no_swap", f"no joker stands for {move.card} in {_where(hand.melds, move.on)}")
        return Swapped(seat=hand.to_move, card=move.card, on=_only_meld(fits, (move.card,)))

    def played(self, hand: MeldingHand, play: Play) -> MeldingHand:
        seat = play.seat
        if type(play) is Melded:
            melds = hand.melds + play.melds
            layings = tuple([Laying(seat, hand.discards, meld, meld) for meld in play.melds])
        elif type(play) is LaidOff:
            meld = hand.melds[play.on - 1]
            if self.jokers:
                longer = unnamed((self._with(meld, named_lay_off(play)) or [meld + play.cards])[0])
            else:
                longer = as_meld(meld + play.cards, self.aces_high) or meld + play.cards
            melds = with_item(hand.melds, play.on - 1, longer)
            layings = (Laying(seat, hand.discards, play.cards, longer),)
        elif type(play) is Swapped:
            return _after_swap(hand, play)
        else:
            return PileGame.played(self, hand, play)
        cards = less(hand.held[seat] + play.took, [card for laying in layings for card in laying.cards])
        held, pile = with_item(hand.held, seat, cards), hand.pile[: len(hand.pile) - len(play.took)]
        return replace(hand, held=held, pile=pile, melds=melds, layings=hand.layings + layings, phase="play")

    def legal(self, hand: MeldingHand) -> list[Move]:
        moves = PileGame.legal(self, hand)
        if hand.phase != "play":
            return moves
        layings = self.legal_layings(hand)
        if self.last_discard == "required":
            layings = [move for move in layings if len(cards_of(move)) < len(hand.cards)]
        return [*layings, *_legal_swaps(hand), *moves] if self.swap_jokers else [*layings, *moves]

    def legal_layings(self, hand: MeldingHand) -> list[Meld | LayOff]:
        """Each meld and each card that can be laid off, singly: longer moves are these one after another."""
        cards, aces_high = hand.cards, self.aces_high
        moves: list[Meld | LayOff] = [Meld((shape.cards,)) for shape in melds_within(mask_of(cards), aces_high)]
        for on, meld in enumerate(hand.melds, 1):
            for card in open_ends(meld, aces_high):
                if card in cards:
                    moves.append(LayOff((card,), on))
        return moves + self._layings_of_jokers(hand) if self.jokers and JOKER in cards else moves

    def _layings_of_jokers(self, hand: MeldingHand) -> list[Meld | LayOff]:
        """The melds of the best arrangement, the shortest melds, and the lay-offs."""
        best = [named(meld) for meld in self.arrangement(hand, hand.cards).melds if JOKER in meld]
        pairs = pairs_within(mask_of(hand.cards), hand.cards.count(JOKER), self.aces_high)
        melds = [Meld((meld,)) for meld in dict.fromkeys(best + [pair.cards for pair in pairs])]
        ends = [(on, end) for on, meld in enumerate(hand.melds, 1) for end in joker_ends(meld, self.aces_high)]
        return [*melds, *[LayOff((end,), on) for on, end in ends]]

    def cost(self, hand: MeldingHand, card: Card) -> int:
        """A joker is the last loose card that a player would want thrown away for them."""
        return 0 if card == JOKER else self.card_values.of_card(card)

    def own_traits(self) -> Traits:
        return Traits(ace_count=self.card_values.of_card("As"), aces_high=self.aces_high, jokers=bool(self.jokers))

    def board(self, hand: MeldingHand) -> Board:
        return replace(super().board(hand), melds=hand.melds)

    def arrangement(self, hand: MeldingHand, cards: Cards) -> Arrangement:
        solve = arrange_with_jokers if self.jokers and JOKER in cards else arrange
        return solve(cards, self.card_values, self.aces_high)

    def line(self, hand: MeldingHand, seat: Seat, terms: Terms) -> Line:
        own = [laying for laying in hand.layings if laying.seat == seat]
        melds = tuple(laying.cards for laying in own if laying.is_new_meld)
        laid_off = tuple(card for laying in own if not laying.is_new_meld for card in laying.cards)
        return Line(seat, melds, laid_off, hand.held[seat], self.card_values.of(hand.held[seat]), terms)


def cards_of(move: Meld | LayOff) -> Cards:
    """As they are held."""
    return unnamed(move.cards if isinstance(move, LayOff) else chain.from_iterable(move.melds))


def _numbers(melds: Groups, on: int | None) -> Sequence[int]:
    """Of the melds that a move may be for."""
    if on is not None and not 1 <= on <= len(melds):
        raise Refusal("no_such_meld", f"there is no meld {on}: the table has {len(melds) or 'none'}")
    return range(1, len(melds) + 1) if on is None else (on,)


def _where(melds: Groups, on: int | None) -> str:
    return "any meld on the table" if on is None else f"meld {on}, {' '.join(named(melds[on - 1]))}"


def _only_meld(fits: list[int], cards: Cards) -> int:
    if len(fits) > 1:
        which = " and ".join(map(str, fits))
        raise Refusal("ambiguous_meld", f"{' '.join(cards)} fits melds {which}; say which, as in 'on {fits[0]}'")
    return fits[0]


def _legal_swaps(hand: MeldingHand) -> list[Swap]:
    return [Swap(card, on) for on, meld in enumerate(hand.melds, 1) for card in swaps(meld) if card in hand.cards]


def _after_swap(hand: MeldingHand, play: Swapped) -> MeldingHand:
    meld = swapped(hand.melds[play.on - 1], play.card)
    return replace(
        hand,
        held=with_item(hand.held, play.seat, (*less(hand.held[play.seat], (play.card,)), JOKER)),
        melds=with_item(hand.melds, play.on - 1, meld),
        layings=(*hand.layings, Laying(play.seat, hand.discards, (play.card,), meld)),
        had_twin=hand.had_twin or hand.taken == JOKER,  # this joker may be discarded, though one was taken
    )
