"""The analyst as a worker. Each order holds a whole scored hand, so it reads no stream and appends to none."""

from meldhall.analysis.commands import Analyse
from meldhall.stream.command import Decision
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.analyst.jobs import Jobs


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    jobs = Jobs(context.sender)
    return WorkerSpec(Analyse.role, TABLE, (Analyse,), lambda *_: Decision(), on_order=jobs.add, background=jobs.run)
