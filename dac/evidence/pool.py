"""The sources that a whole draft links: files, folders and patterns."""

# ruff: noqa: PTH112, PTH114  # Unlike Path's methods, these do not raise on a name that is too long.

import os
from dataclasses import replace
from pathlib import Path

from dac.errors import DacError
from dac.evidence import copies, folders, ocr
from dac.evidence.own_reports import is_own_report
from dac.findings import Problem, Span
from dac.paths import identity, respelt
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


Listings = dict[object, "Pool"]  # What each link led to, for other drafts of the same run.


class Pool:
    def __init__(self, project: Project, own: set[Path], listings: Listings | None = None) -> None:
        self.project = project
        self.own = own  # The files of the draft.
        self.sources: dict[Path, None] = {}
        self.unknown: dict[Path, None] = {}
        self.problems: list[Problem] = []
        self.linked = False
        self._own = set(map(identity, own))
        self._suffixes = frozenset(path.suffix for path in own)
        self._listings = listings
        self._met: set[object] = set()  # The files that would have counted as the draft's own.
        self._walked: set[Path] = set()

    def link(self, base: Path, target: str, origin: Origin = None, trusted: bool = False) -> None:
        """Only what the user names in person is `trusted` to lie anywhere."""
        self.linked = True
        listed = self._listed(base, target, trusted)
        if listed is None or not listed._met.isdisjoint(self._own):
            self._link(base, target, origin, trusted)
            return
        self.sources.update(listed.sources)
        self.unknown.update(listed.unknown)
        self.problems += [replace(problem, link=origin) for problem in listed.problems]
        refuse_too_many(len(self.sources))

    def _listed(self, base: Path, target: str, trusted: bool) -> "Pool | None":
        """As a draft would find it that is not among the files itself."""
        if self._listings is None:
            return None
        key = self.project.root, base, target, trusted, self._suffixes
        if key not in self._listings:
            listed = Pool(self.project, set())
            listed._suffixes = self._suffixes
            listed._link(base, target, None, trusted)
            self._listings[key] = listed
        return self._listings[key]

    def _link(self, base: Path, target: str, origin: Origin, trusted: bool) -> None:
        path = folders.join(base, target)
        try:
            if folders.is_pattern(target) and not self._is_there(path, trusted):
                self._match(base, target, origin, trusted)
            elif self.project.excludes(path) and not self._is_there(path, trusted):
                return
            elif os.path.isdir(start := self._confine(path, trusted)):
                self._expand(start, start, origin, trusted)
            elif not self.project.excludes(path):
                self.sources[self.existing(path, target, trusted)] = None
        except DacError as error:
            self.note(error, path, origin)

    def _match(self, base: Path, target: str, origin: Origin, trusted: bool) -> None:
        found = []
        for choice in folders.choices(target):
            fixed, pattern = folders.divide_pattern(base, choice)
            start = self._confine(fixed, trusted)
            items = folders.matching(
                start, pattern, lambda path: self._is_there(path, trusted, True)
            )
            # A choice with no wildcard left in it names a file, or a folder, that may not be there.
            home = start if pattern or os.path.isdir(start) else start.parent
            found += [(item, home) for item in items if os.path.lexists(item)]
        if not found:
            raise DacError(f"No file matches {target}. Correct the pattern.", "missing")
        for item, start in sorted(found):
            self._expand(item, start, origin, trusted)

    def _is_there(self, path: Path, trusted: bool, met: bool = False) -> bool:
        try:
            return os.path.lexists(self._confine(path, trusted, met))
        except DacError:
            return False

    def existing(self, path: Path, target: str, trusted: bool = False) -> Path:
        path = self._confine(path, trusted)
        if not os.path.lexists(path):
            message = f"{target} does not exist. Correct the link, or add the file."
            raise DacError(message, "missing")
        if self._is_mine(path):
            raise DacError(f"{target} is the draft itself. Link its sources instead.", "own-source")
        return path

    def is_own(self, path: Path) -> bool:
        """The draft, or a typeset copy of it, would back its every word."""
        typeset = [path.with_suffix(s) for s in self._suffixes if path.suffix.lower() in _TYPESET]
        return any(map(self._is_mine, (path, *typeset)))

    def _is_mine(self, path: Path) -> bool:
        self._met.add(file := identity(path))
        return file in self._own

    def note(self, error: DacError, path: Path, origin: Origin) -> None:
        if error.code == "too-many-sources":
            raise error
        self.problems.append(Problem(error.code, str(error), path, link=origin))

    def passed_over(self) -> list[Problem]:
        names = [path.name for path in self.unknown]
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        message = f"Passed over, as dac does not read their kind: {', '.join(names[:5])}{more}."
        return [Problem("unknown-kind", message, p, "warning") for p in list(self.unknown)[:1]]

    def _confine(self, path: Path, trusted: bool, met: bool = False) -> Path:
        """Trust stops at a link in the project that was `met`, or that a shell may have met."""
        if not trusted:
            return self.project.confine(path)
        planted = os.path.islink(path) and real(path.parent).is_relative_to(self.project.root)
        if planted and (met or not os.path.isdir(path)):
            return self.project.confine(path)
        return respelt(Path(path.anchor), real(path))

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
            path = self._confine(item, trusted, met=True)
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
