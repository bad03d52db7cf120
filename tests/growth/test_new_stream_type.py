"""A new type of stream and its worker are a package and a line each, as docs/contributing.md says."""

import json
import sys
from pathlib import Path

import pytest

from meldhall.audit import verify
from tests.growth.source_copy import SourceCopy

TALLY = Path(__file__).parent / "tally"


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    source = SourceCopy(tmp_path_factory.mktemp("source"))
    source.add_package("shared/meldhall/tally", stream_type=TALLY / "stream_type.py")
    listed = "shared/meldhall/catalogue/stream_types.py"
    source.replace(listed, "import TABLE\n", "import TABLE\nfrom meldhall.tally.stream_type import TALLY\n")
    source.replace(listed, "    TOURNAMENT,\n", "    TOURNAMENT,\n    TALLY,\n")
    source.add_package("services/meldhall_services/counter", spec=TALLY / "spec.py")
    source.replace(
        "services/meldhall_services/runtime/workers.py", "WORKERS = (\n", 'WORKERS = (\n    WorkerRole("counter"),\n'
    )
    return source


@pytest.mark.parametrize("back_end", ["embedded", pytest.param("full", marks=pytest.mark.soak)])
def test_it_is_stored_fed_exported_backed_up_and_verified(grown, back_end, request, tmp_path):
    old = {"home": tmp_path / "old"}
    if back_end == "full":
        old |= {name: request.getfixturevalue(name) for name in ("database_url", "broker_url")}
    grown.meldhall("keys", "create", **old)
    used = json.loads(grown.run(sys.executable, "-P", TALLY / "use.py", **old).splitlines()[-1])
    assert (used["types"], used["notes"]) == (["tally_begun", "counted", "counted", "reached"], ["a", "b"])
    assert "secret" not in used["midway"]

    log, new = grown.meldhall("export", "k-one", **old), {"home": tmp_path / "new"}
    entries = [json.loads(line) for line in log.splitlines()]
    assert [("sig" in each, each.get("secret")) for each in entries[1:]] == [
        (False, {"note": "a"}),
        (False, {"note": "b"}),
        (True, None),
    ]
    grown.meldhall("backup", tmp_path / "backup", **old)
    grown.meldhall("restore", tmp_path / "backup", **new)
    assert "1 stream" in grown.meldhall("rebuild", **new)
    assert grown.meldhall("export", "k-one", **new) == log
    assert "1 verified" in grown.meldhall("verify", "--store", **new)

    (tmp_path / "log").write_text(log)
    (tmp_path / "altered").write_text(log.replace('"amount":2', '"amount":1'))
    reports = grown.meldhall("verify", "--json", tmp_path / "log", tmp_path / "altered", status=1)
    assert [json.loads(line)["verdict"] for line in reports.splitlines()] == ["verified", "failed"]


def test_its_worker_can_be_run_by_name(grown):
    assert "counter" in grown.meldhall("service", "--help")


def test_a_program_without_it_calls_its_log_unsupported(grown, tmp_path):
    grown.meldhall("keys", "create", home=tmp_path)
    used = json.loads(grown.run(sys.executable, "-P", TALLY / "use.py", home=tmp_path).splitlines()[-1])
    assert verify(used["midway"].encode()).verdict == "unsupported"
