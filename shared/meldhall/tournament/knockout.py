"""Who goes on in a knockout."""

from collections.abc import Sequence

from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Round, Tournament

LEVEL_RULE = "In a knockout, a level match sends on the better seed, and so does one to which neither player comes."


def victor(fixture: Fixture, seeds: Sequence[int]) -> int | None:
    """Whom the result sends on, once there is one."""
    if not (result := fixture.result):
        return None
    merits = {
        player: (player in result.absent, 0 if player in result.absent else place)
        for player, place in zip(fixture.players, result.places, strict=True)
    }
    best = [player for player, merit in merits.items() if merit == min(merits.values())]
    return best[0] if len(best) == 1 else min(best, key=seeds.index)


def survivors(round_: Round) -> tuple[int | None, ...]:
    """The next round's lines: null where nobody goes on, or the match is still in play."""
    pairing = round_.pairing
    through = {*pairing.byes, *(victor(fixture, pairing.draw) for fixture in round_.fixtures)} - {None}
    pairs = zip(pairing.bracket[::2], pairing.bracket[1::2], strict=True)
    return tuple(next((player for player in pair if player in through), None) for pair in pairs)


def went_on(tournament: Tournament, fixture: Fixture) -> int | None:
    """Who has the match's line in the next round. Once that round has started, no correction changes it."""
    if fixture.round < len(tournament.rounds):
        lines = tournament.rounds[fixture.round].pairing.bracket
        return next((player for player in fixture.players if player in lines), None)
    return victor(fixture, tournament.rounds[fixture.round - 1].pairing.draw)


def progress(tournament: Tournament) -> dict[int, int]:
    """How far each player of the knockout has come, from 1 for its first round to one past the final."""
    rounds = tournament.knockout_rounds
    stages = [round_.pairing.bracket for round_ in rounds] + [survivors(round_) for round_ in rounds[-1:]]
    return {player: stage for stage, lines in enumerate(stages, 1) for player in lines if player}
