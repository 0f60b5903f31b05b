"""The model's time, shared among the checks that run at once."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count


class Shares:
    """Whichever has had least goes next, so an edit passes any number of books."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    @asynccontextmanager
    async def one(self, had: int) -> AsyncIterator[None]:
        """`had` is how many claims of this check have been to the model."""
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (had, next(self._arrivals), granted))
        self._grant()
        try:
            await granted
            yield
        finally:
            self._free += not granted.cancelled()
            self._grant()

    def _grant(self) -> None:
        while self._free and self._waiting:
            if not (granted := heapq.heappop(self._waiting)[2]).cancelled():
                self._free -= 1
                granted.set_result(None)
