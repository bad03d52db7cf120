"""The events of a tournament. All are the director's, so all are signed."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from meldhall.log.entry import Hex32, StreamId
from meldhall.names.spelling import NAME_LENGTH
from meldhall.rules.ruleset import MOST_HANDS
from meldhall.stream.event import Event, Nonce, Role
from meldhall.table.ending import Circumstances
from meldhall.table.events import Seconds
from meldhall.tournament.plan import MOST_ENTRANTS, MOST_SEATS, MemberNumber, Plan, Rating, Settings

REASON_LENGTH = 500
RECORD_LENGTH = 50_000  # characters

Number = Annotated[int, Meta(ge=1, le=MOST_ENTRANTS)]  # of a player or a round, from 1
ByeWorth = Annotated[int, Meta(ge=0, le=2)]  # half points
Players = Annotated[tuple[Number, ...], Meta(max_length=MOST_ENTRANTS)]
Places = Annotated[tuple[Annotated[int, Meta(ge=1, le=MOST_SEATS)], ...], Meta(max_length=MOST_SEATS)]
Totals = Annotated[tuple[Annotated[int, Meta(ge=-(10**15), le=10**15)], ...], Meta(max_length=MOST_SEATS)]
RecordText = Annotated[str, Meta(min_length=1, max_length=RECORD_LENGTH)]
HandNumber = Annotated[int, Meta(ge=1, le=MOST_HANDS)]
Time = Annotated[int, Meta(ge=0, le=10**14)]  # milliseconds since 1970
RulingAuthor = Annotated[str, Meta(max_length=NAME_LENGTH)]
Reason = Annotated[str, Meta(max_length=REASON_LENGTH)]


class TournamentEvent(Event, frozen=True):
    by: ClassVar[Role] = "director"


class Created(TournamentEvent, frozen=True, tag="created"):
    format: int
    requires: tuple[str, ...]
    plan: Plan
    settings: Settings


class Configured(TournamentEvent, frozen=True, tag="configured"):
    settings: Settings


class Entrant(Struct, frozen=True, gc=False):
    """`player` is the entrant's number, given in order of entry. In a club's event, a guest has no `member`."""

    player: Number
    name: str
    rating: Rating | None
    bot: str | None
    member: MemberNumber | UnsetType = UNSET


class Entered(TournamentEvent, frozen=True, tag="entered"):
    entrants: tuple[Entrant, ...]
    nonce: Nonce = UNSET


class CheckedIn(TournamentEvent, frozen=True, tag="checked_in"):
    """These players have arrived, or have returned after withdrawing."""

    players: Players


class Withdrew(TournamentEvent, frozen=True, tag="withdrew"):
    """These players are not paired again. A match in play goes on."""

    players: Players


class LinkClaimed(TournamentEvent, frozen=True, tag="link_claimed"):
    """`rating` is the account's at that moment, and is there only if the plan seeds by those."""

    player: Number
    generation: int
    nonce: Nonce = UNSET
    account: StreamId | UnsetType = UNSET
    rating: Rating | UnsetType = UNSET


class ByeGranted(TournamentEvent, frozen=True, tag="bye_granted"):
    """The player sits out that round, for so many half points."""

    player: Number
    round: Number
    half_points: ByeWorth


class ByeCancelled(TournamentEvent, frozen=True, tag="bye_cancelled"):
    player: Number
    round: Number


class PairingAsked(TournamentEvent, frozen=True, tag="pairing_asked"):
    """With `start`, the round starts as soon as it is paired."""

    round: Number
    start: bool = False


class Pairing(Struct, frozen=True, gc=False):
    """Who meets whom. `draw` is the order of the players in a round robin, or the seeds of a knockout.

    `bracket` has a knockout's lines for this round from top to bottom, null where there is nobody.
    """

    tables: tuple[Players, ...]
    byes: Players = ()
    draw: Players = ()
    bracket: tuple[Number | None, ...] = ()


