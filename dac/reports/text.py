"""The report for a terminal, laid out like a compiler's."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from dac.findings import Finding, Report, Span, Verdict
from dac.project import shown

_STYLES = {
    Verdict.CONTRADICTED: "bold red",
    Verdict.DOUBTFUL: "bold yellow",
    Verdict.UNCHECKED: "bold magenta",
    Verdict.UNSUPPORTED: "cyan",
    Verdict.SUPPORTED: "green",
}
_GUTTER = ("    │ ", "dim")


def printable(text: str) -> str:
    """At the same length, with nothing left that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def render(reports: Sequence[Report], width: int = 100) -> Text:
    lines: list[Text] = []
    for report in reports:
        for finding in report.findings:
            quiet = finding.verdict in (Verdict.SUPPORTED, Verdict.UNCHECKED) or finding.signed_off
            if finding.confirmed or not quiet:
                lines += [*_finding(finding, max(width - 8, 30)), Text()]
        for problem in report.problems:
            style = "bold red" if problem.severity == "error" else "bold yellow"
            head = (f"{printable(shown(problem.path))}: ", "bold"), (f"{problem.severity}: ", style)
            lines += [Text.assemble(*head, printable(problem.message)), Text()]
    return Text("\n").join([*lines, _summary(reports), Text()])


def _finding(finding: Finding, width: int) -> Iterator[Text]:
    style = _STYLES[finding.verdict]
    label = "arithmetic" if finding.kind == "arithmetic" else finding.verdict.value
    yield Text.assemble(
        (f"{printable(shown(finding.path))}:{finding.line}:{finding.column}: ", "bold"),
        (f"{label}: ", style),
        printable(" ".join(dict.fromkeys(fault.message for fault in finding.faults))),
    )
    spans = [
        fault.focus or fault.span for fault in finding.faults if fault.focus or fault is not finding
    ]
    yield from _sentence(
        finding.text, [s.shifted(-finding.span.start) for s in spans], width, style
    )
    if finding.verdict.flagged:
        for passage in dict.fromkeys(p for fault in finding.faults for p in fault.evidence):
            where = f"{shown(passage.path)}, {passage.place.locator}:"
            yield Text.assemble(("    = ", "dim"), printable(where))
            for line in textwrap.wrap(f"“{' '.join(printable(passage.quote).split())}”", width):
                yield Text(f"      {line}", "italic")
    for fix in (fault.fix for fault in finding.faults if fault.fix):
        old = fix.span.shifted(-finding.span.start).of(finding.text)
        yield Text.assemble(
            ("    = ", "dim"), ("fix: ", "bold green"), printable(f"{old} → {fix.text}")
        )
    if finding.confirmed and finding.decision:
        said = f"confirmed as an error by {finding.decision.reviewer}. {finding.decision.reason}"
        yield Text.assemble(("    = ", "dim"), printable(said.strip()))


def _sentence(text: str, spans: list[Span], width: int, style: str) -> Iterator[Text]:
    """The sentence, wrapped, with carets under the words at fault."""
    plain = printable(text)
    for row in re.finditer(rf"\S.{{0,{width - 1}}}(?= |$)|\S{{1,{width}}}", plain):
        line, carets = Text(row[0].rstrip()), ""
        for span in sorted(spans):
            start, end = max(span.start - row.start(), 0), min(span.end - row.start(), len(line))
            if start < end:
                line.stylize(style, start, end)
                carets = carets.ljust(cell_len(row[0][:start])) + "^" * cell_len(row[0][start:end])
        yield Text.assemble(_GUTTER, line)
        if carets:
            yield Text.assemble(_GUTTER, (carets, style))


def _summary(reports: Sequence[Report]) -> Text:
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter(finding.verdict for finding in findings)
    summary = Text(f"{_count(len(findings), 'claim')} in {_count(len(reports), 'draft')}", "")
    tallies = [Text(f"{counts[v]} {v}", _STYLES[v]) for v in Verdict if counts[v]]
    summary.append_text(Text(": ") + Text(", ").join(tallies) if tallies else Text())
    summary.append(".")
    if signed := sum(finding.signed_off for finding in findings):
        summary.append(f" {signed} signed off.")
    if not all(report.complete for report in reports):
        summary.append(" The check is incomplete.", "bold red")
    return summary


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
