"""Gin Rummy: melds stay in the hand until a player knocks."""

from collections.abc import Sequence
from itertools import permutations

from msgspec.structs import replace

from meldhall.log.features import HOUSE_RULES
from meldhall.rules.board import Arrangement, Board, Line, Score, Terms
from meldhall.rules.cards import ACE_LOW, Card, Cards, in_pack_order, less
from meldhall.rules.limits import ScoreLimits
from meldhall.rules.melds import BIT, lay_offs, mask_of, melds_within, require_melds
from meldhall.rules.moves import Draw, Knock, Move, Pass, Take
from meldhall.rules.options import Preset, choice, number, switch
from meldhall.rules.plays import Groups, Knocked, Outcome, Passed, Play, Seat, Sequel, Took
from meldhall.rules.ruleset import Deal, has_sole_leader, score_of, with_item
from meldhall.rules.solver import MeldSearch, arrange
from meldhall.rules.traits import Traits
from meldhall.rules.turns import PileGame, PileHand, require_held, require_no_throw_back
from meldhall.stream.refusal import Refusal

WALL = 2  # the cards of the stock that are never drawn

_AWAITED = {
    "offer": "the upcard is on offer, to take or pass",
    "wall": "the stock is down to two cards, so take the discard to knock, or pass",
    "knock": "a take at the wall must be followed by a knock",
}


class GinHand(PileHand, frozen=True, kw_only=True):
    limit: int
    doubled: bool = False
    knock: Knocked | None = None

    @property
    def must_draw(self) -> bool:
        """Both have passed the upcard."""
        return self.phase == "draw" and self.discards == 0


