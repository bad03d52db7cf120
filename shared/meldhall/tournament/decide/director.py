"""The director: enters players, pairs and starts rounds, records results, and passes rulings on to the tables."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from meldhall.log.entry import FORMAT, GENESIS
from meldhall.names.spelling import checked_name
from meldhall.rules.games import game
from meldhall.stream.command import Command, Decision, Moment, wake
from meldhall.stream.event import Event, Nonce
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.tournament import commands, events
from meldhall.tournament.command_events import attendance_change, entries_for
from meldhall.tournament.decide.limits import require_within_limits
from meldhall.tournament.decide.reporting import event_for, moved_deadline
from meldhall.tournament.decide.ruling_timing import RulingWithTables, require_timely
from meldhall.tournament.decide.scheduled import WakeWithTables, do_scheduled, proposed, started
from meldhall.tournament.plan import TITLE_LENGTH, Applicant, Settings, checked_plan, required_features
from meldhall.tournament.preconditions import (
    require_fitting,
    require_new_account,
    require_online,
    require_open,
    require_startable,
)
from meldhall.tournament.reporting.preconditions import require_on_time
from meldhall.tournament.standings import final_places
from meldhall.tournament.state import Tournament
from meldhall.tournament.tables import next_table_id, opening_order

OWN_RETURNS = 3  # that a player may make unaided; each change of the field undoes the pairing on offer

Reasoned = TypeVar("Reasoned", events.Ruling, commands.Reopen)

COMMANDS = (
    commands.Create, commands.Configure, commands.Enter, commands.Join, commands.JoinAs, commands.Attend,
    commands.Start, commands.Close, commands.RecordEvent, commands.Reopen, commands.Propose,
    commands.CreateForClub, commands.EnterMembers,
    commands.Arrive, commands.NoteHand, commands.GiveResult, commands.AnswerReport, commands.MoveDeadline,
)  # fmt: skip


def decide(tournament: Tournament | None, command: Command, moment: Moment) -> Decision:
    if tournament is None:
        if not isinstance(command, commands.Create | commands.CreateForClub):
            raise unknown("tournament")
        return _created(command, moment)
    match command:
        case commands.Create() | commands.CreateForClub():
            raise Refusal("tournament_exists", "That tournament has been created already")
        case commands.Configure(changes):
            return _fitting(tournament, _configured(tournament.settings, changes))
        case commands.EnterMembers(applicants, nonce):
            return _fitting(tournament, _entered(tournament, applicants, nonce, command.members))
        case commands.Enter(applicants, nonce):
            return _fitting(tournament, _entered(tournament, applicants, nonce))
        case commands.Join():
            return _join(tournament, command)
        case commands.Attend():
            return _attend(tournament, command)
        case commands.Start():
            return _start(tournament, command)
        case commands.Close():
            return Decision() if tournament.closed else _fitting(tournament, events.Closed(final_places(tournament)))
        case commands.RecordEvent(events.Ruling() as ruling):
            return _ruled(tournament, ruling)
        case RulingWithTables(commands.Reopen() as reopen, tables):
            return _reopen(tournament, reopen, reopen.table in tables)
        case RulingWithTables(events.Ruling() as ruling):
            decision = _ruled(tournament, ruling)
            require_timely(tournament, command)
            return decision
        case commands.RecordEvent(event):
            return _fitting(tournament, event)
        case commands.ForTable():
            said = event_for(tournament, command, moment.now)
            return _fitting(tournament, said) if said else Decision()
        case commands.MoveDeadline():
            decision = _fitting(tournament, moved := moved_deadline(command, moment.now))
            require_on_time(tournament, moved, moment.now)
            return decision
        case commands.Propose():
            return proposed(tournament, command)
    return do_scheduled(tournament, command.tables if isinstance(command, WakeWithTables) else {}, moment.now)


def _created(command: commands.Create | commands.CreateForClub, moment: Moment) -> Decision:
    plan = replace(checked_plan(command.plan), name=checked_name(command.plan.name, TITLE_LENGTH))
    game(plan.rules, plan.options).require_playable()
    created = events.Created(FORMAT, required_features(plan), plan, command.settings)
    if isinstance(command, commands.Create) or not command.applicants:
        return Decision((created,))
    empty = Tournament(moment.stream, plan, command.settings, moment.now, 1, moment.now, GENESIS, None, granted={})
    entered = _entered(empty, command.applicants, command.nonce, command.members)
    return Decision((created, *_fitting(empty, entered).events))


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


def _entered(
    tournament: Tournament, applicants: Sequence[Applicant], nonce: Nonce, members: Sequence[int | None] = ()
) -> events.Entered:
    if not applicants:
        raise Refusal("no_entrants", "There is nobody to enter")
    numbered = enumerate(zip_longest(applicants, members), len(tournament.contestants) + 1)
    entrants = (
        events.Entrant(n, checked_name(a.name), a.rating, a.bot, member or UNSET) for n, (a, member) in numbered
    )
    return events.Entered(tuple(entrants), nonce)


def _join(tournament: Tournament, command: commands.Join) -> Decision:
    require_open(tournament)
    if not tournament.settings.joining:
        raise Refusal("joining_closed", "This tournament takes entries only through its director")
    account, rating = (command.account, command.rating) if isinstance(command, commands.JoinAs) else (UNSET, UNSET)
    require_new_account(tournament, account)
    entered = _entered(tournament, [Applicant(command.name)], command.nonce)
    require_fitting(tournament, entered)
    require_within_limits(tournament, entered)
    player = entered.entrants[0].player
    arrived = (events.CheckedIn((player,)),) if tournament.plan.check_in else ()
    return Decision((entered, *arrived, events.LinkClaimed(player, 0, command.nonce, account, rating)))


def _attend(tournament: Tournament, command: commands.Attend) -> Decision:
    require_open(tournament)
    if command.generation is not None:
        for player in command.players:
            asker = tournament.holder(player, command.generation)
            if command.present and asker.attendance == "withdrawn" and asker.withdrawals > OWN_RETURNS:
                raise Refusal("ask_the_director", "After so many withdrawals, only the director can check you in")
    event = attendance_change(tournament, command.players, command.present)
    return _fitting(tournament, event) if event else Decision()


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
    ruling = _tidied(ruling)
    _fitting(tournament, ruling)
    return Decision(entries_for(tournament, ruling), orders=(wake("director", tournament.id),))


def _reopen(tournament: Tournament, command: commands.Reopen, is_readable: bool) -> Decision:
    require_open(tournament)
    fixture, command = require_online(tournament, command.table), _tidied(command)
    if is_readable:
        raise Refusal("table_is_sound", f"The log of table {fixture.number} can be replayed, so its match goes on")
    again = next_table_id(tournament.id, fixture)
    event = events.TableReopened(fixture.table, 0, GENESIS, again, command.author, command.reason)
    orders = (opening_order(tournament, again, fixture.players),) if tournament.plan.opens_at_once else ()
    return Decision((event,), orders=orders)


def _tidied(ruling: Reasoned) -> Reasoned:
    try:
        return replace(
            ruling, author=checked_name(ruling.author), reason=checked_name(ruling.reason, events.REASON_LENGTH)
        )
    except Refusal:
        raise Refusal("bad_ruling", "A ruling needs its author's name and a reason, both in plain text") from None