class Paired(TournamentEvent, frozen=True, tag="paired"):
    """An offer, which lapses if the field changes before the round starts."""

    round: Number
    pairing: Pairing


class Swapped(TournamentEvent, frozen=True, tag="swapped"):
    """Two players change places in the pairing on offer."""

    round: Number
    players: tuple[Number, Number]


class Seating(Struct, frozen=True, gc=False):
    table: StreamId
    players: Players


class RoundStarted(TournamentEvent, frozen=True, tag="round_started"):
    """Names each table before it opens, if it ever does. Tables are numbered from 1 in this order."""

    round: Number
    rules: str
    tables: tuple[Seating, ...]
    byes: Players


class ResultRecorded(TournamentEvent, frozen=True, tag="result_recorded"):
    """`seq` and `hash` are those of the table's `match_ended`. `absent` names the players who did not come."""

    table: StreamId
    seq: int
    hash: Hex32
    totals: Totals
    places: Places
    absent: Players
    circumstances: Circumstances | UnsetType = UNSET  # left out if the match was simply played out


class TableReopened(TournamentEvent, frozen=True, tag="table_reopened"):
    """The table ended annulled at that `seq` and `hash`, so its players start again at `new_table`.

    With an `author` and a `reason`, the director gave the table up because its log could not be replayed. Nothing is
    recorded of it then, so `seq` is 0 and `hash` all zeros.
    """

    table: StreamId
    seq: int
    hash: Hex32
    new_table: StreamId
    author: RulingAuthor | UnsetType = UNSET
    reason: Reason | UnsetType = UNSET


class AtTable(TournamentEvent, frozen=True, kw_only=True):
    """Of a match whose table has not been opened online."""

    table: StreamId


class Arrived(AtTable, frozen=True, kw_only=True, tag="arrived"):
    """The player is there and ready to play, and counts as being so `until` that time."""

    player: Number
    until: Time


class SteppedAway(AtTable, frozen=True, kw_only=True, tag="stepped_away"):
    player: Number


class TableOpened(AtTable, frozen=True, kw_only=True, tag="table_opened"):
    """All its players are there, so the match is played online."""


class HandNoted(AtTable, frozen=True, kw_only=True, tag="hand_noted"):
    """The next line of the running score, or one in place of an earlier line. Null `points` strike the last out.

    `player` is null for the director.
    """

    player: Number | None
    hand: HandNumber
    points: Totals | None


class StatedResult(AtTable, frozen=True, kw_only=True):
    """`totals` and `places` are by seat, and `absent` names players. A `record` is the game as text."""

    totals: Totals
    places: Places
    absent: Players
    record: RecordText | UnsetType = UNSET


class ResultReported(StatedResult, frozen=True, kw_only=True, tag="result_reported"):
    """A player's word, in place of any earlier one of theirs. It counts once another confirms it."""

    player: Number


class ResultConfirmed(StatedResult, frozen=True, kw_only=True, tag="result_confirmed"):
    """The player agrees with the report at seq `report`, and repeats it. That is the table's result."""

    player: Number
    report: int


class ResultDisputed(AtTable, frozen=True, kw_only=True, tag="result_disputed"):
    """The player does not agree with the report at seq `report`."""

    player: Number
    report: int


class ResultEntered(StatedResult, frozen=True, kw_only=True, tag="result_entered"):
    """The director's word, which needs no confirming. Until the next round starts it may replace an earlier result."""

    author: RulingAuthor


class ResultDecided(StatedResult, frozen=True, kw_only=True, tag="result_decided"):
    """Nobody played: the plan's rule for the `deadline` gives this result, or all but one player `forfeit`."""

    cause: Literal["deadline", "forfeit"]


class DeadlineMoved(TournamentEvent, frozen=True, tag="deadline_moved"):
    round: Number
    until: Time
    author: RulingAuthor


