"""`meldhall verify`: audits logs in files, or all that a store holds, on every core."""

import json
import re
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import msgspec

from meldhall.audit import Failure, Receipt, Report, Verdict, read_receipts
from meldhall.audit.lines import LONGEST_LINE
from meldhall.audit.shares import audit_bytes
from meldhall.audit.streams import Findings, Trust
from meldhall.audit.verifier import Verifier, trusting
from meldhall.files.unpacking import CannotUnpack, unpacked
from meldhall.ledger.proofs import LONGEST_PROOF
from meldhall.reading.ledger_faults import ledger_faults
from meldhall.reading.stored_logs import stored_logs
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall_services.cli.audit.pipeline import WORTH_SHARING, Pipeline
from meldhall_services.cli.audit.share_job import audit_share_of
from meldhall_services.cli.audit.verdicts import show_report, show_tally
from meldhall_services.cli.terminal.files import reading
from meldhall_services.cli.terminal.progress import Advance, progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored

SHARE = 1024 * 1024  # bytes of a file in one job


def trust_of(
    keys: Iterable[str], receipt_files: Iterable[Path], proof_file: Path | None, witnesses: Iterable[str]
) -> Trust:
    receipts: list[Receipt] = []
    for path in receipt_files:
        with path.open("rb") as file:
            try:
                receipts += read_receipts(unpacked(file).file.read(LONGEST_LINE + 1))
            except Refusal as refusal:
                raise Refusal(refusal.code, f"{path}: {refusal}") from None
    proof = None
    if proof_file:
        with proof_file.open("rb") as file:
            proof = unpacked(file).file.read(LONGEST_PROOF + 1)
    return trusting(keys, receipts, proof, witnesses)


def verify_files(files: Sequence[str], trust: Trust, as_json: bool) -> int:
    """Reports on every file, and returns the exit code."""
    verifiers: Iterable[Verifier] = (audit_file(file, trust) for file in files)
    held: set[Receipt] = set()
    if trust.receipts:  # each is looked for in the files that have its stream, and in all if none has
        verifiers = list(verifiers)
        held = {receipt for each in verifiers for receipt in trust.receipts if receipt.stream in each.seen}
    verdicts: Counter[Verdict] = Counter()
    for file, verifier in zip(files, verifiers, strict=True):
        report = verifier.report(elsewhere=held)
        verdicts[report.verdict] += 1
        _print(file, report, as_json)
    return _exit_code(verdicts)


def audit_file(file: str, trust: Trust) -> Verifier:
    verifier = Verifier(trust)
    try:
        size = Path(file).stat().st_size if file != "-" and Path(file).is_file() else None
        with progress(f"Verifying {file}", size) as advance, reading(file) as opened:
            contents = unpacked(opened)
            if size is None or size <= WORTH_SHARING or contents.is_unpacked or contents.kind != "log":
                verifier.add_contents(contents)
            else:
                with closing(_shared(Path(file).resolve(), size, trust, advance)) as findings:
                    verifier.add_all(findings)
    except OSError as error:
        failure = Failure(None, None, "unreadable", f"The file cannot be read: {error.strerror}{_advice(file)}")
        verifier.add(Findings(failure=failure, is_final=True))
    except CannotUnpack as refusal:
        verifier.add(Findings(failure=Failure(None, None, "malformed", refusal.message), is_final=True))
    return verifier


def _advice(file: str) -> str:
    """For a link or an id, which other commands take."""
    if re.match(r"https?://|[te]-[a-z2-7]{16}$", file):
        return ". Save the game's log first, with “Download the proof” on its audit page or with `meldhall export`"
    return ""


def _shared(path: Path, size: int, trust: Trust, advance: Advance) -> Generator[Findings, None, None]:
    with Pipeline[None, list[Findings]]() as pipeline:
        jobs = (partial(audit_share_of, path, start, start + SHARE, trust) for start in range(0, size, SHARE))
        for _, findings in chain(
            chain.from_iterable(pipeline.push(None, job, SHARE) for job in jobs), pipeline.drain()
        ):
            yield from findings
            advance(SHARE)


async def verify_store(installation: Installation, trust: Trust, as_json: bool) -> int:
    """Each tournament with its tables, and each other table, counts as one file. Only faults are shown in full."""
    async with stored(installation) as store:
        audit = _StoreAudit(trust, as_json, set((await store.erasures.since(0))[1]))
        with progress("Verifying the store") as advance, Pipeline[str, list[Findings]]() as pipeline:
            async for whole, log in stored_logs(store, wall_clock):
                audit.add(pipeline.push(whole, partial(audit_bytes, log, trust), len(log)))
                advance(1)
            audit.add(pipeline.drain())
        async for stream, fault in ledger_faults(store):
            audit.fail("the ledger", Failure(stream, None, "wrong_leaf", fault))
    return audit.finish()


class _StoreAudit:
    def __init__(self, trust: Trust, as_json: bool, erased: set[str]) -> None:
        self._erased = erased
        self._trust = trust
        self._as_json = as_json
        self._unmet = set(trust.receipts)  # their streams have not come up yet
        self._verdicts: Counter[Verdict] = Counter()
        self._entries = 0
        self._keys: dict[str, None] = {}
        self._whole: str | None = None
        self._verifier = Verifier(trust)

    def add(self, results: Iterable[tuple[str, list[Findings]]]) -> None:
        for whole, findings in results:
            if whole != self._whole:
                self._close()
                self._whole, self._verifier = whole, Verifier(self._trust, self._erased.__contains__)
            self._verifier.add_all(findings)

    def fail(self, name: str, failure: Failure) -> None:
        verifier = Verifier(self._trust)
        verifier.add(Findings(failure=failure, is_final=True))
        self._count(name, verifier.report())

    def finish(self) -> int:
        self._close()
        for receipt in sorted({receipt.stream: receipt for receipt in self._unmet}.values()):
            self._count(receipt.stream, Verifier(Trust(receipts=[receipt])).report())
        if not self._as_json:
            show_tally(self._verdicts, self._entries, list(self._keys), bool(self._trust.keys))
        return _exit_code(self._verdicts)

    def _close(self) -> None:
        if self._whole:
            self._unmet = {receipt for receipt in self._unmet if receipt.stream not in self._verifier.seen}
            self._count(self._whole, self._verifier.report(elsewhere=self._trust.receipts))

    def _count(self, name: str, report: Report) -> None:
        self._verdicts[report.verdict] += 1
        self._entries += report.entries
        self._keys |= dict.fromkeys(report.keys)
        if self._as_json or report.verdict in ("failed", "unsupported"):
            _print(name, report, self._as_json)


def _exit_code(verdicts: Counter[Verdict]) -> int:
    return 1 if verdicts["failed"] else 2 if verdicts["incomplete"] or verdicts["unsupported"] else 0


def _print(file: str, report: Report, as_json: bool) -> None:
    if not as_json:
        show_report(file, report)
        return
    failure = report.failure
    line = {
        "file": file,
        "verdict": report.verdict,
        "entries": report.entries,
        "hands": report.hands,
        "keys": report.keys,
        "flags": [{"stream": flag.stream, "seq": flag.seq, "code": flag.code} for flag in report.flags],
        "failure": failure and {name: getattr(failure, name) for name in ("stream", "seq", "code", "message")},
    }
    if report.inclusion:
        line["inclusion"] = msgspec.to_builtins(report.inclusion)
    print(json.dumps(line), flush=True)
