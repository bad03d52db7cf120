"""A hand's score and a match's result as events. Scoring appends them, and the audit computes them again."""

from meldhall.table.events import HandScored, MatchEnded
from meldhall.table.state import Table


def hand_result(table: Table) -> HandScored:
    score = table.match.score()
    totals = tuple(total + points for total, points in zip(table.match.totals, score.points, strict=True))
    return HandScored(table.match.hands, score.outcome, score.winner, score.points, totals, score.sheet)


def match_result(table: Table) -> MatchEnded:
    return MatchEnded(tuple(table.match.totals), table.match.places)
