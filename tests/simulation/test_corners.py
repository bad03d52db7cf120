"""Faults at moments that random weather seldom hits, each staged on virtual time."""

import asyncio
from functools import wraps

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from meldhall.club.decide import ChangeClub, FoundClub
from meldhall.club.events import SeasonAnnounced
from meldhall.season.events import Scoring
from meldhall.store.interface import StoreUnusable
from meldhall.stream.command import command_id, order, wake
from meldhall.table.commands import MakeMove, Open, Sit, move_order
from meldhall.table.events import Clock, Player, Waits
from meldhall.table.owed import deadline
from meldhall.tournament.commands import Create, Enter, Start
from meldhall.tournament.plan import Applicant, Plan
from meldhall.worker.caller import WorkerFailed
from meldhall.worker.server_clock import SETTLED_MS
from meldhall_services.gateway.routes.tables.seats import TableViewer
from meldhall_services.gateway.timekeeper import MOST_UNANSWERED
from tests.simulation.invariants import read_logs
from tests.simulation.virtual_time import VirtualLoop
from tests.simulation.weather import Weather
from tests.simulation.world import ALONE, GATEWAY, SERVE, World

TURN = 5
APART = [GATEWAY, *ALONE.values()]


class Stage(World):
    """A world in which nothing goes wrong but what the test does."""

    def __init__(self, layout):
        super().__init__(0, layout)
        self.chances.clear()
        self.trouble = Weather(self).trouble
        for host in self.hosts:
            host.start()

    def running(self, name):
        return [host for host in self.hosts if host.name.startswith(name)]

    @property
    def backend(self):
        return self.gateways[0].process.node.backend

    async def ask(self, stream, *commands):
        for command in commands:
            await self.backend.caller.ask(order(stream, command, command_id(stream, command)))

    async def open(self, table="t"):
        """All but the last seat's sitting, which brings the deal."""
        await self.ask(table, Open("basic", {}, (Player("Ann"), Player("Bo")), Clock(TURN)), Sit(0))

    async def deal(self, table="t"):
        """The order of the first move."""
        await self.open(table)
        await self.ask(table, Sit(1))
        state = (await self.log(table)).last.state
        return move_order(table, MakeMove(state.match.to_move, state.seq, "draw"))

    async def log(self, table="t"):
        return (await read_logs(self.database.store))[table]

    async def types(self, table="t"):
        return [entry.type for entry in (await self.log(table)).entries]


def staged(*layout):
    def decorate(test):
        async def run():
            stage = Stage(layout)
            await asyncio.sleep(3)
            try:
                await test(stage)
            finally:
                for host in stage.hosts:
                    host.process.kill()

        @wraps(test)
        def on_virtual_time():
            with asyncio.Runner(loop_factory=VirtualLoop) as runner:
                runner.run(run())

        del on_virtual_time.__wrapped__
        return on_virtual_time

    return decorate


@staged(*APART)
async def test_a_player_who_waits_is_timed_out_within_a_second_of_the_deadline(stage):
    await stage.deal()
    due = deadline((await stage.log()).last.state)
    await asyncio.sleep(TURN + 2)
    [late] = [entry.at - due for entry in (await stage.log()).entries if entry.type == "timed_out"]
    assert 0 <= late < 1000


@staged(*APART)
async def test_a_turn_is_seen_to_start_afresh_once_an_outage_ends_though_it_is_not_due(stage):
    await stage.deal()
    await stage.trouble("frozen", stage.running("referee"), 2.5)
    back = deadline((await stage.log()).last.state)
    await asyncio.sleep(0.5)
    assert (await stage.types())[-2:] == ["dealt", "clock_restarted"]
    assert deadline((await stage.log()).last.state) >= back + 2_000


@staged(*APART)
async def test_a_deal_whose_commit_is_held_up_leaves_the_first_player_a_whole_turn(stage):
    [dealer] = stage.running("dealer")
    await stage.open()
    stage.gateways[0].process.node.sender.send(order("t", Sit(1), command_id("last")))
    await dealer.process.next_commit(1)
    await stage.trouble("frozen", [dealer], 2 * TURN)
    await asyncio.sleep(TURN - 0.5)
    assert (await stage.types())[-2:] == ["dealt", "clock_restarted"]


@staged(*APART, ALONE["referee"])
async def test_a_table_that_is_moved_off_a_frozen_shard_leaves_its_player_a_whole_turn(stage):
    await stage.database.store.set_shards(2)
    await asyncio.sleep(3)
    sound, frozen = stage.running("referee")
    for queue, host in (("referee.0", sound), ("referee.1", frozen)):
        for consumer in stage.broker.consumers[queue]:
            consumer.priority = consumer.link is host.process.bus
    await asyncio.sleep(3)
    table = next(name for name in "tabcdefg" if sound.process.node.sender.queue("referee", name) == "referee.1")
    await stage.deal(table)
    freeze = asyncio.create_task(stage.trouble("frozen", [frozen], 3 * TURN))
    await asyncio.sleep(TURN)
    await stage.database.store.set_shards(1)
    await asyncio.sleep(TURN - 0.5)
    assert (await stage.types(table))[-2:] == ["dealt", "clock_restarted"]
    await freeze


