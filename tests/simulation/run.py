"""One seed's run of the whole system, in one process and on virtual time."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from hashlib import sha256

from structlog.testing import capture_logs

from tests.simulation import invariants, ledger_invariants
from tests.simulation.card_players import CardPlayers
from tests.simulation.follower import Follower
from tests.simulation.holders import Holders
from tests.simulation.people import People
from tests.simulation.regulars import Regulars
from tests.simulation.upkeep import Upkeep
from tests.simulation.virtual_time import VirtualLoop
from tests.simulation.weather import Weather
from tests.simulation.world import World

TIME_TO_END = 120  # seconds, once the faults have passed
RESTORE_EVERY = 8  # seeds, of which one is about tokens and restores
WITH_ACCOUNTS = 100_000  # the first of the seeds that are about accounts, seeks and ratings
WITH_REAL_CARDS = 200_000  # the same for real cards and deadlines
WITH_UPKEEP = 300_000  # the same for packing and erasing


@dataclass
class Outcome:
    """`trace` is a hash of every message, entry and leaf, in order."""

    seed: int
    violations: list[str]
    story: list[str]
    tally: Counter
    trace: str
    logs: dict

    def __str__(self):
        again = f"Again: python -m tests.simulation {self.seed}"
        return "\n".join([f"Seed {self.seed}", *self.story, *self.violations, again])


def simulate(seed):
    with capture_logs() as lines, asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(_run(seed, lines))


async def _run(seed, lines):
    world = World(seed, pack_after=0 if seed >= WITH_UPKEEP and seed % 2 else None, erases=seed >= WITH_UPKEEP)
    upkeep = Upkeep(world) if world.erases else None
    asyncio.get_running_loop().set_exception_handler(lambda _, context: world.complaints.append(str(context)))
    for host in world.hosts:
        host.start()
    follower = Follower(world)
    try:
        async with asyncio.timeout(None) as limit, asyncio.TaskGroup() as tasks:
            if WITH_ACCOUNTS <= seed < WITH_UPKEEP:
                people = (CardPlayers if seed >= WITH_REAL_CARDS else Regulars)(world, tasks)
                people.arrive()
                await Weather(world).run()
            elif not upkeep and seed % RESTORE_EVERY == RESTORE_EVERY - 1:
                people = Holders(world, follower)
                await people.live_through_restores()
            else:
                people = People(world, tasks)
                people.arrive()
                await Weather(world).run()
            limit.reschedule(world.time() + TIME_TO_END)
    except* Exception as errors:
        world.complaints += [f"a client was left with {error!r}" for error in errors.exceptions]
    await ledger_invariants.settled(world, follower)
    follower.stop()
    world.tally["step logged"] = sum("has stepped" in line["event"] for line in lines)
    outcome = await _judge(seed, world, people, follower, [line for line in lines if line["log_level"] == "error"])
    if upkeep:
        logged = len(lines)
        outcome.violations += await upkeep.run(outcome.logs, people.clients)
        outcome.violations += [
            f"an error was logged: {line}" for line in lines[logged:] if line["log_level"] == "error"
        ]
        outcome.story[1:], outcome.tally = world.story, outcome.tally | world.tally
    for host in world.hosts:
        host.process.kill()
    world.database.db.close()
    return outcome


async def _judge(seed, world, people, follower, errors):
    every_log, clients = await invariants.read_logs(world.database.store), people.clients
    logs = {stream: log for stream, log in every_log.items() if log.last.stream_type.in_ledger}
    violations = [
        *(await people.violations(every_log) if isinstance(people, Regulars | CardPlayers) else ()),
        *invariants.answered_is_stored_once(logs, clients),
        *invariants.refused_is_not_stored(logs, clients),
        *invariants.refusals_were_right(logs, clients),
        *invariants.nothing_is_played_unasked(logs, clients),
        *invariants.everything_ended(logs),
        *invariants.watchers_saw_every_entry_in_order(logs, clients),
        *invariants.no_prompt_player_ran_out_of_time(logs, () if world.rough else people.prompt),
        *invariants.time_ran_at_its_own_speed(logs, world),
        *await invariants.logs_that_do_not_verify(logs, world.database.store, world.keys.signer.key),
        *invariants.projections_are_true(every_log, world.database),
        *invariants.no_secret_crossed_the_broker(logs, world.broker),
        *await ledger_invariants.violations(logs, world, follower),
        *(f"an error was logged: {error}" for error in errors),
        *(f"a dead letter: {letter}" for letter in world.broker.dead_letters),
        *world.complaints,
    ]
    heads = [log.last.hash.encode() for log in logs.values()]
    trace = sha256(b"\n".join([*world.broker.traffic, *heads, *follower.seen]))
    tally = world.tally + invariants.kinds_of_entry(logs)
    tally.update(seconds=round(world.time()), refusals=sum(bool(asked.refusal) for asked in clients.asked))
    story = [f"{'Rough' if world.rough else 'Outages only'}, on {' '.join(h.name for h in world.hosts)}", *world.story]
    return Outcome(seed, violations, story, tally, trace.hexdigest(), logs)
