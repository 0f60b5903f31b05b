"""From a draft's links to the files that they name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dac.drafts import addresses
from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence import copies, folders
from dac.evidence.citations import Citations
from dac.evidence.pool import Listings, Pool, refuse_too_many
from dac.evidence.works import Work, Works
from dac.findings import Problem
from dac.project import Project, real
from dac.text.prose import Link

Found = tuple[Path, ...] | Problem


@dataclass
class Evidence:
    """A citation leads to its files or to a problem. One that leads to neither is just a link.

    `works` describes the citations that name none of the writer's own files. The source that each
    means is settled once the sources are read.
    """

    shared: dict[Path, None] = field(default_factory=dict)
    cited: dict[tuple[Path, Link], Found] = field(default_factory=dict)
    works: dict[tuple[Path, Link], Work] = field(default_factory=dict)
    named: dict[tuple[Path, Link], Path] = field(default_factory=dict)  # Draft-wide links.
    problems: list[Problem] = field(default_factory=list)
    bibliographies: list[Path] = field(default_factory=list)
    linked: bool = False  # Whether any draft-wide evidence was named, found or not.

    @property
    def sources(self) -> list[Path]:
        cited = (p for paths in self.cited.values() if isinstance(paths, tuple) for p in paths)
        return list(self.shared | dict.fromkeys(cited))


def gather(
    files: Sequence[Draft],
    project: Project,
    extra: Sequence[Path] = (),
    typed: bool = True,
    listings: Listings | None = None,
) -> Evidence:
    """The evidence for a draft. Its main file comes first, and `extra` may lie anywhere.

    To find `typed` citations, the draft must be divided into sentences. They add a source only
    through a bibliography, so without one, a caller that wants just the sources can spare that.
    """
    main = files[0].path
    pool = Pool(project, {file.path for file in files}, listings)
    named = _link_shared(pool, files, extra)
    evidence = Evidence(pool.sources, named=named, problems=pool.problems, linked=pool.linked)
    citations, works = Citations(pool, main), Works(files)
    for file in files:
        for link in file.markup.bibliographies:
            # LaTeX runs in the main file's folder, whichever file the command stands in.
            path = folders.join(main.parent, link.target)
            try:
                named[file.path, link] = path = pool.existing(path, link.target)
                evidence.bibliographies.append(path)
                citations.add_bibliography(path)
                works.add_bibliography(path)
            except DacError as error:
                pool.note(error, path, (file.path, link.span))
    for file in files:
        for link in file.citations:
            if found := _follow(citations, file.path, link, project):
                evidence.cited[file.path, link] = found
    saved = _saved(pool, copies.folder(main))
    for file in files:
        links = [*file.citations]
        if typed or evidence.bibliographies:
            links += [link for claim in file.claims for link in claim.links]
        for link in dict.fromkeys(links):
            if link.kind not in ("path", "name", "wiki") and citations.is_citation(link):
                _describe(evidence, citations, saved, (file.path, link), works.of(link), project)
    broken = (found for found in evidence.cited.values() if isinstance(found, Problem))
    evidence.problems += [*(p for p in broken if p.code != "excluded"), *pool.passed_over()]
    refuse_too_many(len(evidence.sources))
    return evidence


def _link_shared(
    pool: Pool, files: Sequence[Draft], extra: Sequence[Path]
) -> dict[tuple[Path, Link], Path]:
    """Add the draft-wide evidence to the pool, and return where its links lead."""
    project, main = pool.project, files[0].path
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
    return named


def _saved(pool: Pool, home: Path) -> dict[str, Path]:
    """The fetched copies that are among the sources, by the keys of their addresses."""
    try:
        recorded = copies.read(pool.project.confine(home)) if os.path.lexists(home) else {}
    except DacError as error:
        pool.note(error, home / copies.RECORD, None)
        return {}
    paths = {key: real(home / copy.file) for key, copy in recorded.items()}
    return {key: path for key, path in paths.items() if path in pool.sources}


def _describe(
    evidence: Evidence,
    citations: Citations,
    saved: dict[str, Path],
    at: tuple[Path, Link],
    work: Work,
    project: Project,
) -> None:
    """Follow a citation through the reference list, a bibliography or an address."""
    found = evidence.cited.get(at) or next(filter(None, map(evidence.cited.get, work.links)), None)
    if not found and work.key:
        found = _follow(citations, at[0], replace(at[1], kind="key", target=work.key), project)
    if isinstance(found, Problem) and found.code == "no-file":
        # An entry that names no file is no mistake, if there are sources that it may describe.
        if work.text and evidence.shared and not citations.names_file(work.key):
            found = None
    elif found:
        evidence.cited[at] = found
        return
    evidence.works[at] = work
    keys = map(addresses.key, work.addresses)
    evidence.cited.pop(at, None)
    if found := tuple(dict.fromkeys(saved[key] for key in keys if key in saved)) or found:
        evidence.cited[at] = found


def _follow(citations: Citations, file: Path, link: Link, project: Project) -> Found:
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
