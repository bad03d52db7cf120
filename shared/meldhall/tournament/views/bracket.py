"""A knockout's bracket, which agrees with its results and ends in the winner of the standings."""

from msgspec import Struct

from meldhall.tournament import schedule
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.knockout import survivors
from meldhall.tournament.standings import leaders
from meldhall.tournament.state import Round, Tournament
from meldhall.tournament.views.advancement import Onward, onward
from meldhall.tournament.views.words import names


class BracketLine(Struct, frozen=True, gc=False):
    """`table` is where the player plays online in this column's round, and `total` what they scored there.

    `mark` is a word to show in place of the total, such as "No-show" or "Disqualified".
    """

    player: int
    name: str
    seed: int
    table: str | None
    total: int | None
    mark: str | None = None


class BracketColumn(Struct, frozen=True, gc=False):
    """Neighbouring lines meet. A line is null if it is empty or not yet known. The last column is the winner's.

    `onward` has an item for each two lines, null until they have played. `dropped` says that the round will not be
    played. The winner's column has a `note` if the final did not decide it.
    """

    round: int | None
    lines: tuple[BracketLine | None, ...]
    onward: tuple[Onward | None, ...] = ()
    dropped: bool = False
    note: str | None = None


def bracket_view(tournament: Tournament) -> list[BracketColumn]:
    """Empty until the knockout has been paired."""
    rounds, offer = tournament.knockout_rounds, tournament.offer
    first = rounds[0].pairing if rounds else offer.pairing if offer else None
    if not first or not first.bracket:
        return []
    seeds = {player: seed for seed, player in enumerate(first.draw, 1)}
    known = [*(round_.pairing.bracket for round_ in rounds), survivors(rounds[-1]) if rounds else first.bracket]
    start = rounds[0].number if rounds else len(tournament.rounds) + 1
    columns = []
    for index in range(len(first.bracket).bit_length() - 1):
        lines = known[index] if index < len(known) else (None,) * (len(first.bracket) >> index)
        round_ = rounds[index] if index < len(rounds) else None
        playing = {player: fixture for fixture in round_.fixtures for player in fixture.players} if round_ else {}
        shown = tuple(_line(tournament, p, seeds[p], round_, playing.get(p)) if p else None for p in lines)
        told = tuple(onward(tournament, playing[p]) if p and p in playing else None for p in lines[::2])
        columns.append(BracketColumn(start + index, shown, told, dropped=tournament.cut_short and not round_))
    return [*columns, _winner(tournament, seeds, known[-1])]


def _winner(tournament: Tournament, seeds: dict[int, int], last_lines: tuple[int | None, ...]) -> BracketColumn:
    if tournament.unfinished or schedule.next_format(tournament):
        return BracketColumn(None, (None,))
    first = leaders(tournament)
    sole = first[0] if len(first) == 1 and first[0] in seeds else None
    line = BracketLine(sole, tournament.name(sole), seeds[sole], None, None) if sole else None
    if len(last_lines) == 1 and first == last_lines:
        return BracketColumn(None, (line,))
    why = "The final does not decide it" if len(last_lines) == 1 else "The tournament ended early"
    placed = "share first place" if len(first) > 1 else "is first"
    return BracketColumn(None, (line,), note=f"{why}: {names(tournament, first)} {placed} in the standings")


def _line(tournament: Tournament, player: int, seed: int, round_: Round | None, fixture: Fixture | None) -> BracketLine:
    contestant, result = tournament.contestant(player), fixture.result if fixture else None
    total = result.totals[fixture.players.index(player)] if fixture and result else None
    mark = "No-show" if result and player in result.absent else None
    if not fixture and (player in round_.departed if round_ else contestant.attendance != "present"):
        mark = "Disqualified" if contestant.attendance == "disqualified" else "Withdrawn"
    return BracketLine(
        player, contestant.name, seed, fixture.table if fixture and fixture.online else None, total, mark
    )
