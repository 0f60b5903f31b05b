"""All the drafts on the desk, and how each stands.

Only those in use are held in memory. The rest are checked one at a time, and leave a summary.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from dac.errors import DacError
from dac.evidence.folders import evidence_folder
from dac.evidence.library import Stamp, stamp
from dac.review import log_path
from dac.settings import PROJECT_FILE, Settings
from dac.verify.discovery import drafts_in
from dac.verify.plan import Request
from dac_server.desk.summary import WAITING, Summary, summarise
from dac_server.desk.versions import Versions
from dac_server.web import view
from dac_server.web.drafts import Drafts
from dac_server.web.watched import Watched

log = logging.getLogger("dac")

_HELD_SECONDS = 120  # After its last use.
_PRESENT_SECONDS = 30  # An open page asks more often than this.
_LISTING_SECONDS = 10


@dataclass(eq=False)
class Entry:
    request: Request
    versions: Versions | None = None  # None for a draft that was put in the folder by hand.
    summary: Summary = WAITING
    summarised: int | None = None  # The version of the state that it is of.
    stamps: dict[Path, Stamp] = field(default_factory=dict)  # As they were before the summary.
    used: float = float("-inf")
    visitors: dict[str, float] = field(default_factory=dict)

    @property
    def present(self) -> list[str]:
        since = time.monotonic() - _PRESENT_SECONDS
        return sorted(name for name, seen in self.visitors.items() if seen > since)

    def changed(self) -> bool:
        return any(stamp(path) != then for path, then in self.stamps.items())


class Board(Drafts):
    def __init__(self, folder: Path, settings: Settings) -> None:
        super().__init__(Request(folder, top=folder), settings)
        self.folder = folder
        self.entries: dict[str, Entry] = {}
        self.problems: list[str] = []  # With listing the folder.
        self.listing = asyncio.Lock()

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise DacError("There is no such draft on this desk.", "missing")
        return self.entries[name]

    async def draft(self, name: str) -> Watched:
        self.entry(name).used = time.monotonic()
        return self._open(name)

    def add(self, versions: Versions) -> str:
        name = view.name(versions.draft)
        self._close(name)
        self.entries[name] = _uploaded(versions)
        return name

    async def relist(self) -> None:
        async with self.listing:
            found, self.problems = await asyncio.to_thread(_list, self._request)
            for name in self.entries.keys() - found.keys():
                self._close(name)
            self.entries = {name: self.entries.get(name, new) for name, new in found.items()}

    async def summaries(self, names: list[str]) -> dict[str, tuple[Entry, Summary]]:
        """A draft whose files have changed is never shown as it was before."""
        entries = {name: self.entries[name] for name in names}
        changed = await asyncio.to_thread(lambda: [n for n, e in entries.items() if e.changed()])
        for name in changed:
            entries[name].summary, entries[name].summarised = WAITING, None
        for name in entries.keys() & self._watched.keys():
            if (draft := self._watched.get(name)) and not draft.planning:
                with suppress(TimeoutError):  # Another's long reading must not hold up this page.
                    await asyncio.wait_for(asyncio.shield(self._summarise(entries[name], draft)), 1)
        return {name: (entry, entry.summary) for name, entry in entries.items()}

    async def keep_up(self) -> None:
        due = time.monotonic() + _LISTING_SECONDS
        while True:
            try:
                if (start := time.monotonic()) > due:
                    await self.relist()
                    due = start + max(_LISTING_SECONDS, 50 * (time.monotonic() - start))
                await self._tidy()
            except Exception:  # One draft must not end this for all.
                log.exception("The desk's drafts could not be looked at.")
                due = time.monotonic() + _LISTING_SECONDS
                await asyncio.sleep(1)

    def held(self) -> list[Watched]:
        return list(self._watched.values())

    async def _tidy(self) -> None:
        def unused(name: str) -> bool:
            return name in self.entries and self.entries[name].used < start - _HELD_SECONDS

        start = time.monotonic()
        for name, draft in list(self._watched.items()):
            if unused(name) and not draft.task:
                await self._summarise(self.entries[name], draft)
                if unused(name) and not (draft.task or draft.turn.locked()):
                    self._close(name)
        running = [draft.task for name, draft in self._watched.items() if unused(name)]
        waiting = (n for n, e in self.entries.items() if e.summary is WAITING)
        if not running and (due := next((n for n in waiting if n not in self._watched), None)):
            running = [self._open(due).task]
        tasks = list(filter(None, running))
        await (asyncio.wait(tasks, timeout=1) if tasks else asyncio.sleep(1))

    async def _summarise(self, entry: Entry, draft: Watched) -> None:
        if entry.summarised == draft.state.version:
            return
        stamps = {} if entry.summarised is None else entry.stamps
        # Catching up may bring other sources, which then need a stamp too.
        while stamps != (now := {path: stamp(path) for path in _inputs(entry, draft)}):
            stamps = now
            await draft.catch_up()
        state = draft.state
        summary = await asyncio.to_thread(summarise, state)
        entry.summary, entry.summarised, entry.stamps = summary, state.version, stamps

    def _open(self, name: str) -> Watched:
        if name not in self._watched:
            # A page that was left open must not take a new count of versions for the old one.
            first = time.time_ns() // 1000
            self._watched[name] = Watched(self.entries[name].request, self.checker, first)
        return self._watched[name]

    def _close(self, name: str) -> None:
        if draft := self._watched.pop(name, None):
            draft.stop()
            draft.release()


def _uploaded(versions: Versions) -> Entry:
    return Entry(Request(versions.draft, top=versions.home), versions)


def _list(request: Request) -> tuple[dict[str, Entry], list[str]]:
    entries, problems, homes = [], [], set()
    for folder in sorted(request.path.iterdir()):
        try:
            if versions := Versions.of(folder):
                entries.append(_uploaded(versions))
                homes.add(folder.name)
        except (DacError, OSError) as error:
            problems.append(str(error))
            homes.add(folder.name)
    try:
        found, passed = drafts_in(request, homes)
        entries += map(Entry, found)
        problems += [f"{view.name(problem.path)}: {problem.message}" for problem in passed]
    except DacError as error:
        problems.append(str(error))
    return {view.name(entry.request.path): entry for entry in entries}, problems


def _inputs(entry: Entry, draft: Watched) -> set[Path]:
    """A file that is added changes its folder's stamp."""
    files, plan = [entry.request.path], draft.state.plan
    if plan is None:
        return {*files, files[0].with_name(PROJECT_FILE)}
    evidence = plan.evidence
    files += [file.path for file in plan.files]
    files += [*map(log_path, files), *plan.inputs, *evidence.sources, *evidence.bibliographies]
    files += [*evidence.named.values(), *(problem.path for problem in plan.problems)]
    files += [plan.project.root / PROJECT_FILE, evidence_folder(plan.path)]
    root = plan.project.root
    return {*files, *(up for file in files for up in file.parents if up.is_relative_to(root))}
