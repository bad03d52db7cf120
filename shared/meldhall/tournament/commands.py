"""What may be asked of a tournament."""

from typing import ClassVar

from msgspec import UNSET, UnsetType

from meldhall.log.entry import StreamId
from meldhall.stream.command import Command
from meldhall.stream.event import Nonce, Role
from meldhall.tournament import events
from meldhall.tournament.plan import Applicant, MemberNumber, Plan, Rating, Settings


class ToDirector(Command, frozen=True):
    role: ClassVar[Role] = "director"


class Create(ToDirector, frozen=True, tag="create"):
    plan: Plan
    settings: Settings = Settings()


class CreateForClub(ToDirector, frozen=True, tag="create_for_club"):
    """Create it and enter these members, in one step."""

    plan: Plan
    settings: Settings
    applicants: tuple[Applicant, ...]
    members: tuple[MemberNumber, ...]
    nonce: Nonce = UNSET


class Configure(ToDirector, frozen=True, tag="configure"):
    """The settings to change, by name."""

    changes: dict[str, bool | int]


class Enter(ToDirector, frozen=True, tag="enter"):
    applicants: tuple[Applicant, ...]
    nonce: Nonce = UNSET


class EnterMembers(Enter, frozen=True, kw_only=True, tag="enter_members"):
    """`members` has each applicant's number in the club, or null for a guest."""

    members: tuple[MemberNumber | None, ...]


class Join(ToDirector, frozen=True, tag="join"):
    """An entry through the public link, which checks the player in and claims their personal link too."""

    name: str
    nonce: Nonce = UNSET


class JoinAs(Join, frozen=True, kw_only=True, tag="join_as"):
    """It has a tag of its own, since an older worker would pass over a new field without a word."""

    account: StreamId
    rating: Rating | UnsetType = UNSET


class Attend(ToDirector, frozen=True, tag="attend"):
    """Check players in, or withdraw them. `generation` is that of the link with which a player asks for themselves."""

    players: events.Players
    present: bool
    generation: int | None = None


class Start(ToDirector, frozen=True, tag="start"):
    """`offer` is the seq of the pairing that the director has seen, if no other will do."""

    round: events.Number
    offer: int | None = None


class Close(ToDirector, frozen=True, tag="close"):
    pass


class RecordEvent(ToDirector, frozen=True, tag="record"):
    """Append this event, if it fits."""

    event: (
        events.LinkClaimed | events.ByeGranted | events.ByeCancelled | events.PairingAsked | events.Swapped
        | events.AnyRuling
    )  # fmt: skip


class Reopen(ToDirector, frozen=True, tag="reopen"):
    """Start a match again at a new table, because the log of its own cannot be replayed."""

    table: str
    author: events.RulingAuthor
    reason: events.Reason


class ForTable(ToDirector, frozen=True, kw_only=True):
    """`table` is a number in that round. A player asks with their link's `generation`; the director is no player."""

    round: events.Number
    table: events.Number
    player: events.Number | None = None
    generation: int = 0


class Arrive(ForTable, frozen=True, kw_only=True, tag="arrive"):
    """Say that the player is `here`, or no longer."""

    here: bool


class NoteHand(ForTable, frozen=True, kw_only=True, tag="note_hand"):
    hand: events.HandNumber
    points: events.Totals | None
    replace: bool = False


class GiveResult(ForTable, frozen=True, kw_only=True, tag="give_result"):
    """A player's report, or the director's entry. What is null follows from the rest."""

    totals: events.Totals | None = None
    places: events.Places | None = None
    absent: events.Players = ()
    record: events.RecordText | None = None
    author: events.RulingAuthor = "director"
    replace: bool = False


class AnswerReport(ForTable, frozen=True, kw_only=True, tag="answer_report"):
    report: int
    agrees: bool


class MoveDeadline(ToDirector, frozen=True, tag="move_deadline"):
    """With null for `until`, the deadline is now."""

    round: events.Number
    until: events.Time | None
    author: events.RulingAuthor


class Propose(ToDirector, frozen=True, tag="propose"):
    """A pairing that was computed elsewhere, from the tournament as it has stood since entry `basis`."""

    basis: int
    pairing: events.Pairing
