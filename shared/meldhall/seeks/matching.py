"""Which of the waiting seeks are seated together: the nearest in rating first, and further off the longer they wait."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import inf

from meldhall.account.state import Account
from meldhall.names.spelling import name_key
from meldhall.ratings.model import START
from meldhall.seeks.seek import Seek

FIRST_REACH = 100  # points of rating
REACH_A_SECOND = 150
WIDTHS = (25, 50, 100, 200, 400, 800, inf)  # one pass for each
MOST_NEIGHBOURS = 40  # that are tried for one seek in one pass

Group = tuple[Seek, ...]
Accounts = Mapping[str, Account]


def groups_among(seeks: Iterable[Seek], accounts: Accounts, now: int) -> list[Group]:
    """No seek is in two groups. An account that is not among `accounts` is taken to have blocked nobody."""
    groups: list[Group] = []
    for pool in _pools(seeks):
        if pool[0].kind == "open":
            groups += _by_rating(pool, accounts, now)
        elif len(pool) == pool[0].terms.seekers and not any(_avoid(*two, accounts) for two in combinations(pool, 2)):
            groups.append(tuple(pool))
    return groups


def left_alone(seeks: Sequence[Seek]) -> list[Seek]:
    """Those that accept a challenge which is no longer there."""
    challenges = {seek.pool for seek in seeks if seek.target}
    return [seek for seek in seeks if seek.kind == "challenge" and seek.pool not in challenges]


def _pools(seeks: Iterable[Seek]) -> Iterator[list[Seek]]:
    """Each has only a player's oldest seek, so nobody meets themselves. Guests of one name count as one player."""
    pools: dict[str, dict[object, Seek]] = defaultdict(dict)
    for seek in sorted(seeks, key=lambda seek: (seek.made_at, seek.id)):
        player = seek.seat if seek.kind == "rematch" else seek.seeker.account or (name_key(seek.seeker.name),)
        pools[seek.pool].setdefault(player, seek)
    return (list(pool.values()) for pool in pools.values())


def _by_rating(pool: list[Seek], accounts: Accounts, now: int) -> Iterator[Group]:
    left = sorted(pool, key=_rating)
    for width in WIDTHS:
        seated: set[str] = set()
        for place, lowest in enumerate(left):
            if lowest.id not in seated:
                above = (each for each in left[place + 1 : place + 1 + MOST_NEIGHBOURS] if each.id not in seated)
                if group := _group_from(lowest, above, width, accounts, now):
                    seated.update(each.id for each in group)
                    yield group
        left = [each for each in left if each.id not in seated]


def _group_from(lowest: Seek, above: Iterable[Seek], width: float, accounts: Accounts, now: int) -> Group | None:
    group = [lowest]
    for seek in above:
        gap, waited = _rating(seek) - _rating(lowest), now - min(each.made_at for each in (*group, seek))
        if gap > width:
            break
        if gap <= FIRST_REACH + REACH_A_SECOND * waited / 1000 and all(_suit(seek, each, accounts) for each in group):
            group.append(seek)
            if len(group) == lowest.terms.seekers:
                return tuple(group)
    return None


def _suit(one: Seek, other: Seek, accounts: Accounts) -> bool:
    person = other if one.seeker.is_bot else one
    return (one.seeker.is_bot == other.seeker.is_bot or person.meets_bots) and not _avoid(one, other, accounts)


def _avoid(one: Seek, other: Seek, accounts: Accounts) -> bool:
    first, second = accounts.get(one.seeker.account or ""), accounts.get(other.seeker.account or "")
    return bool(first and second and first.avoids(second))


def _rating(seek: Seek) -> int:
    return START if seek.seeker.rating is None else seek.seeker.rating
