"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 0.5

Report = Callable[[int, int], None]


@contextmanager
def progress(label: str) -> Iterator[Report | None]:
    """Gives a function to call with (done, total), or None if nobody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _QUIET_SECONDS
    update: Report | None = None

    def report(done: int, total: int) -> None:
        nonlocal update
        if update is None and time.monotonic() > due:
            update = stack.enter_context(_bar(label))
        if update:
            update(done, total)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(label: str) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = (label, BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
