"""Everything that a check needs to know before any source is read."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from dac.cache import Cache
from dac.drafts import unread
from dac.drafts.claims import Claim
from dac.drafts.draft import Draft, read_draft
from dac.drafts.includes import Parts, Reader, possible_mains, with_parts
from dac.errors import DacError
from dac.evidence.library import Stamp, stamp
from dac.evidence.links import Evidence, gather
from dac.evidence.pool import Listings
from dac.findings import Problem, Skipped, Span
from dac.project import Project, find_project, named, real
from dac.settings import Settings
from dac.text import sentences
from dac.text.formats import TEXT_FORMATS
from dac.verify.calculations import without_working

_GAPS = {"excluded": "cited source is excluded", "no-file": "citation has no file"}


@dataclass(frozen=True)
class Request:
    """What to check. Only `path` is needed."""

    path: Path
    text: str | None = None  # In place of the file. Its parts are checked only with `buffers`.
    evidence: Sequence[Path] = ()
    flags: Settings | None = None
    editor: Mapping[str, Any] | None = None
    named: bool = True  # Whether the user asked for this very file, which makes it a draft.
    arithmetic_only: bool = False
    top: Path | None = None  # Nothing outside this folder is read.
    buffers: Mapping[Path, str] | None = None  # The other files that an editor has open.
    main: Path | None = None  # A file known to take this one in, wherever it lies.
    listings: Listings | None = field(default=None, compare=False)  # Shared within one run.


@dataclass(frozen=True)
class Plan:
    path: Path
    project: Project
    files: tuple[Draft, ...]
    evidence: Evidence
    claims: tuple[Claim, ...] = ()  # Empty if only arithmetic is checked.
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[Problem, ...] = ()
    opted_in: bool = False
    part_of: Path | None = None  # The main file, if this is another one.
    inputs: Mapping[Path, str] = field(default_factory=dict)  # The draft's other files, as read.
    # For each part, the commands that lead to it, from the main file's on.
    entries: Mapping[Path, tuple[Span, ...]] = field(default_factory=dict)
    confined: bool = False  # Whether nothing outside the project may be read.

    @property
    def surroundings(self) -> Path:
        """Where the draft may have been moved from: the project, or else the working folder."""
        root, here = self.project.root, real(Path())
        bounded = self.confined or self.project.marked
        return root if bounded or not root.is_relative_to(here) or here == here.parent else here

    def position(self, path: Path, span: Span) -> tuple[Span, ...]:
        """Sorts the stretches of all its files into reading order."""
        return (*self.entries.get(path, ()), span)

    def file(self, path: Path) -> Draft:
        return next(file for file in self.files if file.path == path)


def survey(request: Request, typed: bool = False) -> tuple[Plan, list[Draft]]:
    """A plan without claims, and all the files of the draft. It is cheap unless `typed`
    citations are followed too."""
    path = named(request.path, request.flags, request.top)
    draft = read_draft(path, request.text)
    project, (files, problems, entries), texts = _whole(draft, request)
    part_of = None if files[0].path == path else files[0].path
    checked = files
    if part_of or (request.text is not None and request.buffers is None):
        checked, entries = [file for file in files if file.path == path], {}
    if part_of:
        problems = [problem for problem in problems if problem.link and problem.link[0] == path]
    evidence = Evidence()
    if not request.arithmetic_only:
        if typed:
            _divide(files, project.settings)
        evidence = gather(files, project, request.evidence, typed, request.listings)
    opted_in = not request.arithmetic_only and (
        request.named
        or evidence.linked
        or project.configured
        or cites_documents(evidence, files)
        or _tries_to_link(draft)
    )
    if opted_in:
        problems += [problem for file in checked for problem in file.problems]
        problems += _once(evidence.problems, {file.path for file in checked})
    elif not request.named:
        problems = []
    plan = Plan(path, project, tuple(checked), evidence, (), (), tuple(problems), opted_in)
    inputs = {other: text for other, text in texts.items() if other != path}
    return replace(
        plan, part_of=part_of, inputs=inputs, entries=entries, confined=bool(request.top)
    ), files


def _divide(files: Sequence[Draft], settings: Settings) -> None:
    """With the cache, so that a draft which is only opened again does not wait for spaCy."""
    folder = settings.cache_dir if settings.cache else None
    with closing(Cache(folder)) as cache, sentences.kept_in(cache):
        for file in files:
            _ = file.claims


def _whole(draft: Draft, request: Request) -> tuple[Project, Parts, dict[Path, str]]:
    """The document that a file is a part of, or else the main file of, and the texts behind it."""
    buffers = {**(request.buffers or {}), draft.path: draft.text}
    project = _project(draft.path.parent, request)
    for main in chain(possible_mains(draft, request.top), filter(None, [request.main])):
        read = Reader(buffers)
        try:
            home = _project(real(main).parent, request)
            home.confine(draft.path)
            parts = with_parts(read(home.confine(main)), home, read)
        except DacError:
            continue
        if any(part.path == draft.path for part in parts.files):
            return home, parts, read.texts
    read = Reader(buffers)
    return project, with_parts(draft, project, read), read.texts


def cites_documents(evidence: Evidence, files: Sequence[Draft]) -> bool:
    """Whether the links are citations. A page that just links to other pages cites nothing."""
    texts = {file.path: file.text for file in files}
    for (file, link), found in evidence.cited.items():
        if isinstance(found, Problem):  # A source that has gone must not end the checking.
            paths = [] if found.severity == "warning" or _is_web_page(found.path) else [found.path]
        elif link.kind in ("key", "author") or link.span.of(texts[file]).startswith(("[^", "^[")):
            return True
        else:
            paths = list(found)
        if any(TEXT_FORMATS.get(path.suffix.lower()) != "markdown" for path in paths):
            return True
    return False


def _is_web_page(path: Path) -> bool:
    """The pages of a site often link to what will be built from one another."""
    return path.suffix.lower() in (".html", ".htm")


def _tries_to_link(draft: Draft) -> bool:
    """Whether front matter that cannot be read seems to name evidence."""
    faults = (problem.link[1] for problem in draft.problems if problem.link)
    return any("evidence" in span.of(draft.text).lower() for span in faults)


def _once(problems: Sequence[Problem], checked: set[Path]) -> list[Problem]:
    """Each problem where it first arises, however often its file or key is cited."""
    first: dict[tuple[str, Path | None], Problem] = {}
    for problem in problems:
        if problem.code != "no-file":
            first.setdefault((problem.message, problem.path), problem)
        elif problem.path in checked:
            first.setdefault((problem.message, None), problem)
    return list(first.values())


def _project(folder: Path, request: Request) -> Project:
    project = find_project(folder, request.flags, request.editor, request.top)
    if request.top is None:
        return project
    return replace(project, settings=project.settings.model_copy(update={"evidence_folders": ()}))


def prepare(request: Request) -> Plan:
    """Read the draft and follow its links. Blocks, so servers call it in a thread."""
    plan = survey(request, typed=True)[0]
    if not plan.opted_in:
        return plan
    problems, name = list(plan.problems), plan.path.name
    sources = plan.evidence.sources
    if not sources and (request.named or plan.evidence.linked):
        message = (
            f"{name} has no evidence. Put its sources in a folder {plan.path.stem}.evidence "
            "beside it, name them under `evidence:` in its front matter, or pass --evidence."
        )
        if any(work.addresses for work in plan.evidence.works.values()):
            message += " `dac fetch` saves the web pages that it cites."
        problems.append(Problem("no-evidence", message, plan.path))
    if not sources and not plan.evidence.cited:
        return replace(plan, problems=tuple(problems))
    claims, skipped = [], [s for file in plan.files for s in (*file.skipped, *unread.rest(file))]
    written = [claim for file in plan.files for claim in file.claims]
    for claim in written:
        cited = list(filter(None, (plan.evidence.cited.get((claim.path, k)) for k in claim.links)))
        gaps = [c for c in cited if isinstance(c, Problem) and c.severity == "warning"]
        described = any((claim.path, link) in plan.evidence.works for link in claim.links)
        if gaps and len(gaps) == len(cited) and not (described and sources):
            skipped.append(Skipped(claim.path, claim.span, _GAPS[gaps[0].code]))
        elif not (stated := without_working(claim)):
            skipped.append(Skipped(claim.path, claim.span, "calculation"))
        elif sources or cited:  # A broken link leaves its sentence unchecked, and needs no model.
            claims.append(stated)
        else:
            skipped.append(Skipped(claim.path, claim.span, "no evidence"))
    worked = any(item.reason == "calculation" for item in skipped)
    if sources and not claims and not worked and request.text is None:
        message = f"No claim was found in {name}, so nothing was checked. Is it the right file?"
        if written:
            message = f"Nothing was checked, as no claim in {name} cites a file that is at hand."
        problems.append(Problem("no-claims", message, plan.path))
    skipped = [
        item
        for file in plan.files
        for item in unread.described(file, (s for s in skipped if s.path == file.path))
    ]
    return replace(plan, claims=tuple(claims), skipped=tuple(skipped), problems=tuple(problems))


def fingerprint(plan: Plan) -> tuple[object, ...]:
    """Differs between two surveys if anything but the draft's own text has changed on disk."""
    files = [*plan.evidence.sources, *plan.evidence.bibliographies]
    stamps: list[tuple[Path, Stamp]] = [(path, stamp(path)) for path in files]
    return plan.project, plan.opted_in, stamps, [p.message for p in plan.evidence.problems]
