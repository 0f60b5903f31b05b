"""How a draft stands, in the few figures that the home page shows."""

from typing import Literal, NamedTuple

from dac.findings import Finding, Verdict
from dac.verify.outcome import PASSED, exit_code
from dac_server.web.watched import State


class Summary(NamedTuple):
    state: Literal["waiting", "checking", "incomplete", "open", "signed-off"]
    claims: int = 0
    done: int = 0  # Checked while it is being checked, and then signed off.
    errors: int = 0  # Confirmed, or contradicted and not signed off.
    problem: str = ""


WAITING = Summary("waiting")


def summarise(state: State) -> Summary:
    """Blocks, so it is called in a thread."""
    if state.error:
        return Summary("incomplete", problem=state.error)
    if not (state.plan and state.review):
        return Summary("checking")
    if state.report is None:
        findings = [state.review.apply(finding) for finding in state.findings]
        judged = sum(finding.kind == "claim" for finding in findings)
        return Summary("checking", len(state.plan.claims), judged, sum(map(_is_open, findings)))
    report = state.review.annotate(state.report)
    errors = sum(map(_is_open, report.findings)) + sum(item.confirmed for item in report.unjudged)
    counts = len(report.to_sign), sum(item.signed_off for item in report.to_sign), errors
    if not report.complete:
        causes = (problem.message for problem in report.problems if problem.severity == "error")
        return Summary("incomplete", *counts, next(causes, ""))
    signed = exit_code(report, "never", require_signoff=True) == PASSED
    return Summary("signed-off" if signed else "open", *counts)


def _is_open(finding: Finding) -> bool:
    return finding.confirmed or (finding.verdict is Verdict.CONTRADICTED and not finding.signed_off)