@staged(*APART)
async def test_a_gateway_that_is_draining_times_nobody_out_and_admits_no_watcher(stage):
    await stage.deal()
    stage.backend.drain()
    async with asyncio.timeout(1):
        assert not await stage.backend.feeds.relay((await stage.log()).last, TableViewer(), 0, asyncio.Queue().put)
    await asyncio.sleep(2 * TURN)
    assert (await stage.types())[-1] == "dealt"


@staged(*APART)
async def test_a_move_that_arrives_together_with_its_time_out_is_in_time(stage):
    move = await stage.deal()
    stage.backend.drain()
    post = stage.gateways[0].process.node.sender
    for _ in range(TURN + 1):
        post.probe(dict.fromkeys(post.queues(), 0))
        await asyncio.sleep(1)
    post.send(wake("referee", "t", move.seen))
    assert await stage.backend.caller.ask(move) == move.seen + 1


@staged(*APART)
async def test_a_worker_that_is_told_to_stop_answers_its_batch_and_takes_no_other(stage):
    [referee] = stage.running("referee")
    first, second = await stage.deal("t"), await stage.deal("u")
    answer = asyncio.create_task(stage.backend.caller.ask(first))
    await referee.process.next_commit(1)
    referee.process.stop.set()
    stage.gateways[0].process.node.sender.send(second)
    await referee.process.ended.wait()
    assert [(await stage.types(table))[-1] for table in "tu"] == ["drew", "dealt"]
    referee.start()
    await asyncio.sleep(1)
    assert (await answer, (await stage.types("u"))[-1]) == (first.seen + 1, "drew")


