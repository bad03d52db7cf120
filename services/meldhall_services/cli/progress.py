"""Progress on long work, for a person at a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn

from meldhall_services.cli.terminal import console, plain

Advance = Callable[[int], None]


@contextmanager
def progress(doing: str, total: int | None = None) -> Iterator[Advance]:
    """A bar, or with no total a count. It is drawn on standard error, and gone afterwards."""
    errors = console(errors=True)
    count = TextColumn("{task.completed:,}" if total is None else "")
    bar = () if total is None else (BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), count, *bar
    shown = Progress(
        *columns, console=errors, transient=True, disable=not errors.is_terminal, redirect_stdout=console().is_terminal
    )
    with shown:
        yield partial(shown.advance, shown.add_task(plain(doing), total=total))
