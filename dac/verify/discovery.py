"""The drafts in a folder."""

from dataclasses import replace

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError
from dac.evidence import folders
from dac.findings import Problem
from dac.project import find_project, real
from dac.verify.plan import Request, survey


def drafts_in(request: Request) -> tuple[list[Request], list[Problem]]:
    """A request for each draft under `request.path`, and a warning for what has no evidence."""
    project = find_project(real(request.path), request.flags, request.editor)
    found, bare, taken = [], [], set()
    for path in folders.walk(request.path):
        if path.suffix.lower() not in DRAFT_SUFFIXES or project.excludes(real(path)):
            continue
        if any(part.endswith(".evidence") for part in path.relative_to(request.path).parts):
            continue
        candidate = replace(request, path=path)
        try:
            project.confine(path)
            plan, files = survey(candidate)
        except DacError:
            if real(path).is_relative_to(project.root):
                found.append(candidate)  # Checking it will say what is wrong.
            continue
        if files[0].path != plan.path:
            taken.add(plan.path)  # A part of another draft.
        taken.update(plan.evidence.sources)
        if (
            request.arithmetic_only
            or plan.evidence.linked
            or plan.evidence.sources
            or plan.problems
        ):
            found.append(candidate)
        else:
            bare.append(path)
    taken.update(real(path) for path in request.evidence)
    message = "Not checked, as it links no evidence."
    return (
        [candidate for candidate in found if real(candidate.path) not in taken],
        [Problem("no-evidence", message, p, "warning") for p in bare if real(p) not in taken],
    )
