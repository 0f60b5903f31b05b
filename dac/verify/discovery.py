"""The drafts in a folder."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError
from dac.evidence import folders
from dac.findings import Problem
from dac.project import find_project, named, real
from dac.verify.plan import Request, cites_documents, survey


def drafts_in(
    request: Request, left_out: Container[str] = ()
) -> tuple[list[Request], list[Problem]]:
    """A request for each draft under `request.path`, and a warning for what is passed over.

    `left_out` names folders at the top that are not looked at.
    """
    project = find_project(
        named(request.path, request.flags, request.top), request.flags, request.editor, request.top
    )
    found: dict[Path, Request] = {}
    passed: dict[Path, Problem] = {}
    taken: set[Path] = set()  # Sources, and the parts of other drafts.
    cited: set[Path] = set()
    citing: set[Path] = set()
    for path in folders.walk(request.path):
        inner = path.relative_to(request.path).parts
        if inner and inner[0] in left_out:
            continue
        place = real(path)
        if project.excludes(place) or any(part.endswith(".evidence") for part in inner):
            continue
        if folders.is_unlistable(path):
            raise folders.unlistable(path)
        if path.suffix.lower() not in DRAFT_SUFFIXES or place in taken:
            continue
        try:
            project.confine(path)
        except DacError as error:
            passed[place] = Problem(error.code, f"Not checked: {error}", path, "warning")
            continue
        try:
            plan, files = survey(replace(request, path=path, named=False))
        except DacError:
            found[place] = replace(request, path=path)  # Checking it will say what is wrong.
            continue
        if files[0].path != place or plan.project.excludes(place):
            continue
        if cites_documents(plan.evidence, files):
            citing.add(place)
        has_evidence = plan.evidence.linked or plan.evidence.sources or plan.problems
        if request.arithmetic_only or place in citing or (plan.opted_in and has_evidence):
            found[place] = replace(request, path=path)
            taken.update(plan.evidence.shared, (file.path for file in files[1:]))
            cited.update(plan.evidence.sources)
        else:
            message = "Not checked, as it links no evidence."
            passed[place] = Problem("no-evidence", message, path, "warning")
    # Pages of a site link to one another, and each is still a draft if it cites for itself.
    taken.update(map(real, request.evidence), cited - citing)
    return (
        [candidate for place, candidate in found.items() if place not in taken],
        [problem for place, problem in passed.items() if place not in taken],
    )
