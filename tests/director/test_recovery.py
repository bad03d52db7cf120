"""The director as a worker: killed at every step, and with its pairing in a child process."""

import asyncio
import json
from collections import Counter
from contextlib import asynccontextmanager
from random import Random

import httpx
import pytest

from infra.services import Services
from meldhall.audit import verify
from meldhall.reading.export import export_log
from meldhall.stream.command import command_id, order, wake
from meldhall.tournament import commands
from meldhall.tournament.decide.scheduled import QUICK_FIELD
from meldhall.tournament.plan import Applicant, Plan, Settings
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES
from tests.gateway.tournaments import Organiser
from tests.hall import eventually

KEYS = temporary_keys(1)
STREAM = "e-cup"
BY_ITSELF = Settings(auto_start=True, auto_close=True)


class Fatal:
    """A store that its director does not survive: it dies just before its first commit, or just after it."""

    def __init__(self, store, commits):
        self._store = store
        self._commits = commits
        self.dead = asyncio.Event()

    def __getattr__(self, name):
        return getattr(self._store, name)

    async def append(self, appends):
        if self._commits:
            await self._store.append(appends)
        self.dead.set()
        raise asyncio.CancelledError


def beginning(players, rounds=2):
    bots = tuple(Applicant(f"Bot {n}", bot="greedy") for n in range(players))
    plan = Plan(name="Cup", format="swiss", rules="vegas", options={"max_hands": 1}, rounds=rounds, cut=2)
    steps = commands.Create(plan, BY_ITSELF), commands.Enter(bots), commands.Start(1)
    return [order(STREAM, command, command_id(command)) for command in steps]


async def closed(node):
    history = await node.backend.histories.current(STREAM)
    return history.state and history.state.closed


async def exported(node):
    history = await node.backend.histories.current(STREAM)
    return b"".join([chunk async for chunk in export_log(node.store, node.backend.histories, history)])


def assert_whole(log, tables):
    """Each table opened once and has its one result."""
    entries = [json.loads(line) for line in log.splitlines()]
    opened = Counter(entry["stream"] for entry in entries if entry["type"] == "opened")
    assert opened == Counter(entry["data"]["table"] for entry in entries if entry["type"] == "result_recorded")
    assert list(opened.values()) == [1] * tables
    assert verify(log).verdict == "verified"


@asynccontextmanager
async def without_director(tmp_path):
    others = [role for role in ROLES if role != "director"]
    async with connected(Installation(tmp_path)) as (store, bus), Node(store, bus, KEYS, others) as node:
        yield node


async def test_a_director_killed_before_and_after_every_commit_opens_no_table_twice_and_loses_no_result(tmp_path):
    async def remind(node):
        """As the senders and the timekeeper do, but without their waits."""
        while True:
            for asked in beginning(5):
                node.sender.send(asked)
            for owing in await node.store.overdue(ROLES, 2**50, 100):
                node.sender.send(wake(owing.owed_by, owing.stream, owing.seq))
            await asyncio.sleep(0.02)

    async with without_director(tmp_path) as node:
        lives, reminding = 0, asyncio.create_task(remind(node))
        while not await closed(node):
            store = Fatal(node.store, commits=lives % 2)
            async with Node(store, node.bus, KEYS, ["director"], gateway=False):
                await store.dead.wait()
            lives += 1
        reminding.cancel()
        assert lives >= 8
        assert len(await node.store.streams("", 100)) == 1 + 5
        assert_whole(await exported(node), 5)


class Forgetful:
    """A bus that loses the first pairing sent on it."""

    def __init__(self, bus):
        self._bus = bus
        self.pairings = 0

    def __getattr__(self, name):
        return getattr(self._bus, name)

    def send(self, queue, message):
        is_pairing = b'"propose"' in message
        self.pairings += is_pairing
        return (is_pairing and self.pairings == 1) or self._bus.send(queue, message)


async def test_a_large_field_is_paired_in_a_child_process_and_again_if_the_result_is_lost(tmp_path):
    async with without_director(tmp_path) as node:
        bus = Forgetful(node.bus)
        async with Node(node.store, bus, KEYS, ["director"], gateway=False):
            for asked in beginning(QUICK_FIELD + 1, rounds=1):
                await node.backend.caller.ask(asked)
            await eventually(lambda: closed(node), 60)
        assert bus.pairings >= 2
        assert_whole(await exported(node), QUICK_FIELD // 2 + 1)


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_kill_9_of_two_directors_at_random_on_the_full_stack(tmp_path, database_url, broker_url):
    chance, token = Random(1), "operator-of-the-test"
    settings = {"MELDHALL_OPERATOR_TOKEN": token}
    with Services(tmp_path / "home", database_url, broker_url, settings=settings, logs=tmp_path) as services:
        services.add("director").start()
        async with httpx.AsyncClient(base_url=services.url, trust_env=False, timeout=30) as http:
            plan = {"rounds": 12, "pace": {"bot": 0.2}, "settings": {"auto_start": True, "auto_close": True}}
            organiser = await Organiser.create(http, token, bots=QUICK_FIELD + 4, **plan)
            await organiser.post("start", {"round": 1})
            kills = 0
            while (await organiser.get())["status"] != "closed":
                await asyncio.to_thread(services.wait_until_ready)
                await asyncio.sleep(chance.uniform(0, 1))
                for director in chance.sample(services["director"], chance.randint(1, 2)):
                    director.kill()
                    director.start()
                    kills += 1
            assert kills >= 5
            assert_whole(await organiser.log(), 12 * (QUICK_FIELD + 4) // 2)
