"""Lines as they are typed in a message, such as "1. Ann Lee (1820)"."""

import re

BULLET = re.compile(r"(?:\d{1,4}[.)]|[-*•·–])\s+(.+)")
_TRAILING_RATING = re.compile(r"(.*[^\s–-])[\s–-]{1,5}\(?([1-9]\d{2,3})\)?")
_LONGEST_LINE = 200


def named_and_rated(lines: list[str]) -> list[tuple[str, str]]:
    """A number is a rating only if most lines end in one. "Bot 100" and "Bot 101" stay names."""
    if any(len(line) > _LONGEST_LINE for line in lines):
        return [(line, "") for line in lines]
    if len(bullets := [found[1] for line in lines if (found := BULLET.fullmatch(line))]) == len(lines):
        lines = bullets
    rated = [(found[1], found[2]) if (found := _TRAILING_RATING.fullmatch(line)) else (line, "") for line in lines]
    is_rated = 2 * sum(bool(rating) for _, rating in rated) > len(lines) > 1
    return rated if is_rated and len({name for name, _ in rated}) == len(lines) else [(line, "") for line in lines]
