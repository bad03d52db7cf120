"""The referee as a worker."""

from meldhall.table.decide import referee
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    return WorkerSpec("referee", TABLE, referee.COMMANDS, referee.decide, keeps_clocks=True)
