"""Scoring as a worker."""

from meldhall.table.decide import scoring
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    return WorkerSpec("scoring", TABLE, (), scoring.decide)
