"""The simulation can fail. Each test breaks one promise in the real code, for as long as the test lasts."""

from meldhall.worker.draft import Draft
from meldhall.worker.loop import Worker
from meldhall.worker.messages import encode
from meldhall.worker.outages import Outages
from meldhall_services.gateway.feeds import Feeds
from tests.simulation.run import simulate


def caught(*symptoms):
    """Whether one of the seeds of `make test` shows each symptom. The one that does must do so again."""
    unseen = set(symptoms)
    for seed in range(250):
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
        draft.held.commands.clear()
        draft.commands.clear()
        await take(draft, order)

    monkeypatch.setattr(Draft, "take", forgetful)
    assert caught("refused, but stored")


def test_trusting_a_stale_cache_is_caught(monkeypatch):
    load = Worker._load

    async def trusting(worker, waiting, afresh):
        streams, _ = await load(worker, waiting, afresh)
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
