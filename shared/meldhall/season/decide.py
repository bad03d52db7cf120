"""What may be asked of a season. It decides nothing itself, and only follows its club and its events."""

from typing import ClassVar

from meldhall.log.entry import FORMAT, StreamId
from meldhall.season import events
from meldhall.season.preconditions import require_fitting
from meldhall.season.state import Season, applied
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Event, Role
from meldhall.stream.history import unknown


class OpenSeason(Command, frozen=True, tag="open_season"):
    role: ClassVar[Role] = "registrar"
    club: StreamId
    club_name: str
    title: str
    scoring: events.Scoring


class UpdateSeason(Command, frozen=True, tag="update_season"):
    """Append whatever the club and the events have that the season lacks. Spares do no harm."""

    role: ClassVar[Role] = "registrar"


class UpdateWithEvents(Command, frozen=True):
    """What the registrar makes of `UpdateSeason` once it has read the store. It is never on the bus."""

    due: tuple[Event, ...]


COMMANDS = (OpenSeason, UpdateSeason)


def decide(season: Season | None, command: Command, moment: Moment) -> Decision:
    if season is None:
        if not isinstance(command, OpenSeason):
            raise unknown("season")
        about = command.club, command.club_name, command.title, command.scoring
        return Decision((events.SeasonOpened(FORMAT, (events.FEATURE,), *about),))
    due = command.due if isinstance(command, UpdateWithEvents) else ()
    for event in due:
        require_fitting(season, event)
        season = applied(season, event, moment.now)
    return Decision(due)
