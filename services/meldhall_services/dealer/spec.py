"""The dealer as a worker."""

from functools import partial

from meldhall.table.decide import dealer
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    return WorkerSpec("dealer", TABLE, dealer.COMMANDS, partial(dealer.decide, context.draw_secret), keeps_clocks=True)
