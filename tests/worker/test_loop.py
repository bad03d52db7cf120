"""The promises of the worker loop, on both back ends."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
import structlog

from meldhall.bus.interface import EVERYONE, BusUnavailable
from meldhall.bus.memory.bus import MemoryBus
from meldhall.log.entry import GENESIS
from meldhall.reading.histories import Histories
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, StoreUnavailable
from meldhall.stream.command import Decision, command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall.table.commands import MakeMove, Open, Sit, move_order
from meldhall.table.decide import referee
from meldhall.table.events import Player
from meldhall.table.stream_type import TABLE
from meldhall.worker.caller import WorkerFailed
from meldhall.worker.loop import Worker
from meldhall.worker.messages import LIFETIME_MS, LONGEST_ORDER, encode
from meldhall.worker.spec import WorkerSpec
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES
from tests.hall import eventually

KEYS = temporary_keys(1)


@pytest.fixture(params=["embedded", "full"])
async def node(request, tmp_path):
    urls = [request.getfixturevalue(name) for name in ("database_url", "broker_url") if request.param == "full"]
    async with connected(Installation(tmp_path, *urls)) as (store, bus), Node(store, bus, KEYS, ROLES) as node:
        yield node


@pytest.fixture
async def store(tmp_path):
    async with connected(Installation(tmp_path)) as (store, _):
        yield store


async def dealt(node, table="t-one"):
    """The seat to move and the seq of the deal."""
    for command in (Open("basic", {}, (Player("Ann"), Player("Bo"))), Sit(0), Sit(1)):
        await node.backend.caller.ask(order(table, command, command_id(table, command)))
    state = (await node.backend.histories.current(table)).state
    return state.match.to_move, state.seq


async def move(node, seat, after, text, table="t-one"):
    """Its seq, or the code of its refusal."""
    try:
        return await node.backend.caller.ask(move_order(table, MakeMove(seat, after, text)))
    except Refusal as refusal:
        return refusal.code


async def types_after(store, seq, table="t-one"):
    return [json.loads(row.entry)["type"] for row in (await store.read({table: seq}, 100)).get(table, [])]


async def run_worker(spec, node):
    histories = Histories(node.store, wall_clock)
    await Worker(spec, node.store, histories, node.bus, node.sender, KEYS.signer, wall_clock).run()


class Through:
    """Passes everything on to a store, except what a subclass changes."""

    def __init__(self, store):
        self.store = store

    def __getattr__(self, name):
        return getattr(self.store, name)


async def test_a_move_sent_twice_plays_once(node):
    seat, after = await dealt(node)
    together = await asyncio.gather(*(move(node, seat, after, "draw") for _ in range(3)))
    assert [*together, await move(node, seat, after, "draw")] == [after + 1] * 4
    assert await types_after(node.store, after) == ["drew"]


async def test_a_repeat_gets_its_first_answer_from_a_worker_that_never_saw_it(store):
    async with Node(store, MemoryBus(), KEYS, ROLES) as first:
        seat, after = await dealt(first)
        await move(first, seat, after, "take")
    async with Node(store, MemoryBus(), KEYS, ROLES) as second:
        assert await move(second, seat, after, "take") == after + 1
        assert await dealt(second) == (seat, after + 1)


async def test_two_referees_racing_on_one_table_write_one_history(node):
    async with Node(node.store, MemoryBus(), KEYS, ["referee"]) as rival:
        for number in range(10):
            table = f"t-{number}"
            seat, after = await dealt(node, table)
            answers = await asyncio.gather(
                move(node, seat, after, "draw", table), move(rival, seat, after, "take", table)
            )
            assert sorted(answers, key=str) == [after + 1, "stale"]
            assert await types_after(node.store, after, table) == ["drew" if answers[1] == "stale" else "took"]


async def test_a_refusal_is_never_made_from_a_cache_that_is_behind(store):
    async with Node(store, MemoryBus(), KEYS, ROLES) as one, Node(store, MemoryBus(), KEYS, ROLES) as other:
        seat, after = await dealt(one)
        assert await move(other, seat, after, "discard 5h") == "wrong_phase"
        await move(one, seat, after, "draw")
        assert await move(other, seat, after, "discard 5h") == "stale"
        assert await move(other, seat, after, "draw") == after + 1


async def test_a_refused_move_changes_nothing_and_spares_its_batch(node):
    seat, after = await dealt(node)
    answers = await asyncio.gather(
        move(node, 1 - seat, after, "draw"),
        move(node, seat, after, "juggle"),
        move(node, seat, after, "draw", "t-none"),
        move(node, seat, after, "draw"),
    )
    assert answers == ["not_your_turn", "bad_record", "unknown_table", after + 1]
    assert await types_after(node.store, after) == ["drew"]


async def test_a_message_that_cannot_be_decoded_is_a_dead_letter_and_harms_no_other(node):
    seat, after = await dealt(node)
    sound = move_order("t-one", MakeMove(seat, after, "take" + " " * LONGEST_ORDER))
    junk = [
        b"{not json",
        b"\xff\xfe",
        b"[" * 100_000,
        encode((wall_clock() + LIFETIME_MS, order("t-one", Sit(0), "0" * 32))),
        encode((wall_clock() + LIFETIME_MS, order("no such id", MakeMove(0, 0, "draw"), "0" * 32))),
        encode((wall_clock() + LIFETIME_MS, sound)),
    ]
    for message in junk:
        node.bus.send("referee.0", message)
    assert await move(node, seat, after, "draw") == after + 1
    letters = await node.bus.dead_letters(10)
    assert [letter.message[:1000] for letter in letters] == [message[:1000] for message in junk]
    assert await types_after(node.store, after) == ["drew"]


async def test_a_dead_letter_that_the_broker_will_not_take_harms_no_other(store):
    class RefusesDeadLetters(MemoryBus):
        async def add_dead_letter(self, letter):
            raise BusUnavailable("no answer")

    async with Node(store, RefusesDeadLetters(), KEYS, ROLES) as node:
        seat, after = await dealt(node)
        node.bus.send("referee.0", b"{not json")
        assert await move(node, seat, after, "draw") == after + 1


async def test_an_order_that_has_expired_takes_no_effect(node):
    seat, after = await dealt(node)
    node.bus.send("referee.0", encode((node.backend.now() - 1, move_order("t-one", MakeMove(seat, after, "take")))))
    assert await move(node, seat, after, "draw") == after + 1


async def test_moves_that_arrive_together_are_written_in_one_commit_and_all_answered(store):
    class Counting(Through):
        sizes = ()

        async def append(self, appends):
            self.sizes += (len(appends),)
            return await self.store.append(appends)

    async with Node(counting := Counting(store), MemoryBus(), KEYS, ROLES) as node:
        turns = {f"t-{number}": await dealt(node, f"t-{number}") for number in range(100)}
        await asyncio.gather(*(move(node, *turn, "draw", table) for table, turn in turns.items()))
    assert counting.sizes[-1] == 100


async def test_the_workers_of_one_process_do_not_read_back_what_one_of_them_wrote(store):
    class Counting(Through):
        rows = 0

        async def read(self, after, limit):
            pages = await self.store.read(after, limit)
            self.rows += sum(map(len, pages.values()))
            return pages

    async with Node(counting := Counting(store), MemoryBus(), KEYS, ROLES) as node:
        seat, after = await dealt(node)
        counting.rows = 0
        await move(node, seat, after, "resign")
        assert await eventually(lambda: types_after(store, after + 1)) == ["hand_scored", "match_ended"]
    assert counting.rows == 0


@pytest.mark.parametrize("committed", [True, False])
async def test_a_commit_whose_outcome_is_lost_is_answered_once(store, committed):
    class Losing(Through):
        armed = False

        async def append(self, appends):
            if not self.armed:
                return await self.store.append(appends)
            self.armed = False
            if committed:
                await self.store.append(appends)
            raise StoreUnavailable("the connection was cut")

    async with Node(losing := Losing(store), MemoryBus(), KEYS, ROLES) as node:
        seat, after = await dealt(node)
        losing.armed = True
        assert await move(node, seat, after, "draw") == after + 1
    assert await types_after(store, after) == ["drew"]


async def test_a_wake_that_was_lost_is_sent_again_by_the_timekeeper(store):
    async with Node(store, MemoryBus(), KEYS, ["dealer", "referee"]) as without_scoring:
        seat, after = await dealt(without_scoring)
        await move(without_scoring, seat, after, "resign")
    async with Node(store, MemoryBus(), KEYS, ROLES, now=lambda: wall_clock() + 1000):
        assert await eventually(lambda: types_after(store, after + 1)) == ["hand_scored", "match_ended"]


async def test_a_fault_in_one_decision_is_no_refusal_and_is_logged_with_its_stream_and_command(store):
    def faulty(table, command, moment):
        return Decision((None,)) if moment.stream == "t-bad" else referee.decide(table, command, moment)

    async with AsyncExitStack() as stack:
        node = await stack.enter_async_context(Node(store, MemoryBus(), KEYS, ["dealer"]))
        spec = WorkerSpec("referee", TABLE, referee.COMMANDS, faulty)
        stack.callback(asyncio.create_task(run_worker(spec, node)).cancel)
        good, bad = await dealt(node), await dealt(node, "t-bad")
        with structlog.testing.capture_logs() as logs:
            moves = move(node, *bad, "draw", "t-bad"), move(node, *good, "draw")
            failed, played = await asyncio.gather(*moves, return_exceptions=True)
    assert (type(failed), played) == (WorkerFailed, good[1] + 1)
    assert (logs[0]["stream"], logs[0]["command"]) == ("t-bad", move_order("t-bad", MakeMove(*bad, "draw")).id)


async def test_only_the_opening_and_the_deal_are_stored_with_a_secret(store):
    async with Node(store, MemoryBus(), KEYS, ["dealer"]) as node:
        await node.backend.caller.ask(order("t-one", Open("vegas", {}, (Player("Bot", bot="random"),)), "0" * 32))
    rows = (await store.read({"t-one": 0}, 10))["t-one"]
    assert [(json.loads(row.entry)["type"], bool(row.secret)) for row in rows] == [
        ("opened", True), ("sat", False), ("seating_closed", False), ("dealt", True),
    ]  # fmt: skip


async def test_no_secret_crosses_the_bus(store):
    class Tapped(MemoryBus):
        heard = b""

        def send(self, queue, message):
            self.heard += message
            return super().send(queue, message)

        def announce(self, message, to=EVERYONE):
            self.heard += message
            super().announce(message, to)

    async with Node(store, bus := Tapped(), KEYS, ROLES) as node:
        await move(node, *await dealt(node), "draw")
        table = (await node.backend.histories.current("t-one")).state
    assert b'"dealt"' in bus.heard
    cards = [f'"{card}"' for hand in table.match.exposed().hands for card in hand]
    assert [secret for secret in (table.root, table.link, *cards) if secret.encode() in bus.heard] == []


@pytest.mark.parametrize("outage_seen", [True, False])
async def test_a_worker_follows_a_store_that_was_restored_under_it(store, tmp_path, outage_seen):
    class Swapping(Through):
        down = False

        async def append(self, appends):
            if self.down:
                self.down = False
                raise StoreUnavailable("the database is being restored")
            return await self.store.append(appends)

    async with (
        connected(Installation(tmp_path / "restored")) as (restored, _),
        Node(swapping := Swapping(store), MemoryBus(), KEYS, ROLES) as node,
    ):
        seat, after = await dealt(node)
        backup = await node.backend.histories.current("t-one")
        await restored.append([Append(GENESIS, (await store.read({"t-one": 0}, 100))["t-one"], projection(backup))])
        await move(node, seat, after, "draw")
        swapping.store, swapping.down = restored, outage_seen
        if outage_seen:
            await node.backend.caller.ask(order("t-two", Open("vegas", {}, (Player("Ann"),)), "0" * 32))
            swapping.down = True
            await move(node, 0, 1, "resign", "t-two")
        else:
            assert await move(node, seat, after + 1, "resign") == "stale"
        assert await move(node, seat, after, "take") == after + 1
        assert await types_after(restored, after) == ["took"]


async def test_an_order_that_expires_while_the_database_is_away_takes_no_effect(store):
    class Away(Through):
        lost, away = 0, False

        async def append(self, appends):
            if self.away:
                self.lost, self.away = LIFETIME_MS + 1, False
                raise StoreUnavailable("the connection was cut")
            return await self.store.append(appends)

    async with Node(away := Away(store), MemoryBus(), KEYS, ROLES, now=lambda: wall_clock() + away.lost) as node:
        seat, after = await dealt(node)
        away.away = True
        node.sender.send(move_order("t-one", MakeMove(seat, after, "take")))

        async def back():
            return away.lost

        await eventually(back)
        assert await move(node, seat, after, "draw") == after + 1


async def test_the_next_service_is_woken_without_waiting_for_the_timekeeper(store):
    now = wall_clock()  # nothing ever becomes overdue
    async with Node(store, MemoryBus(), KEYS, ROLES, now=lambda: now) as node:
        seat, after = await dealt(node)
        await move(node, seat, after, "resign")
        assert await eventually(lambda: types_after(store, after + 1), 15) == ["hand_scored", "match_ended"]


async def test_a_decision_that_fails_halfway_leaves_nothing_behind(store):
    def faulty(table, command, moment):
        decision = referee.decide(table, command, moment)
        return Decision((*decision.events, None)) if command.move == "take" else decision

    async with Node(store, MemoryBus(), KEYS, ["dealer"]) as node:
        seat, after = await dealt(node)
        spec = WorkerSpec("referee", TABLE, referee.COMMANDS, faulty)
        worker = asyncio.create_task(run_worker(spec, node))
        moves = move(node, seat, after, "take"), move(node, seat, after, "draw")
        failed, played = await asyncio.gather(*moves, return_exceptions=True)
        worker.cancel()
    assert (type(failed), played, await types_after(store, after)) == (WorkerFailed, after + 1, ["drew"])


async def test_a_long_stream_that_must_be_read_holds_up_no_other(store, monkeypatch):
    class Slow:
        """Holds back every page of the long table but its first."""

        go_on = asyncio.Event()

        def __getattr__(self, name):
            return getattr(store, name)

        async def read(self, after, limit):
            if after.get("t-long"):
                await self.go_on.wait()
            return await store.read(after, limit)

    async with Node(store, MemoryBus(), KEYS, ROLES) as node:
        (seat, after), short = await dealt(node, "t-long"), await dealt(node, "t-short")
        after = await move(node, seat, after, "draw", "t-long")
        card = (await node.backend.histories.current("t-long")).state.match.shown(seat)[0]
    monkeypatch.setattr("meldhall.reading.histories.PAGE", after)
    async with Node(Slow(), MemoryBus(), KEYS, ROLES, now=wall_clock) as node:
        long = asyncio.create_task(move(node, seat, after, f"discard {card}", "t-long"))
        assert await move(node, *short, "draw", "t-short") == short[1] + 1
        assert not long.done()
        Slow.go_on.set()
        assert await long == after + 1
