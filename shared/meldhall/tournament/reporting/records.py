"""Refereeing the game record that comes with a result."""

from collections.abc import Collection, Sequence

from meldhall.record.referee import Illegal, check
from meldhall.record.steps import Record
from meldhall.record.write import record_lines
from meldhall.rules.cards import quoted
from meldhall.stream.refusal import Refusal
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.reporting.outcomes import game_of
from meldhall.tournament.scorecard import Outcome
from meldhall.tournament.state import Tournament


def refereed(tournament: Tournament, fixture: Fixture, text: str, absent: Collection[int]) -> Outcome:
    """The result of the record, by seat. It must be of this match, from its first deal to the end of a hand."""
    report, rules = check(text), game_of(tournament.plan)
    if isinstance(report, Illegal):
        raise Refusal("bad_record", f"Line {report.line} of the record: {report.message}")
    record = report.record
    if record.game != rules:
        line = next(record_lines(Record(rules, record.players))).strip()
        raise Refusal("bad_record", f'The record is not of this tournament\'s game, which is "{line}"')
    if record.scores and set(record.scores) != {rules.first_total}:
        raise Refusal("bad_record", 'The record must have the match from its first hand, and so no "scores:" line')
    if not report.hands or report.to_move is not None:
        raise Refusal("bad_record", "The record must go on to the end of a hand")
    if assumed := [card.line for card in report.unnamed if card.counted]:
        why = 'counts in the score, but no "stock:" or "reshuffle:" line names it'
        raise Refusal("bad_record", f"The card drawn at line {assumed[0]} of the record {why}")
    order = players_named(tournament, fixture, absent, record.players)
    totals, places = dict(zip(order, report.totals, strict=True)), dict(zip(order, report.places, strict=True))
    return Outcome(
        tuple(totals.get(player, rules.first_total) for player in fixture.players),
        tuple(places.get(player, len(order) + 1) for player in fixture.players),
        tuple(sorted(absent)),
    )


def players_named(tournament: Tournament, fixture: Fixture, absent: Collection[int], typed: Sequence[str]) -> list[int]:
    """Whom each name means: the player with that name, or else the only one whose name has its words."""
    came = [player for player in fixture.players if player not in absent]
    words = {player: tournament.name(player).casefold().split() for player in came}
    found = []
    for name in typed:
        own = name.casefold().split()
        fitting = (
            [player for player in came if tournament.name(player) == name]
            or [player for player in came if words[player] == own]
            or [player for player in came if set(own) <= set(words[player])]
        )
        if len(fitting) != 1:
            who = ", ".join(map(tournament.name, came))
            raise Refusal("bad_record", f"{quoted(name)} in the record must name just one of these players: {who}")
        found += fitting
    if sorted(found) != sorted(came):
        raise Refusal("bad_record", f"The record must name each of the table's {len(came)} players once")
    return found
