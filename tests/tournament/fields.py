"""Fields to pair, and the slow, obvious way to find the best pairing of a small one."""

from itertools import combinations

from msgspec.structs import replace

from meldhall.tournament.pairing.field import Candidate, Field
from meldhall.tournament.pairing.swiss import pair_swiss


def field_of(scores, met=(), byes=(), seats=2):
    """Players 1 to n with these scores; `met` are pairs, and `byes` the players who have had one."""
    return Field(
        tuple(
            Candidate(player, score, int(player in byes), tuple(a + b - player for a, b in met if player in (a, b)))
            for player, score in enumerate(scores, 1)
        ),
        seats,
    )


def every_pairing(field):
    def matchings(players):
        if not players:
            yield ()
        for other in players[1:]:
            for rest in matchings([player for player in players[1:] if player != other]):
                yield ((players[0], other), *rest)

    everyone = [candidate.player for candidate in field.candidates]
    for byes in [(player,) for player in everyone] if len(everyone) % 2 else [()]:
        for tables in matchings([player for player in everyone if player not in byes]):
            yield tables, byes


def repeats(field, tables):
    met = {candidate.player: candidate.met for candidate in field.candidates}
    return sum(met[one].count(other) for table in tables for one, other in combinations(table, 2))


def cost(field, tables, byes):
    """The bye's earlier byes, rematches, the bye's score, gaps in score, and how many stand below the bye."""
    by_number = {candidate.player: candidate for candidate in field.candidates}
    gaps = [by_number[one].score - by_number[other].score for one, other in tables]
    second, score = (sum(getattr(by_number[player], name) for player in byes) for name in ("byes", "score"))
    below = sum(list(by_number)[::-1].index(player) for player in byes)
    return second, repeats(field, tables), score, sum(gap**2 for gap in gaps), below


def swiss_rounds(players, rounds, seats, chance, pair=pair_swiss):
    """Each round's field and its pairing, with results drawn by lot."""
    scores, byes = dict.fromkeys(range(1, players + 1), 0), dict.fromkeys(range(1, players + 1), 0)
    met = {player: [] for player in scores}
    for left in reversed(range(rounds)):
        ranked = sorted(scores, key=lambda player: -scores[player])
        field = Field(
            tuple(Candidate(p, scores[p], byes[p], tuple(met[p])) for p in ranked), seats, (tuple(scores),) * left
        )
        pairing = pair(field)
        yield field, pairing
        for player in pairing.byes:
            scores[player] += 60
            byes[player] += 1
        for table in pairing.tables:
            for beaten, player in enumerate(chance.sample(table, len(table))):
                scores[player] += 60 * beaten // (len(table) - 1)
                met[player] += [other for other in table if other != player]


def after(field, tables, byes):
    """The field of the next round, with the scores as they were."""
    opponent = {one: (other,) for table in tables for one, other in (table, table[::-1])}
    candidates = (
        replace(each, byes=each.byes + (each.player in byes), met=each.met + opponent.get(each.player, ()))
        for each in field.candidates
    )
    return Field(tuple(candidates), 2, field.later[1:])


def clean_rounds(field, tables, byes):
    """With this pairing, how many rounds from this one on can do without a rematch or a second bye."""
    if cost(field, tables, byes)[:2] != (0, 0):
        return 0
    following, most = after(field, tables, byes), 0
    for pairing in every_pairing(following) if field.later else ():
        if (most := max(most, clean_rounds(following, *pairing))) == len(field.later):
            break
    return 1 + most
