"""A draft's text and the state of its files at one moment. Blocks, so it runs in a thread."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from dac.errors import DacError
from dac.evidence.folders import divide_pattern, is_other_draft
from dac.evidence.library import Stamp, stamp
from dac.findings import Problem, Span
from dac.project import real
from dac.review import log_path
from dac.verify.plan import Plan, Request, fingerprint, prepare, survey

Amiss = Callable[[Plan], tuple[Problem, ...]]


@dataclass(frozen=True, eq=False)
class Snapshot:
    request: Request
    plan: Plan | None  # None if the draft could not be planned. `problems` then says why.
    problems: tuple[Problem, ...]
    disk: object  # Differs from a later one if any file that matters has changed.
    amiss: Amiss | None = None
    logs: object = None  # The same, for the decisions.
    stamps: Mapping[Path, Stamp] = field(default_factory=dict)
    links: Mapping[Span, Path] = field(default_factory=dict)  # Those that lead somewhere.
    missed: tuple[Problem, ...] = ()  # Those of the problems that no report has.

    def again(self) -> "Snapshot":
        """Only as much as it takes to tell whether something has changed."""
        return take(self.request, amiss=self.amiss)

    def link_of(self, problem: Problem) -> tuple[Path, Span] | None:
        """The link that led to a problem, if it stands in a file that is checked."""
        if not self.plan:
            return None
        if problem.link:
            return problem.link if problem.link[0] in (f.path for f in self.plan.files) else None
        spans = (span for span, path in self.links.items() if problem.path.is_relative_to(path))
        return next(((self.plan.path, span) for span in spans), None)


def take(request: Request, claims: bool = False, amiss: Amiss | None = None) -> Snapshot:
    """`amiss` finds problems that no report has, such as evidence that was there before."""
    try:
        plan = planned(request, claims)
    except DacError as error:
        problem = Problem(error.code, str(error), request.path)
        return Snapshot(request, None, (problem,), str(error), amiss)
    stamps = {path: stamp(path) for path in plan.evidence.sources}
    missed = amiss(plan) if amiss else ()
    logs = [stamp(log_path(file.path)) for file in plan.files]
    # A Word file's comments and styles are not in its text, so the stamp counts too.
    own = (plan.file(plan.path).text, stamp(plan.path)) if request.text is None else None
    disk, problems = (fingerprint(plan), plan.inputs, own, missed), (*plan.problems, *missed)
    return Snapshot(request, plan, problems, disk, amiss, logs, stamps, _links(plan), missed)


def planned(request: Request, claims: bool = False) -> Plan:
    path, top = real(request.path), request.top
    if top and (
        not path.parent.is_relative_to(top)
        or any(part.startswith(".") for part in path.relative_to(top).parts)
    ):
        raise DacError(
            f"{request.path.name} is hidden or outside the folder that is served, so it is not "
            "checked. Open a draft that lies in that folder.",
            "outside-project",
        )
    plan = prepare(request) if claims else survey(request)[0]
    in_editor = request.text is not None
    if in_editor and _is_source(plan):
        return survey(replace(request, arithmetic_only=True))[0]
    return plan


def _is_source(plan: Plan) -> bool:
    """A source that is opened to be read is no draft, even if `match = "**/*.md"` takes it in."""
    path, project = plan.path, plan.project
    return any(part.endswith(".evidence") for part in path.relative_to(project.root).parts) or any(
        project.matches(path, [target])
        and not is_other_draft(path, project, divide_pattern(project.root, target)[0])
        for rule in project.rules
        for target in rule.evidence
    )


def _links(plan: Plan) -> dict[Span, Path]:
    links = {}
    for (file, link), path in plan.evidence.named.items():
        with suppress(DacError, OSError):
            if file == plan.path and (found := plan.project.confine(path)).exists():
                links[link.span] = found
    for (file, link), paths in plan.evidence.cited.items():
        if file == plan.path and isinstance(paths, tuple):
            links[link.span] = paths[0]
    return links
