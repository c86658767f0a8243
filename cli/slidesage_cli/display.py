"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

_LOG_EVERY_S = 20

Show = Callable[[str, float, str | None, float | None], None]
"""Takes a stage's title, the share that is done, a detail, and the seconds left."""

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress_display() -> Iterator[Show]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bars = Progress(
        *columns, TextColumn("{task.fields[note]}", markup=False), console=console, disable=not console.is_terminal
    )
    tasks: dict[str, TaskID] = {}
    logged_at: dict[str, float] = {}

    def show(title: str, done: float, detail: str | None, seconds_left: float | None) -> None:
        left = seconds_left and f"about {timedelta(seconds=round(seconds_left))} left"
        note = ", ".join(part for part in (detail, left) if part)
        if title not in tasks:
            tasks[title] = bars.add_task(title, total=1, note="")
        bars.update(tasks[title], completed=done, note=note)
        if bars.disable and (
            title not in logged_at or (done < 1 and time.monotonic() - logged_at[title] > _LOG_EVERY_S)
        ):
            logged_at[title] = time.monotonic()
            console.print(f"{title}: {done:.0%} {note}".strip())

    with bars:
        yield show
