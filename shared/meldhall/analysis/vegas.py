"""Vegas, by counting every hand that the house could hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from math import comb
from statistics import fmean

from meldhall.analysis.findings import CardLuck, rounded
from meldhall.analysis.judge import Judge, Verdict
from meldhall.rules.cards import PACK, Cards, in_pack_order
from meldhall.rules.match import Match
from meldhall.rules.moves import Bet, Move, Raise
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.plays import Play
from meldhall.rules.vegas import VegasHand, bonus_odds, count_of, showdown_odds

PLACES = 4  # a bet of one chip loses a few hundredths
FOLD = -1  # for each chip of the ante


class VegasJudge(Judge):
    method = "exact"

    def verdict(self, match: Match, plays: Sequence[Play], play: Play) -> Verdict:
        assert isinstance(match.hand, VegasHand)
        ante, made = match.hand.spots[play.seat].ante or 0, move_of(play)

        def worth(move: Move) -> float:
            if isinstance(move, Bet):
                return bet_worth(move.ante, move.bonus)
            return ante * (raise_worth(match.shown(play.seat)) if isinstance(move, Raise) else FOLD)

        best = max((made, *match.legal(play.seat)), key=worth)
        return Verdict(write_move(made), write_move(best), rounded(worth(best) - worth(made), PLACES), 0, best != made)

    def luck(self, dealt: Match, ended: Match, first_seq: int, last_seq: int) -> Iterator[CardLuck]:
        """The cards of a void hand have won and lost nothing."""
        hand = ended.hand
        assert isinstance(hand, VegasHand)
        for seat, spot in enumerate(() if ended.is_void else hand.spots):
            if spot.ante:
                own, on_raise, bonus = count_of(hand.held[seat]), raise_worth(hand.held[seat]), spot.bonus or 0
                seen = spot.ante * max(on_raise, FOLD) + bonus * bonus_odds(own)
                yield CardLuck(last_seq, seat, "deal", None, rounded(seen - bet_worth(spot.ante, bonus), PLACES))
                if spot.raised:
                    won = sum(showdown_odds(own.count, count_of(hand.house).count))
                    yield CardLuck(last_seq, seat, "house", None, rounded(spot.ante * (won - on_raise), PLACES))


def bet_worth(ante: int, bonus: int) -> float:
    """The expected chips, for a player who then raises or folds rightly."""
    on_ante, on_bonus = _bet_worths()
    return ante * on_ante + bonus * on_bonus


def raise_worth(cards: Cards) -> float:
    """The expected chips for each chip of the ante. The house's hands are all, less those with one of these cards."""
    cards = in_pack_order(cards)
    [own] = _counts_of_hands_with()[cards]
    won = sum((-1) ** len(part) * _winnings(own, part) for part in _parts(cards))
    return won / comb(len(PACK) - 3, 3)


@cache
def _bet_worths() -> tuple[float, float]:
    hands = list(combinations(PACK, 3))
    return fmean(max(raise_worth(hand), FOLD) for hand in hands), fmean(bonus_odds(count_of(hand)) for hand in hands)


@cache
def _winnings(own: int, part: Cards) -> int:
    """Of a raise with this count, summed over the house's hands that have all of these cards."""
    return sum(hands * sum(showdown_odds(own, house)) for house, hands in _counts_of_hands_with()[part].items())


@cache
def _counts_of_hands_with() -> dict[Cards, Counter[int]]:
    found = defaultdict[Cards, Counter[int]](Counter)
    for hand in combinations(PACK, 3):
        count = count_of(hand).count
        for part in _parts(hand):
            found[part][count] += 1
    return found


def _parts(cards: Cards) -> Iterator[Cards]:
    return (part for size in range(len(cards) + 1) for part in combinations(cards, size))
