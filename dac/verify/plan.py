"""Everything that a check needs to know before any source is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dac.drafts.claims import Claim
from dac.drafts.draft import Draft, read_draft
from dac.drafts.includes import possible_mains, with_parts
from dac.errors import DacError
from dac.evidence.library import Stamp, stamp
from dac.evidence.links import Evidence, gather
from dac.findings import Problem, Skipped
from dac.project import Project, find_project, real
from dac.settings import Settings


@dataclass(frozen=True)
class Request:
    """What to check. Only `path` is needed."""

    path: Path
    text: str | None = None  # An editor's buffer. Then only this one file is checked.
    evidence: Sequence[Path] = ()
    flags: Settings | None = None
    editor: Mapping[str, Any] | None = None
    named: bool = True  # Whether the user asked for this very file, which makes it a draft.
    arithmetic_only: bool = False
    top: Path | None = None  # Nothing outside this folder is read.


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

    def file(self, path: Path) -> Draft:
        return next(file for file in self.files if file.path == path)


def survey(request: Request) -> tuple[Plan, list[Draft]]:
    """A plan without claims, which is cheap, and all the files of the draft."""
    path = real(request.path)
    draft = read_draft(path, request.text)
    project = _project(path.parent, request)
    files, problems = [draft], list[Problem]()
    for main in possible_mains(draft, request.top):
        try:
            home = _project(real(main).parent, request)
            home.confine(path)
            parts = with_parts(read_draft(home.confine(main)), home, draft)[0]
        except DacError:
            continue
        if draft in parts:
            project, files, checked = home, parts, [draft]
            break
    else:
        files, problems = with_parts(draft, project)
        checked = files if request.text is None else [draft]
    evidence = Evidence() if request.arithmetic_only else gather(files, project, request.evidence)
    paths = {file.path for file in checked}
    problems += [problem for file in checked for problem in file.problems]
    opted_in = not request.arithmetic_only and (
        request.named
        or evidence.linked
        or project.configured
        or any(
            "evidence" in problem.link[1].of(draft.text)
            for problem in draft.problems
            if problem.link
        )
    )
    problems += [
        p for p in evidence.problems if p.link is None or p.link[0] in paths or p.code != "no-file"
    ]
    plan = Plan(path, project, tuple(checked), evidence, opted_in=opted_in)
    return replace(plan, problems=tuple(problems) if opted_in else ()), files


def _project(folder: Path, request: Request) -> Project:
    project = find_project(folder, request.flags, request.editor, request.top)
    if request.top is None:
        return project
    return replace(project, settings=project.settings.model_copy(update={"evidence_folders": ()}))


def prepare(request: Request) -> Plan:
    """Read the draft and follow its links. Blocks, so servers call it in a thread."""
    plan = survey(request)[0]
    if not plan.opted_in:
        return plan
    problems, name = list(plan.problems), plan.path.name
    if not plan.evidence.sources:
        if request.named or plan.evidence.linked:
            message = (
                f"{name} has no evidence. Put its sources in a folder {plan.path.stem}.evidence "
                "beside it, name them under `evidence:` in its front matter, or pass --evidence."
            )
            problems.append(Problem("no-evidence", message, plan.path))
        return replace(plan, problems=tuple(problems))
    claims, skipped = [], [item for file in plan.files for item in file.skipped]
    for claim in (claim for file in plan.files for claim in file.claims):
        cited = [plan.evidence.cited.get((claim.path, link)) for link in claim.links]
        gaps = [c for c in cited if isinstance(c, Problem) and c.severity == "warning"]
        if gaps and len(gaps) == sum(c is not None for c in cited):
            reason = (
                "cited source is excluded" if gaps[0].code == "excluded" else "citation has no file"
            )
            skipped.append(Skipped(claim.path, claim.span, reason))
        else:
            claims.append(claim)
    if not claims and request.text is None:
        message = f"No claim was found in {name}, so nothing was checked. Is it the right file?"
        problems.append(Problem("no-claims", message, plan.path))
    return replace(plan, claims=tuple(claims), skipped=tuple(skipped), problems=tuple(problems))


def fingerprint(plan: Plan) -> tuple[object, ...]:
    """Differs between two surveys if anything but the draft's own text has changed on disk."""
    files = [*plan.evidence.sources, *plan.evidence.bibliographies]
    stamps: list[tuple[Path, Stamp]] = [(path, stamp(path)) for path in files]
    return plan.project, plan.opted_in, stamps, [p.message for p in plan.evidence.problems]
