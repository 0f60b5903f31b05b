"""Which files in a folder or under a pattern are sources, and which are drafts."""

# ruff: noqa: PTH111, PTH112  # Unlike Path's methods, these do not raise on a name that is too long.

import os
import re
from collections.abc import Callable, Iterator
from itertools import filterfalse, takewhile
from pathlib import Path

import bracex
from wcmatch import glob

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError, cause
from dac.paths import composed
from dac.project import GLOB, Project, real
from dac.text.plain import front_matter

_IMAGES = frozenset(".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .ico .eps .heic".split())
_LEFTOVERS = re.compile(
    r"^\.|^~\$|~$|^(thumbs\.db|desktop\.ini|dac\.toml|node_modules|__pycache__|__MACOSX)$"
    r"|\.(review\.jsonl|checked\.docx|sarif|bib|aux|log|bbl|blg|tmp|swp)$",
    re.I,
)


def evidence_folder(draft: Path) -> Path:
    return draft.with_name(f"{draft.stem}.evidence")


def has_evidence_folder(draft: Path) -> bool:
    return os.path.isdir(evidence_folder(draft))


def is_image(path: Path) -> bool:
    return path.suffix.lower() in _IMAGES


def join(base: Path, target: str) -> Path:
    """A path as a writer may spell it, on any system."""
    target = re.sub(r"[\0\ud800-\udc7f\udd00-\udfff]", "", target.replace("\\", "/"))
    return Path(os.path.normpath(base / os.path.expanduser(target)))


def is_pattern(target: str) -> bool:
    return glob.is_magic(target.replace("\\", "/"), flags=GLOB)


def divide_pattern(base: Path, pattern: str) -> tuple[Path, str]:
    """The folder that a pattern starts from, and the rest of it."""
    parts = pattern.replace("\\", "/").split("/")
    fixed = list(takewhile(lambda part: not is_pattern(part), parts))
    return join(base, "".join(f"{part}/" for part in fixed)), "/".join(parts[len(fixed) :])


def choices(pattern: str) -> list[str]:
    """Each {a,b} spelt out, so that every one of them can be confined before it is listed."""
    try:
        return bracex.expand(pattern.replace("\\", "/"))
    except (bracex.ExpansionLimitException, RecursionError, ValueError) as error:
        raise _unusable(pattern, cause(error)) from error


def matching(folder: Path, pattern: str, may_list: Callable[[Path], bool]) -> list[Path]:
    """A folder on the way that may not be listed is given itself, for the caller to refuse."""
    found, refused = [folder], list[Path]()
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    if ".." in parts:
        raise _unusable(pattern, "it leads out of its folder")
    for part in parts:
        # Each folder once, or links that lead in a circle would multiply at every step.
        distinct = {real(path): path for path in reversed(found) if os.path.isdir(path)}
        opened = {path: may_list(path) for path in distinct.values()}
        refused += [path for path, allowed in opened.items() if not allowed]
        try:
            found = [inner for path in opened if opened[path] for inner in _named(path, part)]
        except (RecursionError, ValueError, re.error) as error:
            raise _unusable(pattern, cause(error)) from error
    if pattern.endswith("/"):
        found = list(filter(os.path.isdir, found))
    return sorted({*found, *refused})


def _named(folder: Path, part: str) -> list[Path]:
    if part == "**":  # It follows no link.
        names = glob.glob("**/", root_dir=folder, flags=GLOB)
        below = (folder / n for n in names if not any(map(_LEFTOVERS.search, Path(n).parts)))
        return [folder, *filterfalse(os.path.islink, below)]
    if is_unlistable(folder):
        return []
    fits = glob.compile(composed(part), flags=glob.GLOBSTAR).match
    return [p for p in folder.iterdir() if fits(composed(p.name)) and not _LEFTOVERS.search(p.name)]


def _unusable(pattern: str, fault: str) -> DacError:
    return DacError(
        f"The pattern {pattern[:100]} cannot be used: {fault}. Simplify it.", "bad-pattern"
    )


def walk(folder: Path) -> Iterator[Path]:
    """The visible files. The caller decides on folders that lie elsewhere or cannot be listed."""
    top = real(folder)
    waiting, seen = [folder], set()
    while waiting:
        parent = waiting.pop()
        if (place := real(parent)) in seen:
            continue
        seen.add(place)
        if not place.is_relative_to(top) or is_unlistable(parent):
            yield parent
            continue
        names = {path.name for path in parent.iterdir()}
        # A browser saves the scripts and frames of page.html in page_files.
        names -= {re.sub(r"\.html?$", "_files", n) for n in names if n.endswith((".html", ".htm"))}
        paths = [parent / name for name in sorted(names) if not _LEFTOVERS.search(name)]
        waiting += filter(os.path.isdir, reversed(paths))
        yield from filterfalse(os.path.isdir, paths)


def is_unlistable(path: Path) -> bool:
    return os.path.isdir(path) and not os.access(path, os.R_OK | os.X_OK)


def unlistable(folder: Path) -> DacError:
    message = f"The folder {folder.name} cannot be opened. Check its permissions."
    return DacError(message, "unreadable")


def _head(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(8192)
    except OSError:
        pass  # Whoever reads it in earnest will say so.
    return b""


def is_other_draft(path: Path, project: Project, found_under: Path) -> bool:
    """Whether a file met in a linked folder is a draft in its own right."""
    if path.suffix.lower() not in DRAFT_SUFFIXES:
        return False
    if has_evidence_folder(path):
        return True
    # `match = "**/*.md"` does not make drafts of the notes in sources/; the nearer pattern wins.
    for pattern in (pattern for rule in project.rules for pattern in rule.match):
        nearer = divide_pattern(project.root, pattern)[0].is_relative_to(found_under)
        if nearer and project.matches(path, [pattern]):
            return True
    head = _head(path).decode("utf-8-sig", "replace")
    if path.suffix.lower() == ".tex":
        return bool(re.search(r"(?im)^%+\s*evidence:", head))
    matter = front_matter(head)[0]
    return bool(matter and re.search(r"(?im)^evidence\s*:", matter.of(head)))
