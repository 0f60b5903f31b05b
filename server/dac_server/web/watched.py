"""One draft under review: its check, as the page is told of it."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from dac.errors import DacError
from dac.findings import Finding, Report
from dac.review import Review
from dac.review.records import now
from dac.verify.agenda import Attention
from dac.verify.checker import Checker
from dac.verify.plan import Plan, Request
from dac_server.session import LOOK_SECONDS, Session
from dac_server.snapshot import Snapshot, take

_WAIT_SECONDS = 20
_GRACE_SECONDS = 0.5  # A check that ends this soon is shown whole, which spares a flicker.


@dataclass(frozen=True)
class State:
    """`revision` counts changes to the draft and its evidence; `version` counts every change."""

    version: int = 0
    revision: int = 0
    snapshot: Snapshot | None = None
    review: Review | None = None
    findings: tuple[Finding, ...] = ()
    report: Report | None = None
    error: str | None = None

    @property
    def plan(self) -> Plan | None:
        return self.snapshot.plan if self.snapshot else None

    def ready(self) -> tuple[Plan, Review]:
        if self.plan is None or self.review is None:
            raise DacError(self.error or "The draft is still being read.", "stale")
        return self.plan, self.review


class Watched(Session):
    def __init__(self, request: Request, checker: Checker, first: int = 0) -> None:
        super().__init__()
        self.state = self.sent = State(first, first)  # `sent` is the last that a page was given.
        self.opened = now()
        self.turn = asyncio.Lock()  # Held while a request changes files.
        self.readers = 0  # The pages that wait for news. With none, the disk is not looked at.
        self.selected = 0  # Where the sentence starts that a page last had selected.
        self._request, self._checker = request, checker
        self._looking = asyncio.Lock()
        self._changed = asyncio.Event()
        self._readings = 0
        self._began = self._left = 0.0
        self._closed = False
        self.restart()

    async def after(self, version: int) -> None:
        """Wait until the state differs from `version`, or for a while in any case."""
        if version < 0 or (not self.readers and time.monotonic() > self._left + LOOK_SECONDS):
            await self.catch_up()
        self.readers += 1
        try:
            with suppress(TimeoutError):
                if self.state.version == version and not self._closed:
                    await asyncio.wait_for(self._changed.wait(), _WAIT_SECONDS)
            await self._settled()
        finally:
            self.readers, self._left = self.readers - 1, time.monotonic()

    async def catch_up(self) -> None:
        """On return, the state is that of the disk."""
        await self._settled()
        await self.look()
        await self._settled()

    async def look(self) -> float:
        async with self._looking:
            return await super().look()

    def update(self, **changes: object) -> None:
        self.state = replace(self.state, version=self.state.version + 1, **changes)  # type: ignore[arg-type]
        self._changed.set()
        self._changed = asyncio.Event()

    def release(self) -> None:
        """Answer every page that is waiting, so that the server can stop."""
        self._closed = True
        self.update()

    def attention(self) -> Attention | None:
        plan = self.state.plan
        return Attention(plan.path, self.selected) if plan else None

    async def take(self) -> Snapshot:
        return await asyncio.to_thread(take, self._request, True)

    async def planned(self, snapshot: Snapshot) -> bool:
        # The draft can be read while its sources still are being read.
        plan = snapshot.plan
        review = await asyncio.to_thread(Review, plan.files, None) if plan else None
        self.state, self._began = (
            State(self.state.version, self.state.revision + 1),
            time.monotonic(),
        )
        self.update(
            snapshot=snapshot, review=review, error=None if plan else snapshot.problems[0].message
        )
        return True

    async def begin(self, plan: Plan) -> Checker:
        await self.decisions_changed()
        return self._checker

    async def found(self, finding: Finding, checker: Checker) -> None:
        self.update(findings=(*self.state.findings, finding))

    def concluded(self, report: Report) -> None:
        self.update(findings=report.findings, report=report)

    def ended(self, failure: str | None) -> None:
        if failure:  # The report before it may be of other text, and must not sign that off.
            self.update(error=failure, report=None)

    async def inputs_changed(self) -> None:
        self.restart()

    async def decisions_changed(self) -> None:
        if plan := self.state.plan:
            reading = self._readings = self._readings + 1
            review = await self._checker.review(plan)
            if reading == self._readings and plan is self.state.plan:
                self.update(review=review)

    async def _settled(self) -> None:
        while self.planning and not self._closed:
            await self._changed.wait()
        if self.task and (left := self._began + _GRACE_SECONDS - time.monotonic()) > 0:
            await asyncio.wait([self.task], timeout=left)
