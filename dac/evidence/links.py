"""From a draft's links to the files that they name."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence import bibliography, folders
from dac.findings import Problem, Span
from dac.project import Project, real
from dac.settings import PROJECT_FILE
from dac.text.links import SOURCE_SUFFIXES
from dac.text.prose import Link

MAX_SOURCES = 5000
Origin = tuple[Path, Span] | None


@dataclass
class Evidence:
    """A citation leads to its files or to a problem. One that leads to neither is just a link."""

    shared: dict[Path, None] = field(default_factory=dict)
    cited: dict[tuple[Path, Link], tuple[Path, ...] | Problem] = field(default_factory=dict)
    named: dict[tuple[Path, Link], Path] = field(default_factory=dict)  # Draft-wide links.
    problems: list[Problem] = field(default_factory=list)
    bibliographies: list[Path] = field(default_factory=list)
    linked: bool = False  # Whether any draft-wide evidence was named, found or not.

    @property
    def sources(self) -> list[Path]:
        cited = (p for paths in self.cited.values() if isinstance(paths, tuple) for p in paths)
        return list(dict.fromkeys([*self.shared, *cited]))


def gather(files: Sequence[Draft], project: Project, extra: Sequence[Path] = ()) -> Evidence:
    """The evidence for a draft. Its main file comes first, and `extra` may lie anywhere."""
    return _Gatherer(files, project).run(extra)


class _Gatherer:
    def __init__(self, files: Sequence[Draft], project: Project) -> None:
        self._files = files
        self._own = {real(file.path) for file in files}
        self._project = project
        self._evidence = Evidence()
        self._keys: dict[str, list[Path]] = {}
        self._names: dict[str, Path] = {}
        self._unknown: dict[Path, None] = {}
        self._walked: set[Path] = set()

    def run(self, extra: Sequence[Path]) -> Evidence:
        main = self._files[0].path
        for path in extra:
            self._link(Path.cwd(), str(path), None, trusted=True)
        for rule in self._project.rules:
            if self._project.matches(main, rule.match):
                for target in rule.evidence:
                    self._link(self._project.root, target, None)
        for file in self._files:
            if folders.evidence_folder(file.path).is_dir():
                self._link(file.path.parent, folders.evidence_folder(file.path).name, None)
            for link in file.markup.evidence:
                self._link(file.path.parent, link.target, (file.path, link.span))
                self._evidence.named[file.path, link] = _join(file.path.parent, link.target)
            for link in file.markup.bibliographies:
                self._bibliography(file, link)
        self._names = {path.name.lower(): path for path in self._evidence.shared}
        for file in self._files:
            for link in file.citations:
                self._citation(file, link)
        if self._unknown:
            names = [path.name for path in self._unknown]
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            message = f"Passed over, as dac does not read their kind: {', '.join(names[:5])}{more}."
            problem = Problem("unknown-kind", message, next(iter(self._unknown)), "warning")
            self._evidence.problems.append(problem)
        _refuse_too_many(len(self._evidence.sources))
        return self._evidence

    def _note(self, error: DacError, path: Path, origin: Origin) -> Problem:
        if error.code == "too-many-sources":
            raise error
        self._evidence.problems.append(
            problem := Problem(error.code, str(error), path, link=origin)
        )
        return problem

    def _confine(self, path: Path, trusted: bool = False) -> Path:
        return real(path) if trusted else self._project.confine(path)

    def _link(self, base: Path, target: str, origin: Origin, trusted: bool = False) -> None:
        self._evidence.linked = True
        path = _join(base, target)
        try:
            if not os.path.lexists(path) and folders.is_pattern(target):
                start = self._confine(folders.fixed_part(base, target), trusted)
                if not trusted and ".." in Path(target.partition("*")[2]).parts:
                    raise DacError(f"{target} may lead outside the project.", "outside-project")
                if not (found := list(folders.matching(base, target))):
                    raise DacError(f"No file matches {target}. Correct the pattern.", "missing")
            elif (start := self._confine(path, trusted)).is_dir():
                found = [start]
            elif self._project.excludes(start):
                return
            else:
                self._evidence.shared[self._existing(start, target)] = None
                return
            for item in found:
                self._expand(item, start, origin, trusted)
        except DacError as error:
            self._note(error, path, origin)

    def _existing(self, path: Path, target: str) -> Path:
        if not os.path.lexists(path):
            raise DacError(
                f"{target} does not exist. Correct the link, or add the file.", "missing"
            )
        if path in self._own:
            raise DacError(f"{target} is the draft itself. Link its sources instead.", "own-source")
        return path

    def _expand(self, item: Path, start: Path, origin: Origin, trusted: bool) -> None:
        if self._project.excludes(item) or folders.is_image(item):
            return
        try:
            path = self._confine(item, trusted)
        except DacError as error:
            self._note(error, item, origin)
            return
        if path.is_dir():
            if path not in self._walked:
                self._walked.add(path)
                for inner in folders.walk(path):
                    if inner == path:  # It cannot be listed; reading it will say so.
                        self._evidence.shared[path] = None
                    else:
                        self._expand(inner, start, origin, trusted)
        elif path.suffix.lower() not in SOURCE_SUFFIXES:
            self._unknown[path] = None
        elif not (
            path in self._own
            or folders.is_own_report(path)
            or folders.is_other_draft(path, self._project, start)
            or self._typeset(path)
        ):
            self._evidence.shared[path] = None
            _refuse_too_many(len(self._evidence.shared))

    def _typeset(self, path: Path) -> bool:
        """A draft's own PDF would back every word of it."""
        return any(path.with_suffix(own.suffix) == own for own in self._own)

    def _bibliography(self, file: Draft, link: Link) -> None:
        path = _join(
            (self._files[0] if file.path.suffix == ".tex" else file).path.parent, link.target
        )
        try:
            path = self._existing(self._confine(path), link.target)
            self._evidence.named[file.path, link] = path
            self._evidence.bibliographies.append(path)
            for key, names in bibliography.read(path).items():
                self._keys[key] = [_join(path.parent, name) for name in names]
        except DacError as error:
            self._note(error, path, (file.path, link.span))

    def _citation(self, file: Draft, link: Link) -> None:
        if link.kind == "web" or (link.kind == "author" and link.target.lower() not in self._keys):
            return
        origin = (file.path, link.span)
        try:
            found = (
                self._by_key(link) if link.kind in ("key", "author") else self._by_path(file, link)
            )
        except DacError as error:
            if error.code == "no-file":
                problem = Problem(error.code, str(error), file.path, "warning", origin)
                if all(other.message != problem.message for other in self._evidence.problems):
                    self._evidence.problems.append(problem)
            else:
                problem = self._note(error, _join(file.path.parent, link.target), origin)
            self._evidence.cited[file.path, link] = problem
            return
        if any(map(self._project.excludes, found)):
            message = f"{found[0].name} is left out by the `exclude` setting."
            self._evidence.cited[file.path, link] = Problem(
                "excluded", message, found[0], "warning"
            )
        elif found:
            self._evidence.cited[file.path, link] = found

    def _by_path(self, file: Draft, link: Link) -> tuple[Path, ...]:
        target = link.target
        if link.kind == "wiki" and Path(target).suffix.lower() not in SOURCE_SUFFIXES:
            target += ".md"
        suffix = Path(target).suffix.lower()
        if suffix not in SOURCE_SUFFIXES:
            path = _join(file.path.parent, target)
            if suffix and not folders.is_image(path) and os.path.lexists(path):
                self._unknown[path] = None
            return ()
        words = target.split(" ") if link.kind == "name" else [target]
        names = [" ".join(words[n:]).lstrip("([\"“'‘<") for n in range(len(words))]
        for name in names:
            for path in self._places(file, link, name):
                if os.path.lexists(path):
                    path = path if path in self._evidence.shared else self._confine(path)
                    other = folders.is_other_draft(path, self._project, path.parent)
                    listed = path in self._evidence.shared
                    return () if path in self._own or (other and not listed) else (path,)
        if link.kind == "wiki" and suffix == ".md":
            return ()  # In a wiki, a link to a note that is yet to be written is no mistake.
        return (self._existing(self._confine(_join(file.path.parent, names[-1])), names[-1]),)

    def _places(self, file: Draft, link: Link, name: str) -> Iterator[Path]:
        yield _join(file.path.parent, name)
        if file.path.suffix == ".tex" or link.kind != "path" or name.startswith("/"):
            yield _join(self._files[0].path.parent, name)
            yield _join(self._project.root, name.lstrip("/"))
        if link.kind != "path" and name.lower() in self._names:
            yield self._names[name.lower()]
        if link.kind == "wiki":  # Obsidian finds a file by its name alone.
            yield from (
                p for p in folders.walk(self._project.root) if p.name.lower() == name.lower()
            )

    def _by_key(self, link: Link) -> tuple[Path, ...]:
        key = link.target
        listed = self._keys.get(key.lower(), [])
        homes = [path.parent for path in (*self._evidence.bibliographies, self._files[0].path)]
        homes += self._project.settings.evidence_folders
        names = [path.name for path in listed] + [
            key + suffix for suffix in sorted(SOURCE_SUFFIXES)
        ]
        # A library's paths are often those of another machine, with the files copied in by name.
        guesses = [self._names[name.lower()] for name in names if name.lower() in self._names]
        guesses += [home / name for name in names for home in homes]
        refusal = ""
        for paths in (listed, guesses):
            found = []
            for path in filter(os.path.isfile, paths):
                try:
                    found.append(path if path in self._evidence.shared else self._confine(path))
                except DacError as error:
                    refusal = f" {error}"
            if found := [p for p in found if p not in self._own and not self._typeset(p)]:
                return tuple(dict.fromkeys(found))
        remedy = refusal or f" Add a `file` field to its entry, or a source named {key}.pdf."
        raise DacError(f"No file is at hand for the citation {key}.{remedy}", "no-file")


def _join(base: Path, target: str) -> Path:
    target = target.replace("\\", "/").replace("\0", "")
    return Path(os.path.normpath(base / os.path.expanduser(target)))  # noqa: PTH111


def _refuse_too_many(count: int) -> None:
    if count > MAX_SOURCES:
        raise DacError(
            f"The draft links more than the limit of {MAX_SOURCES:,} sources. "
            f"Link a smaller folder, or add `exclude` to {PROJECT_FILE}.",
            "too-many-sources",
        )
