"""The sources that a whole draft links: files, folders and patterns."""

# ruff: noqa: PTH112  # Unlike Path.is_dir, it does not raise on a name that is too long.

import os
from pathlib import Path

from dac.errors import DacError
from dac.evidence import copies, folders, ocr
from dac.evidence.own_reports import is_own_report
from dac.findings import Problem, Span
from dac.project import Project, real
from dac.settings import PROJECT_FILE
from dac.text.suffixes import PICTURES, SOURCE_SUFFIXES

MAX_SOURCES = 5000
_TYPESET = frozenset([".pdf", ".html", ".htm", ".docx", ".tex"])
Origin = tuple[Path, Span] | None  # Where a draft makes the link.


def refuse_too_many(count: int) -> None:
    if count > MAX_SOURCES:
        raise DacError(
            f"The draft links more than the limit of {MAX_SOURCES:,} sources. "
            f"Link a smaller folder, or add `exclude` to {PROJECT_FILE}.",
            "too-many-sources",
        )


class Pool:
    def __init__(self, project: Project, own: set[Path]) -> None:
        self.project = project
        self.own = own  # The files of the draft.
        self.sources: dict[Path, None] = {}
        self.unknown: dict[Path, None] = {}
        self.problems: list[Problem] = []
        self.linked = False
        self._stems = {path.with_suffix("") for path in own}
        self._walked: set[Path] = set()

    def link(self, base: Path, target: str, origin: Origin = None, trusted: bool = False) -> None:
        """Only what the user names in person is `trusted` to lie anywhere."""
        self.linked = True
        path = folders.join(base, target)
        try:
            if not os.path.lexists(path) and folders.is_pattern(target):
                fixed, pattern = folders.divide_pattern(base, target)
                start = self._confine(fixed, trusted)
                if not (found := folders.matching(start, pattern)):
                    raise DacError(f"No file matches {target}. Correct the pattern.", "missing")
                for item in found:
                    self._expand(item, start, origin, trusted)
            elif os.path.isdir(path):
                start = self._confine(path, trusted)
                self._expand(start, start, origin, trusted)
            elif not self.project.excludes(path):
                self.sources[self.existing(path, target, trusted)] = None
        except DacError as error:
            self.note(error, path, origin)

    def existing(self, path: Path, target: str, trusted: bool = False) -> Path:
        path = self._confine(path, trusted)
        if not os.path.lexists(path):
            message = f"{target} does not exist. Correct the link, or add the file."
            raise DacError(message, "missing")
        if path in self.own:
            raise DacError(f"{target} is the draft itself. Link its sources instead.", "own-source")
        return path

    def is_own(self, path: Path) -> bool:
        """The draft, or a typeset copy of it, would back its every word."""
        typeset = path.suffix.lower() in _TYPESET and path.with_suffix("") in self._stems
        return typeset or path in self.own

    def note(self, error: DacError, path: Path, origin: Origin) -> None:
        if error.code == "too-many-sources":
            raise error
        self.problems.append(Problem(error.code, str(error), path, link=origin))

    def passed_over(self) -> list[Problem]:
        names = [path.name for path in self.unknown]
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        message = f"Passed over, as dac does not read their kind: {', '.join(names[:5])}{more}."
        return [Problem("unknown-kind", message, p, "warning") for p in list(self.unknown)[:1]]

    def _confine(self, path: Path, trusted: bool) -> Path:
        return real(path) if trusted else self.project.confine(path)

    def _expand(self, item: Path, start: Path, origin: Origin, trusted: bool) -> None:
        # Only in a draft's own evidence folder is a picture likely to be one of a page.
        scan = item.suffix.lower() in PICTURES and start.suffix == ".evidence"
        if (
            self.project.excludes(item)
            or (folders.is_image(item) and not scan)
            or copies.is_record(item)
        ):
            return
        try:
            path = self._confine(item, trusted)
        except DacError as error:
            self.note(error, item, origin)
            return
        if os.path.isdir(path):
            if path not in self._walked:
                self._walked.add(path)
                for inner in folders.walk(path):
                    if folders.is_unlistable(inner):
                        self.note(folders.unlistable(inner), inner, origin)
                    else:
                        self._expand(inner, start, origin, trusted)
        elif scan and not ocr.is_installed():
            message = f"Passed over: {path.name} is a picture. {ocr.REMEDY}"
            self.problems.append(Problem(ocr.NEEDS_OCR, message, path, "warning"))
        elif path.suffix.lower() not in SOURCE_SUFFIXES and not scan:
            self.unknown[path] = None
        elif not (
            self.is_own(path)
            or is_own_report(path)
            or folders.is_other_draft(path, self.project, start)
        ):
            self.sources[path] = None
            refuse_too_many(len(self.sources))
