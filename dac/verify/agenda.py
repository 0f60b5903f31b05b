"""Whose turn it is. A draft takes minutes, so what matters most must not wait for the rest."""

import asyncio
import heapq
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dac.drafts.claims import Claim
from dac.findings import Span
from dac.verify.shares import Shares

_SCREEN = 1500  # Characters either side of the cursor, if nobody says what is shown.
_UNSEEN, _SUSPECT, _ORDINARY = range(3)


class Attention(NamedTuple):
    """Where the user is looking."""

    path: Path
    cursor: int
    shown: Span | None = None


@dataclass(order=True)
class _Turn:
    rank: tuple[int, ...] = ()
    number: int = 0
    claim: Claim = field(compare=False, kw_only=True)
    stage: int = field(default=_UNSEEN, compare=False)
    called: asyncio.Event = field(default_factory=asyncio.Event, compare=False)
    held: AsyncExitStack = field(default_factory=AsyncExitStack, compare=False)

    @property
    def on_screen(self) -> bool:
        return not self.rank[1]


class Agenda:
    """The claim at the cursor, then those on screen, then the rest.

    Within each, code first settles what it can. The model then gets what code found fault with.
    """

    def __init__(
        self, slots: int, shares: Shares, attention: Callable[[], Attention | None]
    ) -> None:
        self._slots = slots
        self._shares = shares
        self._had = 0
        self._attention = attention
        self._ranked_for = attention()
        self._waiting: list[_Turn] = []
        self._running: dict[object, _Turn] = {}  # By task.
        self._called: dict[int, _Turn] = {}
        self._count = 0

    @asynccontextmanager
    async def turn(self, claim: Claim) -> AsyncIterator[None]:
        self._count += 1
        turn = self._running[asyncio.current_task()] = _Turn(number=self._count, claim=claim)
        try:
            async with turn.held:
                await self._wait(turn)
                yield
        finally:  # A check is only ever cancelled whole, so no turn is left behind in the queue.
            del self._running[asyncio.current_task()]
            if self._called.pop(turn.number, None):
                self._call()

    async def give_way(self, suspect: bool) -> None:
        """From within a turn: this claim needs the model, so let quicker ones pass."""
        turn = self._running[asyncio.current_task()]
        if turn.stage == _UNSEEN:
            turn.stage = _SUSPECT if suspect else _ORDINARY
            del self._called[turn.number]
            await self._wait(turn)
            self._had += 1
            await turn.held.enter_async_context(self._shares.one(self._had))

    async def _wait(self, turn: _Turn) -> None:
        turn.called.clear()
        self._rank(turn)
        heapq.heappush(self._waiting, turn)
        # Not at once: the claims that start with this one have yet to join the queue.
        asyncio.get_running_loop().call_soon(self._call)
        await turn.called.wait()

    def _call(self) -> None:
        if (now := self._attention()) != self._ranked_for:
            self._ranked_for = now
            for turn in (*self._waiting, *self._called.values()):
                self._rank(turn)
            heapq.heapify(self._waiting)
        while self._waiting and len(self._called) < self._slots:
            # What the user waits for gets the whole processor.
            awaited = any(turn.on_screen for turn in self._called.values())
            if awaited and not self._waiting[0].on_screen:
                break
            turn = heapq.heappop(self._waiting)
            self._called[turn.number] = turn
            turn.called.set()

    def _rank(self, turn: _Turn) -> None:
        attention, span = self._ranked_for, turn.claim.span
        if attention is None or attention.path != turn.claim.path:
            turn.rank = (True, True, turn.stage, 1 << 60)
            return
        cursor = attention.cursor
        shown = attention.shown or Span(cursor - _SCREEN, cursor + _SCREEN)
        distance = max(span.start - cursor, cursor - span.end, 0)
        hidden = bool(distance) and not shown.overlaps(span)
        turn.rank = (bool(distance), hidden, turn.stage, distance)
