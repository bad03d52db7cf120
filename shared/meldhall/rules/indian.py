"""Indian Rummy: thirteen cards, wild cards, and a declaration that needs two runs."""

from typing import Literal

from msgspec.structs import replace

from meldhall.log.features import HOUSE_RULES
from meldhall.rules.board import Arrangement, Board, Line, Score, Spot
from meldhall.rules.cards import JOKER, PACK, Card, Cards, less
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.moves import Declare, Draw, Drop, Move, Take
from meldhall.rules.options import OtherDefault, choice, switch
from meldhall.rules.plays import Declared, Dropped, Play, Seat, Sequel
from meldhall.rules.ruleset import BACKSTOP_HANDS, Deal, Layout, Seats, hands_limit, score_of, with_item
from meldhall.rules.traits import DeclarationRules, Traits
from meldhall.rules.turns import PileGame, PileHand, require_held, turn_ended
from meldhall.rules.wild_melds import VALUES, arrange, is_valid, is_wild, wild_rank, winning_discards, wrong_declaration
from meldhall.stream.refusal import Refusal

Exit = Literal["first drop", "middle drop", "wrong declaration"]

LEAST_COUNT = 2
FULL_COUNT = 80
PRICES: dict[int, dict[Exit, int]] = {
    101: {"first drop": 20, "middle drop": 40, "wrong declaration": FULL_COUNT},
    201: {"first drop": 25, "middle drop": 50, "wrong declaration": FULL_COUNT},
}


class IndianHand(PileHand, frozen=True, kw_only=True):
    wild: Card
    exits: tuple[Exit | None, ...]  # one for each seat at the table
    started: Seats = ()  # those who have drawn or taken
    first_turn: bool = True
    declaration: Declared | None = None  # the valid one
    wrong_declarations: tuple[Declared, ...] = ()

    @property
    def wild_rank(self) -> str:
        return wild_rank(self.wild)


