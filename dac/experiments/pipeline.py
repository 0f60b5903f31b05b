"""The product's own pipeline as a strategy: its report on a case, reduced to one answer."""

from dac.errors import DacError
from dac.experiments.cases import Case
from dac.experiments.product import check_case
from dac.experiments.runner import Outcome
from dac.findings import Report
from dac.verify.checker import Checker

NO_CLAIM = "no claim"


async def product(checker: Checker, case: Case) -> Outcome:
    return outcome_of(await check_case(checker, case.draft, case.sources, case.context))


def outcome_of(report: Report) -> Outcome:
    """Raises DacError if the check was incomplete."""
    for problem in report.problems:
        if problem.severity == "error" and problem.code != "no-claims":
            raise DacError(problem.message, problem.code)
    return Outcome(report.verdict.value if report.findings else NO_CLAIM)
