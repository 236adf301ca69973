"""Progress with time left, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

QUIET_SECONDS = 2.0
LOG_SECONDS = 10.0


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the amount of work just done, out of `total`.

    A terminal gets a bar. A log or a notebook gets a line now and then, and none for a short job.
    """
    if not sys.stderr.isatty():
        yield _logger(description, total)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _logger(description: str, total: float) -> Callable[[float], None]:
    began, done, due = time.monotonic(), 0.0, QUIET_SECONDS

    def advance(amount: float) -> None:
        nonlocal done, due
        done += amount
        elapsed = time.monotonic() - began
        if elapsed >= due and 0 < done < total:
            left = timedelta(seconds=round(elapsed * (total - done) / done))
            print(f"{description}: {done / total:.0%}, {left} left", file=sys.stderr)
            due = elapsed + LOG_SECONDS

    return advance
