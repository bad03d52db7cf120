"""Where a tournament stands, small enough to go in every frame of its feed; its players; and its line in the lobby."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from meldhall.tournament import schedule
from meldhall.tournament.knockout import LEVEL_RULE
from meldhall.tournament.owed import next_task
from meldhall.tournament.plan import Format, Settings
from meldhall.tournament.state import Attendance, Contestant, Tournament
from meldhall.tournament.views.advancement import Out
from meldhall.tournament.views.plan import PlanView, plan_view

Status = Literal["registration", "playing", "between_rounds", "finished", "closed"]
Readiness = Literal["too_few_players", "unpaired", "pairing", "paired"]


class NextRound(Struct, frozen=True, gc=False):
    """`offer` is the seq of the pairing on offer, and `starts_at` is set if the round will start by itself."""

    round: int
    format: Format
    status: Readiness
    offer: int | None
    starts_at: int | None


class Overview(Struct, frozen=True, gc=False):
    """`seating` changes whenever a player may have a new table to go to, or has lost their link."""

    id: str
    seq: int
    now: int
    status: Status
    plan: PlanView
    settings: Settings
    paused: bool
    players: int
    present: int
    round: int  # the last that has started
    rounds: int  # in all, as far as can be known
    tables: int  # in that round
    tables_left: int
    next: NextRound | None  # null during a round and after the last
    seating: int
    rulings: int
    winners: tuple[str, ...]  # once closed
    hash: str  # of the last entry
    key: str | None
    notes: int = 0  # the rulings, and all else that is told beside them
    cut_short: bool = False
    level_rule: str | None = None  # if there is a knockout
    masked: int | UnsetType = UNSET  # set while the operator has masked a name here, and changes with the masks
    deadline: int | None = None  # of the round in play
    disputes: int = 0  # tables whose players disagree, and so wait for the director


class TournamentSummary(Struct, frozen=True, gc=False):
    """A tournament in a list."""

    id: str
    name: str
    format: Format
    rules: str
    status: Status
    players: int
    round: int
    rounds: int
    winners: tuple[str, ...]
    created_at: int
    rated: bool = False


class ByeToCome(Struct, frozen=True, gc=False):
    round: int
    points: float


class PlayerView(Struct, frozen=True, gc=False):
    """`claimed` says whether a device has taken the player's link."""

    player: int
    name: str
    rating: int | None
    bot: str | None
    attendance: Attendance
    claimed: bool
    byes: tuple[ByeToCome, ...]
    out: Out | None = None
    account: str | None = None
    member: int | None = None


def overview(tournament: Tournament, now: int) -> Overview:
    return Overview(
        id=tournament.id,
        seq=tournament.seq,
        now=now,
        status=status(tournament),
        plan=plan_view(tournament.plan),
        settings=tournament.settings,
        paused=tournament.paused,
        players=len(tournament.contestants),
        present=sum(each.attendance == "present" for each in tournament.contestants),
        round=len(tournament.rounds),
        rounds=schedule.length(tournament),
        tables=len(tournament.rounds[-1].fixtures) if tournament.rounds else 0,
        tables_left=len(tournament.unfinished),
        next=_next_round(tournament),
        seating=tournament.seating,
        rulings=len(tournament.rulings),
        winners=_winners(tournament),
        hash=tournament.hash,
        key=tournament.key,
        notes=len(tournament.rulings)
        + len(tournament.late)
        + len(tournament.given_up)
        + len(tournament.deadline_moves),
        cut_short=tournament.cut_short,
        level_rule=LEVEL_RULE if tournament.plan.cut or tournament.plan.format == "knockout" else None,
        masked=tournament.masked or UNSET,
        deadline=tournament.playing.deadline if tournament.playing else None,
        disputes=sum(not fixture.online and fixture.scorecard.is_disputed for fixture in tournament.unfinished),
    )


def summary(tournament: Tournament) -> TournamentSummary:
    plan = tournament.plan
    return TournamentSummary(
        id=tournament.id,
        name=plan.name,
        format=plan.format,
        rules=plan.rules,
        status=status(tournament),
        players=len(tournament.contestants),
        round=len(tournament.rounds),
        rounds=schedule.length(tournament),
        winners=_winners(tournament),
        created_at=tournament.created_at,
        rated=bool(plan.rated),
    )


def player_view(tournament: Tournament, each: Contestant, out: Out | None) -> PlayerView:
    numbers = sorted(number for number, player in tournament.granted if player == each.player)
    byes = tuple(ByeToCome(number, tournament.granted[number, each.player] / 2) for number in numbers)
    return PlayerView(
        each.player,
        each.name,
        each.rating,
        each.bot,
        each.attendance,
        each.claimed,
        byes,
        out,
        each.account,
        each.member,
    )


def status(tournament: Tournament) -> Status:
    if tournament.closed:
        return "closed"
    if tournament.playing:
        return "playing"
    if not schedule.next_format(tournament):
        return "finished"
    return "between_rounds" if tournament.rounds else "registration"


def _next_round(tournament: Tournament) -> NextRound | None:
    format_ = schedule.next_format(tournament)
    if tournament.playing or not format_:
        return None
    number, (task, due) = len(tournament.rounds) + 1, next_task(tournament) or (None, None)
    if tournament.offer:
        return NextRound(number, format_, "paired", tournament.offer.seq, due)
    if schedule.is_short_of_players(tournament):
        return NextRound(number, format_, "too_few_players", None, None)
    return NextRound(number, format_, "pairing" if task == "pair" else "unpaired", None, None)


def _winners(tournament: Tournament) -> tuple[str, ...]:
    places = tournament.closed.standings if tournament.closed and tournament.rounds else ()
    return tuple(tournament.contestant(each.player).name for each in places if each.place == 1)
