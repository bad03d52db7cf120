"""Berger tables: the schedule of a round robin."""


def rounds_in_a_cycle(players: int) -> int:
    return players - 1 + players % 2


def berger(players: int, round_: int) -> list[tuple[int, int]]:
    """The pairs of a round, as positions in the draw; both count from 1. Seats change over in a second cycle.

    In an odd field, the position after the last is the bye.
    """
    last = players + players % 2
    cycle, index = divmod(round_ - 1, last - 1)
    first = index * last // 2  # of the positions that turn around the last, counted from 0

    def turned(steps: int) -> int:
        return (first + steps) % (last - 1) + 1

    pairs = [(last, turned(0)) if index % 2 else (turned(0), last)]
    pairs += [(turned(steps), turned(-steps)) for steps in range(1, last // 2)]
    return [(second, first) for first, second in pairs] if cycle % 2 else pairs
