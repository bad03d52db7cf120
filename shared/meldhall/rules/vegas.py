"""Vegas Three Card Rummy: each player bets that three cards will count less than the house's."""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Exposed, Line, Score, Spot
from meldhall.rules.cards import ACE_LOW, RANKS, Cards, in_pack_order
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melds import as_meld
from meldhall.rules.moves import Bet, Fold, Move, Raise
from meldhall.rules.notation import write_move
from meldhall.rules.options import number
from meldhall.rules.plays import Folded, Play, Raised, Seat, Sequel, Staked
from meldhall.rules.ruleset import Deal, Game, Hand, Layout, Seats, hands_limit, score_of, with_item
from meldhall.rules.traits import BettingRules, Traits
from meldhall.stream.refusal import Refusal

QUALIFYING = 20
BONUS_COUNT = 12  # the highest that wins the bonus bet
BEST_BONUS_ODDS = 100
_ROUND_BETS = tuple(step * 10**power for power in range(6) for step in (5, 10, 25))


class VegasHand(Hand, frozen=True, kw_only=True):
    house: Cards
    chips: tuple[int, ...]  # as they were at the deal
    spots: tuple[Spot, ...]


class Vegas(Game):
    name = "vegas"
    title = "Vegas Three Card Rummy"
    summary = "Three cards each against the house, for play chips: the lower count wins."
    min_players = 1
    max_players = 6
    unit = "chips"
    has_ratings = False  # the seats play the house, and not each other

    chips = number(1000, "The chips that each player starts with.").told("Each player starts with {} chips.")
    min_bet = number(1, "The smallest ante or bonus bet. A player with less than twice this sits out.").told(
        "The smallest bet is {}."
    )
    max_bet = number(100, "The largest ante or bonus bet.").told("The largest bet is {}.")
    max_hands = hands_limit(10)
    max_turns = number(300, "The most discards in a hand. Nobody discards in this game, so it changes nothing.").told(
        ""
    )

    def __init__(self, options: Mapping[str, object]) -> None:
        super().__init__(options)
        if self.min_bet > self.max_bet:
            raise Refusal(
                "bad_option", f"the smallest bet ({self.min_bet:,}) may not be more than the largest ({self.max_bet:,})"
            )

    def require_playable(self) -> None:
        if self.sits_out(self.chips):
            needed = f"at least {2 * self.min_bet:,} chips, for the smallest bet and its raise"
            raise Refusal("bad_option", f"each player must start with {needed}, and not with {self.chips:,}")

    @property
    def first_total(self) -> int:
        return self.chips

    def sits_out(self, total: int) -> bool:
        return total < 2 * self.min_bet

    def score_limits(self, players: int) -> ScoreLimits:
        best = sum(showdown_odds(0, QUALIFYING)) + BEST_BONUS_ODDS
        return ScoreLimits(-3 * self.max_bet, best * self.max_bet)  # the worst loses ante, raise and bonus bet

    def impossible(self, totals: Sequence[int]) -> str | None:
        return "nobody has fewer than 0 chips" if min(totals) < 0 else super().impossible(totals)

    def dealer_after(self, last: tuple[Hand, Score] | None, first: Seat, seats: Seats) -> None:
        return None

    def layout(self, dealer: Seat | None, seats: Seats, table_size: int) -> Layout:
        return _layout(seats, table_size)

    def dealt(self, deal: Deal) -> VegasHand:
        return VegasHand(
            dealer=None,
            seats=deal.seats,
            held=deal.held,
            stock=deal.stock,
            to_move=deal.seats[0],
            phase="bet",
            house=deal.at(deal.layout.house),
            chips=deal.totals,
            spots=tuple(Spot(3) if cards else Spot(0, "not_dealt") for cards in deal.layout.hands),
        )

    def judge(self, hand: VegasHand, move: Move) -> Play:
        if type(move) not in (Bet, Raise, Fold):
            raise Refusal("wrong_phase", f"{write_move(move).split()[0]} is not a move of {self.title}")
        if hand.phase == "bet":
            if not isinstance(move, Bet):
                raise Refusal("wrong_phase", "every player bets before anyone raises or folds")
            self._require_fair_bet(move, hand.chips[hand.to_move])
            return Staked(seat=hand.to_move, ante=move.ante, bonus=move.bonus)
        if isinstance(move, Bet):
            raise Refusal("wrong_phase", "the bets are made: raise or fold")
        return Raised(seat=hand.to_move) if isinstance(move, Raise) else Folded(seat=hand.to_move)

    def _require_fair_bet(self, bet: Bet, chips: int) -> None:
        limits = f"from {self.min_bet} to {self.max_bet}"
        if not self.min_bet <= bet.ante <= self.max_bet:
            raise Refusal("bad_bet", f"the ante must be {limits}")
        if bet.bonus and not self.min_bet <= bet.bonus <= self.max_bet:
            raise Refusal("bad_bet", f"the bonus bet must be 0, or {limits}")
        if (needed := 2 * bet.ante + bet.bonus) > chips:
            raise Refusal("bad_bet", f"this bet and its raise need {needed} chips, and the player has {chips}")

    def played(self, hand: VegasHand, play: Play) -> VegasHand:
        seat, spot = play.seat, hand.spots[play.seat]
        if type(play) is Staked:
            return _changed(hand, seat, replace(spot, ante=play.ante, bonus=play.bonus))
        return _changed(hand, seat, replace(spot, raised=True)) if type(play) is Raised else self.abandoned(hand, seat)

    def abandoned(self, hand: VegasHand, seat: Seat) -> VegasHand:
        spot = hand.spots[seat]
        return hand if spot.raised or spot.out else _changed(hand, seat, replace(spot, out="folded"))

    def sequel(self, hand: VegasHand) -> Sequel | None:
        return "score" if hand.phase == "over" else None

    def legal(self, hand: VegasHand) -> list[Move]:
        """Of the bets: the smallest ante, round ones and the largest, each without and with the smallest bonus bet."""
        if hand.phase == "raise":
            return [Raise(), Fold()]
        chips = hand.chips[hand.to_move]
        most = min(self.max_bet, chips // 2)
        antes = sorted({self.min_bet, most, *[ante for ante in _ROUND_BETS if self.min_bet < ante < most]})
        return [Bet(ante, bonus) for ante in antes for bonus in (0, self.min_bet) if 2 * ante + bonus <= chips]

    def least_move(self, hand: VegasHand) -> Move:
        return Bet(self.min_bet) if hand.phase == "bet" else Fold()

    def score(self, hand: VegasHand) -> Score:
        house = count_of(hand.house)
        sheet = []
        for seat in hand.seats:
            spot, own = hand.spots[seat], count_of(hand.held[seat])
            terms = []
            if spot.ante and spot.raised:
                on_ante, on_raise = showdown_odds(own.count, house.count)
                terms += [("ante", on_ante * spot.ante), ("raise", on_raise * spot.ante)]
            elif spot.ante:
                terms.append(("ante, folded", -spot.ante))
            if spot.bonus:
                terms.append(("bonus bet", bonus_odds(own) * spot.bonus))
            sheet.append(Line(seat, own.melds, (), own.deadwood, own.count, tuple(terms)))
        return score_of(hand, "settled", None, [*sheet, Line(None, house.melds, (), house.deadwood, house.count, ())])

    def own_traits(self) -> Traits:
        betting = BettingRules(self.min_bet, self.max_bet, QUALIFYING, BONUS_COUNT, BEST_BONUS_ODDS)
        return Traits(count_name="count", no_stock=True, betting=betting)

    def board(self, hand: VegasHand) -> Board:
        return Board(hand.phase, hand.spots, None, len(hand.stock), (), (), house=len(hand.house))

    def arrangement(self, hand: VegasHand, cards: Cards) -> Arrangement:
        return count_of(cards)

    def may_look(self, hand: VegasHand) -> bool:
        return hand.phase != "bet"

    def exposed(self, hand: VegasHand) -> Exposed:
        return Exposed(hand.held, hand.house, hand.stock)


def count_of(cards: Cards) -> Arrangement:
    """Three cards with their best combination set to nothing."""
    first, second, third = cards = in_pack_order(cards)
    if as_meld(cards, aces_high=False):
        return Arrangement((cards,), (), 0)
    best = Arrangement((), cards, ACE_LOW.of(cards))
    for low, high, other in (first, second, third), (first, third, second), (second, third, first):
        is_pair = low[0] == high[0] or (low[1] == high[1] and low[0] + high[0] in RANKS)
        if is_pair and (count := ACE_LOW.of_card(other)) < best.count:
            best = Arrangement(((low, high),), (other,), count)
    return best


def showdown_odds(count: int, house: int) -> tuple[int, int]:
    """What a raiser wins for each chip of the ante, and of the raise."""
    if house > QUALIFYING:
        return 1, 0
    if count >= house:
        return (0, 0) if count == house else (-1, -1)
    return 1, 4 if count == 0 else 2 if count <= 5 else 1


def bonus_odds(own: Arrangement) -> int:
    """What the bonus bet wins for each chip."""
    if own.count == 0:
        return BEST_BONUS_ODDS if [card[0] for card in own.melds[0]] == ["A", "2", "3"] else 25
    return 2 if own.count <= 6 else 1 if own.count <= 10 else 4 if own.count <= BONUS_COUNT else -1


@cache
def _layout(seats: Seats, table_size: int) -> Layout:
    step = len(seats) + 1
    *hands, house = [tuple(range(place, 3 * step, step)) for place in range(step)]
    by_seat = dict(zip(seats, hands, strict=True))
    return Layout(tuple(by_seat.get(seat, ()) for seat in range(table_size)), None, None, house, 3 * step)


def _changed(hand: VegasHand, seat: Seat, spot: Spot) -> VegasHand:
    """The hand with one spot changed, and the turn with the first seat that has something left to do."""
    spots = with_item(hand.spots, seat, spot)
    undecided = [other for other in hand.seats if not spots[other].out and not spots[other].raised]
    for other in undecided:
        if spots[other].ante is None:
            return replace(hand, spots=spots, to_move=other)
    if undecided:
        return replace(hand, spots=spots, to_move=undecided[0], phase="raise")
    return replace(hand, spots=spots, phase="over")
