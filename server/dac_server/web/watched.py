"""One draft under review: its check, kept in step with the disk."""

import asyncio
import logging
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace

from dac.errors import DacError, cause
from dac.evidence.library import stamp
from dac.findings import Finding, Report
from dac.review import Review, log_path
from dac.review.records import now
from dac.verify.checker import Checker
from dac.verify.plan import Plan, Request, fingerprint, prepare, survey

_LOOK_SECONDS = 0.7
_WAIT_SECONDS = 20
_GRACE_SECONDS = 0.5  # A check that ends this soon is shown whole, which spares a flicker.


@dataclass(frozen=True)
class State:
    """`revision` counts changes to the draft and its evidence; `version` counts every change."""

    version: int = 0
    revision: int = 0
    plan: Plan | None = None
    review: Review | None = None
    findings: tuple[Finding, ...] = ()
    report: Report | None = None
    error: str | None = None

    def ready(self) -> tuple[Plan, Review]:
        if self.plan is None or self.review is None:
            raise DacError(self.error or "The draft is still being read.", "stale")
        return self.plan, self.review


class Watched:
    """Nothing runs in the background but the check: the disk is looked at while a page waits."""

    def __init__(self, request: Request, checker: Checker) -> None:
        self.state = State()
        self.opened = now()
        self.turn = asyncio.Lock()  # Held while looking at the disk, or writing to it.
        self._request = request
        self._checker = checker
        self._inputs: object = None
        self._logs: object = None
        self._task: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()
        self._next_look = 0.0
        self._closed = False

    async def after(self, version: int) -> State:
        """The state once it differs from `version`, or after a while in any case."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self._closed:
            async with self.turn:
                if time.monotonic() >= self._next_look:
                    await self.look()
            if self.state.version != version or time.monotonic() > deadline:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _LOOK_SECONDS)
        return self.state

    async def look(self, afresh: bool = False) -> None:
        """Catch up with the disk. The caller holds `turn`."""
        started = time.monotonic()
        try:
            inputs, logs = await asyncio.to_thread(self._stamps)
            # A long draft is looked at less often, so that looking never takes the machine.
            self._next_look = time.monotonic() + 10 * (time.monotonic() - started)
            if afresh or inputs != self._inputs:
                await self._restart()
            elif logs != self._logs and self.state.plan:
                self.update(review=await self._checker.review(self.state.plan))
            self._inputs, self._logs = inputs, logs
        except DacError as error:
            await self.pause()
            if self.state.error != str(error):
                self._begin(error=str(error))

    def update(self, **changes: object) -> None:
        self.state = replace(self.state, version=self.state.version + 1, **changes)  # type: ignore[arg-type]
        self._changed.set()
        self._changed = asyncio.Event()

    async def pause(self) -> None:
        """Stop checking. The next look starts again, and the cache has what was done."""
        self._inputs = None
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def release(self) -> None:
        """Answer every page that is waiting, so that the server can stop."""
        self._closed = True
        self.update()

    def _stamps(self) -> tuple[object, object]:
        plan = survey(self._request)[0]
        texts = [(file.path, file.text, file.citations) for file in plan.files]
        logs = [stamp(log_path(file.path)) for file in plan.files]
        return (texts, fingerprint(plan), plan.problems), logs

    def _begin(self, **fields: object) -> None:
        self.state = State(self.state.version, self.state.revision + 1)
        self.update(**fields)

    async def _restart(self) -> None:
        await self.pause()
        plan = await asyncio.to_thread(prepare, self._request)
        # The draft can be read while its sources still are being read.
        self._begin(plan=plan, review=await asyncio.to_thread(Review, plan.files, None))
        self._task = asyncio.create_task(self._check(plan))
        await asyncio.wait([self._task], timeout=_GRACE_SECONDS)

    async def _check(self, plan: Plan) -> None:
        try:
            self.update(review=await self._checker.review(plan))
            async with aclosing(self._checker.run(plan)) as results:
                async for result in results:
                    if isinstance(result, Report):
                        self.update(findings=result.findings, report=result)
                    else:
                        self.update(findings=(*self.state.findings, result))
        except Exception as error:  # Otherwise the page would say "checking" for ever.
            logging.getLogger(__name__).exception("The check of %s failed", plan.path)
            self.update(error=f"The check stopped: {cause(error)}.")
