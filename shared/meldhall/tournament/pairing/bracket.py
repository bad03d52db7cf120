"""A seeded knockout bracket."""

from collections.abc import Sequence


def depth(players: int) -> int:
    """The number of rounds."""
    return (players - 1).bit_length()


def bracket(seeds: Sequence[int]) -> tuple[int | None, ...]:
    """The first round's lines. Neighbours meet, the best seeds meet last, and the gaps are the best seeds' byes."""
    lines = [0]
    for _ in range(depth(len(seeds))):
        lines = [line for seed in lines for line in (seed, 2 * len(lines) - 1 - seed)]
    return tuple(seeds[line] if line < len(seeds) else None for line in lines)
