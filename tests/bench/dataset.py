"""`meldhall dataset` on some matches of gin and on ten times as many, from a store and from its server."""

import subprocess
from contextlib import suppress
from time import monotonic, sleep

import psutil

from infra.services import MELDHALL
from tests.bench.sheet import line
from tests.cli.running import environment

MATCHES = 150
AT_ONCE = 150
TABLE = {"rules": "gin", "seats": [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo")]}


def _fill(stack, size):
    with stack.http() as http:
        for start in range(http.get("/v1/ledger").json()["size"], size, AT_ONCE):
            for _ in range(AT_ONCE):
                http.post("/v1/tables", json=TABLE).raise_for_status()
            while http.get("/v1/ledger").json()["size"] < start + AT_ONCE:
                sleep(0.1)


def _write(folder, *source):
    """Seconds, its own CPU seconds, and the most resident megabytes."""
    began, cpu, most = monotonic(), 0, 0
    process = psutil.Popen([*MELDHALL, "dataset", folder, *source], env=environment(), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            cpu, most = sum(process.cpu_times()[:2]), max(most, process.memory_info().rss)
        sleep(0.02)
    assert process.returncode == 0
    return monotonic() - began, cpu, most / 2**20


def run(rig):
    import pyarrow.parquet as pq

    with rig.embedded() as stack:
        sources, first = {"store": ("--home", stack.store_location.parent), "server": ("--url", stack.url)}, {}
        for size in (MATCHES, 10 * MATCHES):
            _fill(stack, size)
            for name, source in sources.items():
                seconds, cpu, memory = _write(folder := rig.home(), *source)
                moves = sum(pq.read_metadata(file).num_rows for file in folder.glob("moves/*"))
                line(f"{size:,} matches with {moves:,} moves, from the {name}", moves / seconds, "moves/s")
                line("  for each second of its own CPU", moves / cpu, "moves")
                line("  the most memory", memory, "MB")
                if name in first:
                    line("  against a tenth of the matches", memory / first[name], "×", most=1.25)
                first.setdefault(name, memory)
            line("  the files", sum(file.stat().st_size for file in folder.glob("*/*.parquet")) / moves, "B/move")
