"""The house as a worker."""

from functools import partial

from meldhall.table.decide import house
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.house.engine import waking
from meldhall_services.house.scheduler import Scheduler


def spec(context: WorkerContext) -> WorkerSpec[Table]:
    # The house appends nothing, so it must read the store before each choice anyway. With a shared cache it would
    # choose once from the cache, and again after reading.
    cache, decide = context.new_cache(), partial(house.decide, context.derive_secret("house").hex())
    if context.limits is None:
        return WorkerSpec("house", TABLE, (), decide, waking, cache=cache)
    scheduler = Scheduler(decide, context.limits, cache, context)
    return WorkerSpec("house", TABLE, (), decide, on_wake=scheduler.wake, cache=cache, background=scheduler.run)
