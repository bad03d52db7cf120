"""The registrar as a worker."""

from typing import Any

from meldhall.account import decide
from meldhall.account.state import Account
from meldhall.account.stream_type import ACCOUNT
from meldhall.moderation import acts
from meldhall.moderation import decide as moderation
from meldhall.moderation.reports import case
from meldhall.moderation.reports.stream_type import CASE
from meldhall.moderation.stream_type import MODERATION
from meldhall.worker.spec import WorkerContext, WorkerSpec


def spec(context: WorkerContext) -> WorkerSpec[Account]:
    others: dict[str, WorkerSpec[Any]] = {
        acts.STREAM: WorkerSpec("registrar", MODERATION, moderation.COMMANDS, moderation.decide),
        f"{case.PREFIX}-": WorkerSpec("registrar", CASE, case.COMMANDS, case.decide),
    }
    return WorkerSpec("registrar", ACCOUNT, decide.COMMANDS, decide.decide, others=others)
