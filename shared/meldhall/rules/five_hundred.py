"""500 Rum: cards score as they are played, and the pile may be taken in depth."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from meldhall.log.features import HOUSE_RULES
from meldhall.rules.board import Arrangement, Board, Score, Spot
from meldhall.rules.cards import ACE_LOW, JOKER, Cards, Values, unnamed
from meldhall.rules.deep_takes import deep_takes
from meldhall.rules.joker_solver import shed
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melding import FIVES, MeldingGame, MeldingHand, cards_of, last_discard_choice, values_choice
from meldhall.rules.melds import faces
from meldhall.rules.moves import Draw, Move, Pass, Take
from meldhall.rules.options import Preset, number
from meldhall.rules.plays import Passed, Play, Seat, Sequel
from meldhall.rules.ruleset import has_sole_leader, score_of
from meldhall.rules.traits import Traits
from meldhall.rules.turns import require_held
from meldhall.stream.refusal import Refusal

MOST_CARDS_SEARCHED = 16
MOST_SEARCHED_WITH_JOKERS = 14

_VALUES = {"pips": Values(ace=15), "fives": FIVES}
_WITH_A_LOW_ACE = {"pips": ACE_LOW, "fives": Values(ace=5, fives=True)}


class FiveHundred(MeldingGame):
    name = "500"
    title = "500 Rum"
    summary = "Score the cards you lay down, pay for those you keep, and dig as deep in the pile as you dare."
    max_players = 8
    moves = (*MeldingGame.moves, Pass)
    aces_high = True
    presets = (
        Preset("jokers", "500 Rum with jokers", {"jokers": 2}),
        Preset("family", "Family 500", {"hand_size": 7, "jokers": 2, "values": "fives", "last_discard": "required"}),
    )

    target = number(500, "The match ends once a total has reached this and one player leads.").told(
        "The match is played to {}."
    )
    max_turns = number(300, "A hand is scored as it stands after this many discards.").told(
        "A hand is scored as it stands after {} discards."
    )
    last_discard = last_discard_choice(HOUSE_RULES)
    values = values_choice("Two to nine count 5, and ten to king 10. An ace counts 15, but 5 when played below a two.")

    @cached_property
    def card_values(self) -> Values:
        return _VALUES[self.values]

    def is_decided(self, totals: Sequence[int]) -> bool:
        return has_sole_leader(totals, self.target)

    def packs(self, players: int) -> int:
        return 2 if players >= 5 else 1

    def score_limits(self, players: int) -> ScoreLimits:
        every_card = self.card_values.of(self.pack(players))
        swaps = (
            len(self.pack(players)) if self.jokers and self.swap_jokers else 0
        )  # after each, a joker can score again
        return ScoreLimits(-every_card, every_card + swaps * self.card_values.of_card(JOKER))

    def own_hand_size(self, players: int) -> int:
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
        return MeldingGame.judge(self, hand, move)

    def _judge_deep_take(self, hand: MeldingHand, move: Take) -> Play:
        if move.depth > len(hand.pile):
            raise Refusal("pile_too_short", f"{move.depth} cards cannot be taken from a pile of {len(hand.pile)}")
        took = hand.pile[-move.depth :]
        named = cards_of(move.play) if move.play else ()
        require_held(hand.cards + took, named)
        if move.play is None or took[0] not in named:
            raise Refusal("must_play_deepest", f"{took[0]}, the deepest card taken, must be played in the same move")
        play = self.judge_laying(hand, move.play)
        self.require_discard_kept(hand.cards + took, move.play)
        return replace(play, took=took)

    def played(self, hand: MeldingHand, play: Play) -> MeldingHand:
        return replace(hand, phase="over") if type(play) is Passed else MeldingGame.played(self, hand, play)

    def sequel(self, hand: MeldingHand) -> Sequel | None:
        over = hand.phase == "over" or hand.gone_out is not None or hand.discards >= self.max_turns
        return "score" if over else None

    def legal(self, hand: MeldingHand) -> list[Move]:
        if hand.phase == "play":
            return MeldingGame.legal(self, hand)
        deep = deep_takes(hand.cards, hand.pile, hand.melds, kept=1 if self.last_discard == "required" else 0)
        return [Draw() if hand.stock else Pass(), Take(), *deep]

    def least_move(self, hand: MeldingHand) -> Move:
        return Pass() if hand.phase == "draw" and not hand.stock else super().least_move(hand)

    def score(self, hand: MeldingHand) -> Score:
        sheet = []
        for seat in hand.seats:
            held = self.card_values.of(hand.held[seat])
            terms = ("cards played", self._played(hand, seat)), ("cards in hand", -held)
            sheet.append(self.line(hand, seat, terms))
        return score_of(hand, "stock_out" if hand.gone_out is None else "out", hand.gone_out, sheet)

    def own_traits(self) -> Traits:
        return replace(super().own_traits(), target=self.target)

    def board(self, hand: MeldingHand) -> Board:
        return replace(super().board(hand), spread=True)

    def spot(self, hand: MeldingHand, seat: Seat) -> Spot:
        return Spot(len(hand.held[seat]), played=self._played(hand, seat))

    def arrangement(self, hand: MeldingHand, cards: Cards) -> Arrangement:
        """A deep take can leave more cards than can be searched in time, so such a hand first sheds some melds."""
        most = MOST_SEARCHED_WITH_JOKERS if self.jokers and JOKER in cards else MOST_CARDS_SEARCHED
        if len(cards) <= most:
            return MeldingGame.arrangement(self, hand, cards)
        aside, rest = shed(cards, most, self.card_values, aces_high=True)
        best = super().arrangement(hand, rest)
        return replace(best, melds=tuple(map(unnamed, aside)) + best.melds)

    def _played(self, hand: MeldingHand, seat: Seat) -> int:
        played = 0
        for laying in hand.layings:
            if laying.seat == seat:
                played += _worth(laying.cards, laying.meld, self.values)
        return played


@lru_cache(maxsize=1 << 12)
def _worth(cards: Cards, meld: Cards, values: str) -> int:
    first, second, *_ = faces(meld)
    return (_WITH_A_LOW_ACE if first[0] == "A" and second[0] == "2" else _VALUES)[values].of(cards)
