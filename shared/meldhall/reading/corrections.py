"""Finding a tournament's correction of the result at one of its tables."""

from contextlib import suppress

from meldhall.moderation.masks import NO_MASKS, Masks
from meldhall.reading.histories import Histories, Unreadable
from meldhall.stream.ending import Ending
from meldhall.table.state import Table
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.tournament.views.endings import correction_at


async def correction_of(histories: Histories, table: Table, masks: Masks = NO_MASKS) -> Ending | None:
    tournament = await tournament_if_any(histories, table.opened.tournament) if table.ended else None
    return correction_at(masks.tournament(tournament), table.id) if tournament else None


async def tournament_if_any(histories: Histories, stream: str | None) -> Tournament | None:
    """A table can be looked at without its tournament, which may be damaged, or never have been imported."""
    with suppress(Unreadable):
        if stream and (history := await histories.current(stream)).stream_type is TOURNAMENT:
            return history.of(TOURNAMENT)
    return None
