"""An option that is added after a release changes no log or record that does not use it."""

import json

import pytest

from meldhall.audit import verify
from tests.cli.inline import meldhall
from tests.growth.source_copy import ROOT, SourceCopy

KEPT = ROOT / "tests/release/format-1"
MATCH = ["simulate", "--rules", "gin", "--option", "max_hands=1", "--seed", "1"]


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """Every game has the option `comfy`, which is off by default."""
    source = SourceCopy(tmp_path_factory.mktemp("source"))
    rules = "shared/meldhall/rules/ruleset.py"
    source.replace(rules, "Value, number\n", "Value, number, switch\n")
    source.replace(rules, "    max_turns = ", '    comfy = switch("Cushions.", feature="comfy")\n    max_turns = ')
    source.replace("shared/meldhall/log/features.py", "FEATURES = (\n", 'FEATURES = (\n    "comfy",\n')
    return source


def test_every_kept_log_and_record_gives_what_it_gave(grown):
    expected = json.loads((KEPT / "expected.json").read_bytes())["logs"]
    reports = grown.meldhall("verify", "--json", *(KEPT / f"{name}.jsonl" for name in expected)).splitlines()
    assert [json.loads(each)["verdict"] for each in reports] == [each["verdict"] for each in expected.values()]
    records = sorted(KEPT.glob("*.rummy"))
    assert grown.meldhall("check", "--json", *records) == meldhall("check", "--json", *records).stdout


def test_at_its_default_it_is_in_no_log(grown, tmp_path):
    grown.meldhall(*MATCH, "--option", "comfy=false", "--out", tmp_path / "log")
    assert b"comfy" not in (tmp_path / "log").read_bytes()
    assert verify((tmp_path / "log").read_bytes()).verdict == "verified"


@pytest.mark.parametrize("shape", [[], ["--tournament", "knockout", "--players", "2"]], ids=["table", "tournament"])
def test_a_log_that_uses_it_verifies_and_is_unsupported_by_a_program_without_it(grown, shape, tmp_path):
    grown.meldhall(*MATCH, *shape, "--option", "comfy=true", "--out", tmp_path / "log")
    assert json.loads(grown.meldhall("verify", "--json", tmp_path / "log"))["verdict"] == "verified"
    assert verify((tmp_path / "log").read_bytes()).verdict == "unsupported"
