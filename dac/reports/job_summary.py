"""The whole report for a GitHub job's summary, since a step shows only ten errors."""

from collections.abc import Sequence
from html import escape

from dac.findings import Report
from dac.project import shown
from dac.reports.remarks import summary, worst_first
from dac.reports.text import one_line

_LIMIT = 900_000  # Bytes. GitHub drops a summary of over 1 MiB.


def render(reports: Sequence[Report], signoff: bool = False) -> str:
    """One block of HTML with no blank line, inside which GitHub reads no Markdown."""
    problems = (problem for report in reports for problem in report.problems)
    entries: list[tuple[str, str, list[str]]]
    entries = [(p.severity, shown(p.path), [p.message]) for p in problems]
    for remark in worst_first(reports, signoff):
        item = remark.item
        line = "" if item.path.suffix.lower() == ".docx" else f":{item.line}"
        entries.append((remark.rule, shown(item.path) + line, [f"“{item.text}”", *remark.lines()]))
    rows, size = list[str](), 0
    for kind, where, lines in entries:
        said = "<br>".join(escape(one_line(line)) for line in lines)
        row = f"<tr><td>{kind}</td><td>{escape(one_line(where))}</td><td>{said}</td></tr>"
        if (size := size + len(row.encode()) + 1) > _LIMIT:
            rows.append(
                f"<tr><td colspan=3>{len(entries) - len(rows)} more are in the log.</td></tr>"
            )
            break
        rows.append(row)
    head = f"<p><b>dac</b>: {escape(one_line(summary(reports, signoff)))}</p>"
    return "\n".join(["", head, *(["<table>", *rows, "</table>"] if rows else []), ""])
