"""Rummy: meld and lay off until a hand is empty."""

from collections.abc import Sequence

from msgspec.structs import replace

from meldhall.rules.board import Score
from meldhall.rules.cards import ACE_LOW, Values, less
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melding import MeldingGame, MeldingHand, cards_of
from meldhall.rules.melds import WHOLE_PACK, mask_of, melds_within, open_ends
from meldhall.rules.moves import LayOff, Meld
from meldhall.rules.options import choice, number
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

    target = number(100, "The match ends after the hand in which a total reaches this.")
    scoring = choice(
        ("collect", "penalty"),
        "collect: the winner scores what the others hold, and the highest total wins. "
        "penalty: the others score what they hold, and the lowest total wins.",
    )
    melds = choice(("any", "one"), "one: a single new meld a turn, except when going rummy.")
    last_discard = choice(("optional", "required"), "required: the last card must be discarded, not played.")
    ace = choice(("low", "both"), "both: Q-K-A is a run as well as A-2-3, and a held ace counts 11.")
    next_dealer = choice(("winner", "left"), "Who deals next when two play. With more, the deal passes left.")

    @property
    def lowest_wins(self) -> bool:
        return self.scoring == "penalty"

    @property
    def aces_high(self) -> bool:
        return self.ace == "both"

    @property
    def values(self) -> Values:
        return _ACE_ELEVEN if self.aces_high else ACE_LOW

    def is_decided(self, totals: Sequence[int]) -> bool:
        return has_sole_leader(totals, self.target, lowest_wins=self.lowest_wins)

    def score_limits(self, players: int) -> ScoreLimits:
        doubled = 2 * self.values.of(self.pack(players))
        return ScoreLimits(0, doubled, one_scorer=not self.lowest_wins, one_blank=True)

    def hand_size(self, players: int) -> int:
        return 10 if players == 2 else 7 if players <= 4 else 6

    def due_to_deal(self, dealer: Seat, score: Score, players: int) -> Seat:
        if players == 2 and score.winner is not None and self.next_dealer == "winner":
            return score.winner
        return dealer + 1

    def judge_laying(self, hand: MeldingHand, move: Meld | LayOff) -> Melded | LaidOff:
        play = super().judge_laying(hand, move)
        if refusal := self._house_rule_against(hand, move):
            raise refusal
        return play

    def _house_rule_against(self, hand: MeldingHand, move: Meld | LayOff) -> Refusal | None:
        kept = len(hand.cards) - len(cards_of(move))
        if self.melds == "one" and isinstance(move, Meld):
            if any(laying.is_new_meld and laying.turn == hand.discards for laying in hand.layings):
                return Refusal("one_meld_only", "only one new meld may be made in a turn")
            if len(move.melds) > 1 and (kept > 1 or _played_before(hand, hand.to_move, hand.discards)):
                return Refusal("one_meld_only", "several melds may be made at once only to go rummy")
        if self.last_discard == "required" and kept == 0:
            return Refusal("must_keep_discard", "a card must be kept for the last discard")
        return None

    def legal_layings(self, hand: MeldingHand) -> list[Meld | LayOff]:
        moves = super().legal_layings(hand)
        if self.melds == "one" and moves:
            moves += self._all_at_once(hand)
        return [move for move in moves if not self._house_rule_against(hand, move)]

    def _all_at_once(self, hand: MeldingHand) -> list[Meld]:
        """The ways of making several melds that leave one card or none."""
        if self.arrangement(hand, hand.cards).count > _ACE_ELEVEN.of_card("As"):  # more than any one card counts
            return []
        choices = [hand.cards, *[less(hand.cards, (card,)) for card in hand.cards]]
        found = [self.arrangement(hand, cards) for cards in choices]
        return [Meld(best.melds) for best in found if len(best.melds) > 1 and not best.deadwood]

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
        too_few = 2 if self.last_discard == "required" else 1
        return max(map(len, hand.held)) <= too_few or not melds_within(off_table, self.aces_high)

    def score(self, hand: MeldingHand) -> Score:
        winner = min(hand.seats, key=lambda seat: len(hand.held[seat]))
        last_turn = hand.discards if hand.phase == "play" else hand.discards - 1
        rummy = not _played_before(hand, winner, last_turn)
        if self.scoring == "collect":
            owed = {winner: ("cards left in the other hands", sum(map(self.values.of, hand.held)))}
        else:
            owed = {seat: ("cards in hand", self.values.of(hand.held[seat])) for seat in hand.seats if seat != winner}
        terms = {seat: (term, ("doubled by rummy", term[1])) if rummy else (term,) for seat, term in owed.items()}
        sheet = [self.line(hand, seat, terms.get(seat, ())) for seat in hand.seats]
        return score_of(hand, "rummy" if rummy else "out", winner, sheet)

    def own_traits(self) -> Traits:
        return replace(super().own_traits(), target=self.target)


def _played_before(hand: MeldingHand, seat: Seat, turn: int) -> bool:
    return any(laying.seat == seat and laying.turn < turn for laying in hand.layings)
