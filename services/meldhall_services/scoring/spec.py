"""Scoring as a worker."""

from functools import partial

from meldhall.table.decide import scoring
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.scoring.ledger_work import keep_ledger


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    return WorkerSpec("scoring", TABLE, (), scoring.decide, background=partial(keep_ledger, context))
