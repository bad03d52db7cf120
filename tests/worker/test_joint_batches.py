import asyncio

from meldhall.bus.backlog import MAX_BATCH
from meldhall.worker.joint_batches import JointBatches


async def test_what_arrives_during_a_commit_is_joined_up_to_a_limit_and_returns_only_after_its_own():
    begun, may_end = asyncio.Queue(), asyncio.Semaphore(0)

    async def process(waiting):
        begun.put_nowait(waiting)
        await may_end.acquire()

    joint, full = JointBatches(process), {str(number): [0] for number in range(MAX_BATCH)}
    batches = [{"a": [1]}, {"b": [2]}, {"b": [3], "c": [4]}, full, {"d": [5]}]
    calls = [asyncio.create_task(joint.process(batch)) for batch in batches]
    for ended, expected in (0, {"a": [1]}), (1, {"b": [2, 3], "c": [4], **full}), (4, {"d": [5]}):
        assert await begun.get() == expected
        await asyncio.gather(*calls[:ended])
        assert not any(call.done() for call in calls[ended:])
        may_end.release()
    await asyncio.gather(*calls)
