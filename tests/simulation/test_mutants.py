"""The simulation can fail. Each test breaks one promise in the real code, for as long as the test lasts."""

import asyncio

from msgspec import json
from msgspec.structs import replace

from meldhall.ledger.tree import TreeEdge
from meldhall.store import seeks
from meldhall.store.derived import DerivedTables
from meldhall.store.ledger import LedgerTables
from meldhall.worker.draft import Draft
from meldhall.worker.loop import Worker
from meldhall.worker.messages import encode
from meldhall.worker.outages import Outages
from meldhall.worker.server_clock import ServerClock
from meldhall_services.gateway import route_context
from meldhall_services.gateway.feeds.live import Feeds
from meldhall_services.gateway.grants import Seats
from meldhall_services.gateway.ledger.feed import LedgerFeed
from meldhall_services.gateway.tokens import Tokens
from meldhall_services.scoring import entering
from tests.simulation.run import RESTORE_EVERY, WITH_ACCOUNTS, simulate
from tests.simulation.world import EPOCH

RESTORES = range(RESTORE_EVERY - 1, 250, RESTORE_EVERY)
ACCOUNTS = range(WITH_ACCOUNTS, WITH_ACCOUNTS + 100)


def caught(*symptoms, seeds=range(250), first=0):
    """Whether one of the seeds shows each symptom. The one that does must do so again.

    `first` only saves time: it is the seed that showed a rare symptom, which `-s` prints. Any change may move it.
    """
    unseen = set(symptoms)
    for seed in sorted(seeds, key=lambda seed: seed != first):
        violations = simulate(seed).violations
        if seen := {symptom for symptom in unseen if any(symptom in violation for violation in violations)}:
            assert simulate(seed).violations == violations
            print(f"Seed {seed} shows {seen}")
            unseen -= seen
        if not unseen:
            return True
    return False


def test_answering_before_the_commit_is_caught(monkeypatch):
    commit = Worker._commit

    async def hasty(worker, drafts):
        for _, answer in (answer for draft in drafts for answer in draft.answers):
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
    assert caught("refused wrongly", first=80)


def test_overlooking_an_outage_is_caught(monkeypatch):
    monkeypatch.setattr(Outages, "last_end", lambda outages, now: 0)
    assert caught("an outage cost a player their time", first=93)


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
    assert caught("a turn timed out after", first=220)


def test_tokens_without_a_nonce_are_caught(monkeypatch):
    issue = Tokens.issue
    monkeypatch.setattr(Tokens, "issue", lambda tokens, claim: issue(tokens, replace(claim, nonce="")))
    assert caught("a token was given out twice", seeds=RESTORES)


def test_believing_a_seal_alone_is_caught(monkeypatch):
    async def believe(seats, claim):
        pass

    monkeypatch.setattr(Seats, "require_granted", believe)
    assert caught("a token works wrongly", seeds=RESTORES)


def test_settling_a_stream_before_its_leaf_is_stored_is_caught(monkeypatch):
    append = LedgerTables.append

    async def in_two_commits(ledger, leaves, settled):
        return await append(ledger, [], settled) and await append(ledger, leaves)

    monkeypatch.setattr(LedgerTables, "append", in_two_commits)
    assert caught("has 0 leaves")


def test_appending_after_a_rival_has_won_is_caught(monkeypatch):
    append = LedgerTables.append

    async def insistent(ledger, leaves, settled):
        if not await append(ledger, leaves, settled):
            size = await ledger.size()
            await append(ledger, [replace(each, index=size + n, stream=None) for n, each in enumerate(leaves)])

    monkeypatch.setattr(LedgerTables, "append", insistent)
    assert caught("has 2 leaves")


def test_a_leaf_from_before_the_last_entry_is_caught(monkeypatch):
    leaf_of = entering.leaf_of
    monkeypatch.setattr(entering, "leaf_of", lambda noun, stream, seq, *rest: leaf_of(noun, stream, seq - 1, *rest))
    assert caught("is not true to its log")


def test_a_tree_that_forgets_its_earlier_leaves_is_caught(monkeypatch):
    async def blank(store, size):
        return TreeEdge(size, [bytes(32)] * size.bit_count())

    monkeypatch.setattr(entering, "edge_of", blank)
    assert caught("has the wrong hashes")


def test_a_slow_ledger_is_caught(monkeypatch):
    monkeypatch.setattr("meldhall_services.scoring.ledger_work.LOOK_EVERY", 10)
    assert caught("came late")


def test_folding_leaves_apart_from_the_position_is_caught(monkeypatch):
    advance = DerivedTables.advance

    async def in_two_commits(derived, build, folded, rows, ready):
        return await advance(derived, build, build.folded, rows, ready) and await advance(
            derived, build, folded, {}, ready
        )

    monkeypatch.setattr(DerivedTables, "advance", in_two_commits)
    assert caught("the count of matches", first=1)
    assert caught("and was rated for", seeds=ACCOUNTS, first=WITH_ACCOUNTS + 1)


def test_a_ledger_feed_that_resumes_in_the_wrong_place_is_caught(monkeypatch):
    relay = LedgerFeed.relay
    monkeypatch.setattr(LedgerFeed, "relay", lambda feed, origin, start, *rest: relay(feed, origin, 0, *rest))
    assert caught("the follower saw")


def test_keeping_quiet_about_a_new_era_is_caught(monkeypatch):
    monkeypatch.setattr("meldhall_services.gateway.ledger.publisher.require_present", lambda eras, origin: None)
    assert caught("the follower saw", "the follower was not told", seeds=RESTORES, first=39)


def test_trusting_the_search_for_a_handle_is_caught(monkeypatch):
    monkeypatch.setattr(route_context, "handle_key", lambda handle: handle)
    assert caught("one handle has 2 accounts", seeds=ACCOUNTS)


def test_seating_seeks_that_a_rival_has_seated_is_caught(monkeypatch):
    async def regardless(tables, _, placements):
        rows = [(seek, each.table, json.encode(each).decode()) for seek, each in placements.items()]
        return await tables._sql.commit([], [(seeks._PLACE.partition(" AND ")[0], rows)])

    monkeypatch.setattr(seeks.SeekTables, "place", regardless)
    assert caught("was seated twice", seeds=ACCOUNTS, first=WITH_ACCOUNTS + 1)
