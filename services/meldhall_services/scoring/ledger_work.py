"""What scoring does beside its orders: it adds the ledger's leaves, folds them into the projections, and packs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import structlog

from meldhall.catalogue.projections import LEDGER_PROJECTIONS
from meldhall.reading.folding import fold_a_step
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.worker import metrics
from meldhall.worker.spec import WorkerContext
from meldhall_services.scoring.entering import STREAMS_A_COMMIT, enter_some
from meldhall_services.scoring.packing import BackgroundPacking
from meldhall_services.scoring.strikes import Strikes

LOOK_EVERY = 0.5  # seconds; all that has ended meanwhile shares one commit
FOLD_EVERY = 5.0  # for leaves whose own worker died before it had folded them
FOLD_COST = 0.002  # seconds of the CPU share that a step's reads and commit count as
AFTER_A_FAULT = 30.0

log = structlog.get_logger()


async def keep_ledger(context: WorkerContext) -> None:
    grown = asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_for_ever(partial(_enter, context, Strikes(context.store), grown)))
        tasks.create_task(_for_ever(partial(_fold, context, grown)))
        if context.pack_after is not None:
            tasks.create_task(_for_ever(BackgroundPacking(context, context.pack_after).wait_and_pack))


async def _enter(context: WorkerContext, strikes: Strikes, grown: asyncio.Event) -> None:
    if count := await enter_some(context):
        grown.set()
    if await strikes.enter_some():
        grown.set()
    await asyncio.sleep(LOOK_EVERY if count < STREAMS_A_COMMIT else 0)


async def _fold(context: WorkerContext, grown: asyncio.Event) -> None:
    grown.clear()
    mapper = context.share.mapper("projections")
    if any([await fold_a_step(context.store, projection, mapper) for projection in LEDGER_PROJECTIONS]):
        async with context.share.turn("projections", FOLD_COST):
            return
    with suppress(TimeoutError):
        async with asyncio.timeout(FOLD_EVERY):
            await grown.wait()


async def _for_ever(step: Callable[[], Awaitable[None]]) -> None:
    """A fault here must not stop the scoring of hands."""
    while True:
        try:
            await step()
        except StoreUnavailable:
            await asyncio.sleep(LOOK_EVERY)
        except StoreUnusable:
            raise
        except Exception:
            metrics.FAULTS.labels("scoring").inc()
            log.exception("The ledger's work failed, and will be tried again")
            await asyncio.sleep(AFTER_A_FAULT)
