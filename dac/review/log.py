"""The decision log on disk. Its meaning is the set of its lines, whatever their order."""

import json
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Literal

from filelock import lock_descriptor
from pydantic import ValidationError

from dac.errors import DacError, cause
from dac.findings import Problem
from dac.review.records import FORMAT, RECORD, Decided, Record, Snapshot, Undone, line
from dac.text.files import SOURCE_LIMIT, refuse_past

SUFFIX = ".review.jsonl"

_CONFLICT = re.compile(rb"<{7}|={7}|>{7}|\|{7}")
# A link could lead a write out of the project, and opening a pipe might never end.
_GUARDS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_RESTORE = "Restore what was there from version control, or delete it."
_FAULTS: dict[str, tuple[str, Literal["error", "warning"], str]] = {
    "damaged": (
        "damaged-log",
        "warning",
        "{name} is damaged at {lines}. Decisions on other lines hold. " + _RESTORE,
    ),
    "lost": (
        "damaged-log",
        "error",
        "{name} is damaged at {lines}, where a reviewer confirmed an error. " + _RESTORE,
    ),
    "conflict": (
        "damaged-log",
        "warning",
        "{name} has merge conflict markers at {lines}. Both sides hold. "
        f"Delete the markers, and add `*{SUFFIX} merge=union` to .gitattributes.",
    ),
    "encoding": (
        "unreadable-log",
        "error",
        "{name} is not UTF-8, so its decisions cannot all be read. Save it as UTF-8.",
    ),
    "newer": ("newer-log", "error", "A newer release of dac wrote {lines} of {name}. Upgrade dac."),
}


def log_path(draft: Path) -> Path:
    return draft.with_name(draft.name + SUFFIX)


@dataclass
class Log:
    decisions: dict[str, Decided] = field(default_factory=dict)
    undone: dict[str, Undone] = field(default_factory=dict)  # By the decision's id.
    snapshots: dict[str, dict[str, str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    size: int = field(default=0, compare=False)  # Of the file as it was read.

    def add(self, record: Record) -> None:
        if isinstance(record, Undone):
            for id in record.undoes:
                self.undone[id] = min(record, self.undone.get(id, record), key=_age)
        elif isinstance(record, Snapshot):
            self.snapshots[record.id] = record.sources
        elif (other := self.decisions.get(record.id)) is None or line(record) < line(other):
            self.decisions[record.id] = record

    @property
    def live(self) -> list[Decided]:
        """Those not undone, oldest first."""
        return [decision for decision in self.told if decision.id not in self.undone]

    @property
    def told(self) -> list[Decided]:
        """Those that a history shows: all but the ones that their own makers took back."""
        kept = (
            d
            for d in self.decisions.values()
            if d.id not in self.undone or self.undone[d.id].reviewer != d.reviewer
        )
        return sorted(kept, key=lambda d: (d.time, len(d.replaces), d.id))


class Overtaken(Exception):
    """Another writer has added to the log since it was read."""


def _age(record: Undone) -> tuple[datetime, str]:
    return record.time, record.id


def read(path: Path) -> Log:
    """Never raises: what cannot be read is among the log's problems."""
    if not os.path.lexists(path):
        return Log()
    try:
        return parse(content(path), path)
    except DacError as error:
        return Log(problems=[Problem("unreadable-log", str(error), path)])


def content(path: Path) -> bytes:
    try:
        with _locked(path, os.O_RDONLY) as file:
            refuse_past(SOURCE_LIMIT, os.fstat(file.fileno()).st_size, path.name)
            return file.read()
    except OSError as error:
        message = f"{path.name} cannot be read: {cause(error)}. Check the file and its permissions."
        raise DacError(message, "unreadable-log") from error


def parse(data: bytes, path: Path) -> Log:
    log, faults = Log(size=len(data)), defaultdict[str, list[int]](list)
    for number, row in enumerate(data.splitlines(), 1):
        if not (row := row.removeprefix(b"\xef\xbb\xbf").strip()):
            continue
        try:
            log.add(RECORD.validate_json(row))
        except ValidationError as error:
            faults[_fault(row, error)].append(number)
    for fault in ["encoding"] if "encoding" in faults else faults:
        code, severity, message = _FAULTS[fault]
        said = message.format(name=path.name, lines=_lines(faults[fault]))
        log.problems.append(Problem(code, said, path, severity))
    return log


def _fault(row: bytes, error: ValidationError) -> str:
    """A line that stops short was never acknowledged, so no decision is lost with it."""
    if _CONFLICT.match(row):
        return "conflict"
    if b"\0" in row and b'"action"' not in row and b'"action"' in row.replace(b"\0", b""):
        return "encoding"  # UTF-16 or UTF-32.
    if row.endswith(b"}") and row.decode(errors="ignore").encode() != row:
        return "encoding"
    if _is_newer(row):
        return "newer"
    short = "EOF while parsing" in error.errors()[0]["msg"]
    return "lost" if b'"confirm"' in row and not short else "damaged"


def append(path: Path, records: Sequence[Record], size: int | None = None) -> int:
    return append_lines(path, b"".join(map(line, records)), size)


def append_lines(path: Path, data: bytes, expected: int | None = None) -> int:
    """On return the lines are on the disk, and it gives the new size. On failure nothing changed.

    Raises `Overtaken` if the log is not of the `expected` size.
    """
    try:
        with _locked(path, os.O_RDWR | os.O_APPEND | os.O_CREAT) as file:
            size = file.seek(0, os.SEEK_END)
            if expected not in (None, size):
                raise Overtaken
            file.seek(max(size - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # A writer was killed in mid-line.
                data = b"\n" + data
            end = size + len(data)
            try:
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
        if not size:
            _sync_folder(path.parent)
    except OSError as error:
        raise DacError(
            f"The decision was not recorded, as {path.name} cannot be written: {cause(error)}. "
            "Check the disk's free space and the folder's permissions, and try again.",
            "unwritable-log",
        ) from error
    return end


@contextmanager
def _locked(path: Path, flags: int) -> Iterator[BinaryIO]:
    unusual = DacError(f"{path.name} is a link or a special file. Replace it with the log itself.")
    if path.is_symlink():
        raise unusual
    with os.fdopen(os.open(path, flags | _GUARDS, 0o666), "r+b" if flags else "rb", 0) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise unusual
        with suppress(OSError):  # Some network shares have no locks; appending still works.
            lock_descriptor(file.fileno())
        yield file


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and does not need to.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _is_newer(row: bytes) -> bool:
    try:
        return bool(json.loads(row)["format"] > FORMAT)
    except (ValueError, TypeError, KeyError, RecursionError):
        return False


def _lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5} more" if len(numbers) > 5 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
