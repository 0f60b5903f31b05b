"""The one checker that all documents and clients share. Nothing heavy is imported until needed."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from dac.findings import Stats
from dac.worker import Activity

if TYPE_CHECKING:
    from dac.settings import Settings
    from dac.verify.checker import Checker

# These differ between drafts, and reach a check through its plan.
_PER_DRAFT = {"fail_on", "exclude", "check_on", "debounce", "severity", "evidence_folders"}


class Engine:
    def __init__(self) -> None:
        self.listeners: set[Callable[[Activity], None]] = set()
        self._checker: Checker | None = None
        self._settings: object = None
        self._earlier = Stats()
        self._loaded = False
        self._turn = asyncio.Lock()

    @property
    def stats(self) -> Stats:
        return self._earlier + (self._checker.stats if self._checker else Stats())

    async def load(self) -> None:
        """Import the core off the loop. After this, importing a part of it costs nothing."""
        if not self._loaded:
            for name in ("dac.verify.checker", "dac_server.snapshot", "dac_server.lsp.memory"):
                await asyncio.to_thread(import_module, name)
            self._loaded = True

    async def checker(self, settings: "Settings") -> "Checker":
        """The same one every time, until the user's own settings change."""
        from dac.verify.checker import Checker

        own = settings.model_dump(exclude=_PER_DRAFT)
        async with self._turn:
            if self._checker is None or own != self._settings:
                await asyncio.shield(self.close())
                self._checker = await asyncio.to_thread(Checker, settings, self._tell)
                self._settings = own
            return self._checker

    def retry(self) -> None:
        if self._checker:
            self._checker.retry()

    async def close(self) -> None:
        self._earlier = self.stats
        checker, self._checker = self._checker, None
        if checker:
            await checker.aclose()

    def _tell(self, activity: Activity) -> None:
        for listener in self.listeners:
            listener(activity)
