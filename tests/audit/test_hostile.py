"""Files made to crash the verifier or to exhaust the machine."""

import json
import resource
import subprocess
import tracemalloc
from collections import Counter
from dataclasses import replace

import pytest
from msgspec import structs

from infra.services import MELDHALL
from meldhall.audit.lines import LONGEST_LINE
from meldhall.audit.report import MOST_LISTED
from meldhall.audit.shares import audit_bytes
from meldhall.audit.streams import Trust
from meldhall.audit.verifier import Verifier
from tests.audit import fuzz, games
from tests.audit.forgery import as_file
from tests.cli.running import environment

MEMORY = 512 * 1024 * 1024
CPU_SECONDS = 20


@pytest.mark.parametrize("rounds", [200, pytest.param(60_000, marks=[pytest.mark.soak, pytest.mark.timeout(1800)])])
def test_a_mangled_log_is_judged_by_a_check_and_never_by_a_crash(rounds):
    verdicts = Counter(map(fuzz.one_round, range(rounds)))
    assert verdicts["failed"] > verdicts["incomplete"] > 0


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def test_huge_and_deeply_nested_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    start = as_file(games.short()[:1])
    files = {
        "arrays": (b"[" * 1_000_000 + b"\n", "nested"),
        "objects": (b'{"a":' * 500_000, "nested"),
        "cut": (start + b'{"data":' + b"[" * 1_000_000, "nested"),
        "wide": (b"[" + b"[]," * (LONGEST_LINE // 3 - 2) + b"0]\n", "no entry"),
        "digits": (b"9" * 1_000_000, "2^53"),
        "endless": (start, "at most 4,194,304 bytes"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_bytes(text)
    with (tmp_path / "endless").open("r+b") as file:
        file.truncate(8 * MEMORY)  # a hole, which takes no disk
    command = [*MELDHALL, "verify", "--json", *files]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True, preexec_fn=capped)
    assert (done.returncode, done.stderr) == (1, "")
    for line, (_, words) in zip(done.stdout.splitlines(), files.values(), strict=True):
        assert words in json.loads(line)["failure"]["message"]


def test_a_name_that_the_terminal_cannot_encode_is_escaped():
    settings = environment() | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*MELDHALL, "verify", "-"], input=as_file(games.short()), env=settings, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Zo\xeb \\U0001f0a1" in done.stdout


def test_past_the_first_thousand_a_table_adds_nothing_to_the_report_and_only_bytes_to_memory():
    opening, held = games.short()[0], []
    verifier = Verifier(Trust())
    [found] = audit_bytes(as_file([opening]), verifier.trust)
    tracemalloc.start()
    try:
        for number in range(3 * MOST_LISTED):
            verifier.add(replace(found, last=structs.replace(found.last, stream=f"t-{number}")))
            if (number + 1) % MOST_LISTED == 0:
                held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    report = verifier.report()
    assert (report.tables, len(report.streams), len(report.gaps)) == (3 * MOST_LISTED, MOST_LISTED, MOST_LISTED)
    assert held[2] - held[1] < 20 * MOST_LISTED
    verifier.add_all(audit_bytes(b'{"data":{"format":2}}', verifier.trust))
    assert verifier.report().gaps[-1].code == "unsupported"  # the reason for the verdict is never crowded out
