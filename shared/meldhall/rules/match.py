"""A match of any game, as an immutable value: hand follows hand until it is over."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from meldhall.rules.board import Arrangement, Board, Exposed, Score, Terms
from meldhall.rules.cards import Card, Cards, interned
from meldhall.rules.moves import Move, Resign
from meldhall.rules.places import Departures, departed, places_of
from meldhall.rules.plays import Play, Resigned, Seat, Sequel
from meldhall.rules.ruleset import Deal, Game, Hand, Layout, Seats
from meldhall.stream.refusal import Refusal

Stage = Literal["deal", "move", "reshuffle", "score", "over"]

_IN_PLAY = ("move", "reshuffle")
_BETWEEN_HANDS = ("deal", "over")
_STAGE_AFTER: dict[Sequel | None, Stage] = {None: "move", "reshuffle": "reshuffle", "score": "score", "void": "score"}
_AWAITED = {
    "deal": "no hand is in play",
    "move": "a hand is being played",
    "reshuffle": "the pile is being shuffled into a new stock",
    "score": "the hand has ended and is being scored",
}


def start(game: Game, seats: int, totals: Sequence[int] | None = None) -> "Match":
    """`totals` count as if a hand had just ended: a player may be out already, or the match over."""
    if not game.min_players <= seats <= game.max_players:
        allowed = " to ".join(map(str, sorted({game.min_players, game.max_players})))
        raise Refusal("bad_players", f"{game.title} is for {allowed} players, not {seats}")
    game.require_room(seats)
    if totals is not None and len(totals) != seats:
        raise Refusal("bad_players", f"{seats} players need {seats} totals, not {len(totals)}")
    return Match(game, (game.first_total,) * seats if totals is None else tuple(totals), (None,) * seats)._settled()


def with_bonuses(totals: tuple[int, ...], bonuses: tuple[Terms, ...], sign: int = 1) -> tuple[int, ...]:
    """With a `sign` of -1, the final totals as they were before the bonuses."""
    if not bonuses:
        return totals
    return tuple(total + sign * sum(points for _, points in own) for total, own in zip(totals, bonuses, strict=True))


class Match(Struct, frozen=True, gc=False):
    """`stage` says what must happen next. `hand` holds hidden cards: look through `board` and `shown` instead.

    Once the match is over, `totals` include its `bonuses`.
    """

    game: Game
    totals: tuple[int, ...]
    departures: Departures
    stage: Stage = "deal"
    hands: int = 0
    hand: Hand | None = None
    is_void: bool = False
    is_closing: bool = False
    last_score: Score | None = None
    hand_winners: Seats = ()
    bonuses: tuple[Terms, ...] = ()  # one for each seat, or none

    # The seats

    @property
    def to_move(self) -> Seat | None:
        return self.hand.to_move if self.hand and self.stage == "move" else None

    def has_left(self, seat: Seat) -> bool:
        return self.departures[seat] is not None

    @property
    def dealt_in(self) -> Seats:
        """In the next hand at stage "deal", else in the latest."""
        if self.stage == "deal":
            return tuple([seat for seat in self._staying if not self.game.sits_out(self.totals[seat])])
        return self.hand.seats if self.hand else ()

    @property
    def places(self) -> tuple[int, ...]:
        return places_of(with_bonuses(self.totals, self.bonuses, -1), self.departures, self.game.lowest_wins)

    @property
    def winners(self) -> Seats:
        """Nobody until the match is over, and never a seat that resigned, even if all did."""
        gave_up = [seat for seat, departure in enumerate(self.departures) if departure and departure.way != "out"]
        places = self.places if self.stage == "over" else ()
        return tuple(seat for seat, place in enumerate(places) if place == 1 and seat not in gave_up)

    # Dealing

    @property
    def pack(self) -> Cards:
        return self.game.pack(len(self.dealt_in))

    def next_dealer(self, first: Seat) -> Seat | None:
        """`first` counts for the first hand only."""
        last = (self.hand, self.last_score) if self.hand and self.last_score else None
        return self.game.dealer_after(last, first, self.dealt_in)

    def layout(self, dealer: Seat | None) -> Layout:
        return self.game.layout(dealer, self.dealt_in, len(self.totals))

    def face_up(self, dealer: Seat | None, cards: Cards) -> tuple[Card | None, Card | None]:
        """The upcard and the card that names the wild rank."""
        layout = self.layout(dealer)
        return None if layout.up is None else cards[layout.up], None if layout.wild is None else cards[layout.wild]

    def dealt(self, dealer: Seat | None, cards: Sequence[Card]) -> "Match":
        """`cards` is the whole pack, top first."""
        self._require("deal")
        hand = self.game.dealt(Deal(interned(cards), self.layout(dealer), dealer, self.dealt_in, self.totals))
        return replace(self, stage="move", hands=self.hands + 1, hand=hand, is_void=False)

    @property
    def to_reshuffle(self) -> Cards:
        return self._hand.pile[:-1]

    @property
    def reshuffles(self) -> int:
        return self.hand.reshuffles if self.hand else 0

    def reshuffled(self, cards: Sequence[Card]) -> "Match":
        self._require("reshuffle")
        hand = replace(self._hand, stock=interned(cards), pile=self._hand.pile[-1:], reshuffles=self.reshuffles + 1)
        return replace(self, stage="move", hand=hand)

    # Playing

    def judge(self, seat: Seat, move: Move) -> Play:
        if type(move) is Resign:
            return self._judge_resignation(seat)
        self._require("move")
        if seat != self.to_move:
            raise Refusal("not_your_turn", "it is another player's turn")
        play = self.game.judge(self.hand, move)
        then = self.game.sequel(self.game.played(self.hand, play))
        return replace(play, then=then) if then else play

    def _judge_resignation(self, seat: Seat) -> Resigned:
        if self.stage == "score":
            # The hand has ended, so the answer must not depend on how soon it is scored.
            return self.scored(self.score())._judge_resignation(seat)
        self._require_not_over()
        if seat not in self._staying:
            raise Refusal("wrong_phase", "only a player who is still in the match can resign")
        return Resigned(seat=seat, then=self._sequel_of_leaving((seat,)))

    def played(self, play: Play) -> "Match":
        """Applies a fact and judges nothing."""
        if type(play) is Resigned:
            return self._left_by((play.seat,), play.then)
        hand = self.game.played(self.hand, play)
        if play.then is None:
            return replace(self, hand=hand)
        return replace(self, hand=hand, stage=_STAGE_AFTER[play.then], is_void=play.then == "void")

    def legal(self, seat: Seat) -> tuple[Move, ...]:
        """Never resigning or a wrong declaration, and of many groupings or bets only the sensible ones."""
        return tuple(self.game.legal(self.hand)) if seat == self.to_move else ()

    def least_move(self) -> Move:
        """What is played for the seat to move when its time has run out."""
        self._require("move")
        return self.game.least_move(self.hand)

    # Scoring

    def score(self) -> Score:
        self._require("score")
        if self.is_void:
            return Score("void", None, (0,) * len(self.totals), ())
        return self.game.explained(self.hand, self.game.score(self.hand))

    def scored(self, score: Score) -> "Match":
        self._require("score")
        totals = tuple([total + points for total, points in zip(self.totals, score.points, strict=True)])
        score = score if self.is_void else self.game.explained(self.hand, score)
        won = self.hand_winners if score.winner is None else (*self.hand_winners, score.winner)
        return replace(self, totals=totals, last_score=score, hand_winners=won, stage="deal")._settled()

    # Rulings

    def voided(self) -> "Match":
        """A hand that has already ended keeps its score."""
        return replace(self, stage="score", is_void=True) if self.stage in _IN_PLAY else self

    def without(self, seats: Iterable[Seat]) -> "Match":
        """These seats forfeit, as by resigning, and are placed level with each other."""
        leaving = tuple(sorted(set(seats).intersection(self._staying)))
        return self._left_by(leaving, self._sequel_of_leaving(leaving)) if leaving and self.stage != "over" else self

    def last_hand(self) -> "Match":
        """The match ends as it stands once the hand in play, if any, is scored."""
        return replace(self, is_closing=True, stage="over" if self.stage == "deal" else self.stage)

    # Looking: the last hand stays in view until the next deal

    def board(self) -> Board | None:
        if self.hand is None:
            return None
        board = self.game.board(self.hand)
        return board if self.stage in _IN_PLAY else replace(board, phase="over", taken=None, drop_cost=None)

    def shown(self, seat: Seat) -> Cards:
        """A seat's own cards, if it may see them, in the order in which they came."""
        if self.hand and (self.stage in _BETWEEN_HANDS or self.game.may_look(self.hand)):
            return self.hand.held[seat]
        return ()

    def exposed(self) -> Exposed | None:
        """Every hidden card. The caller decides who may see them."""
        return self.game.exposed(self.hand) if self.hand else None

    def arrangement(self, seat: Seat) -> Arrangement | None:
        cards = self.shown(seat)
        return self.game.arrangement(self.hand, cards) if cards else None

    @property
    def _hand(self) -> Hand:
        assert self.hand, "nothing has been dealt"
        return self.hand

    @property
    def _staying(self) -> list[Seat]:
        return [seat for seat, departure in enumerate(self.departures) if departure is None]

    def _require_not_over(self) -> None:
        if self.stage == "over":
            raise Refusal("match_over", "the match is over")

    def _require(self, stage: Stage) -> None:
        if self.stage != stage:
            self._require_not_over()
            raise Refusal("wrong_phase", f"that is not possible now: {_AWAITED[self.stage]}")

    def _hand_without(self, seats: Seats) -> Hand | None:
        hand = self.hand
        for seat in seats:
            hand = hand and self.game.abandoned(hand, seat)
        return hand

    def _sequel_of_leaving(self, seats: Seats) -> Sequel | None:
        if self.stage not in _IN_PLAY:
            return None
        hand = self._hand_without(seats)
        return "void" if hand is None or len(self._staying) - len(seats) < 2 else self.game.sequel(hand)

    def _left_by(self, seats: Seats, then: Sequel | None) -> "Match":
        way: Literal["resigned", "forfeited"] = "resigned" if len(seats) == 1 else "forfeited"
        if self.stage not in _IN_PLAY:
            match = replace(self, departures=departed(self.departures, seats, way))
            return match._settled() if self.stage == "deal" else match
        departures = departed(self.departures, seats, way, self.hands)
        # A void hand stays as it was, so that leaving it shows nobody a card.
        hand = self.hand if then == "void" else self._hand_without(seats)
        return replace(self, departures=departures, hand=hand, stage=_STAGE_AFTER[then], is_void=then == "void")

    def _settled(self) -> "Match":
        """Between hands: puts out whom the totals put out, and ends the match if it is over."""
        out = [seat for seat in self._staying if self.game.is_out(self.totals[seat])]
        match = replace(self, departures=departed(self.departures, out, "out")) if out else self
        staying = match._staying
        over = (
            self.is_closing
            or self.hands >= self.game.max_hands
            or len(staying) < min(2, len(self.totals))
            or not match.dealt_in
            or self.game.is_decided([self.totals[seat] for seat in staying])
        )
        if not over:
            return match
        if len(staying) == len(self.totals) and self.game.is_decided(self.totals):
            bonuses = self.game.bonuses(self.totals, [self.hand_winners.count(seat) for seat in staying])
            match = replace(match, totals=with_bonuses(self.totals, bonuses), bonuses=bonuses)
        return replace(match, stage="over")
