"""The director: enters players, pairs and starts rounds, records results, and passes rulings on to the tables."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import asdict, replace

from meldhall.commands import Command, Decision, Moment, wake
from meldhall.event import Event, Nonce
from meldhall.history import unknown
from meldhall.log.entry import FORMAT
from meldhall.names import checked_name
from meldhall.refusal import Refusal
from meldhall.rules.games import game
from meldhall.tournament import commands, events
from meldhall.tournament.fitting import require_fitting, require_open, require_startable
from meldhall.tournament.kind import TOURNAMENT
from meldhall.tournament.plan import TITLE_LENGTH, Applicant, Settings, checked_plan
from meldhall.tournament.standings import final_places
from meldhall.tournament.state import Tournament
from meldhall_services.director.chores import Look, do_chore, proposed, started
from meldhall_services.director.limits import require_within_limits
from meldhall_services.director.timely import Weigh, require_timely

OWN_RETURNS = 3  # that a player may make unaided; each change of the field undoes the pairing on offer

COMMANDS = (
    commands.Create, commands.Configure, commands.Enter, commands.Join, commands.Attend, commands.Start,
    commands.Close, commands.Record, commands.Propose,
)  # fmt: skip


def decide(tournament: Tournament | None, command: Command, moment: Moment) -> Decision:
    if tournament is None:
        if not isinstance(command, commands.Create):
            raise unknown(TOURNAMENT)
        plan = replace(checked_plan(command.plan), name=checked_name(command.plan.name, TITLE_LENGTH))
        game(plan.rules, plan.options).require_playable()
        return Decision((events.Created(FORMAT, (), plan, command.settings),))
    match command:
        case commands.Create():
            raise Refusal("tournament_exists", "That tournament has been created already")
        case commands.Configure(changes):
            return _fitting(tournament, _configured(tournament.settings, changes))
        case commands.Enter(applicants, nonce):
            return _fitting(tournament, _entered(tournament, applicants, nonce))
        case commands.Join(name, nonce):
            return _join(tournament, name, nonce)
        case commands.Attend():
            return _attend(tournament, command)
        case commands.Start():
            return _start(tournament, command)
        case commands.Close():
            return Decision() if tournament.closed else _fitting(tournament, events.Closed(final_places(tournament)))
        case commands.Record(events.Ruling() as ruling):
            return _ruled(tournament, ruling)
        case Weigh(ruling):
            decision = _ruled(tournament, ruling)
            require_timely(tournament, command)
            return decision
        case commands.Record(event):
            return _fitting(tournament, event)
        case commands.Propose():
            return proposed(tournament, command)
    return do_chore(tournament, command.tables if isinstance(command, Look) else {}, moment.now)


def _fitting(tournament: Tournament, event: Event) -> Decision:
    require_fitting(tournament, event)
    require_within_limits(tournament, event)
    return Decision((event,))


def _configured(settings: Settings, changes: Mapping[str, bool | int]) -> events.Configured:
    if strange := changes.keys() - asdict(settings).keys():
        raise Refusal("bad_setting", f"There is no setting `{min(strange)}`")
    try:
        return events.Configured(msgspec.convert({**asdict(settings), **changes}, Settings))
    except msgspec.ValidationError as error:
        raise Refusal("bad_setting", str(error)) from None


def _entered(tournament: Tournament, applicants: Sequence[Applicant], nonce: Nonce) -> events.Entered:
    if not applicants:
        raise Refusal("no_entrants", "There is nobody to enter")
    numbered = enumerate(applicants, len(tournament.contestants) + 1)
    return events.Entered(tuple(events.Entrant(n, checked_name(a.name), a.rating, a.bot) for n, a in numbered), nonce)


def _join(tournament: Tournament, name: str, nonce: Nonce) -> Decision:
    require_open(tournament)
    if not tournament.settings.joining:
        raise Refusal("joining_closed", "This tournament takes entries only through its director")
    entered = _entered(tournament, [Applicant(name)], nonce)
    require_fitting(tournament, entered)
    require_within_limits(tournament, entered)
    player = entered.entrants[0].player
    arrived = (events.CheckedIn((player,)),) if tournament.plan.check_in else ()
    return Decision((entered, *arrived, events.LinkClaimed(player, 0, nonce)))


def _attend(tournament: Tournament, command: commands.Attend) -> Decision:
    """Only those whose attendance changes are named, so that asking twice does not undo a pairing."""
    require_open(tournament)
    if command.generation is not None:
        for player in command.players:
            asker = tournament.holder(player, command.generation)
            if command.present and asker.attendance == "withdrawn" and asker.withdrawals > OWN_RETURNS:
                raise Refusal("ask_the_director", "After so many withdrawals, only the director can check you in")
    wanted = "present" if command.present else "withdrawn"
    players = tuple(p for p in dict.fromkeys(command.players) if tournament.contestant(p).attendance != wanted)
    if not players:
        return Decision()
    return _fitting(tournament, events.CheckedIn(players) if command.present else events.Withdrew(players))


def _start(tournament: Tournament, command: commands.Start) -> Decision:
    if command.round <= len(tournament.rounds):
        return Decision()
    require_open(tournament)
    require_startable(tournament, command.round)
    offer = tournament.offer
    if command.offer is not None and (not offer or offer.seq != command.offer):
        raise Refusal("stale", "The pairing has changed since you saw it; look at it again")
    if offer:
        return started(tournament, offer.pairing)
    asked = events.PairingAsked(command.round, start=True)
    return Decision() if tournament.asked == asked else _fitting(tournament, asked)


def _ruled(tournament: Tournament, ruling: events.Ruling) -> Decision:
    return replace(_fitting(tournament, _tidied(ruling)), orders=(wake("director", tournament.id),))


def _tidied(ruling: events.Ruling) -> events.Ruling:
    try:
        return replace(
            ruling, author=checked_name(ruling.author), reason=checked_name(ruling.reason, events.REASON_LENGTH)
        )
    except Refusal:
        raise Refusal("bad_ruling", "A ruling needs its author's name and a reason, both in plain text") from None
