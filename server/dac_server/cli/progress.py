"""Progress on standard error: a bar on a terminal, and elsewhere a line now and then."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from dac.reports.text import printable
from dac.worker import Activity

_QUIET_SECONDS = 5  # Between two lines of a log.


class Bar:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False)
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._progress.add_task("Starting", total=None)
        self._told: set[str] = set()
        self._last = time.monotonic()

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._progress.stop()

    def activity(self, activity: Activity) -> None:
        label = activity.label
        slow = label.startswith(("Downloading", "Converting", "Waiting", "Loading"))
        if slow and label not in self._told:
            self._told.add(label)
            self._tell(label)
        fraction = activity.fraction or 0
        self._show(label, fraction, f" ({fraction:.0%})" * bool(fraction))

    def count(self, label: str, done: int, total: int) -> None:
        self._show(f"{label} ({done}/{total})", done / max(total, 1))

    def _tell(self, line: str) -> None:
        self._last = time.monotonic()
        if not self._console.is_terminal:
            self._console.print(f"{printable(line)}...", soft_wrap=True)

    def _show(self, label: str, fraction: float, share: str = "") -> None:
        if time.monotonic() >= self._last + _QUIET_SECONDS:
            self._tell(label + share)
        self._progress.update(
            self._task, description=printable(label), completed=fraction, total=1.0001
        )
