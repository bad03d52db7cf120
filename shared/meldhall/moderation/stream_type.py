"""The operator's acts as a type of stream. It is in no list and has no public log."""

from typing import cast, get_args

from meldhall.log.entry import Entry
from meldhall.moderation import acts
from meldhall.moderation.decide import require_fitting
from meldhall.moderation.state import Sanctions, evolve
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import StreamReport
from meldhall.stream.stream_type import Listing, StreamType
from meldhall.stream.verifier import Fault, StreamVerifier

NOUN = "moderation"


class ModerationVerifier(StreamVerifier):
    must_end = False

    def __init__(self, entry: Entry, began: acts.ModerationBegan) -> None:
        super().__init__()
        if entry.stream != acts.STREAM:
            raise Fault("bad_data", f"The operator's acts belong in the stream {acts.STREAM}")
        self._sanctions = evolve(None, began, entry, None)

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        if isinstance(event, acts.ModerationBegan):
            raise Fault("out_of_place", "The stream has begun already")
        # Which names look alike may change with a release, so masks are not judged again.
        if not isinstance(event, acts.NameMasked | acts.NameUnmasked):
            try:
                require_fitting(self._sanctions, cast(acts.AnyAct, event))
            except Refusal as refusal:
                raise Fault("out_of_place", str(refusal)) from None
        self._sanctions = evolve(self._sanctions, event, entry, secret)

    @property
    def finished(self) -> bool:
        return False

    def report(self, last: Entry) -> StreamReport:
        return StreamReport(last.stream, NOUN, "The operator's acts", last.seq, last.hash, self.finished)


def listing(sanctions: Sanctions) -> Listing:
    return Listing(NOUN, "", False, sanctions.began_at, (), "{}")


MODERATION: StreamType[Sanctions] = StreamType(
    noun=NOUN,
    events=(acts.ModerationBegan, *get_args(acts.AnyAct)),
    evolve=evolve,
    owed=lambda _: None,
    summary=lambda _: None,
    listing=listing,
    verifier=ModerationVerifier,
    feature=acts.FEATURE,
    private_ids=acts.STREAM,
    followed_by_all=True,
)
