"""The director as a worker."""

from meldhall.tournament.decide import director
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.director.table_reader import TableReader


def spec(context: WorkerContext) -> WorkerSpec[Tournament]:
    reader = TableReader(context.store, context.sender, context.now)
    return WorkerSpec("director", TOURNAMENT, director.COMMANDS, director.decide, reader.prepare)
