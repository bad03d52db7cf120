"""Every invariant holds on every seed, and a seed is the same run wherever it is replayed."""

import os
import subprocess
import sys
from functools import cache

import pytest

from tests.simulation.run import WITH_ACCOUNTS, WITH_REAL_CARDS, WITH_UPKEEP, simulate
from tests.simulation.world import ROUGH

SEEDS = 50  # in `make test`
# What the seeds of `make test` must have met between them, or they would prove little.
FAULTS = (
    *ROUGH, "commit's outcome lost", "crash", "SIGTERM", "frozen", "heartbeats missed", "database down",
    "database stalled", "slow disk", "full disk", "broker down", "broker wiped", "shards changed", "clock stepped back",
    "clock stepped forward", "step logged", "projections rebuilt", "store restored", "token kept", "token lost",
    "follower dropped", "follower told of an era", "follower lost leaves",
)  # fmt: skip
ENTRIES = (
    "timed_out", "clock_restarted", "reshuffled", "paused", "resumed", "time_added", "hand_voided", "forfeited",
    "last_hand_called", "no_show", "pause_ordered", "result_recorded", "closed", "refusals", "signed moves",
    "hand-overs",
)  # fmt: skip


@cache
def met_by(seed):
    """The kinds of fault and entry in a run, which must keep every promise."""
    outcome = simulate(seed)
    assert not outcome.violations, str(outcome)
    return {name for name, count in outcome.tally.items() if count}


def run_all(seeds):
    for seed in seeds:
        met_by(seed)


@pytest.mark.parametrize(
    "first", [first if first < SEEDS else pytest.param(first, marks=pytest.mark.soak) for first in range(0, 100, 10)]
)
def test_every_promise_is_kept_on_ten_seeds(first):
    run_all(range(first, first + 10))


@pytest.mark.timeout(300)
def test_those_seeds_meet_every_kind_of_fault_and_entry():
    unmet = {*FAULTS, *ENTRIES}
    for seed in range(SEEDS):
        if not (unmet := unmet - met_by(seed)):
            break
    assert not unmet


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("thousand", range(1, 11))
def test_every_promise_is_kept_on_a_thousand_more_seeds(thousand):
    run_all(range(thousand * 1000, (thousand + 1) * 1000))


def test_no_handle_is_shared_no_seek_seated_twice_and_no_match_rated_twice():
    outcomes = [simulate(WITH_ACCOUNTS + seed) for seed in range(10)]
    assert not [str(outcome) for outcome in outcomes if outcome.violations]
    met = {name for outcome in outcomes for name, count in outcome.tally.items() if count}
    assert met >= {"crash", "commit's outcome lost", "commit after its error", "seek played", "seek called off"}


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_nor_on_a_thousand_more_seeds():
    run_all(range(WITH_ACCOUNTS + 10, WITH_ACCOUNTS + 1010))


def test_no_report_is_lost_and_no_table_gets_two_results():
    outcomes = [simulate(WITH_REAL_CARDS + seed) for seed in range(8)]
    assert not [str(outcome) for outcome in outcomes if outcome.violations]
    met = {name for outcome in outcomes for name, count in outcome.tally.items() if count}
    assert met >= {"crash", "table_opened", "result_confirmed", "result_disputed", "result_entered", "result_decided"}


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_nor_on_five_hundred_more_seeds_with_real_cards():
    run_all(range(WITH_REAL_CARDS + 8, WITH_REAL_CARDS + 508))


def test_packing_and_erasing_lose_nothing_wherever_they_are_killed():
    met = set().union(*(met_by(WITH_UPKEEP + seed) for seed in range(8)))
    assert met >= {"packed beside play", "command packed", "command killed", "table erased", "tournament erased"}
    assert met >= {"repeat refused", "database down", "commit's outcome lost"}


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_nor_on_five_hundred_more_seeds_with_upkeep():
    run_all(range(WITH_UPKEEP + 8, WITH_UPKEEP + 508))


def test_a_seed_replays_exactly_in_any_process(pytestconfig):
    seeds = range(12)
    script = f"from tests.simulation.run import simulate; print(*(simulate(s).trace for s in reversed({seeds})))"
    here = [simulate(seed).trace for seed in seeds]
    assert len(set(here)) == len(seeds)
    env = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    there = subprocess.check_output([sys.executable, "-c", script], cwd=pytestconfig.rootpath, env=env, text=True)
    assert there.split() == here[::-1]
