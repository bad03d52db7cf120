"""Swiss pairing for two seats: one maximum-weight matching over the whole field."""

import rustworkx

from meldhall.tournament.pairing.field import Candidate, Field

NEAREST = 32  # each player's possible opponents at first; the time that a matching takes grows with their number
WIDENING = 4


def match_up(field: Field) -> tuple[list[tuple[int, ...]], list[int]]:
    """The tables and the bye. In order of weight: no second bye, no rematch, close scores, the bye to the lowest."""
    order = field.dealt_out()
    reach = NEAREST // 2
    while True:
        pairs, bye = _best(field, order, reach)
        if reach >= len(order) or not any(other.player in one.met for one, other in pairs):
            return [(one.player, other.player) for one, other in pairs], [each.player for each in bye]
        reach *= WIDENING


def _best(
    field: Field, order: list[Candidate], reach: int
) -> tuple[list[tuple[Candidate, Candidate]], list[Candidate]]:
    """The best pairing in which nobody meets a player more than `reach` places away in `order`."""
    count = len(order)
    lowest = order[-1].score
    # Each weight is more than all the lesser costs of a whole pairing together. They fit rustworkx's 128 bits.
    low_bye = count * count
    gap = low_bye * count
    rematch = gap * count * ((order[0].score - lowest) ** 2 + 1)
    second_bye = rematch * (sum(len(candidate.met) for candidate in order) + 1)

    costs = [
        (i, j, rematch * one.met.count(order[j].player) + gap * (one.score - order[j].score) ** 2 + j - i)
        for i, one in enumerate(order)
        for j in range(i + 1, min(count, i + reach + 1))
    ]
    if count % 2:
        # The bye is an opponent with the lowest score; else a lone leader would get it, to bring the others closer.
        above = {candidate.player: n for n, candidate in enumerate(reversed(field.candidates))}
        costs += [
            (i, count, second_bye * one.byes + gap * (one.score - lowest) ** 2 + low_bye * above[one.player])
            for i, one in enumerate(order)
        ]
    ceiling = max(cost for _, _, cost in costs) + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(i, j, ceiling - cost) for i, j, cost in costs])
    matched = sorted(sorted(pair) for pair in rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))
    return [(order[i], order[j]) for i, j in matched if j < count], [order[i] for i, j in matched if j == count]
