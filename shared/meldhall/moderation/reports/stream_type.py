"""Cases as a type of stream. Their listings are for the operator alone, and they have no public log."""

import msgspec

from meldhall.log.entry import Entry
from meldhall.moderation.reports.case import (
    FEATURE,
    NOUN,
    PREFIX,
    Case,
    CaseClosed,
    CaseOpened,
    Reported,
    evolve,
    is_full,
)
from meldhall.stream.event import Event, Secret
from meldhall.stream.report import StreamReport
from meldhall.stream.stream_type import Listing, StreamType
from meldhall.stream.verifier import Fault, StreamVerifier


class CaseVerifier(StreamVerifier):
    must_end = False

    def __init__(self, entry: Entry, opened: CaseOpened) -> None:
        super().__init__()
        self._case = evolve(None, opened, entry, None)

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        is_fitting = not is_full(self._case) if isinstance(event, Reported) else self._case.open
        if isinstance(event, CaseOpened) or not is_fitting:
            raise Fault("out_of_place", "The registrar would not have written this")
        self._case = evolve(self._case, event, entry, secret)

    @property
    def finished(self) -> bool:
        return False

    def report(self, last: Entry) -> StreamReport:
        return StreamReport(last.stream, NOUN, "Reports", last.seq, last.hash, self.finished)


def listing(case: Case) -> Listing:
    return Listing(NOUN, "", not case.open, case.since, (), msgspec.json.encode(case).decode())


CASE: StreamType[Case] = StreamType(
    noun=NOUN,
    events=(CaseOpened, Reported, CaseClosed),
    evolve=evolve,
    owed=lambda _: None,
    summary=lambda case: case,
    listing=listing,
    verifier=CaseVerifier,
    feature=FEATURE,
    private_ids=f"{PREFIX}-",
)
