"""The worker that keeps tallies."""

from meldhall.tally.stream_type import TALLY, Begin, Count, decide

from meldhall.worker.spec import WorkerSpec


def spec(context):
    return WorkerSpec("counter", TALLY, (Begin, Count), decide)
