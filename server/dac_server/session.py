"""One draft, kept checked as its files change. The language server and the page both use this."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import aclosing
from typing import TYPE_CHECKING

from dac.errors import DacError, cause
from dac.findings import Finding, Report

if TYPE_CHECKING:
    from dac.verify.agenda import Attention
    from dac.verify.checker import Checker
    from dac.verify.plan import Plan
    from dac_server.snapshot import Snapshot

log = logging.getLogger("dac")

Task = asyncio.Task[None] | None
LOOK_SECONDS = 0.8
_SHARE = 0.02  # Of one core, at most: a large project is looked at less often.


class Session(ABC):
    """It has one check at a time. A door says where the text comes from, and shows the results."""

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None  # What the latest check set out from.
        self.planning = True  # Whether a newer snapshot is on its way.
        self.task: Task = None
        self._logs: object = None

    def restart(self, delay: float = 0, after: Task = None) -> asyncio.Task[None]:
        """Claims wait for the check that they come `after`, so one in both is judged once."""
        self.stop()
        self.planning = True
        self.task = asyncio.create_task(self._check(delay, after))
        return self.task

    def stop(self) -> None:
        if self.task:
            self.task.cancel()
        self.task = None

    async def look(self) -> float:
        """Catch up with the disk. Gives the processor's time that it took."""
        if not (snapshot := self.snapshot) or self.planning:
            return 0  # A check that has yet to take its snapshot will see any change for itself.

        def again() -> tuple["Snapshot", float]:
            start = time.thread_time()
            return snapshot.again(), time.thread_time() - start

        now, seconds = await asyncio.to_thread(again)
        if self.snapshot is snapshot and not self.planning:
            changed, self._logs = self._logs != now.logs, now.logs
            if now.disk != snapshot.disk:
                await self.inputs_changed()
            elif changed:
                await self.decisions_changed()
        return seconds

    async def _check(self, delay: float, after: Task) -> None:
        await asyncio.sleep(delay)
        failure = self.snapshot = None
        try:
            snapshot = self.snapshot = await self.take()
            self._logs = snapshot.logs
            due = await self.planned(snapshot)
            self.planning = False
            if due and (plan := snapshot.plan):
                if after:
                    await asyncio.wait([after])
                checker = await self.begin(plan)
                async with aclosing(checker.run(plan, self.attention)) as results:
                    async for result in results:
                        if isinstance(result, Finding):
                            await self.found(result, checker)
                        else:
                            self.concluded(result)
        except DacError as error:
            failure = str(error)
        except Exception as error:  # Otherwise the draft would be "checking" for ever.
            log.exception("A check failed.")
            failure = f"dac failed unexpectedly ({cause(error)}). This is a bug; please report it."
        self.task, self.planning = None, False
        self.ended(failure)

    @abstractmethod
    def attention(self) -> "Attention | None":
        """Asked again and again while the check runs."""

    @abstractmethod
    async def take(self) -> "Snapshot": ...

    @abstractmethod
    async def planned(self, snapshot: "Snapshot") -> bool:
        """Show the new snapshot, and say whether its claims are to be judged now."""

    @abstractmethod
    async def begin(self, plan: "Plan") -> "Checker": ...

    @abstractmethod
    async def found(self, finding: Finding, checker: "Checker") -> None: ...

    @abstractmethod
    def concluded(self, report: Report) -> None: ...

    @abstractmethod
    def ended(self, failure: str | None) -> None: ...

    @abstractmethod
    async def inputs_changed(self) -> None: ...

    async def decisions_changed(self) -> None:
        await self.inputs_changed()


async def watch(sessions: Callable[[], Iterable[Session]]) -> None:
    """Notices changes to drafts, sources, settings and decisions, with no help from a client."""
    spent = 0.0
    while True:
        await asyncio.sleep(max(LOOK_SECONDS, spent / _SHARE))
        spent = 0.0
        for session in list(sessions()):
            try:
                spent += await session.look()
            except Exception:  # One draft must not end the watch for all.
                log.exception("The files of a draft could not be looked at.")
