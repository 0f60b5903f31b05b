"""Running many cases, so that an interrupted run goes on where it stopped."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import TypeVar

from dac.cache import Cache, code_digest, digest
from dac.errors import DacError
from dac.experiments.cases import Item
from dac.findings import Stats
from dac.settings import Settings

T = TypeVar("T", bound=Item)
Progress = Callable[[str, int, int], None]  # The run's name, and cases done and in all.

# Settings that cannot change an answer, so a run may go on after they were changed.
_PACE = {"concurrency", "deadline", "max_calls", "threads", "idle_seconds", "openai_api_key"}


@dataclass(frozen=True)
class Outcome:
    answer: str = ""  # A verdict, or a product's digits.
    error: str = ""  # Why there is no answer.
    note: str = ""  # What went wrong on the way and was put right.


@dataclass(frozen=True)
class Run:
    """`stats` and `seconds` cover all sittings. `resumed` cases were done in an earlier one."""

    outcomes: list[Outcome]
    stats: Stats
    seconds: float
    resumed: int


@dataclass(frozen=True)
class Runner:
    """`stats` is what the attempts count in. Finished cases are kept in `store`."""

    settings: Settings
    store: Cache
    stats: Stats
    progress: Progress = lambda name, done, total: None

    async def run(
        self,
        name: str,
        items: Sequence[T],
        attempt: Callable[[T], Awaitable[Outcome]],
        concurrency: int = 1,
    ) -> Run:
        """`name` must tell attempts apart. Cases that failed are tried again on resuming."""
        key = digest(name, _code(), _choices(self.settings), [i.model_dump() for i in items])
        saved = {item.id: self.store.get(digest(key, item.id)) for item in items}
        outcomes = {id: Outcome(**fields) for id, fields in saved.items() if fields}
        resumed = len(outcomes)
        counts, seconds = self.store.get(key) or ({}, 0.0)
        before, start = copy(self.stats), time.monotonic()
        waiting = iter([item for item in items if item.id not in outcomes])

        def spent() -> tuple[Stats, float]:
            return Stats(**counts) + self.stats - before, seconds + time.monotonic() - start

        async def lane() -> None:
            for item in waiting:
                try:
                    outcomes[item.id] = await attempt(item)
                except DacError as error:
                    outcomes[item.id] = Outcome(error=str(error))
                else:
                    self.store.set(digest(key, item.id), asdict(outcomes[item.id]))
                stats, elapsed = spent()
                self.store.set(key, (asdict(stats), elapsed))
                self.progress(name, len(outcomes), len(items))
                await asyncio.sleep(0)  # Cached answers never wait, and Ctrl-C must get through.

        self.progress(name, resumed, len(items))
        async with asyncio.TaskGroup() as group:
            for _ in range(min(concurrency, len(items))):
                group.create_task(lane())
        return Run([outcomes[item.id] for item in items], *spent(), resumed)


@cache
def _code() -> str:
    """Differs after any change to dac's source, the running script or a package's version."""
    script = Path(getattr(sys.modules["__main__"], "__file__", ""))
    packages = sorted(f"{package.name} {package.version}" for package in distributions())
    return digest(
        code_digest(), script.is_file() and sha256(script.read_bytes()).hexdigest(), packages
    )


def _choices(settings: Settings) -> object:
    folder = Path(settings.model).expanduser()  # A model in a folder can change under its name.
    files = sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []
    stamps = [(str(file.absolute()), file.stat().st_mtime_ns) for file in files]
    return settings.model_dump(mode="json", exclude=_PACE), stamps
