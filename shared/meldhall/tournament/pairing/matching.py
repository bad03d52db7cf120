"""Swiss pairing for two seats: a maximum-weight matching over the whole field, which leaves later rounds possible."""

import heapq
from collections.abc import Iterator
from itertools import islice

import rustworkx

from meldhall.tournament.pairing.field import Field
from meldhall.tournament.pairing.look_ahead import BYE, LookAhead, Pairs, may_get_stuck

NEAREST = 32  # each player's possible opponents at first; the time that a matching takes grows with their number
WIDENING = 4
MOST_TRIED = 200  # pairings, best first, in search of one that leaves the later rounds free of rematches

Pair = tuple[int, int]  # two players, or one and the bye
Costs = dict[Pair, int]


def match_up(field: Field) -> tuple[list[tuple[int, ...]], list[int]]:
    """The tables and the bye.

    In order of weight: no second bye, no rematch, none forced on later rounds, the bye to the lowest score, close
    scores, the bye to the lowest seed.
    """
    pairs = (may_get_stuck(field) and _looking_ahead(field)) or _best_now(field)
    return [pair for pair in pairs if BYE not in pair], [max(pair) for pair in pairs if BYE in pair]


def _best_now(field: Field) -> Pairs:
    met = {each.player: each.met for each in field.candidates}
    reach = NEAREST // 2
    while True:
        pairs = _cheapest(_costs(field, reach))
        if reach >= len(met) or not any(other in met[one] for one, other in pairs):
            return pairs
        reach *= WIDENING


def _looking_ahead(field: Field) -> Pairs:
    """Empty if this round cannot do without a rematch or a second bye, or no later one can."""
    ahead = LookAhead(field)
    rounds, possible = ahead.longest_run()
    if rounds < 2:
        return ()
    met = {each.player: {*each.met, *[BYE] * each.byes} for each in field.candidates}
    costs = {pair: cost for pair, cost in _costs(field, len(met)).items() if pair[1] not in met[pair[0]]}
    for pairs in islice(_in_order_of_cost(costs), MOST_TRIED):
        if ahead.allows(pairs, rounds):
            return pairs
        if ahead.is_spent:
            break
    return possible


def _costs(field: Field, reach: int) -> Costs:
    """Of each pair who are at most `reach` places apart, and of each player's having the bye."""
    order = field.dealt_out()
    count = len(order)
    scores = sorted({each.score for each in order})
    # Each weight is more than all the lesser costs of a whole pairing together. They fit rustworkx's 128 bits.
    low_seed = count * count
    gap = low_seed * count
    low_score = gap * count * ((scores[-1] - scores[0]) ** 2 + 1)
    rematch = low_score * len(scores)
    second_bye = rematch * (sum(len(each.met) for each in order) + 1)

    costs = {
        (one.player, other.player): rematch * one.met.count(other.player) + gap * (one.score - other.score) ** 2 + apart
        for place, one in enumerate(order, 1)
        for apart, other in enumerate(order[place : place + reach], 1)
    }
    for below, one in enumerate(reversed(field.candidates)) if count % 2 else ():
        costs[one.player, BYE] = second_bye * one.byes + low_score * scores.index(one.score) + low_seed * below
    return costs


def _cheapest(costs: Costs) -> list[Pair]:
    """Of the matchings that pair the most."""
    ceiling = max(costs.values(), default=0) + 1
    node = {player: n for n, player in enumerate(dict.fromkeys(player for pair in costs for player in pair))}
    players = list(node)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(node[a], node[b], ceiling - cost) for (a, b), cost in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((a, b) if (a, b) in costs else (b, a) for a, b in ((players[i], players[j]) for i, j in matched))


def _in_order_of_cost(costs: Costs) -> Iterator[list[Pair]]:
    """Every pairing of all the players, by Lawler's method: each that is taken splits the rest by its first change."""
    first = _cheapest(costs)
    queue: list[tuple[int, list[Pair], int, Costs]] = [(0, first, 0, costs)]
    while queue:
        _, pairs, fixed, allowed = heapq.heappop(queue)
        yield pairs
        for kept, pair in enumerate(pairs[fixed:], fixed):
            others = {each: cost for each, cost in allowed.items() if each != pair}
            if len(found := pairs[:kept] + _cheapest(others)) == len(first):
                heapq.heappush(queue, (sum(map(costs.__getitem__, found)), found, kept, others))
            allowed = {each: cost for each, cost in others.items() if each[0] not in pair and each[1] not in pair}
