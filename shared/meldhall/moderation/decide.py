"""Whether an act of the operator may be recorded."""

from typing import ClassVar

from meldhall.log.entry import FORMAT
from meldhall.moderation import acts
from meldhall.moderation.state import InForce, Sanctions
from meldhall.names.handles import handle_key
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Role
from meldhall.stream.refusal import Refusal

MOST_IN_FORCE = 10_000  # of each kind: masks, hidden streams, suspensions and strikes


class RecordAct(Command, frozen=True, tag="record_act"):
    role: ClassVar[Role] = "registrar"
    act: acts.AnyAct


COMMANDS = (RecordAct,)


def decide(sanctions: Sanctions | None, command: Command, moment: Moment) -> Decision:
    if not isinstance(command, RecordAct):
        return Decision()
    require_fitting(sanctions or Sanctions(), command.act)
    return Decision((command.act,) if sanctions else (acts.ModerationBegan(FORMAT, (acts.FEATURE,)), command.act))


def require_fitting(sanctions: Sanctions, act: acts.AnyAct) -> None:
    match act:
        case acts.NameMasked(text=name):
            _require_new(sanctions.masked, handle_key(name), "That name, or one like it, is masked already", "masks")
        case acts.StreamHidden(stream=stream):
            _require_new(sanctions.hidden, stream, "That is hidden already", "hidden tables and tournaments")
        case acts.AccountSuspended(player=player):
            _require_new(sanctions.suspended, player, "That account is suspended already", "suspensions")
        case acts.GamesStruck(player=player):
            _require_new(sanctions.struck, player, "That account's games have been struck already", "strikes")
        case acts.NameUnmasked(text=name) if handle_key(name) not in sanctions.masked:
            raise Refusal("no_change", "That name is not masked")
        case acts.StreamShown(stream=stream) if stream not in sanctions.hidden:
            raise Refusal("no_change", "That is not hidden")
        case acts.AccountReinstated(player=player) if player not in sanctions.suspended:
            raise Refusal("no_change", "That account is not suspended")


def _require_new(in_force: InForce, subject: str, already: str, plural: str) -> None:
    if subject in in_force:
        raise Refusal("no_change", already)
    if len(in_force) >= MOST_IN_FORCE:
        raise Refusal("too_many_acts", f"A server holds at most {MOST_IN_FORCE:,} {plural} at once")
