"""How each finished table of a list ended, after any correction by its tournament."""

from contextlib import suppress

from msgspec.structs import replace

from meldhall.reading.corrections import tournament_if_any
from meldhall.reading.histories import Unreadable
from meldhall.reading.projection import projection
from meldhall.store.interface import StoreUnavailable
from meldhall.table.stream_type import TABLE, TableSummary, summary
from meldhall.tournament.views.endings import correction_at
from meldhall_services.gateway.backend import Backend


async def with_endings(backend: Backend, tables: list[TableSummary]) -> list[TableSummary]:
    """The tables as a list shows them: with masks, and with the ending that counts.

    One that was given up is left out, as its log can never end.
    """
    masks, ids = backend.moderation.masks, {each.tournament for each in tables}
    tournaments = {each: masks.state(await tournament_if_any(backend.histories, each)) for each in ids}
    shown = []
    for table in tables:
        tournament = tournaments.get(table.tournament)
        if tournament and any(each.fixture.table == table.id for each in tournament.given_up):
            continue
        if correction := tournament and correction_at(tournament, table.id):
            shown.append(replace(masks.table_summary(table), ending=correction))
        else:
            listed = await _listed_afresh(backend, table) if table.places and not table.ending else table
            shown.append(masks.table_summary(listed))
    return shown


async def _listed_afresh(backend: Backend, table: TableSummary) -> TableSummary:
    """Schema 1 listed no ending, so such a table is replayed the first time that it is asked for."""
    with suppress(Unreadable):
        history = await backend.histories.current(table.id)
        with suppress(StoreUnavailable):
            await backend.store.project([projection(history)])
        return summary(history.of(TABLE))
    return table
