"""The reads behind a club's pages: 500 members with 200 events, against 24 with 10. Both are on one embedded server."""

import asyncio
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import parse_qsl

from meldhall.tournament.commands import Close, GiveResult, Start
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.clubs import Clubs
from meldhall_services.gateway.routes.tournaments.access import send
from meldhall_services.gateway.tokens import DIRECTOR
from tests.bench.sheet import line
from tests.clubs.secretary import Secretary
from tests.hall import eventually, open_hall

ROUNDS, ASKS, MOST = 3, 200, 1.5


async def _evening(club, season, members, random):
    context = club.hall.context
    event = (await club.event(season, members, format="swiss", rounds=ROUNDS))["id"]

    async def unfinished():
        return (await context.backend.histories.current(event)).of(TOURNAMENT).unfinished

    for number in range(1, ROUNDS + 1):
        await send(context, event, DIRECTOR, Start(number), None)
        results = [
            GiveResult(round=number, table=each.number, totals=tuple(random.sample([100, 40], 2)))
            for each in await eventually(unfinished)
        ]
        await asyncio.gather(*(send(context, event, DIRECTOR, each, None) for each in results))
    await send(context, event, DIRECTOR, Close(), None)


async def _club(hall, members, seasons, events, coming):
    """The first member comes to every event. Returns the club, and the reads of each of its pages."""
    random = Random(members)
    club = await Secretary.found(hall, [f"Member {number}" for number in range(members)])
    for _ in range(seasons):
        season = await club.season(best=8)
        for _ in range(events):
            await _evening(club, season, [1, *random.sample(range(2, members + 1), coming - 1)], random)
    await club.event(season, [1, 2])
    table = f"/v1/seasons/{season}"
    return club, {  # with every tab opened
        "club": ["", "events?live=true&member=1", table, "events", "ratings?limit=24", "members?limit=24"],
        "season": [table, f"events?season={season}"],
        "member": ["members/1", "members/1?limit=1&opponents=24"],
        "secretary": ["me", "", "events?live=true", "events", "members?limit=24", "links?office=secretary"],
    }


async def _seconds(club, routes, token=None):
    began = perf_counter()
    for route in routes:
        path, _, query = route.partition("?")
        (await club.ask(path, token, **dict(parse_qsl(query)))).raise_for_status()
    return perf_counter() - began


async def _measure(home):
    async with open_hall(home, rate_limits=False) as hall:
        (small, few), (large, many) = await _club(hall, 24, 1, 10, 24), await _club(hall, 500, 2, 100, 60)
        for page in few:
            one, other = (each.token if page == "secretary" else None for each in (small, large))
            pairs = [
                (await _seconds(small, few[page], one), await _seconds(large, many[page], other)) for _ in range(ASKS)
            ]
            little, big = map(median, zip(*pairs, strict=True))
            line(f"A {page}'s page in the small club", little * 1000, "ms")
            line(f"A {page}'s page in the large club", big / little, "x", most=MOST)
        backend = hall.context.backend
        backend.histories.clear()
        backend.clubs = Clubs(backend.histories, backend.caller, backend.timekeeper, backend.share)
        line("The large club's first page after a gateway starts", await _seconds(large, [""]), "s")


def main():
    with TemporaryDirectory() as home:
        asyncio.run(_measure(Path(home)))


if __name__ == "__main__":
    main()
