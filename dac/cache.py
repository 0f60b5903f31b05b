"""Answers kept by content. The cache is disposable: trouble with it never fails a check."""

import hashlib
import json
import logging
import shutil
import sqlite3
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from dac.errors import cause

log = logging.getLogger(__name__)
T = TypeVar("T")

SUBFOLDER = "answers-1"


class _SafeDisk(diskcache.JSONDisk):  # type: ignore[misc]
    """Plain JSONDisk would still unpickle a row that is marked as a pickle."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise ValueError("a pickled value")
        return super().fetch(mode, filename, value, read)

    def get(self, key: Any, raw: bool) -> Any:
        if not raw:
            raise ValueError("a pickled key")
        return super().get(key, raw)


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@cache
def code_digest(*parts: str) -> str:
    """Differs after any change to these files and folders of dac's source, or else to any."""
    places = [Path(__file__).parent / part for part in parts or [""]]
    files = sorted(file for p in places for file in (p.rglob("*.py") if p.is_dir() else [p]))
    return digest([hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def _inode(folder: Path) -> int | None:
    try:
        return Path(folder, diskcache.core.DBNAME).stat().st_ino
    except FileNotFoundError:
        return None


class Cache:
    """With no folder, or one that cannot be used, answers last as long as this object."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder / SUBFOLDER if folder else None
        self.trouble: str | None = None
        self._store: Any = None
        self._inode: int | None = None
        self._rebuilt = False
        self._memory: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        return self._use(lambda store: store.get(key))

    def set(self, key: str, value: Any) -> None:
        self._use(lambda store: store.__setitem__(key, value))

    def count(self) -> int:
        return self._use(len)

    def clear(self) -> None:
        self.close()
        if self.folder and self.folder.exists():
            shutil.rmtree(self.folder)

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None

    def _use(self, action: Callable[[Any], T]) -> T:
        while self.folder and not self.trouble:
            try:
                return action(self._open(self.folder))
            except (OSError, diskcache.Timeout) as error:
                self._give_up(error)
            except sqlite3.OperationalError as error:
                # SQLite's plain error is a missing table or column. The others are the disk's.
                damaged = error.sqlite_errorcode == sqlite3.SQLITE_ERROR
                (self._rebuild if damaged else self._give_up)(error)
            except (sqlite3.DatabaseError, zlib.error, ValueError, TypeError, KeyError) as error:
                self._rebuild(error)
        return action(self._memory)

    def _open(self, folder: Path) -> Any:
        # Another process may have cleared the cache, and what went into the old file would be lost.
        if self._store is None or self._inode != _inode(folder):
            self.close()
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = diskcache.Cache(folder, disk=_SafeDisk, timeout=10)
            self._inode = _inode(folder)
        return self._store

    def _rebuild(self, damage: Exception) -> None:
        if self._rebuilt:
            self._give_up(damage)
            return
        self._rebuilt = True
        log.warning("The cache was damaged (%s) and is being rebuilt.", cause(damage))
        try:
            self.clear()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.trouble = (
            f"The cache in {self.folder} cannot be used ({cause(error)}), so verdicts are not "
            "kept. Free some space, run `dac cache clear`, or set DAC_CACHE_DIR."
        )
