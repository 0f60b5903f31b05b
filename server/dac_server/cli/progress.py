"""Progress on standard error: a bar on a terminal, and elsewhere a line for each slow step."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from dac.reports.text import printable
from dac.worker import Activity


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

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._progress.stop()

    def activity(self, activity: Activity) -> None:
        self._show(activity.label, activity.fraction or 0)
        slow = activity.label.startswith(("Downloading", "Converting", "Waiting"))
        if slow and not self._console.is_terminal and activity.label not in self._told:
            self._told.add(activity.label)
            self._console.print(f"{activity.label}...")

    def count(self, label: str, done: int, total: int) -> None:
        self._show(f"{label} ({done}/{total})", done / max(total, 1))

    def _show(self, label: str, fraction: float) -> None:
        self._progress.update(
            self._task, description=printable(label), completed=fraction, total=1.0001
        )