class RoundEnded(TournamentEvent, frozen=True, tag="round_ended"):
    round: Number


class FinalPlace(Struct, frozen=True, gc=False):
    """Points are exact, as "3" or "7/2". A tie-break that does not apply is null."""

    player: Number
    place: int
    score: str
    tiebreaks: tuple[str | None, ...]


class Closed(TournamentEvent, frozen=True, tag="closed"):
    standings: tuple[FinalPlace, ...]


class Ruling(TournamentEvent, frozen=True, kw_only=True):
    """A person's decision, which the audit flags."""

    author: RulingAuthor
    reason: Reason


class PauseOrdered(Ruling, frozen=True, kw_only=True, tag="pause_ordered"):
    """Stops one table, or with none named every table and the start of rounds."""

    table: StreamId | None = None


class ResumeOrdered(Ruling, frozen=True, kw_only=True, tag="resume_ordered"):
    table: StreamId | None = None


class TimeGranted(Ruling, frozen=True, kw_only=True, tag="time_granted"):
    """More time at one table or at all, for one player or for all."""

    seconds: Seconds
    table: StreamId | None = None
    player: Number | None = None


class VoidOrdered(Ruling, frozen=True, kw_only=True, tag="void_ordered"):
    """Voids that hand, if it is still in play when the order reaches the table."""

    table: StreamId
    hand: Annotated[int, Meta(ge=1, le=1_000)]


class ForfeitOrdered(Ruling, frozen=True, kw_only=True, tag="forfeit_ordered"):
    """The player loses the match in play at that table."""

    table: StreamId
    player: Number


class Penalised(Ruling, frozen=True, kw_only=True, tag="penalised"):
    """Taken from the player's score. A negative number gives an earlier penalty back."""

    player: Number
    half_points: Annotated[int, Meta(ge=-200, le=200)]


class Disqualified(Ruling, frozen=True, kw_only=True, tag="disqualified"):
    """The player forfeits any match in play, is not paired again and is placed last."""

    player: Number


class Reinstated(Ruling, frozen=True, kw_only=True, tag="reinstated"):
    """Lifts a disqualification."""

    player: Number


class ResultCorrected(Ruling, frozen=True, kw_only=True, tag="result_corrected"):
    """Stands in place of the recorded result. With null `totals` those on record are kept."""

    table: StreamId
    places: Places
    totals: Totals | None = None
    absent: Players = ()


class TimeCalled(Ruling, frozen=True, kw_only=True, tag="time_called"):
    """Each table of the round finishes its hand, and its match ends as it stands.

    A table that has not been dealt plays one hand. With `at_once` it ends there, and whoever has not sat is absent.
    """

    round: Number
    at_once: bool | UnsetType = UNSET


class LinkReissued(Ruling, frozen=True, kw_only=True, tag="link_reissued"):
    """The player gets a new personal link, and the tokens of the old one stop working."""

    player: Number
    nonce: Nonce = UNSET


class CutShort(Ruling, frozen=True, kw_only=True, tag="cut_short"):
    """The rounds that have not started will not be played."""


AnyRuling = (
    PauseOrdered | ResumeOrdered | TimeGranted | VoidOrdered | ForfeitOrdered | Penalised | Disqualified
    | Reinstated | ResultCorrected | TimeCalled | LinkReissued | CutShort
)  # fmt: skip

EVENTS: tuple[type[Event], ...] = (
    Created, Configured, Entered, CheckedIn, Withdrew, LinkClaimed, ByeGranted, ByeCancelled, PairingAsked, Paired,
    Swapped, RoundStarted, ResultRecorded, TableReopened, RoundEnded, Closed, *AnyRuling.__args__,
    Arrived, SteppedAway, TableOpened, HandNoted, ResultReported, ResultConfirmed, ResultDisputed, ResultEntered,
    ResultDecided, DeadlineMoved,
)  # fmt: skip
