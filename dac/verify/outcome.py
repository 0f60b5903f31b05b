"""Whether a run passes."""

from dac.findings import Finding, Report, Reviewed, Verdict
from dac.settings import FailOn

PASSED, FAILED, INCOMPLETE = 0, 1, 2


def exit_code(report: Report, fail_on: FailOn, require_signoff: bool = False) -> int:
    if not report.complete:
        return INCOMPLETE
    items = (*report.findings, *report.unjudged)
    if require_signoff:
        signed = all(item.signed_off for item in report.to_sign)
        return PASSED if signed and not any(item.confirmed for item in items) else FAILED
    return FAILED if any(_fails(item, fail_on) for item in items) else PASSED


def _fails(item: Reviewed, fail_on: FailOn) -> bool:
    if fail_on == "never" or item.signed_off:
        return False
    reaches = isinstance(item, Finding) and item.verdict.rank <= Verdict(fail_on).rank
    return item.confirmed or reaches