class Gin(PileGame[GinHand]):
    name = "gin"
    title = "Gin Rummy"
    summary = "Build melds in your hand, and knock when the cards left over count little enough."
    max_players = 2
    moves = (*PileGame.moves, Pass, Knock)
    presets = (
        Preset("bonuses", "Gin with bonuses", {"game_bonus": 100, "box_bonus": 25, "shutout": True}),
        Preset("oklahoma", "Oklahoma", {"oklahoma": True, "spades_double": True}),
    )

    target = number(100, "The first to reach this total wins.").told("The match is played to {}.")
    knock = number(10, "The most deadwood with which a player may knock.", minimum=0, maximum=10).told(
        {"0": "You may knock only with no deadwood.", "*": "You may knock with deadwood of {} or less."}
    )
    gin_bonus = number(25, "The bonus for a knock with no deadwood.", minimum=0).told("The bonus for gin is {}.")
    undercut_bonus = number(25, "The bonus for a defender with no more deadwood than the knocker.", minimum=0).told(
        "The bonus for an undercut is {}."
    )
    big_gin = number(0, "The bonus for melding all 11 cards, with no discard. 0 turns big gin off.", minimum=0).told(
        "Melding all 11 cards is big gin, which scores as gin with a bonus of {}."
    )
    oklahoma = switch("The upcard's value is the hand's knock limit; an ace allows only gin.").told(
        "The value of the upcard is the knock limit, and an ace allows only gin."
    )
    next_dealer = choice(("loser", "winner", "left"), "Who deals next. left: the players take turns.").told(
        {"winner": "Whoever won a hand deals the next.", "left": "The players take turns to deal."}
    )
    game_bonus = number(0, "The bonus for winning the match.", minimum=0, feature=HOUSE_RULES).told(
        "The winner of the match gets a bonus of {}."
    )
    box_bonus = number(
        0, "The bonus, at the end of the match, for each hand won.", minimum=0, feature=HOUSE_RULES
    ).told("When the match is won, each player gets {} for each hand that they won.")
    shutout = switch("If the loser has no points, the winner's total is doubled before the bonuses.", HOUSE_RULES).told(
        "If the loser has no points, the winner's total is doubled before any bonuses."
    )
    spades_double = switch("With oklahoma, a spade upcard doubles the hand's points.", HOUSE_RULES).told(
        "A spade as the upcard doubles the points of the hand.", needs="oklahoma"
    )

    def is_decided(self, totals: Sequence[int]) -> bool:
        return has_sole_leader(totals, self.target)

    def score_limits(self, players: int) -> ScoreLimits:
        most = 100 + max(self.gin_bonus, self.undercut_bonus, self.big_gin)  # ten cards of deadwood
        return ScoreLimits(0, 2 * most if self.oklahoma and self.spades_double else most, one_scorer=True)

    def impossible(self, totals: Sequence[int]) -> str | None:
        if max(totals) >= self.target and (self.game_bonus or self.box_bonus or self.shutout):
            if any(self._could_end_at(*seats) for seats in permutations(totals)):
                return None
            return f"no match to {self.target:,} ends at these totals, once its bonuses have been added"
        if min(totals) >= self.target:
            return f"the match ends when one player reaches {self.target:,}, so both cannot have"
        if max(totals) >= self.target + self.score_limits(2).most:
            return f"the match ends at {self.target:,}, and no hand leads from below that to {max(totals):,}"
        return super().impossible(totals)

    def _could_end_at(self, winner: int, loser: int) -> bool:
        """Is there a number of hands won by each that leads to these totals, bonuses included?"""
        most, fewest_lost = self.score_limits(2).most, dict[bool, int]()
        for lost in range(self.max_hands):
            before = loser - self.box_bonus * lost
            if 0 <= before < self.target and before <= most * lost:
                fewest_lost.setdefault(self.shutout and before == 0, lost)
        for is_shutout, lost in fewest_lost.items():
            for won in range(1, self.max_hands - lost + 1):
                before, odd = divmod(winner - self.game_bonus - self.box_bonus * won, 2 if is_shutout else 1)
                if not odd and self.target <= before < self.target + most and before <= most * won:
                    return True
        return False

    def bonuses(self, totals: Sequence[int], hands_won: Sequence[int]) -> tuple[Terms, ...]:
        found = []
        for total, won in zip(totals, hands_won, strict=True):
            is_winner = total == max(totals)
            terms = (
                ("doubled by the shutout", total if is_winner and self.shutout and min(totals) == 0 else 0),
                ("game bonus", self.game_bonus if is_winner else 0),
                (f"box bonus for {won} hand{'s' * (won != 1)}", self.box_bonus * won),
            )
            found.append(tuple(term for term in terms if term[1]))
        return tuple(found) if any(found) else ()

    def cards_dealt(self, players: int) -> int:
        return 10

    def due_to_deal(self, dealer: Seat, score: Score, players: int) -> Seat:
        if self.next_dealer == "left":
            return 1 - dealer
        if score.winner is None:
            return dealer
        return score.winner if self.next_dealer == "winner" else 1 - score.winner

    def dealt(self, deal: Deal) -> GinHand:
        hand = replace(GinHand(**self.opening(deal), limit=self.knock), phase="offer")
        if not self.oklahoma:
            return hand
        rank, suit = hand.pile[0][0], hand.pile[0][1]
        return replace(
            hand, limit=0 if rank == "A" else ACE_LOW.of(hand.pile), doubled=self.spades_double and suit == "s"
        )

    def judge(self, hand: GinHand, move: Move) -> Play:
        if hand.phase in ("offer", "wall"):
            if isinstance(move, Pass):
                return Passed(seat=hand.to_move)
            if move == Take():
                if hand.phase == "wall" and not _could_knock_with_top_card(hand):
                    raise Refusal("too_much_deadwood", f"{hand.pile[-1]} may be taken only if a knock can follow")
                return Took(seat=hand.to_move, card=hand.pile[-1])
        elif isinstance(move, Knock) and hand.phase != "draw":
            return self._judge_knock(hand, move)
        elif isinstance(move, Take) and hand.must_draw:
            raise self.out_of_place(hand, move)
        return super().judge(hand, move)

    def _judge_knock(self, hand: GinHand, move: Knock) -> Knocked:
        if move.card is None and not self.big_gin:
            raise Refusal("wrong_phase", "big gin is not played here, so a knock needs a discard")
        discard = () if move.card is None else (move.card,)
        require_held(hand.cards, [*discard, *[card for meld in move.melds for card in meld]])
        kept = less(hand.cards, discard)
        melds = require_melds(move.melds, aces_high=False) or self.arrangement(hand, kept).melds
        require_no_throw_back(hand, move.card)
        count, limit = ACE_LOW.of(kept) - sum(map(ACE_LOW.of, melds)), hand.limit if discard else 0
        if count > limit:
            what = "a knock" if discard else "big gin"
            raise Refusal("too_much_deadwood", f"the deadwood counts {count}, and {what} allows {limit or 'none'}")
        return Knocked(seat=hand.to_move, card=move.card, melds=melds)

    def awaited(self, hand: GinHand) -> str:
        if hand.must_draw:
            return "both players have passed the upcard, so the first turn starts with a draw"
        return _AWAITED.get(hand.phase) or super().awaited(hand)

    def played(self, hand: GinHand, play: Play) -> GinHand:
        if type(play) is Passed:
            if hand.phase == "wall":
                return replace(hand, phase="over")
            return replace(hand, to_move=1 - play.seat, phase="draw" if play.seat == hand.dealer else "offer")
        if type(play) is Knocked:
            discard = () if play.card is None else (play.card,)
            held = with_item(hand.held, play.seat, less(hand.cards, discard))
            return replace(hand, held=held, pile=hand.pile + discard, phase="over", knock=play)
        after = PileGame.played(self, hand, play)
        if len(hand.stock) > WALL:
            return after
        return replace(after, phase="knock" if hand.phase == "wall" else "wall")

    def sequel(self, hand: GinHand) -> Sequel | None:
        if hand.knock:
            return "score"
        return "void" if hand.phase == "over" or hand.discards >= self.max_turns else None

    def legal(self, hand: GinHand) -> list[Move]:
        match hand.phase:
            case "offer":
                return [Take(), Pass()]
            case "wall":
                return [Take(), Pass()] if _could_knock_with_top_card(hand) else [Pass()]
            case "draw":
                return [Draw()] if hand.must_draw else super().legal(hand)
            case "knock":
                return self._knocks(hand)
        return self._knocks(hand) + super().legal(hand)

    def _knocks(self, hand: GinHand) -> list[Move]:
        """The best first."""
        knocks: list[Move] = [Knock(card) for card in knocking_discards(hand.cards, hand.limit) if card != hand.barred]
        if knocks and self.big_gin and self.arrangement(hand, hand.cards).count == 0:
            knocks.insert(0, Knock(None))
        return knocks

    def least_move(self, hand: GinHand) -> Move:
        if hand.phase in ("offer", "wall"):
            return Pass()
        return self._knocks(hand)[0] if hand.phase == "knock" else super().least_move(hand)

    def score(self, hand: GinHand) -> Score:
        assert hand.knock, "a hand without a knock is void"
        knocker, melds = hand.knock.seat, hand.knock.melds
        deadwood = in_pack_order(less(hand.held[knocker], sum(melds, ())))
        attack = Line(knocker, melds, (), deadwood, ACE_LOW.of(deadwood), ())
        defence = defend(1 - knocker, hand.held[1 - knocker], melds if deadwood else ())
        margin = defence.count - attack.count
        outcome: Outcome
        if not deadwood:
            outcome, bonus = ("gin", self.gin_bonus) if hand.knock.card else ("big_gin", self.big_gin)
            terms = (f"{outcome.replace('_', ' ')} bonus", bonus), ("the defender's deadwood", margin)
            attack = replace(attack, terms=terms)
        elif margin > 0:
            outcome, attack = "knock", replace(attack, terms=(("difference in deadwood", margin),))
        else:
            terms = ("undercut bonus", self.undercut_bonus), ("difference in deadwood", -margin)
            outcome, defence = "undercut", replace(defence, terms=terms)
        winner = 1 - knocker if outcome == "undercut" else knocker
        sheet = (defence, attack) if knocker else (attack, defence)
        return score_of(hand, outcome, winner, [_doubled(line) for line in sheet] if hand.doubled else sheet)

    def own_traits(self) -> Traits:
        return Traits(target=self.target, knocking=True)

    def board(self, hand: GinHand) -> Board:
        melds = hand.knock.melds if hand.knock else ()
        return replace(super().board(hand), knock_limit=hand.limit, doubled=hand.doubled, melds=melds)

    def arrangement(self, hand: GinHand, cards: Cards) -> Arrangement:
        return arrange(cards, ACE_LOW, aces_high=False)


