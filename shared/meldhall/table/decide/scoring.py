"""Scoring: a finished hand's points, and the end of the match."""

from meldhall.stream.command import Command, Decision, Moment, wake
from meldhall.table.result import hand_result, match_result
from meldhall.table.state import Table


def decide(table: Table | None, command: Command, moment: Moment) -> Decision:
    if table is None or table.stage not in ("score", "over"):
        return Decision()
    if table.stage == "score":
        return Decision((hand_result(table),))
    tournament = table.opened.tournament
    return Decision((match_result(table),), orders=(wake("director", tournament),) if tournament else ())
