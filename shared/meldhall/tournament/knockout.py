"""Who goes on in a knockout."""

from meldhall.tournament.state import Round, Tournament


def survivors(round_: Round) -> tuple[int | None, ...]:
    """The next round's lines: null where nobody goes on, or the match is still in play."""
    pairing = round_.pairing
    seed = {player: n for n, player in enumerate(pairing.draw)}
    through = set(pairing.byes)
    for fixture in round_.fixtures:
        if result := fixture.result:
            # A level match, and one to which neither came, sends on the better seed.
            merits = (
                (player in result.absent, 0 if player in result.absent else place, seed[player], player)
                for player, place in zip(fixture.players, result.places, strict=True)
            )
            through.add(min(merits)[-1])
    pairs = zip(pairing.bracket[::2], pairing.bracket[1::2], strict=True)
    return tuple(next((player for player in pair if player in through), None) for pair in pairs)


def progress(tournament: Tournament) -> dict[int, int]:
    """How far each player of the knockout has come, from 1 for its first round to one past the final."""
    rounds = tournament.knockout_rounds
    stages = [round_.pairing.bracket for round_ in rounds] + [survivors(round_) for round_ in rounds[-1:]]
    return {player: stage for stage, lines in enumerate(stages, 1) for player in lines if player}
