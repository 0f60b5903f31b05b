"""Paths as they are on disk: where links lead, and how names are spelt."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path


def real(path: Path) -> Path:
    """Like `Path.resolve`, but a link that loops is left for the reader to report."""
    return Path(os.path.realpath(path))


def composed(name: object) -> str:
    """macOS stores an accent apart from its letter, and keyboards type the two as one."""
    return unicodedata.normalize("NFC", str(name))


def respelt(folder: Path, path: Path) -> Path:
    """`path` with its accents as the disk has them. It lists no folder outside `folder`."""
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = folder
    for part in path.relative_to(folder).parts:
        if not part.isascii() and not os.path.lexists(found / part):
            with suppress(OSError):
                names = (inner.name for inner in found.iterdir())
                part = next((name for name in names if composed(name) == composed(part)), part)
        found = real(found / part)
        if not found.is_relative_to(folder):
            break
    return found


def identity(path: Path) -> object:
    """The same for every name of a file, such as those that differ in case on a Mac."""
    with suppress(OSError, ValueError):
        if (status := path.stat()).st_ino:
            return status.st_dev, status.st_ino
    return path
