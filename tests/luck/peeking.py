"""Bots that see the top of the stock, and the luck of seeded matches."""

from meldhall.arena.match import play_by
from meldhall.bots import STRATEGIES
from meldhall.luck.moves import MoveLuck
from meldhall.rules import Drew, parse_move
from meldhall.rules.moves import Draw, Take


def honest(name):
    return lambda match, turn: STRATEGIES[name](turn)


def peeking(name):
    """It has whichever top card leaves less deadwood: the stock's or the pile's.

    If they are level, and in all else, it plays as the house bot does.
    """

    def choose(match, turn):
        if {"draw", "take"} <= set(turn.legal):
            drawn, taken = (_left_after(match, turn, move) for move in (Draw(), Take()))
            if drawn != taken:
                return "draw" if drawn < taken else "take"
        return STRATEGIES[name](turn)

    return choose


def _left_after(match, turn, move):
    after = match.played(match.judge(turn.seat, move))
    costs = [match.game.cost(after.hand, card) for card in after.arrangement(turn.seat).deadwood]
    return sum(costs) - max(costs, default=0)


def by_engine():
    """`master`, choosing between the two top cards by the engine's value of each."""
    from meldhall.bots.master import value_draws, value_moves

    def choose(match, turn):
        if {"draw", "take"} <= set(turn.legal):
            [drawn] = value_draws(turn, match.hand.stock[:1]).values()
            return "draw" if drawn > next(each.points for each in value_moves(turn) if each.move == "take") else "take"
        return STRATEGIES["master"](turn)

    return choose


def choosy(name):
    """Draws only a card that leaves less deadwood than the pile's, and otherwise takes."""

    def choose(match, turn):
        if {"draw", "take"} <= set(turn.legal):
            return "draw" if _left_after(match, turn, Draw()) < _left_after(match, turn, Take()) else "take"
        return STRATEGIES[name](turn)

    return choose


def match_luck(rules, players, seed, seats=(0, 1)):
    """The luck of each draw and choice of each of these seats, and the match's end."""
    lucks, moves = {seat: [] for seat in seats}, MoveLuck()

    def decide(match, turn):
        play = match.judge(turn.seat, parse_move(players[turn.seat](match, turn)))
        # Another seat's take is weighed too, since that decides whether the next choice counts.
        is_wanted = turn.seat in lucks or not isinstance(play, Drew)
        if is_wanted and (luck := moves.of(match, match.played(play))) and turn.seat in lucks:
            lucks[turn.seat].append(luck)
        return play

    match = play_by(rules, len(players), decide, seed).match
    return list(lucks.values()), match
