"""Whether a run passes."""

from dac.findings import Finding, Report, Verdict
from dac.settings import FailOn

PASSED, FAILED, INCOMPLETE = 0, 1, 2


def exit_code(report: Report, fail_on: FailOn, require_signoff: bool = False) -> int:
    if not report.complete:
        return INCOMPLETE
    if require_signoff and not all(finding.signed_off for finding in report.findings):
        return FAILED
    return FAILED if any(_fails(finding, fail_on) for finding in report.findings) else PASSED


def _fails(finding: Finding, fail_on: FailOn) -> bool:
    if fail_on == "never" or finding.signed_off:
        return False
    return finding.confirmed or finding.verdict.rank <= Verdict(fail_on).rank
