"""Replaying from Postgres, verifying, and checking a record."""

import asyncio
import json
import os
import subprocess
from itertools import count
from pathlib import Path
from time import monotonic, process_time

import psutil

from infra.services import MELDHALL
from meldhall.audit import verify
from meldhall.reading.histories import Histories
from meldhall.rules import GAMES
from meldhall.store.connect import open_store
from meldhall.system.clocks import wall_clock
from tests.bench import peer
from tests.bench.sheet import line, repeated
from tests.cli.running import environment, meldhall

RECORD = Path(__file__).parents[1] / "record" / "cases" / "gin-layoffs-chain.rummy"


def timed(*arguments, **settings):
    """A command's seconds, and the most megabytes that any of its processes held."""
    began, most = monotonic(), 0
    with psutil.Popen(
        [*MELDHALL, *map(str, arguments)], env=environment(**settings), stdout=subprocess.DEVNULL
    ) as child:
        family, looks = [child], count(1)
        while child.poll() is None:
            try:
                if next(looks) % 25 == 0:  # finding its children would take much of a core from it
                    family = [child, *child.children(recursive=True)]
                most = max(most, *(each.memory_info().rss for each in family))
                child.wait(0.02)
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
    assert not child.returncode, arguments
    return {"seconds": monotonic() - began, "memory": most / 2**20}


def simulate(rig, database_url, rules, tables, *more):
    """The ids of that many matches between house bots, and the file that holds their log."""
    home, log = rig.folder / "keys", rig.home() / "log.jsonl"
    meldhall("keys", "create", home=home)
    arguments = "--rules", rules, "--tables", tables, "--out", log, "--json", *more
    done = meldhall("simulate", *arguments, home=home, database_url=database_url)
    assert done.returncode == 0, done.stderr
    return [json.loads(result)["id"] for result in done.stdout.splitlines()], log


async def _replay(database_url, tables):
    store = await open_store(database_url)
    began, histories = monotonic(), Histories(store, wall_clock)
    entries = sum([(await histories.current(table)).seq for table in tables])
    rate = entries / (monotonic() - began)
    await store.close()
    return rate


def _verify_on_one_core(log):
    began = process_time()
    with log.open("rb") as file:
        report = verify(file)
    assert report.verdict == "verified"
    return report.entries / (process_time() - began)


def _check():
    began = monotonic()
    meldhall("check", RECORD).check_returncode()
    return monotonic() - began


def _joined(logs, path):
    path.write_bytes(b"".join(log.read_bytes() for log in logs))
    return path


def _beside_the_peer(rig, url, tables, logs):
    """The machine's speed drifts, so each ratio is to a run of the peer just before and one just after."""
    before = peer.event_sourcing(rig)["replay"]
    rates = {"replay": asyncio.run(_replay(url, tables))} | {game: _verify_on_one_core(logs[game]) for game in logs}
    rival = (before + peer.event_sourcing(rig)["replay"]) / 2
    return {"peer": rival} | {name: {"rate": rate, "ratio": rate / rival} for name, rate in rates.items()}


def run(rig):
    with rig.database() as url:
        # A match of Vegas has 65 entries, and 20 of them are verified too soon to be timed well.
        few = {rules: simulate(rig, url, rules, 200 if rules == "vegas" else 20) for rules in GAMES}
        played = [few["basic"], few["gin"], *(simulate(rig, url, rules, 180) for rules in ("basic", "gin"))]
        tables, logs = [table for ids, _ in played for table in ids], [log for _, log in played]
        small, large = (_joined(logs[:some], rig.home() / "log.jsonl") for some in (2, 4))
        found = repeated(
            rig,
            lambda: {
                **_beside_the_peer(rig, url, tables, {rules: log for rules, (_, log) in few.items()}),
                "small": timed("verify", "--json", small),
                "large": timed("verify", "--json", large),
                "check": _check(),
            },
        )
    entries = large.read_bytes().count(b"\n")
    line("eventsourcing, events replayed", found["peer"], "/s")
    line("replay from Postgres to game state", found["replay"]["rate"], "/s")
    line("  against eventsourcing", found["replay"]["ratio"], "×", least=3)
    for rules in GAMES:
        line(f"verify on one core, {rules}", found[rules]["rate"], "/s")
        line("  against eventsourcing's replay", found[rules]["ratio"], "×", least=0.5)
    line(f"meldhall verify, {entries:,} entries, {os.cpu_count()} cores", entries / found["large"]["seconds"], "/s")
    line("  memory for 40 tables", found["small"]["memory"], "MB")
    line("  memory for 400 tables", found["large"]["memory"], "MB")
    line("meldhall check on one record", found["check"], "s", most=0.3)
