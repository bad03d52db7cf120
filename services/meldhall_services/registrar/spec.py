"""The registrar as a worker."""

from meldhall.account import decide
from meldhall.account.state import Account
from meldhall.account.stream_type import ACCOUNT
from meldhall.worker.spec import WorkerContext, WorkerSpec


def spec(context: WorkerContext) -> WorkerSpec[Account]:
    return WorkerSpec("registrar", ACCOUNT, decide.COMMANDS, decide.decide)