class Indian(PileGame[IndianHand]):
    name = "indian"
    title = "Indian Rummy"
    summary = "Meld all 13 cards with the help of wild cards, in at least two runs, one of them pure."
    max_players = 6
    moves = (*PileGame.moves, Declare, Drop)

    format = choice(
        ("pool", "deals"),
        "pool: players collect their counts and leave on reaching the target. "
        "deals: the losers of each hand pay its winner, and the highest total wins.",
    ).told("The losers of each hand pay their counts to its winner, and the highest total wins.")
    target = choice(tuple(PRICES), "The total that puts a player out of a pool. At 201, drops cost 25 and 50.").told(
        "Drops cost 25 and 50, and a pool is played to {}."
    )
    max_hands = hands_limit(BACKSTOP_HANDS, unless=OtherDefault("format", "deals", 2))
    long_sets = switch("A set may have more than four cards, the others wild.", HOUSE_RULES).told(
        "A set may have more than four cards, if the others are wild."
    )

    @property
    def lowest_wins(self) -> bool:
        return self.format == "pool"

    def is_out(self, total: int) -> bool:
        return self.format == "pool" and total >= self.target

    def pack(self, players: int) -> Cards:
        return (*PACK, *PACK, JOKER, JOKER)

    def score_limits(self, players: int) -> ScoreLimits:
        if self.format == "pool":
            return ScoreLimits(0, FULL_COUNT, one_blank=True)
        return ScoreLimits(-FULL_COUNT, FULL_COUNT * (players - 1), zero_sum=True)

    def cards_dealt(self, players: int) -> int:
        return 13

    def layout(self, dealer: Seat | None, seats: Seats, table_size: int) -> Layout:
        layout = super().layout(dealer, seats, table_size)
        return replace(layout, wild=layout.stock, stock=layout.stock + 1)

    def dealt(self, deal: Deal) -> IndianHand:
        return IndianHand(
            **self.opening(deal), wild=deal.cards[deal.layout.stock - 1], exits=(None,) * len(deal.totals)
        )

    def judge(self, hand: IndianHand, move: Move) -> Play:
        if hand.phase == "draw":
            if isinstance(move, Drop):
                return Dropped(seat=hand.to_move)
            if move == Take() and (refusal := _against_taking(hand)):
                raise refusal
        elif isinstance(move, Declare):
            return _judge_declaration(hand, move, self.long_sets)
        return super().judge(hand, move)

    def played(self, hand: IndianHand, play: Play) -> IndianHand:
        seat = play.seat
        if type(play) is Dropped:
            return self.abandoned(hand, seat)
        if type(play) is Declared:
            held = with_item(hand.held, seat, less(hand.cards, (play.card,)))
            hand = replace(hand, held=held, pile=(*hand.pile, play.card))
            if play.valid:
                return replace(hand, declaration=play)
            hand = replace(hand, wrong_declarations=(*hand.wrong_declarations, play))
            return _put_out(hand, seat, "wrong declaration")
        if seat not in hand.started:
            hand = replace(hand, started=(*hand.started, seat), first_turn=False)
        return PileGame.played(self, hand, play)

    def abandoned(self, hand: IndianHand, seat: Seat) -> IndianHand:
        if seat not in hand.standing:
            return hand
        return _put_out(hand, seat, _drop(hand, seat))

    def sequel(self, hand: IndianHand) -> Sequel | None:
        if hand.declaration or len(hand.standing) == 1:
            return "score"
        if not hand.standing or hand.discards >= self.max_turns:
            return "void"
        return "reshuffle" if hand.phase == "draw" and not hand.stock else None

    def legal(self, hand: IndianHand) -> list[Move]:
        if hand.phase == "draw":
            return [Draw(), Drop()] if _against_taking(hand) else [Draw(), Take(), Drop()]
        return [*map(Declare, winning_discards(hand.cards, hand.wild_rank)), *super().legal(hand)]

    def cost(self, hand: IndianHand, card: Card) -> int:
        return 0 if is_wild(card, hand.wild_rank) else VALUES.of_card(card)

    def score(self, hand: IndianHand) -> Score:
        winner = hand.declaration.seat if hand.declaration else hand.standing[0]
        lines = {seat: self._losers_line(hand, seat) for seat in hand.seats if seat != winner}
        winnings = (("the other players' counts", sum(line.count for line in lines.values())),)
        melds = hand.declaration.groups if hand.declaration else ()
        lines[winner] = Line(winner, melds, (), (), 0, winnings if self.format == "deals" else ())
        outcome: Literal["declared", "last_standing"] = "declared" if hand.declaration else "last_standing"
        return score_of(hand, outcome, winner, [lines[seat] for seat in hand.seats])

    def _losers_line(self, hand: IndianHand, seat: Seat) -> Line:
        sign = 1 if self.format == "pool" else -1
        if why := hand.exits[seat]:
            price = PRICES[self.target][why]
            return Line(seat, (), (), (), price, ((why, sign * price),))
        best = arrange(hand.held[seat], hand.wild_rank)
        count = min(max(best.count, LEAST_COUNT), FULL_COUNT)
        terms = [("cards that count", sign * best.count)]
        if count != best.count:
            bound = f"{'raised' if count > best.count else 'capped'} to {count}"
            terms.append((bound, sign * (count - best.count)))
        return Line(seat, best.melds, (), best.deadwood, count, tuple(terms))

    def explained(self, hand: IndianHand, score: Score) -> Score:
        wrong = tuple(
            wrong_declaration(play.seat, hand.held[play.seat], play.groups, hand.wild_rank, self.long_sets)
            for play in hand.wrong_declarations
        )
        return replace(score, wild=hand.wild, wrong_declarations=wrong)

    def own_traits(self) -> Traits:
        return Traits(
            out_at=self.target if self.format == "pool" else None,
            count_name="count",
            ace_count=VALUES.of_card("As"),
            aces_high=True,
            joker_names=wild_rank(JOKER),
            declaring=DeclarationRules(
                runs=2, pure_runs=1, wrong_cost=PRICES[self.target]["wrong declaration"], long_sets=self.long_sets
            ),
        )

    def board(self, hand: IndianHand) -> Board:
        melds = hand.declaration.groups if hand.declaration else ()
        drop_cost = PRICES[self.target][_drop(hand, hand.to_move)] if hand.phase == "draw" else None
        return replace(super().board(hand), wild=hand.wild, melds=melds, drop_cost=drop_cost)

    def spot(self, hand: IndianHand, seat: Seat) -> Spot:
        why = hand.exits[seat]
        if why is None:
            return Spot(len(hand.held[seat]))
        return Spot(len(hand.held[seat]), "wrong_declaration" if why == "wrong declaration" else "dropped")

    def arrangement(self, hand: IndianHand, cards: Cards) -> Arrangement:
        best = arrange(cards, hand.wild_rank)
        return replace(best, count=FULL_COUNT) if best.count > FULL_COUNT else best


def _drop(hand: IndianHand, seat: Seat) -> Exit:
    return "middle drop" if seat in hand.started else "first drop"


def _against_taking(hand: IndianHand) -> Refusal | None:
    if not hand.pile:
        return Refusal("pile_too_short", "the pile is empty")
    if is_wild(hand.pile[-1], hand.wild_rank) and not hand.first_turn:
        return Refusal("wild_on_pile", f"{hand.pile[-1]} is wild and may not be taken from the pile")
    return None


def _judge_declaration(hand: IndianHand, move: Declare, long_sets: bool) -> Declared:
    named = [move.card, *[card for group in move.groups for card in group]]
    require_held(hand.cards, named)
    if move.groups:
        groups, valid = move.groups, len(named) == len(hand.cards) and is_valid(move.groups, hand.wild_rank, long_sets)
    else:
        best = arrange(less(hand.cards, (move.card,)), hand.wild_rank)
        groups, valid = (best.melds, True) if best.count == 0 else ((), False)
    return Declared(seat=hand.to_move, card=move.card, groups=groups, valid=valid)


def _put_out(hand: IndianHand, seat: Seat, why: Exit) -> IndianHand:
    if seat == hand.to_move:
        hand = turn_ended(replace(hand, first_turn=False))
    standing = tuple(other for other in hand.standing if other != seat)
    return replace(hand, standing=standing, exits=with_item(hand.exits, seat, why))
