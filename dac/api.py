"""Checking drafts from Python."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Coroutine, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Any, Self, TypeVar

from dac.errors import DacError
from dac.findings import Finding, Report
from dac.settings import Settings, load_settings
from dac.verify import checker
from dac.verify.plan import Plan, Request, prepare

PathLike = str | os.PathLike[str]
T = TypeVar("T")


class Checker:
    """Keeps the model and the sources from one draft to the next. Threads may share one."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self._checker = checker.Checker(load_settings(settings))
        # A loop of its own, since the caller's thread may be running one, as in a notebook.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self, path: PathLike, *, evidence: Iterable[PathLike] = ()) -> Report:
        """As `dac.check`."""
        plan = prepare(_request(path, evidence, self._settings))
        if self._closed:
            raise DacError("This checker is closed. Make a new one.")
        return self._wait(self._report(plan))

    def close(self) -> None:
        """End its processes, and any check that is under way."""
        if not self._closed:
            self._closed = True
            self._wait(self._end())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _report(self, plan: Plan) -> Report:
        self._checker.retry()
        async with aclosing(self._checker.run(plan)) as results:
            return [result async for result in results if isinstance(result, Report)][-1]

    async def _end(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._checker.aclose()
        await self._loop.shutdown_default_executor()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C.


async def check_async(
    path: PathLike, *, evidence: Iterable[PathLike] = (), settings: Settings | None = None
) -> AsyncGenerator[Finding | Report, None]:
    """Yield each finding as it is made, and last the report. Closing the stream cancels it."""
    plan = await asyncio.to_thread(prepare, _request(path, evidence, settings))
    async with (
        aclosing(checker.Checker(load_settings(settings))) as opened,
        aclosing(opened.run(plan)) as results,
    ):
        async for result in results:
            yield result


def check(
    path: PathLike, *, evidence: Iterable[PathLike] = (), settings: Settings | None = None
) -> Report:
    """Check a draft against the evidence that it links, and `evidence` besides.

    Raises DacError if the draft or the settings cannot be read. Any other trouble is in the
    report, whose `complete` is then false.
    """
    with Checker(settings) as opened:
        return opened.check(path, evidence=evidence)


def _request(path: PathLike, evidence: Iterable[PathLike], settings: Settings | None) -> Request:
    paths = [evidence] if isinstance(evidence, str | os.PathLike) else evidence
    return Request(Path(path), evidence=[Path(p) for p in paths], flags=settings)
