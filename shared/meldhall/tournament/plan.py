"""What a director fixes when creating a tournament, what may change later, and the limits of both."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from meldhall.log.entry import StreamId
from meldhall.log.features import ABSENTEES_LAST, CLUBS, REAL_CARDS, ROUND_DEADLINES, SERVER_RATINGS
from meldhall.names.spelling import HouseBot
from meldhall.rules.games import game
from meldhall.stream.refusal import Refusal
from meldhall.table.events import DAY, Clock, Pace, Waits
from meldhall.table.rated import require_ratable

MOST_ENTRANTS = 2_048
MOST_IN_A_ROUND_ROBIN = 64  # its tables grow with the square of the field
MOST_ROUNDS = 30  # of a Swiss
MOST_SEATS = 6
MOST_MEMBERS = 2_000  # of a club, in all its time
MOST_DAYS = 90  # for a round
HIGHEST_RATING = 1_000_000
TITLE_LENGTH = 100

Format = Literal["swiss", "round-robin", "knockout"]
Play = Literal["online", "cards", "either"]
DeadlineRule = Literal["director", "attendance"]
TieBreak = Literal["buchholz", "buchholz-cut1", "sonneborn-berger", "spread", "head-to-head"]
Rating = Annotated[int, Meta(ge=0, le=HIGHEST_RATING)]
MemberNumber = Annotated[int, Meta(ge=1, le=MOST_MEMBERS)]
Seats = Annotated[int, Meta(ge=2, le=MOST_SEATS)]
Rounds = Annotated[int, Meta(ge=1, le=MOST_ROUNDS)]
Cut = Annotated[int, Meta(ge=2, le=MOST_ENTRANTS)]

USUAL_ROUNDS = 5
USUAL_CLOCK = Clock(turn=60, bank=120)
TIME_TO_SIT = 300  # seconds
TIME_TO_REVEAL = 60
USUAL_TIEBREAKS: dict[Format, tuple[TieBreak, ...]] = {
    "swiss": ("buchholz-cut1", "buchholz", "sonneborn-berger", "spread"),
    "round-robin": ("head-to-head", "sonneborn-berger", "spread"),
    "knockout": (),
}


class Deadline(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Each round has so many `days`. Then the director decides its unplayed matches, or `attendance` does."""

    days: Annotated[int, Meta(ge=1, le=MOST_DAYS)]
    rule: DeadlineRule = "director"


class ClubEvent(Struct, frozen=True, gc=False):
    """The club whose event it is, and its `number` in a `season`. A friendly has neither of those."""

    id: StreamId
    season: StreamId | None
    number: int | None


class Plan(Struct, frozen=True, gc=False, kw_only=True):
    """Fixed by the first event. `checked_plan` fills in what is null, so that a later default changes no log."""

    name: str
    format: Format
    rules: str
    rules_version: int | None = None
    options: dict[str, int | bool | str] = {}
    seats: Seats = 2
    rounds: Rounds | None = None  # of a Swiss
    cycles: Literal[1, 2] = 1  # of a round robin
    cut: Cut | None = None  # how many go on to a knockout
    tiebreaks: tuple[TieBreak, ...] | None = None
    check_in: bool = False  # entrants are not paired until they have checked in
    clock: Clock | None = USUAL_CLOCK
    pace: Pace = Pace()
    waits: Waits = Waits(TIME_TO_SIT, TIME_TO_REVEAL)
    play: Play | UnsetType = UNSET  # left out of the log if it is "online"
    deadline: Deadline | UnsetType = UNSET
    absentees_last: bool | UnsetType = UNSET  # left out of the log unless true, since older verifiers lack it
    rated: bool | UnsetType = UNSET
    unlisted: bool | UnsetType = UNSET
    server_ratings: bool | UnsetType = UNSET  # an entrant is seeded by the rating of the account that claims their link
    club: ClubEvent | UnsetType = UNSET

    @property
    def opens_at_once(self) -> bool:
        """Whether every match is played online, at a table that opens when its round starts."""
        return self.play in (UNSET, "online") and not self.deadline


class Settings(Struct, frozen=True, gc=False):
    """What the director may change at any time."""

    joining: bool = False  # anyone with the public link may enter
    auto_start: bool = False  # each round after the first starts by itself
    auto_close: bool = False  # the tournament closes by itself after its last round
    intermission: Annotated[int, Meta(ge=0, le=DAY)] = 0  # seconds before either


class Applicant(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Someone to be entered. `bot` names the house bot that plays for them."""

    name: str
    rating: Rating | None = None
    bot: HouseBot | None = None


def checked_plan(plan: Plan) -> Plan:
    """The name is left to the director: what a name may hold depends on the version of Unicode."""
    rules = game(plan.rules, plan.options, plan.rules_version)
    swiss = plan.format == "swiss"
    tiebreaks = USUAL_TIEBREAKS[plan.format] if plan.tiebreaks is None else plan.tiebreaks
    faults = (
        (plan.seats > rules.max_players, f"{rules.title} seats at most {rules.max_players} at a table"),
        (plan.seats > 2 and not swiss, "Only a Swiss can have more than two seats at a table"),
        (plan.rounds is not None and not swiss, "Only a Swiss has a set number of rounds"),
        (plan.cycles > 1 and plan.format != "round-robin", "Only a round robin can be played twice through"),
        (plan.cut is not None and plan.format == "knockout", "A knockout cannot end in another knockout"),
        (len(set(tiebreaks)) < len(tiebreaks), "Each tie-break may be named once"),
        (plan.rated and plan.play == "cards", "Only matches that are played online can be rated"),
        (plan.club and plan.unlisted, "A club's events are on its page, so they cannot be unlisted"),
        (plan.server_ratings and not rules.has_ratings, f"{rules.title} has no ratings to seed by"),
    )
    for fault, message in faults:
        if fault:
            raise Refusal("bad_plan", message)
    rules.require_room(plan.seats)
    if plan.rated:
        require_ratable(rules, plan.clock, bool(plan.unlisted))
    return replace(
        plan,
        rules=rules.name,
        rules_version=rules.version,
        options=dict(rules.options),
        rounds=(plan.rounds or USUAL_ROUNDS) if swiss else None,
        tiebreaks=tiebreaks,
        clock=None if plan.play == "cards" else plan.clock,
        play=UNSET if plan.play == "online" else plan.play,
        absentees_last=plan.absentees_last or UNSET,
        rated=plan.rated or UNSET,
        unlisted=plan.unlisted or UNSET,
        server_ratings=plan.server_ratings or UNSET,
    )


def required_features(plan: Plan) -> tuple[str, ...]:
    """What a verifier must know to judge this plan's games and standings."""
    uses = {
        ABSENTEES_LAST: plan.absentees_last,
        CLUBS: plan.club,
        REAL_CARDS: plan.play,
        ROUND_DEADLINES: plan.deadline,
        SERVER_RATINGS: plan.server_ratings,
    }
    own = [name for name, used in uses.items() if used]
    return tuple(sorted({*own, *game(plan.rules, plan.options, plan.rules_version).features}))