@staged(SERVE)
async def test_an_append_that_the_database_rejects_spares_its_batch(stage):
    moves = [await stage.deal(table) for table in "abcde"]
    stage.database.db.execute(
        "CREATE TRIGGER reject BEFORE INSERT ON events WHEN new.stream = 'c' BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    with capture_logs() as lines:
        answers = await asyncio.gather(*map(stage.backend.caller.ask, moves), return_exceptions=True)
    assert [type(answer) for answer in answers] == [int, int, WorkerFailed, int, int]
    assert [(line["event"], line["stream"]) for line in lines] == [("An append failed", "c")]


@staged(GATEWAY, *APART)
async def test_a_gateway_without_its_database_is_not_ready_though_another_is(stage):
    cut = asyncio.create_task(stage.trouble("database stalled", stage.gateways[:1], 6))
    await asyncio.sleep(4)
    assert [host.process.node.backend.timekeeper.silent() for host in stage.gateways] == [["the database"], []]
    await cut
    await asyncio.sleep(1)
    assert stage.backend.timekeeper.silent() == []


@staged(*APART)
async def test_a_dead_worker_is_noticed_though_the_clocks_were_set_back(stage):
    for host in stage.hosts:
        host.skew = -3_600_000
    stage.running("scoring")[0].process.kill()
    await asyncio.sleep(4)
    assert stage.backend.timekeeper.silent() == ["scoring.0"]


@staged(*APART)
async def test_each_service_tells_of_a_database_outage_once_and_of_its_end(stage):
    move = await stage.deal()
    with capture_logs() as lines:
        await asyncio.gather(stage.trouble("database down", stage.hosts, 4), stage.backend.caller.ask(move))
        await asyncio.sleep(1)
    for role in ("gateway", "referee"):
        told = [line["event"] for line in lines if line["role"] == role]
        assert told == ["Waiting for the database", "The database is back"]


@staged(SERVE)
async def test_a_store_that_turns_unusable_ends_the_process_with_that_error_itself(stage):
    node = stage.hosts[0].process.node

    async def refuse(*_):
        raise StoreUnusable("the password is wrong")

    node.store.overdue = refuse
    with pytest.raises(StoreUnusable):
        await node.during(asyncio.sleep(1))


@staged(*APART)
async def test_a_late_service_counts_as_overdue_and_a_tournament_in_play_does_not(stage):
    plan = Plan(name="Cup", format="round-robin", rules="basic")
    await stage.ask("cup", Create(plan), Enter((Applicant("Ann"), Applicant("Bo"))), Start(1))
    await stage.deal()
    stage.running("referee")[0].process.kill()
    await asyncio.sleep(3 * TURN)
    overdue = [REGISTRY.get_sample_value("meldhall_overdue_streams", {"role": r}) for r in ("referee", "director")]
    assert overdue == [1, None]


async def after_a_step(stage, milliseconds, seconds):
    """By how many seconds the server's time is ahead of the stepped wall clock, in each process."""
    Weather(stage).step(milliseconds)
    await asyncio.sleep(seconds)
    return [(host.process.node.backend.now() - stage.database_clocks.wall()) / 1000 for host in stage.hosts]


@staged(*APART)
async def test_a_step_of_any_machines_clock_changes_no_turn_and_is_logged(stage):
    for number, clocks in enumerate([stage.database_clocks, *(host.clocks for host in stage.hosts)]):
        for step in (3_600_000, -7_200_000):
            await stage.deal(table := f"t{number}{step}")
            with capture_logs() as lines:
                Weather(stage).step(step, [clocks])
                await asyncio.sleep(TURN - 0.5)
            assert [line["seconds"] for line in lines] == [pytest.approx(step / 1000, abs=0.2)]
            assert (await stage.types(table))[-1] == "dealt"
            await asyncio.sleep(1.5)
            assert "timed_out" in await stage.types(table)


@staged(GATEWAY, ALONE["dealer"], ALONE["referee"])
async def test_a_step_forward_that_stands_is_followed_and_the_turn_starts_afresh(stage):
    assert await after_a_step(stage, 3_600_000, SETTLED_MS / 1000 - 2) == pytest.approx([-3_600] * 3, abs=0.2)
    await stage.deal()
    assert await after_a_step(stage, 0, TURN + 1) == pytest.approx([0] * 3, abs=0.2)
    await stage.ask("t", MakeMove((await stage.log()).last.state.match.to_move, 5, "draw"))
    assert set((await stage.types())[5:]) == {"clock_restarted", "drew"}


@staged(SERVE)
async def test_a_lead_on_the_wall_clock_is_lost_slowly(stage):
    assert await after_a_step(stage, -4_000, 100) == pytest.approx([2], abs=0.2)
    assert await after_a_step(stage, 0, 110) == pytest.approx([0], abs=0.2)


@staged(SERVE, SERVE)
async def test_a_lead_is_dropped_by_a_restart_of_all_processes_but_not_of_one(stage):
    await after_a_step(stage, -86_400_000, 2)
    for hosts, lead in ((stage.hosts[:1], 86_400), (stage.hosts, 0)):
        for host in hosts:
            host.process.kill()
            host.start()
        assert await after_a_step(stage, 0, 8) == pytest.approx([lead] * 2, abs=1)


@staged(*APART, ALONE["scoring"])
async def test_rival_scorings_enter_each_table_once_within_a_second_and_a_half_of_its_end(stage):
    tables = [f"t{number}" for number in range(12)]
    for table in tables:
        await stage.ask(table, Open("basic", {}, (Player("Ann"), Player("Bo")), waits=Waits(idle=1)))
        await asyncio.sleep(0.2)
    await asyncio.sleep(5)
    stored_at, logs = stage.database.stored_at, await read_logs(stage.database.store)
    assert sorted(each.stream for each in await stage.database.store.ledger.leaves(0, 100)) == sorted(tables)
    assert max(stored_at[table, "leaf"] - stored_at[table, logs[table].last.seq] for table in tables) < 1.5


@staged(*APART)
async def test_probes_do_not_pile_up_for_a_missing_analyst_and_resume_when_it_starts(stage):
    [analyst] = stage.running("analyst")
    analyst.process.kill()
    await asyncio.sleep(30)
    assert len(stage.broker.queues["analyst.0"]) == MOST_UNANSWERED
    assert (stage.backend.timekeeper.is_silent("analyst.0"), stage.backend.timekeeper.silent()) == (True, [])
    stage.broker.wipe()
    analyst.start()
    await asyncio.sleep(5)
    assert not stage.backend.timekeeper.is_silent("analyst.0")


@staged(GATEWAY, *APART)
async def test_a_gateway_resumes_its_probes_though_another_has_been_probing_all_along(stage):
    [analyst], (older, newer) = stage.running("analyst"), stage.gateways
    analyst.process.kill()
    await asyncio.sleep(30)
    newer.process.kill()
    newer.start()
    analyst.start()
    await asyncio.sleep(8)
    assert not older.process.node.backend.timekeeper.is_silent("analyst.0")


@staged(*APART)
async def test_a_club_is_read_at_once_without_its_registrar_and_made_good_when_that_is_back(stage):
    await stage.ask("club-1", FoundClub("Corner Club", "Sam", None))
    await stage.ask("club-1", ChangeClub(SeasonAnnounced("season-1", "Winter", Scoring())))
    [registrar], loop = stage.running("registrar"), asyncio.get_running_loop()
    registrar.process.kill()
    await asyncio.sleep(5)
    began = loop.time()
    assert (await stage.backend.clubs.records("club-1")).unopened == ["season-1"]
    assert loop.time() - began < 1
    registrar.start()
    await asyncio.sleep(3)
    assert list((await stage.backend.clubs.records("club-1")).tables) == ["season-1"]
