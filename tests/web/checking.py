"""The checking page's logic under Node.js, beside `verify`.

As a plugin (`pytest -p tests.web.checking`) it keeps every file that the tests of that run give to `verify`, so a
tampering that is named once, for the command, is tried on the page too.
"""

import io
import os
import pickle
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pytest

from meldhall import audit
from meldhall.audit import verify
from tests.web.node import run

KEEP_IN = "MELDHALL_TEST_KEEP_CASES"

_CHECK_EACH = """async ({ checkLog }, cases) => {
    const outcomes = [];
    for (const { log, trust } of cases) {
        const { verdict, failure, flags, gaps } = await checkLog(new Blob([Buffer.from(log, "base64")]), trust);
        outcomes.push({ verdict, failure, flags, gaps });
    }
    return outcomes;
}"""


@dataclass
class Case:
    """`trust` has the keywords of `verify`."""

    name: str
    log: bytes
    trust: dict = field(default_factory=dict)
    report: audit.Report | None = None

    def by_command(self):
        self.report = self.report or verify(self.log, **self.trust)
        return _outcome(msgspec.to_builtins(self.report))


def by_page(cases):
    sent = [{"log": b64encode(case.log).decode(), "trust": _for_page(**case.trust)} for case in cases]
    return [_outcome(report) for report in run("check/log.js", _CHECK_EACH, sent)]


def differences(cases):
    """Each case on which the two disagree, with the command's outcome and the page's."""
    both = zip(cases, map(Case.by_command, cases), by_page(cases), strict=True)
    return [(case, command, page) for case, command, page in both if command != page]


def _for_page(keys=(), receipts=(), proof=None, witnesses=()):
    keys, receipts = [key.lower() for key in keys], msgspec.to_builtins(list(receipts))
    return {"keys": keys, "receipts": receipts, "proof": proof and proof.decode(), "witnesses": list(witnesses)}


def _outcome(report):
    """A failure's code and place, or else the verdict with the code and place of each flag and gap."""
    if failure := report["failure"]:
        return failure["code"], failure["stream"], failure["seq"]
    notes = [(note["code"], note["stream"], note["seq"]) for note in report["flags"] + report["gaps"]]
    return report["verdict"], *sorted(notes, key=str)


def pytest_configure(config):
    cases, patch = [], pytest.MonkeyPatch()

    def keeping(log, **trust):
        log = log.getvalue() if isinstance(log, io.BytesIO) else log
        name = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[2].rpartition(" ")[0]
        cases.append(Case(name, log, trust, verify(log, **trust)))
        return cases[-1].report

    patch.setattr(audit, "verify", keeping)
    config.add_cleanup(lambda: Path(os.environ[KEEP_IN]).write_bytes(pickle.dumps(cases)))
