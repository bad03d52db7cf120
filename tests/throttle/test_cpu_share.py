"""The share of the CPU for work that can wait, on virtual time."""

import asyncio
from itertools import count

import pytest

from meldhall.throttle.cpu_share import CREDIT, SLICE, CpuShare
from tests.simulation.virtual_time import VirtualLoop


def on_virtual_time(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work(runner.get_loop().time))


@pytest.mark.parametrize(("percent", "seconds"), [(10, 10), (50, 2), (100, 1)])
def test_a_second_of_work_is_spread_over_the_time_that_its_share_needs(percent, seconds):
    async def work(time):
        share = CpuShare(percent, time)
        for _ in range(1000):
            async with share.turn("one"):
                await asyncio.sleep(0.001)
        return time()

    assert on_virtual_time(work) == pytest.approx(seconds, abs=CREDIT)


def test_a_client_who_asks_for_much_delays_another_by_one_turn():
    async def work(time):
        share, served = CpuShare(10, time), []

        async def ask(client):
            async with share.turn(client, 0.01):
                served.append(client)

        await asyncio.gather(*map(ask, ["greedy"] * 100 + ["modest"]))
        return served.index("modest")

    assert on_virtual_time(work) == 1


def test_lazy_work_comes_whole_and_in_short_slices():
    async def work(_):
        share = CpuShare(50, count(step=SLICE / 4).__next__)
        return [made async for made in share.slices(None, range(100))]

    slices = on_virtual_time(work)
    assert [each for made in slices for each in made] == list(range(100))
    assert max(map(len, slices)) <= 5