def knocking_discards(cards: Cards, limit: int) -> list[Card]:
    """The cards, of eleven, that leave deadwood within the limit, from the least deadwood up."""
    if arrange(cards, ACE_LOW, aces_high=False).count > limit + 10:  # No discard sheds more than 10.
        return []
    held = mask_of(cards)
    search = MeldSearch(melds_within(held, aces_high=False), ACE_LOW)
    counts = {card: search.least(held ^ BIT[card])[0] for card in in_pack_order(cards)}
    return sorted([card for card in counts if counts[card] <= limit], key=counts.__getitem__)


def defend(seat: Seat, cards: Cards, open_melds: Groups) -> Line:
    """The least deadwood from the defender's own melds and lay-offs together."""
    held = mask_of(cards)
    own = melds_within(held, aces_high=False)
    chains = [shape for meld in open_melds for shape in lay_offs(meld, aces_high=False)]
    count, shapes = MeldSearch(own + chains, ACE_LOW).least(held)
    melds = tuple(shape.cards for shape in shapes if shape in own)
    laid_off = tuple(card for shape in shapes if shape not in own for card in shape.cards)
    return Line(seat, melds, laid_off, in_pack_order(less(cards, sum(melds, laid_off))), count, ())


def _doubled(line: Line) -> Line:
    again = "doubled by the spade upcard", sum(points for _, points in line.terms)
    return replace(line, terms=(*line.terms, again)) if line.terms else line


def _could_knock_with_top_card(hand: GinHand) -> bool:
    # Big gin needs no look of its own: eleven melded cards always have two discards that leave gin.
    top = hand.pile[-1]
    return any(card != top for card in knocking_discards((*hand.cards, top), hand.limit))
