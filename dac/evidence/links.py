"""From a draft's links to the files that they name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence import folders
from dac.evidence.citations import Citations
from dac.evidence.pool import Pool, refuse_too_many
from dac.findings import Problem
from dac.project import Project
from dac.text.prose import Link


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
    main = files[0].path
    pool = Pool(project, {file.path for file in files})
    named = {}
    for path in extra:
        pool.link(Path.cwd(), str(path), trusted=True)
    for rule in project.rules:
        for target in rule.evidence if project.matches(main, rule.match) else ():
            pool.link(project.root, target)
    for file in files:
        if folders.has_evidence_folder(file.path):
            pool.link(file.path.parent, folders.evidence_folder(file.path).name)
        for link in file.markup.evidence:
            pool.link(file.path.parent, link.target, (file.path, link.span))
            named[file.path, link] = folders.join(file.path.parent, link.target)
    evidence = Evidence(pool.sources, named=named, problems=pool.problems, linked=pool.linked)
    citations = Citations(pool, main)
    for file in files:
        for link in file.markup.bibliographies:
            # LaTeX runs in the main file's folder, whichever file the command stands in.
            path = folders.join(main.parent, link.target)
            try:
                named[file.path, link] = path = pool.existing(path, link.target)
                evidence.bibliographies.append(path)
                citations.add_bibliography(path)
            except DacError as error:
                pool.note(error, path, (file.path, link.span))
    for file in files:
        for link in file.citations:
            if found := _follow(citations, file.path, link, project):
                evidence.cited[file.path, link] = found
    broken = (found for found in evidence.cited.values() if isinstance(found, Problem))
    evidence.problems += [*(p for p in broken if p.code != "excluded"), *pool.passed_over()]
    refuse_too_many(len(evidence.sources))
    return evidence


def _follow(
    citations: Citations, file: Path, link: Link, project: Project
) -> tuple[Path, ...] | Problem:
    try:
        found = citations.files(file, link)
    except DacError as error:
        if error.code == "no-file":
            return Problem(error.code, str(error), file, "warning", (file, link.span))
        path = folders.join(file.parent, link.target)
        return Problem(error.code, str(error), path, link=(file, link.span))
    kept = tuple(path for path in found if not project.excludes(path))
    if found and not kept:
        message = f"{found[0].name} is left out by the `exclude` setting."
        return Problem("excluded", message, found[0], "warning")
    return kept
