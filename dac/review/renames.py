"""Decisions that a draft left behind when it was renamed or moved."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError, cause
from dac.findings import Problem
from dac.project import real, shown
from dac.review import log
from dac.review.anchors import Anchors
from dac.review.records import Decided

_FOLDERS = 5000  # The most that are searched, outermost first.
_SHARE = 0.01  # Of the time, at most, goes on searching: an editor asks at every keystroke.
_searched: dict[Path, tuple[float, list[Path]]] = {}


def strays(draft: Draft, top: Path) -> dict[Path, bool]:
    """Former names of the draft: files under `top` that are gone, but whose logs fit it.

    Each comes with whether its log holds a confirmed error that is still in the draft.
    """
    logs = {*_logs(draft.path.parent, 1), *_logs_under(top)}
    owners = (path.with_name(path.name.removesuffix(log.SUFFIX)) for path in sorted(logs))
    gone = [owner for owner in owners if owner != draft.path and not os.path.lexists(owner)]
    own, found = log.read(log.log_path(draft.path)) if gone else log.Log(), {}
    for owner in gone:
        fitting = _fitting(log.read(log.log_path(owner)), draft)
        replaced = {id for decision in fitting for id in decision.replaces}
        # A log that was copied, and not moved, has left nothing behind.
        if missed := [d for d in fitting if d.id not in own.decisions]:
            found[owner] = any(d.action == "confirm" and d.id not in replaced for d in missed)
    return found


def left_behind(drafts: Iterable[Draft], top: Path) -> Iterator[Problem]:
    for draft in drafts:
        for old, confirmed in strays(draft, top).items():
            name = old.name if old.parent == draft.path.parent else shown(old)
            error = "One is a confirmed error. " * confirmed
            message = (
                f"{name}{log.SUFFIX} has decisions on this draft. {error}If {name} was renamed or "
                f"moved, run `dac review {shown(draft.path)} --reattach {shown(old)}`. "
                "If not, delete that log."
            )
            yield Problem("stray-log", message, draft.path, "error" if confirmed else "warning")


def _logs_under(top: Path) -> list[Path]:
    start = time.monotonic()
    if top not in _searched or start >= _searched[top][0]:
        spent, logs = time.thread_time(), list(_logs(top, _FOLDERS))
        _searched[top] = start + (time.thread_time() - spent) / _SHARE, logs
    return _searched[top][1]


def _logs(top: Path, folders: int) -> Iterator[Path]:
    waiting = deque([top])
    while waiting and (folders := folders - 1) >= 0:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name == "node_modules":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry.path))
                elif entry.name.endswith(log.SUFFIX) and entry.name != log.SUFFIX:
                    yield Path(entry.path)


def reattach(old: Path, draft: Draft) -> int:
    """Move the log of `old`, a former name, to the draft. Returns how many decisions fit it."""
    old = real(old.parent) / old.name.removesuffix(log.SUFFIX)
    path = log.log_path(old)
    if not os.path.lexists(path):
        raise DacError(f"{shown(path)} does not exist. Give the draft's former name.", "missing")
    if os.path.lexists(old):
        raise DacError(f"{shown(old)} still exists, so its decisions stay with it.")
    data = log.content(path)
    if not (count := len(_fitting(log.parse(data, path), draft))):
        raise DacError(f"No decision in {path.name} is on a sentence of {draft.path.name}.")
    # Byte for byte, so that lines which this release cannot read are kept too.
    log.append_lines(log.log_path(draft.path), data.rstrip(b"\r\n") + b"\n")
    try:
        path.unlink()
    except OSError as error:
        message = f"The decisions were copied, but {path.name} remains: {cause(error)}. Delete it."
        raise DacError(message) from error
    return count


def _fitting(old: log.Log, draft: Draft) -> list[Decided]:
    anchors = Anchors(draft)
    return [decision for decision in old.live if not anchors.find(decision.anchor).lapsed]
