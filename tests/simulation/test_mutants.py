"""The simulation can fail. Each test breaks one promise in the real code, for as long as the test lasts."""

import asyncio

from msgspec.structs import replace

from meldhall.worker.draft import Draft
from meldhall.worker.loop import Worker
from meldhall.worker.messages import encode
from meldhall.worker.outages import Outages
from meldhall.worker.server_clock import ServerClock
from meldhall_services.gateway.feeds.live import Feeds
from meldhall_services.gateway.grants import Seats
from meldhall_services.gateway.tokens import Tokens
from tests.simulation.run import RESTORE_EVERY, simulate
from tests.simulation.world import EPOCH

RESTORES = range(RESTORE_EVERY - 1, 250, RESTORE_EVERY)


def caught(*symptoms, seeds=range(250)):
    """Whether one of the seeds of `make test` shows each symptom. The one that does must do so again."""
    unseen = set(symptoms)
    for seed in seeds:
        violations = simulate(seed).violations
        if seen := {symptom for symptom in unseen if any(symptom in violation for violation in violations)}:
            assert simulate(seed).violations == violations
            unseen -= seen
        if not unseen:
            return True
    return False


def test_answering_before_the_commit_is_caught(monkeypatch):
    commit = Worker._commit

    async def hasty(worker, drafts):
        for answer in (answer for draft in drafts for answer in draft.answers):
            worker._bus.announce(encode(answer))
        return await commit(worker, drafts)

    monkeypatch.setattr(Worker, "_commit", hasty)
    assert caught("answered before it was stored")


def test_skipping_the_repeat_check_is_caught(monkeypatch):
    take = Draft.take

    async def forgetful(draft, order):
        draft.cached.commands.clear()
        draft.commands.clear()
        await take(draft, order)

    monkeypatch.setattr(Draft, "take", forgetful)
    assert caught("refused, but stored")


def test_trusting_a_stale_cache_is_caught(monkeypatch):
    load = Worker._load

    async def trusting(worker, *asked):
        streams, _ = await load(worker, *asked)
        return streams, set(streams)

    monkeypatch.setattr(Worker, "_load", trusting)
    assert caught("refused wrongly")


def test_overlooking_an_outage_is_caught(monkeypatch):
    monkeypatch.setattr(Outages, "last_end", lambda outages, now: 0)
    assert caught("an outage cost a player their time")


def test_a_feed_that_relies_on_the_broker_is_caught(monkeypatch):
    async def no_sweep(feeds):
        pass

    monkeypatch.setattr(Feeds, "_sweep", no_sweep)
    assert caught("a watcher of")


def test_following_the_wall_clock_is_caught(monkeypatch):
    monkeypatch.setattr(ServerClock, "now", lambda clock: clock._wall())
    assert caught("never ended")


def test_a_clock_that_runs_fast_is_caught(monkeypatch):
    async def never_compared(clock, on_jump):
        await asyncio.Future()

    monkeypatch.setattr(ServerClock, "now", lambda clock: EPOCH + round(asyncio.get_running_loop().time() * 4000))
    monkeypatch.setattr(ServerClock, "run", never_compared)
    monkeypatch.setattr("meldhall.worker.outages.GAP_MS", 10_000)  # or the probes would seem to be missing
    assert caught("a turn timed out after")


def test_tokens_without_a_nonce_are_caught(monkeypatch):
    issue = Tokens.issue
    monkeypatch.setattr(Tokens, "issue", lambda tokens, claim: issue(tokens, replace(claim, nonce="")))
    assert caught("a token was given out twice", seeds=RESTORES)


def test_believing_a_seal_alone_is_caught(monkeypatch):
    async def believe(seats, claim):
        pass

    monkeypatch.setattr(Seats, "require_granted", believe)
    assert caught("a token works wrongly", seeds=RESTORES)
