"""Sources that have been read, kept until their files change."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from pydantic import TypeAdapter, ValidationError

from dac.cache import Cache, code_digest, digest
from dac.errors import DacError
from dac.evidence import ocr, readers
from dac.evidence.index import Index
from dac.evidence.source import Content, Source
from dac.findings import Problem, Stats
from dac.text.files import SOURCE_LIMIT, decode_source, read_bytes
from dac.worker import Activity, Listener, Worker, WorkerError

T = TypeVar("T")
Stamp = tuple[int, ...] | None

_CONTENT = TypeAdapter(Content)
_READ_SECONDS = 600
_INDEXES = 4
_READERS = 4
_READING_CODE = ("text", "evidence/readers", "evidence/source.py")


def stamp(path: Path) -> Stamp:
    """Changes whenever the file is edited, replaced or deleted."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class OpenSources:
    """A draft's sources, ready to search, and what is wrong with those that are not."""

    index: Index
    sources: dict[Path, Source]
    problems: tuple[Problem, ...]

    @cached_property
    def hashes(self) -> dict[Path, str]:
        return {path: source.sha256 for path, source in self.sources.items()}

    @cached_property
    def identity(self) -> str:
        return digest([(str(path), sha256) for path, sha256 in self.hashes.items()])


class Library:
    def __init__(self, cache: Cache, stats: Stats, listener: Listener) -> None:
        self._cache = cache
        self._stats = stats
        self._listener = listener
        # Several, so that one draft's scan does not hold up another's page. Each starts on demand.
        self._workers = [Worker(idle_seconds=3) for _ in range(_READERS)]
        self._free = asyncio.LifoQueue[Worker]()
        for worker in self._workers:
            self._free.put_nowait(worker)
        # A source lives as long as an index holds it.
        self._sources: WeakValueDictionary[tuple[Path, Stamp], Source] = WeakValueDictionary()
        self._failures: dict[Path, tuple[Stamp, Problem]] = {}
        self._indexes: dict[tuple[Source, ...], Index] = {}
        self._readings: dict[str, asyncio.Task[str]] = {}
        self._turns: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()
        self._held: dict[tuple[Path, ...], OpenSources] | None = None

    def hold_still(self) -> None:
        """For one run over many drafts: those that share all their sources share a look at them."""
        self._held = {}

    async def open(self, paths: Sequence[Path]) -> OpenSources:
        if self._held is None:
            return await self._open(paths)
        if (key := tuple(paths)) not in self._held:
            self._held = {key: await self._open(paths)}
        return self._held[key]

    async def _open(self, paths: Sequence[Path]) -> OpenSources:
        sources, problems = {}, []
        for n, path in enumerate(paths):
            found = await self._source(path, n / len(paths))
            if isinstance(found, Problem):
                problems.append(found)
            else:
                sources[path] = found
                problems += _notes(found)
        key = tuple(sources.values())
        index = self._indexes.pop(key, None) or Index(key)
        self._indexes[key] = index
        while len(self._indexes) > _INDEXES:
            del self._indexes[next(iter(self._indexes))]
        return OpenSources(index, sources, tuple(problems))

    async def source(self, path: Path) -> Source:
        """One source, without indexing it."""
        found = await self._source(path, None)
        if isinstance(found, Problem):
            raise DacError(found.message, found.code)
        return found

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a function in the readers' process, where a crash on a bad file does no harm."""
        seconds = _READ_SECONDS + ocr.is_installed() * ocr.MOST_PAGES * ocr.SECONDS_A_PAGE
        worker = await self._free.get()
        try:
            return await worker.call(function, *arguments, timeout=seconds)
        finally:
            self._free.put_nowait(worker)

    def forget_failures(self) -> None:
        self._failures.clear()

    async def close(self) -> None:
        for reading in self._readings.values():
            reading.cancel()
        await asyncio.gather(*self._readings.values(), return_exceptions=True)
        self._readings.clear()
        for worker in self._workers:
            await worker.close()

    async def _source(self, path: Path, fraction: float | None) -> Source | Problem:
        # Drafts that share a source wait for one reading of it, and no others do.
        async with self._turns.setdefault(path, asyncio.Lock()):
            return await self._current(path, fraction)

    async def _current(self, path: Path, fraction: float | None) -> Source | Problem:
        now = stamp(path)
        if source := self._sources.get((path, now)):
            return source
        if (failure := self._failures.get(path)) and failure[0] == now:
            return failure[1]
        try:
            self._sources[path, now] = source = await self._read(path, fraction)
        except DacError as error:
            # A picture with no text in it hides nothing.
            problem = Problem(
                error.code, str(error), path, "warning" if error.code == "no-text" else "error"
            )
            self._failures[path] = (now, problem)
            return problem
        return source

    async def _read(self, path: Path, fraction: float | None) -> Source:
        data, sha256 = await asyncio.to_thread(_load, path)
        # The name is in the key because messages repeat it, and the suffix picks the reader.
        key = digest("source", code_digest(*_READING_CODE), path.name, sha256, ocr.is_installed())
        try:
            content = await asyncio.to_thread(_CONTENT.validate_json, self._cache.get(key) or "")
        except ValidationError:
            if key not in self._readings:
                self._listener(Activity(f"Reading {path.name}", fraction))
                self._readings[key] = reading = asyncio.create_task(self._keep(key, data, path))
                reading.add_done_callback(lambda done: done.cancelled() or done.exception())
            # Each keystroke cancels a check, and the next one takes over the reading under way.
            extracted = await asyncio.shield(self._readings[key])
            content = await asyncio.to_thread(_CONTENT.validate_json, extracted)
        if content.long:
            content.text = await asyncio.to_thread(decode_source, data, path.name)
        return Source(path, sha256, content)

    async def _keep(self, key: str, data: bytes, path: Path) -> str:
        self._stats.sources_read += 1
        try:
            extracted = await self.run(_extract, data, path)
        except WorkerError as error:
            message = f"{path.name} cannot be read: {error}. Save a new copy of it."
            raise DacError(message, "corrupt") from error
        finally:
            del self._readings[key]
        self._cache.set(key, extracted)
        return extracted


def _load(path: Path) -> tuple[bytes, str]:
    data = read_bytes(path, SOURCE_LIMIT)
    return data, hashlib.sha256(data).hexdigest()


def _extract(data: bytes, path: Path) -> str:
    content = readers.read(data, path)
    if content.long:  # It is the file's own text, which is quicker to decode again than to keep.
        content.text = ""
    return _CONTENT.dump_json(content, exclude_defaults=True).decode()


def _notes(source: Source) -> Iterable[Problem]:
    for code, message in source.content.errors:
        yield Problem(code, message, source.path)
    for message in source.content.warnings:
        yield Problem("partly-read", message, source.path, "warning")
