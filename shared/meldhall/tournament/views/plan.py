"""A tournament's plan in the units in which it was asked for, with every default filled in."""

from msgspec import Struct
from msgspec.structs import asdict

from meldhall.table.events import Clock, Waits
from meldhall.tournament.plan import ClubEvent, Deadline, Format, Plan, Play, TieBreak


class PaceView(Struct, frozen=True, gc=False):
    """Seconds before a house bot's move, and between hands."""

    bot: float
    hand: float


class PlanView(Struct, frozen=True, gc=False):
    """All times are in seconds. `rounds` is null unless it is a Swiss."""

    name: str
    format: Format
    rules: str
    rules_version: int
    options: dict[str, int | bool | str]
    seats: int
    rounds: int | None
    cycles: int
    cut: int | None
    tiebreaks: tuple[TieBreak, ...]
    check_in: bool
    clock: Clock | None
    pace: PaceView
    waits: Waits
    play: Play = "online"
    deadline: Deadline | None = None
    absentees_last: bool = False
    rated: bool = False
    unlisted: bool = False
    server_ratings: bool = False
    club: ClubEvent | None = None


def plan_view(plan: Plan) -> PlanView:
    fields = asdict(plan)
    fields |= {"play": plan.play or "online", "deadline": plan.deadline or None, "club": plan.club or None}
    fields["pace"] = PaceView(plan.pace.bot_ms / 1000, plan.pace.hand_ms / 1000)
    for name in ("absentees_last", "rated", "unlisted", "server_ratings"):
        fields[name] = bool(fields[name])
    return PlanView(**fields)
