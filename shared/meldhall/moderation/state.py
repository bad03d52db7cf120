"""What the operator's acts come to, and how an act changes it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from meldhall.log.entry import Entry
from meldhall.moderation import acts
from meldhall.names.handles import handle_key
from meldhall.stream.event import Event, Secret

InForce = Mapping[str, int]  # the seq of each act that stands, by what it is about


class Sanctions(Struct, frozen=True, gc=False):
    """Every gateway holds this in memory. The acts themselves are read from the store when they are asked for."""

    began_at: int = 0
    masked: InForce = {}  # by look-alike key
    hidden: InForce = {}
    suspended: InForce = {}
    struck: InForce = {}

    def stands(self, act: acts.AnyAct, seq: int) -> bool:
        """Whether the act with that seq imposed something that has not been undone since."""
        match act:
            case acts.NameMasked():
                return self.masked.get(handle_key(act.text)) == seq
            case acts.StreamHidden():
                return self.hidden.get(act.stream) == seq
            case acts.AccountSuspended():
                return self.suspended.get(act.player) == seq
        return isinstance(act, acts.GamesStruck | acts.TableEnded)


def evolve(sanctions: Sanctions | None, event: Event, entry: Entry, secret: Secret | None) -> Sanctions:
    if sanctions is None:
        return Sanctions(entry.at)
    match event:
        case acts.NameMasked(text=name):
            return replace(sanctions, masked={**sanctions.masked, handle_key(name): entry.seq})
        case acts.NameUnmasked(text=name):
            return replace(sanctions, masked=_without(sanctions.masked, handle_key(name)))
        case acts.StreamHidden(stream=stream):
            return replace(sanctions, hidden={**sanctions.hidden, stream: entry.seq})
        case acts.StreamShown(stream=stream):
            return replace(sanctions, hidden=_without(sanctions.hidden, stream))
        case acts.AccountSuspended(player=player):
            return replace(sanctions, suspended={**sanctions.suspended, player: entry.seq})
        case acts.AccountReinstated(player=player):
            return replace(sanctions, suspended=_without(sanctions.suspended, player))
        case acts.GamesStruck(player=player):
            return replace(sanctions, struck={**sanctions.struck, player: entry.seq})
    return sanctions


def _without(in_force: InForce, subject: str) -> InForce:
    rest = dict(in_force)
    rest.pop(subject, None)
    return rest
