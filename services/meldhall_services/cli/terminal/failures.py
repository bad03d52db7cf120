"""Running a command so that whatever a user can mend ends in one clear sentence."""

import asyncio
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import typer

from meldhall.bus.interface import BusUnavailable, BusUnusable
from meldhall.reading.histories import Unreadable
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.stream.refusal import Refusal
from meldhall.worker.caller import Unanswered, WorkerFailed
from meldhall_services.cli.terminal.output import warn
from meldhall_services.runtime.logs import start_logging

Result = TypeVar("Result")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Typer ends quietly
    except (Refusal, Unanswered, WorkerFailed) as error:
        _fail(str(error))
    except (StoreUnavailable, StoreUnusable) as error:
        _fail(f"The store cannot be used: {error}")
    except (BusUnavailable, BusUnusable) as error:
        _fail(f"The broker cannot be used: {error}")
    except Unreadable as error:
        _fail(f"The stored log of {error} cannot be replayed")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def run(work: Coroutine[Any, Any, Result], log_level: str = "warning") -> Result:
    start_logging(log_level)
    with explained():
        if sys.platform == "win32":
            return asyncio.run(work)
        import uvloop

        return uvloop.run(work)


def _fail(message: str) -> None:
    warn(f"meldhall: {message}", "red")
    raise typer.Exit(1)
