"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from collections.abc import Iterable, Sequence

from dac.findings import Report
from dac.project import shown
from dac.reports.remarks import summary, worst_first
from dac.reports.text import one_line, printable


def render(reports: Sequence[Report], signoff: bool = False) -> str:
    """A step shows only its first ten of each level, so the worst come first."""
    lines = []
    for problem in (problem for report in reports for problem in report.problems):
        where: dict[str, object] = {"file": shown(problem.path)}
        lines.append(_command(problem.severity, where, problem.code, [problem.message]))
    for remark in worst_first(reports, signoff):
        item = remark.item
        where = {"file": shown(item.path)}
        if item.path.suffix.lower() != ".docx":
            last, column = remark.position(item.span.end)
            where |= {"line": item.line, "endLine": last}
            if last == item.line:  # GitHub takes columns on one line only.
                where |= {"col": item.column, "endColumn": column - 1}
        level = "notice" if remark.level == "note" else remark.level
        lines.append(_command(level, where, remark.rule, remark.lines()))
    # It may name files, and a runner takes "##[" for a command wherever it stands in a line.
    closing = one_line(summary(reports, signoff)).replace("##[", "## [")
    return "\n".join([*lines, closing, ""])


def _command(level: str, where: dict[str, object], title: str, lines: Iterable[str]) -> str:
    properties = ",".join(
        f"{name}={_escaped(printable(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in (where | {"title": f"dac {title}"}).items()
    )
    return f"::{level} {properties}::{'%0A'.join(_escaped(one_line(line)) for line in lines)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25")
