"""Each file in cases/ is a game in notation, and its last line is what `meldhall check --json` must say of it."""

import json

import pytest

from meldhall_services.cli.audit.check import run
from tests.record.samples import CASES


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_case_gives_the_result_that_it_expects(path, capsys):
    expected = json.loads(path.read_text().rpartition("# expect:")[2])
    code = run([path], as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert {key: found.get(key) for key in expected} == expected, found
    assert code == (0 if expected["ok"] else 1)
