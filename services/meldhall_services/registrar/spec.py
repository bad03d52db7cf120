"""The registrar as a worker."""

from typing import Any

from meldhall.account import decide
from meldhall.account.state import Account
from meldhall.account.stream_type import ACCOUNT
from meldhall.club import decide as club
from meldhall.club import events as club_events
from meldhall.club.stream_type import CLUB
from meldhall.moderation import acts
from meldhall.moderation import decide as moderation
from meldhall.moderation.reports import case
from meldhall.moderation.reports.stream_type import CASE
from meldhall.moderation.stream_type import MODERATION
from meldhall.season import decide as season
from meldhall.season import events as season_events
from meldhall.season.stream_type import SEASON
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.registrar.season_reader import SeasonReader


def spec(context: WorkerContext) -> WorkerSpec[Account]:
    others: dict[str, WorkerSpec[Any]] = {
        acts.STREAM: WorkerSpec("registrar", MODERATION, moderation.COMMANDS, moderation.decide),
        f"{case.PREFIX}-": WorkerSpec("registrar", CASE, case.COMMANDS, case.decide),
        f"{club_events.PREFIX}-": WorkerSpec("registrar", CLUB, club.COMMANDS, club.decide),
        f"{season_events.PREFIX}-": WorkerSpec(
            "registrar", SEASON, season.COMMANDS, season.decide, SeasonReader(context.new_cache()).prepare
        ),
    }
    return WorkerSpec("registrar", ACCOUNT, decide.COMMANDS, decide.decide, others=others)
