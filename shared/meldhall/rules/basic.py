"""Rummy: meld and lay off until a hand is empty."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from meldhall.rules.board import Score
from meldhall.rules.cards import ACE_LOW, JOKER, Values, less
from meldhall.rules.jokers import named, pairs_within, swaps
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melding import FIVES, MeldingGame, MeldingHand, cards_of, last_discard_choice
from meldhall.rules.melds import WHOLE_PACK, mask_of, melds_within, open_ends
from meldhall.rules.moves import LayOff, Meld
from meldhall.rules.options import Preset, choice, number
from meldhall.rules.plays import LaidOff, Melded, Seat, Sequel
from meldhall.rules.ruleset import has_sole_leader, score_of
from meldhall.rules.traits import Traits
from meldhall.stream.refusal import Refusal

_ACE_ELEVEN = Values(ace=11)


class Basic(MeldingGame):
    name = "basic"
    title = "Rummy"
    summary = "Lay down sets and runs, add to anyone's, and be the first with an empty hand."
    max_players = 6
    presets = (Preset("jokers", "Rummy with jokers", {"jokers": 2, "swap_jokers": True}),)

    target = number(100, "The match ends after the hand in which a total reaches this.").told(
        "The match is played to {}."
    )
    scoring = choice(
        ("collect", "penalty"),
        "collect: the winner scores what the others hold, and the highest total wins. "
        "penalty: the others score what they hold, and the lowest total wins.",
    ).told("The losers of a hand each score their own cards, and the lowest total wins.")
    melds = choice(("any", "one"), "one: a single new meld a turn, except when going rummy.").told(
        "You may make only one new meld a turn, except to go rummy."
    )
    last_discard = last_discard_choice()
    ace = choice(("low", "both"), "both: Q-K-A is a run as well as A-2-3, and a held ace counts 11.").told(
        "An ace may follow a king as well, and counts 11 unless cards count in fives."
    )
    next_dealer = choice(("winner", "left"), "Who deals next when two play. With more, the deal passes left.").told(
        "Two players take turns to deal."
    )

    @property
    def lowest_wins(self) -> bool:
        return self.scoring == "penalty"

    @cached_property
    def aces_high(self) -> bool:
        return self.ace == "both"

    @cached_property
    def card_values(self) -> Values:
        return FIVES if self.values == "fives" else _ACE_ELEVEN if self.aces_high else ACE_LOW

    def is_decided(self, totals: Sequence[int]) -> bool:
        return has_sole_leader(totals, self.target, lowest_wins=self.lowest_wins)

    def score_limits(self, players: int) -> ScoreLimits:
        doubled = 2 * self.card_values.of(self.pack(players))
        return ScoreLimits(0, doubled, one_scorer=not self.lowest_wins, one_blank=True)

    def own_hand_size(self, players: int) -> int:
        return 10 if players == 2 else 7 if players <= 4 else 6

    def due_to_deal(self, dealer: Seat, score: Score, players: int) -> Seat:
        if players == 2 and score.winner is not None and self.next_dealer == "winner":
            return score.winner
        return dealer + 1

    def judge_laying(self, hand: MeldingHand, move: Meld | LayOff) -> Melded | LaidOff:
        play = super().judge_laying(hand, move)
        if refusal := self._against_another_meld(hand, move):
            raise refusal
        return play

    def _against_another_meld(self, hand: MeldingHand, move: Meld | LayOff) -> Refusal | None:
        if self.melds == "one" and isinstance(move, Meld):
            kept = len(hand.cards) - len(cards_of(move))
            if any(laying.is_new_meld and laying.turn == hand.discards for laying in hand.layings):
                return Refusal("one_meld_only", "only one new meld may be made in a turn")
            if len(move.melds) > 1 and (kept > 1 or _played_before(hand, hand.to_move, hand.discards)):
                return Refusal("one_meld_only", "several melds may be made at once only to go rummy")
        return None

    def legal_layings(self, hand: MeldingHand) -> list[Meld | LayOff]:
        moves = super().legal_layings(hand)
        if self.melds == "any" or not moves:
            return moves
        return [move for move in (*moves, *self._all_at_once(hand)) if not self._against_another_meld(hand, move)]

    def _all_at_once(self, hand: MeldingHand) -> list[Meld]:
        """The ways of making several melds that leave one card or none."""
        if self.arrangement(hand, hand.cards).count > max(map(self.card_values.of_card, hand.cards)):
            return []
        choices = [hand.cards, *[less(hand.cards, (card,)) for card in dict.fromkeys(hand.cards)]]
        found = [self.arrangement(hand, cards) for cards in choices]
        return [Meld(tuple(map(named, best.melds))) for best in found if len(best.melds) > 1 and not best.deadwood]

    def sequel(self, hand: MeldingHand) -> Sequel | None:
        if hand.gone_out is not None:
            return "score"
        if hand.phase == "play":
            return None
        if hand.discards >= self.max_turns or self._is_dead(hand):
            return "void"
        if hand.stock:
            return None
        return "void" if hand.reshuffles else "reshuffle"

    def _is_dead(self, hand: MeldingHand) -> bool:
        """Can nobody ever go out? This follows from the table and the sizes of the hands, which all can see."""
        if not hand.melds:
            return False
        off_table = WHOLE_PACK ^ mask_of(sum(hand.melds, ()))
        if any(mask_of(open_ends(meld, self.aces_high)) & off_table for meld in hand.melds):
            return False
        jokers = self._jokers_to_be_had(hand, off_table)
        if jokers and any(open_ends(meld, self.aces_high) for meld in hand.melds):
            return False
        too_few = 2 if self.last_discard == "required" else 1
        return max(map(len, hand.held)) <= too_few or not (
            melds_within(off_table, self.aces_high) or pairs_within(off_table, jokers, self.aces_high)
        )

    def _jokers_to_be_had(self, hand: MeldingHand, off_table: int) -> int:
        """Those off the table, and those on it that a card off the table could be swapped for."""
        jokers = self.jokers
        for meld in hand.melds:
            swappable = (mask_of(swaps(meld)) & off_table).bit_count() if self.swap_jokers else 0
            jokers -= max(meld.count(JOKER) - swappable, 0)
        return jokers

    def score(self, hand: MeldingHand) -> Score:
        winner = min(hand.seats, key=lambda seat: len(hand.held[seat]))
        last_turn = hand.discards if hand.phase == "play" else hand.discards - 1
        rummy = not _played_before(hand, winner, last_turn)
        if self.scoring == "collect":
            owed = {winner: ("cards left in the other hands", sum(map(self.card_values.of, hand.held)))}
        else:
            owed = {
                seat: ("cards in hand", self.card_values.of(hand.held[seat])) for seat in hand.seats if seat != winner
            }
        terms = {seat: (term, ("doubled by rummy", term[1])) if rummy else (term,) for seat, term in owed.items()}
        sheet = [self.line(hand, seat, terms.get(seat, ())) for seat in hand.seats]
        return score_of(hand, "rummy" if rummy else "out", winner, sheet)

    def own_traits(self) -> Traits:
        return replace(super().own_traits(), target=self.target)


def _played_before(hand: MeldingHand, seat: Seat, turn: int) -> bool:
    return any(laying.seat == seat and laying.turn < turn for laying in hand.layings)
