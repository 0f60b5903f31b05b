"""Checking a draft from Python."""

import asyncio
import os
from collections.abc import AsyncGenerator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from pathlib import Path

from dac.findings import Finding, Report
from dac.settings import Settings, load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request, prepare

PathLike = str | os.PathLike[str]


async def check_async(
    path: PathLike, *, evidence: Iterable[PathLike] = (), settings: Settings | None = None
) -> AsyncGenerator[Finding | Report, None]:
    """Yield each finding as it is made, and last the report. Closing the stream cancels it."""
    paths = [evidence] if isinstance(evidence, str | os.PathLike) else evidence
    request = Request(Path(path), evidence=[Path(p) for p in paths], flags=settings)
    plan = await asyncio.to_thread(prepare, request)
    async with (
        aclosing(Checker(load_settings(settings))) as checker,
        aclosing(checker.run(plan)) as results,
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

    async def run() -> Report:
        results = [r async for r in check_async(path, evidence=evidence, settings=settings)]
        assert isinstance(results[-1], Report)
        return results[-1]

    if not _loop_is_running():
        return asyncio.run(run())
    with ThreadPoolExecutor(1) as pool:  # As in a notebook. One thread cannot run two loops.
        return pool.submit(asyncio.run, run()).result()


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
