"""500 Rum: cards score as they are played, and the pile may be taken in depth."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Score, Spot
from meldhall.rules.cards import ACE_LOW, PACK, Cards, Values, less
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melding import MeldingGame, MeldingHand, cards_of
from meldhall.rules.melds import BIT, lay_offs, mask_of, melds_within, threes_with
from meldhall.rules.moves import Draw, LayOff, Meld, Move, Pass, Take
from meldhall.rules.options import number
from meldhall.rules.plays import Groups, Passed, Play, Seat, Sequel
from meldhall.rules.ruleset import has_sole_leader, score_of
from meldhall.rules.traits import Traits
from meldhall.rules.turns import require_held
from meldhall.stream.refusal import Refusal

MOST_CARDS_SEARCHED = 16


class FiveHundred(MeldingGame):
    name = "500"
    title = "500 Rum"
    summary = "Score the cards you lay down, pay for those you keep, and dig as deep in the pile as you dare."
    max_players = 8
    moves = (*MeldingGame.moves, Pass)
    aces_high = True
    values = Values(ace=15)

    target = number(500, "The match ends once a total has reached this and one player leads.")
    max_turns = number(300, "A hand is scored as it stands after this many discards.")

    def is_decided(self, totals: Sequence[int]) -> bool:
        return has_sole_leader(totals, self.target)

    def pack(self, players: int) -> Cards:
        return PACK * 2 if players >= 5 else PACK

    def score_limits(self, players: int) -> ScoreLimits:
        every_card = self.values.of(self.pack(players))
        return ScoreLimits(-every_card, every_card)

    def hand_size(self, players: int) -> int:
        return 13 if players == 2 else 7

    def judge(self, hand: MeldingHand, move: Move) -> Play:
        if hand.phase == "draw":
            if isinstance(move, Take) and move.depth > 1:
                return self._judge_deep_take(hand, move)
            if isinstance(move, Draw) and not hand.stock:
                raise Refusal("wrong_phase", "the stock is empty: take from the pile, or pass to end the hand")
            if isinstance(move, Pass):
                if hand.stock:
                    raise Refusal("wrong_phase", "a player may pass only when the stock is empty")
                return Passed(seat=hand.to_move)
        return super().judge(hand, move)

    def _judge_deep_take(self, hand: MeldingHand, move: Take) -> Play:
        if move.depth > len(hand.pile):
            raise Refusal("pile_too_short", f"{move.depth} cards cannot be taken from a pile of {len(hand.pile)}")
        took = hand.pile[-move.depth :]
        named = cards_of(move.play) if move.play else ()
        require_held(hand.cards + took, named)
        if move.play is None or took[0] not in named:
            raise Refusal("must_play_deepest", f"{took[0]}, the deepest card taken, must be played in the same move")
        return replace(self.judge_laying(hand, move.play), took=took)

    def played(self, hand: MeldingHand, play: Play) -> MeldingHand:
        return replace(hand, phase="over") if type(play) is Passed else MeldingGame.played(self, hand, play)

    def sequel(self, hand: MeldingHand) -> Sequel | None:
        over = hand.phase == "over" or hand.gone_out is not None or hand.discards >= self.max_turns
        return "score" if over else None

    def legal(self, hand: MeldingHand) -> list[Move]:
        if hand.phase == "play":
            return super().legal(hand)
        return [Draw() if hand.stock else Pass(), Take(), *self._deep_takes(hand)]

    def _deep_takes(self, hand: MeldingHand) -> list[Take]:
        """For each depth, the smallest plays of the deepest card: more can be laid off on them afterwards."""
        takes = []
        within = mask_of(hand.cards) | BIT[hand.pile[-1]]
        for depth, deepest in enumerate(reversed(hand.pile[:-1]), 2):
            within |= BIT[deepest]
            for shape in threes_with(deepest, aces_high=True):
                if shape.mask & within == shape.mask:
                    takes.append(Take(depth, Meld((shape.cards,))))
            for on, meld in enumerate(hand.melds, 1):
                if meld[0][1] == deepest[1] or meld[0][0] == deepest[0]:
                    for shape in lay_offs(meld, aces_high=True):
                        if shape.mask & BIT[deepest] and shape.mask & within == shape.mask:
                            takes.append(Take(depth, LayOff(shape.cards, on)))
                            break
        return takes

    def least_move(self, hand: MeldingHand) -> Move:
        return Pass() if hand.phase == "draw" and not hand.stock else super().least_move(hand)

    def score(self, hand: MeldingHand) -> Score:
        sheet = []
        for seat in hand.seats:
            terms = ("cards played", _played(hand, seat)), ("cards in hand", -self.values.of(hand.held[seat]))
            sheet.append(self.line(hand, seat, terms))
        return score_of(hand, "stock_out" if hand.gone_out is None else "out", hand.gone_out, sheet)

    def own_traits(self) -> Traits:
        return replace(super().own_traits(), target=self.target)

    def board(self, hand: MeldingHand) -> Board:
        return replace(super().board(hand), spread=True)

    def spot(self, hand: MeldingHand, seat: Seat) -> Spot:
        return Spot(len(hand.held[seat]), played=_played(hand, seat))

    def arrangement(self, hand: MeldingHand, cards: Cards) -> Arrangement:
        """A deep take can leave more cards than can be searched in time, so such a hand first sheds its longest melds.

        That may miss the best arrangement, but it is only advice: no score depends on it.
        """
        shed: Groups = ()
        while len(cards) > MOST_CARDS_SEARCHED and (shapes := melds_within(mask_of(cards), aces_high=True)):
            longest = max((shape.cards for shape in shapes), key=len)
            shed, cards = (*shed, longest), less(cards, longest)
        best = super().arrangement(hand, cards)
        return replace(best, melds=shed + best.melds) if shed else best


def _played(hand: MeldingHand, seat: Seat) -> int:
    return sum([_worth(laying.cards, laying.meld) for laying in hand.layings if laying.seat == seat])


@lru_cache(maxsize=1 << 12)
def _worth(cards: Cards, meld: Cards) -> int:
    starts_with_low_ace = meld[0][0] == "A" and meld[1][0] == "2"
    return (ACE_LOW if starts_with_low_ace else FiveHundred.values).of(cards)
