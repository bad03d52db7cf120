"""What a bot is given when it is to move: all that its seat may know, and nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random

from meldhall.rules.board import Board
from meldhall.rules.cards import Card, Cards
from meldhall.rules.match import Match
from meldhall.rules.notation import write_move
from meldhall.rules.plays import Play, Seat
from meldhall.rules.ruleset import Game


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """One decision. A bot is asked again after each of its moves, until its turn has passed."""

    seat: Seat
    game: Game
    cards: Cards  # the seat's own
    legal: tuple[str, ...]  # in move notation; never empty
    board: Board
    totals: tuple[int, ...]
    plays: tuple[Play, ...]  # everyone's, in this hand so far
    random: Random  # use this one, and a seeded match can be played again

    def moves(self, verb: str) -> list[str]:
        """The legal moves that open with this word: `turn.moves("meld")`."""
        opening = verb + " "
        return [move for move in self.legal if move == verb or move.startswith(opening)]

    @property
    def discardable(self) -> list[Card]:
        """The cards that may be discarded now."""
        return [move[8:] for move in self.legal if move.startswith("discard ")]

    @property
    def top(self) -> Card | None:
        """The card that `take` would take."""
        return self.board.pile[-1] if self.board.pile else None


Strategy = Callable[[Turn], str]


def turn_of(match: Match, seat: Seat, plays: Iterable[Play], random: Random) -> Turn:
    """The turn of the seat to move. `plays` are those of the hand in play."""
    board = match.board()
    if board is None or match.to_move != seat:
        raise ValueError(f"seat {seat} is not to move")
    return Turn(
        seat=seat,
        game=match.game,
        cards=match.shown(seat),
        legal=tuple(map(write_move, match.legal(seat))),
        board=board,
        totals=tuple(match.totals),
        plays=tuple(plays),
        random=random,
    )
