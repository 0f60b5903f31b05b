"""`dac check`: from the paths given to their reports."""

import glob
import os
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from pathlib import Path

from dac.errors import DacError
from dac.evidence.pool import Listings
from dac.findings import Finding, Problem, Report
from dac.project import named, real
from dac.settings import Settings, load_settings
from dac.verify.checker import Checker, failed
from dac.verify.discovery import drafts_in
from dac.verify.outcome import INCOMPLETE, exit_code
from dac.verify.plan import Plan, Request, prepare
from dac_server.cli.progress import Bar
from dac_server.cli.shard import ALL, Shard


@dataclass
class Run:
    signoff: bool
    reports: list[Report] = field(default_factory=list)
    plans: dict[Path, Plan] = field(default_factory=dict)
    code: int = 0

    def fail(self, path: Path, error: DacError) -> None:
        self.reports.append(failed(path.absolute(), error))
        self.code = INCOMPLETE


def expanded(path: Path) -> list[Path]:
    """The shells of Windows leave a pattern such as *.md for the program to expand."""
    if os.name != "nt" or os.path.lexists(path := path.expanduser()):
        return [path]
    return sorted(map(Path, glob.glob(str(path), recursive=True))) or [path]  # noqa: PTH207


async def check_all(
    given: Sequence[Request], flags: Settings, require_signoff: bool, shard: Shard = ALL
) -> Run:
    run = Run(require_signoff)
    requests: dict[Path, Request] = {}
    passed_over: list[Problem] = []
    listings: Listings = {}
    for request in (replace(request, listings=listings) for request in given):
        try:
            named(request.path, request.flags)
            found, warnings = drafts_in(request) if request.path.is_dir() else ([request], [])
            if not found:
                message = f"No draft in {request.path} links any evidence. Name one, or link some."
                raise DacError(message, "no-drafts")
            requests |= {real(item.path): item for item in found if shard.has(item.path)}
            passed_over += [warning for warning in warnings if shard.has(warning.path)]
        except DacError as error:
            run.fail(request.path, error)
    with Bar() as bar:
        try:
            checker = Checker(load_settings(flags), bar.activity)
        except DacError as error:
            for path in requests:
                run.fail(path, error)
            return run
        checker.library.hold_still()
        async with aclosing(checker):
            for n, request in enumerate(requests.values(), 1):
                try:
                    run.plans[real(request.path)] = plan = prepare(request)
                    report = await _check(
                        checker, plan, bar, f", draft {n} of {len(requests)}" * (len(requests) > 1)
                    )
                except DacError as error:
                    run.fail(request.path, error)
                    continue
                run.reports.append(report)
                code = exit_code(report, plan.project.settings.fail_on, require_signoff)
                run.code = max(run.code, code)
    for last in run.reports[-1:]:  # A shard may be empty.
        run.reports[-1] = replace(last, problems=(*last.problems, *passed_over))
    return run


async def _check(checker: Checker, plan: Plan, bar: Bar, among: str) -> Report:
    done = 0
    async for result in checker.run(plan):
        if isinstance(result, Finding):
            done += result.kind == "claim"
            bar.count(f"Checking {plan.path.name}{among}", done, len(plan.claims))
        else:
            report = result
    return report
