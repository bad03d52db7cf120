"""Several of each service, a changing number of shards, and a broker of three nodes, all under load."""

import asyncio
import time
from collections import Counter

import pytest
from prometheus_client.parser import text_string_to_metric_families

from infra.postgres import Postgres
from infra.rabbitmq import RabbitMQ
from infra.services import NAMES
from tests.faults import stack
from tests.faults.crowd import playing
from tests.faults.reckoning import reckon, require_clean_logs

pytestmark = [pytest.mark.soak, pytest.mark.timeout(900)]

LOAD = {"players": 24, "rounds": 3, "options": {"max_hands": 2, "max_turns": 20}, "turn": 30}


async def probes_answered(crowd, referee):
    families = text_string_to_metric_families((await crowd.http.get(f"{referee.url}/metrics")).text)
    samples = (sample for family in families for sample in family.samples if sample.name == "meldhall_probes_total")
    return Counter({sample.labels["queue"]: sample.value for sample in samples})


async def shares(crowd, referees, count, settled=lambda found: True):
    """The queues that each referee serves, once every shard has one referee and that has stayed so for a while."""
    wanted, earlier = Counter(f"referee.{shard}" for shard in range(count)), None
    async with asyncio.timeout(60):
        while True:
            before = [await probes_answered(crowd, referee) for referee in referees]
            await asyncio.sleep(2)  # two rounds of probes
            found = [set(await probes_answered(crowd, r) - old) for r, old in zip(referees, before, strict=True)]
            if found == earlier and sum(map(Counter, found), Counter()) == wanted and settled(found):
                print(f"{count} shards over {len(referees)} referees: {[len(share) for share in found]}")
                return found
            earlier = found


async def test_shards_spread_move_and_change_in_number_with_nothing_lost(tmp_path, database_url, server_folder):
    with RabbitMQ(server_folder / "rabbitmq") as rabbit:
        async with stack.running(tmp_path, database_url, rabbit.url, [*NAMES, "gateway", "referee"]) as services:

            async def reshard(count):
                await asyncio.to_thread(services.meldhall, "shards", str(count))

            gateways = services["gateway"]
            async with playing([gateway.url for gateway in gateways], stack.OPERATOR, **LOAD) as crowd:
                await stack.survive(crowd, reshard(16))  # so many that a referee is all but sure to get some
                two = await shares(crowd, services["referee"], 16, all)

                await stack.survive(crowd, stack.start(services.add("referee")))
                three = await shares(crowd, services["referee"], 16, lambda found: found[-1])
                assert [now - before for before, now in zip(two, three, strict=False)] == [set(), set()]

                first, *others = services["referee"]
                first.kill()
                gateways[0].kill()
                print(f"Resumed {await stack.survive(crowd, asyncio.sleep(0)):.2f} s after a referee and gateway died")
                left = await shares(crowd, others, 16)
                assert all(before <= now for before, now in zip(three[1:], left, strict=True))

                await stack.start(gateways[0])
                for count in (3, 1, 8):
                    await stack.survive(crowd, reshard(count))
                    await shares(crowd, others, count)

                others[0].freeze()
                print(f"Resumed {await stack.survive(crowd, asyncio.sleep(0)):.2f} s after a referee froze")
                await shares(crowd, others[1:], 8)
                others[0].thaw()
                await shares(crowd, others, 8)
            print(await asyncio.to_thread(reckon, services.url, crowd))
    require_clean_logs(services.all)


async def test_play_goes_on_while_each_node_of_a_broker_cluster_is_dead_in_turn(tmp_path, server_folder):
    """So whichever node leads a queue, it is killed."""
    with Postgres(server_folder / "postgres") as postgres, RabbitMQ(server_folder / "rabbitmq", nodes=3) as rabbit:
        async with stack.running(tmp_path, postgres.url, rabbit.url) as services:
            async with playing([services.url], stack.OPERATOR, **LOAD) as crowd:
                for node in rabbit.nodes:
                    seconds = await stack.survive(crowd, asyncio.to_thread(node.kill))
                    print(f"Resumed {seconds:.2f} s after {node.name} was killed")
                    await shares(crowd, services["referee"], 1)
                    await asyncio.to_thread(node.start)
                    await shares(crowd, services["referee"], 1)
                    await crowd.resumed(time.time())
            print(await asyncio.to_thread(reckon, services.url, crowd))
    require_clean_logs(services.all)
