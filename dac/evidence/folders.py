"""Which files in a folder or under a pattern are sources, and which are drafts."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from wcmatch import glob

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.project import GLOB, Project
from dac.text.plain import front_matter

_IMAGES = frozenset(".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .ico .eps .heic".split())
_LEFTOVERS = re.compile(
    r"^[.~]|~$|^(thumbs\.db|desktop\.ini|dac\.toml|node_modules|__pycache__|__MACOSX)$"
    r"|\.(review\.jsonl|checked\.docx|sarif|bib|aux|log|bbl|blg|tmp|swp)$",
    re.I,
)
_OWN_REPORT = re.compile(
    rb'\{\s*"format": 1,\s*"drafts"|.*<meta name="generator" content="dac"', re.S
)


def evidence_folder(draft: Path) -> Path:
    return draft.with_name(f"{draft.stem}.evidence")


def is_image(path: Path) -> bool:
    return path.suffix.lower() in _IMAGES


def is_pattern(target: str) -> bool:
    return glob.is_magic(target, flags=GLOB)


def fixed_part(base: Path, pattern: str) -> Path:
    """The folder that a pattern starts from."""
    for part in Path(pattern).parts:
        if is_pattern(part):
            break
        base /= part
    return Path(os.path.normpath(base))


def walk(folder: Path) -> Iterator[Path]:
    """The visible files. A folder that cannot be listed is given too, so that it gets reported."""
    seen = set()
    unlisted: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append, followlinks=True):
        if (place := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(place)
        if Path(parent) != folder and not Path(place).is_relative_to(os.path.realpath(folder)):
            folders.clear()
            yield Path(parent)  # A link that leads elsewhere: the caller says whether to follow.
            continue
        folders[:] = sorted(name for name in folders if not _LEFTOVERS.search(name))
        yield from (Path(parent, name) for name in sorted(names) if not _LEFTOVERS.search(name))
    yield from (Path(error.filename) for error in unlisted)


def matching(base: Path, pattern: str) -> Iterator[Path]:
    for name in sorted(glob.iglob(pattern, root_dir=base, flags=GLOB)):
        if not _LEFTOVERS.search(Path(name).name):
            yield base / name


def _head(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(8192)
    except OSError:
        pass  # Whoever reads it in earnest will say so.
    return b""


def is_own_report(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".html") and bool(_OWN_REPORT.match(_head(path)))


def is_other_draft(path: Path, project: Project, found_under: Path) -> bool:
    """Whether a file met in a linked folder is a draft in its own right."""
    if path.suffix.lower() not in DRAFT_SUFFIXES:
        return False
    if evidence_folder(path).is_dir():
        return True
    # `match = "**/*.md"` does not make drafts of the notes in sources/; the nearer pattern wins.
    for pattern in (pattern for rule in project.rules for pattern in rule.match):
        nearer = fixed_part(project.root, pattern).is_relative_to(found_under)
        if nearer and project.matches(path, [pattern]):
            return True
    head = _head(path).decode("utf-8-sig", "replace")
    if path.suffix.lower() == ".tex":
        return bool(re.search(r"(?im)^%+\s*evidence:", head))
    matter = front_matter(head)[0]
    return bool(matter and re.search(r"(?im)^evidence\s*:", matter.of(head)))
