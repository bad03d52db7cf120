"""Bot games, a bot tournament and a club for a newcomer to look at. They start only while someone is looking."""

import asyncio
from itertools import cycle

from meldhall.rules.games import GAMES
from meldhall.stream.history import History
from meldhall_services.gateway.route_context import RouteContext, key_or_random
from meldhall_services.gateway.routes.clubs.demo import make_demo_club
from meldhall_services.gateway.routes.tables.play import PaceRequest, SeatRequest, TableRequest, open_table
from meldhall_services.gateway.routes.tournaments.demo import start_demo_tournament

TABLES = 2
_SEATS = [SeatRequest("Strong bot", "strong"), SeatRequest("Greedy bot", "greedy")]
_PACE = PaceRequest(bot=1.0, hand=6)


class Demo:
    def __init__(self, context: RouteContext) -> None:
        self._context = context
        self._games = cycle(sorted(GAMES, key=lambda name: name != "gin"))
        self._tables: list[str] = []
        self._tournament: str | None = None
        self._has_club = False
        self._looking = asyncio.Lock()

    async def look(self) -> None:
        """Replace the games, and the tournament, that have ended."""
        async with self._looking:
            if not self._has_club:
                await make_demo_club(self._context)
                self._has_club = True
            histories = self._context.backend.histories
            self._tables = [table for table in self._tables if _is_open(await histories.current(table))]
            while len(self._tables) < TABLES:
                asked = TableRequest(next(self._games), _SEATS, {"max_hands": 3}, pace=_PACE)
                self._tables.append((await open_table(self._context, asked, key_or_random(None))).id)
            if not self._tournament or not _is_open(await histories.current(self._tournament)):
                self._tournament = await start_demo_tournament(self._context)


def _is_open(history: History) -> bool:
    """One that has been erased has no type."""
    return history.stream_type is not None and not history.stream_type.listing(history.state).ended
