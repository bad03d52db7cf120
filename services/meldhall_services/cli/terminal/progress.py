"""Progress on long work, for a person at a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn

from meldhall_services.cli.terminal.output import console, plain

Advance = Callable[[float], None]


@contextmanager
def progress(doing: str, total: int | None = None) -> Iterator[Advance]:
    """A bar, or with no total a count, which is gone afterwards. It never goes into a file or a pipe."""
    is_shared = console().is_terminal  # only the console that draws the bar can print lines above it
    screen = console() if is_shared else console(errors=True)
    count = TextColumn("{task.completed:,}" if total is None else "")
    bar = () if total is None else (BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), count, *bar
    shown = Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal, redirect_stdout=is_shared
    )
    with shown:
        yield partial(shown.advance, shown.add_task(plain(doing), total=total))
