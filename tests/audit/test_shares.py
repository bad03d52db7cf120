import json

import pytest

from meldhall.audit import verify
from meldhall.audit.shares import audit_share
from meldhall.audit.streams import Trust
from meldhall.audit.verifier import Verifier
from tests.audit import games
from tests.audit.forgery import as_file, resigned

LOG = games.short()
ONE, TWO = (as_file(resigned([entry | {"stream": name} for entry in LOG[:3]])) for name in ("t-one", "t-two"))
SPACED = b"".join(json.dumps(entry).encode().replace(b"requires", b"\\u0072equires") + b"\r\n" for entry in LOG)
FILES = {
    "sound": b"\xef\xbb\xbf" + ONE + b"\n\n" + as_file(LOG) + TWO,
    "written another way": ONE + SPACED + TWO,
    "cut": ONE + as_file(LOG) + TWO[:50],
    "a bad entry": ONE + b"\n" + as_file(LOG) + TWO.replace(b'"seat":0', b'"seat":1'),
    "a bad first line": ONE + b"x" + as_file(LOG) + TWO,
    "a repeat": ONE + TWO + ONE,
    "a newer format": ONE + TWO.replace(b'"format":1', b'"format":2') + as_file(LOG),
}


@pytest.mark.parametrize("size", [97, len(ONE) - 1, len(ONE), len(ONE) + 1, 10**6])
@pytest.mark.parametrize("name", FILES)
def test_a_file_in_shares_of_any_size_gets_the_report_that_it_gets_whole(tmp_path, name, size):
    (path := tmp_path / "log").write_bytes(FILES[name])
    verifier = Verifier(Trust())
    for start in range(0, len(FILES[name]), size):
        with path.open("rb") as file:
            verifier.add_all(audit_share(file, start, start + size, verifier.trust))
    assert verifier.report() == verify(FILES[name])


def test_a_failures_line_is_counted_from_the_top_of_the_file():
    assert verify(FILES["a bad entry"]).failure.line == 3 + 1 + len(LOG) + 3
