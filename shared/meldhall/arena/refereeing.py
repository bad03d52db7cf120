"""A match of an arena, in which a bot that errs forfeits."""

from collections.abc import Callable
from traceback import extract_tb, format_exception_only
from typing import Literal

from msgspec import Struct

from meldhall.arena.match import play_by
from meldhall.bots.turn import Turn
from meldhall.rules.cards import quoted
from meldhall.rules.match import Match
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Play, Seat
from meldhall.rules.ruleset import Game
from meldhall.stream.refusal import Refusal

LONGEST_REASON = 300  # characters of an error's own words

Fault = Literal["raised", "not_a_move", "illegal", "too_slow", "died"]


class Finish(Struct, frozen=True):
    winners: tuple[Seat, ...]
    totals: tuple[int, ...]


class Forfeit(Struct, frozen=True):
    """`why` follows the bot's name in a sentence."""

    seat: Seat
    fault: Fault
    why: str


Outcome = Finish | Forfeit


class _Erred(Exception):
    def __init__(self, forfeit: Forfeit) -> None:
        self.forfeit = forfeit


def referee(rules: Game, seats: int, ask: Callable[[Turn], object], seed: str) -> Outcome:
    """`ask` gives the answer of the bot whose turn it is."""

    def decide(match: Match, turn: Turn) -> Play:
        seat = turn.seat
        try:
            answer = ask(turn)
        except BaseException as error:  # `sys.exit` too
            raise _Erred(Forfeit(seat, "raised", f"raised {described(error)}")) from None
        if not isinstance(answer, str):
            what = "None" if answer is None else f"a value of type {type(answer).__name__}"
            raise _Erred(Forfeit(seat, "not_a_move", f"returned {what}, and a move is text such as {turn.legal[0]!r}"))
        fault: Fault = "not_a_move"
        try:
            move, fault = parse_move(answer), "illegal"
            return match.judge(seat, move)
        except Refusal as refusal:
            raise _Erred(Forfeit(seat, fault, f"played {quoted(answer)}, which was refused: {refusal}")) from None

    try:
        match = play_by(rules, seats, decide, seed).match
    except _Erred as erred:
        return erred.forfeit
    return Finish(match.winners, match.totals)


def described(error: BaseException) -> str:
    """On one line, with the place at which it was raised."""
    words = format_exception_only(error)[-1].strip()[:LONGEST_REASON].encode(errors="backslashreplace").decode()
    if isinstance(error, SyntaxError):
        return f"{words} ({error.filename}, line {error.lineno})"
    place = extract_tb(error.__traceback__)[-1]
    return f"{words} ({place.filename}, line {place.lineno})"
