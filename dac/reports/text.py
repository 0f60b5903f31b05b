"""The report for a terminal, laid out like a compiler's."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from dac.findings import Finding, Passage, Report, Span
from dac.project import shown
from dac.reports.remarks import (
    INCOMPLETE,
    UNCHECKED_FIGURES,
    Remark,
    open_remarks,
    remarks,
    summary,
    told,
)

_LEVELS = {"error": "bold red", "warning": "bold yellow", "note": "cyan"}
_TALLIES = {
    r"\d+ contradicted|\d+ errors? confirmed": "bold red",
    r"\d+ doubtful": "bold yellow",
    r"\d+ unchecked": "bold magenta",
    r"\d+ unsupported": "cyan",
    r"\d+ supported": "green",
    UNCHECKED_FIGURES: "bold yellow",
    INCOMPLETE: "bold red",
}
_GUTTER = ("    │ ", "dim")
_NOTE = ("    = ", "dim")


def printable(text: str) -> str:
    """At the same length, with nothing left that a terminal would obey or XML refuse."""
    controls = r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
    return re.sub(r"[\ud800-\udfff]", "\ufffd", re.sub(controls, " ", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def render(
    reports: Sequence[Report], signoff: bool = False, width: int = 100, explain: bool = False
) -> Text:
    lines: list[Text] = []
    for report in reports:
        for remark in (remarks if explain else open_remarks)(report, signoff):
            lines += _remark(remark, max(width - 8, 30))
            lines += [*(_explanation(remark, max(width - 8, 30)) if explain else ()), Text()]
        for problem in report.problems:
            path = (f"{printable(shown(problem.path))}: ", "bold")
            severity = (f"{problem.severity}: ", _LEVELS[problem.severity])
            lines += [Text.assemble(path, severity, printable(problem.message)), Text()]
    last = Text(printable(summary(reports, signoff)))
    for pattern, style in _TALLIES.items():
        last.highlight_regex(pattern, style)
    return Text("\n").join([*lines, last, Text()])


def _remark(remark: Remark, width: int) -> Iterator[Text]:
    item, style = remark.item, _LEVELS[remark.level]
    yield Text.assemble(
        (f"{printable(shown(item.path))}:{item.line}:{item.column}: ", "bold"),
        (f"{remark.rule}: ", style),
        printable(remark.message),
    )
    spans = [f.focus or f.span for f in remark.faults if f.focus or f is not item]
    yield from _sentence(item.text, [s.shifted(-item.span.start) for s in spans], width, style)
    if any(fault.verdict.flagged for fault in remark.faults):
        for passage in remark.passages:
            yield from _passage(passage, width)
    for nearest in (fault.nearest for fault in remark.faults if fault.nearest):
        yield from _passage(nearest, width, "nearest: ")
    for fix in remark.fixes:
        change = printable(f"{remark.written(fix.span)} → {fix.text}")
        yield Text.assemble(_NOTE, ("fix: ", "bold green"), change)
    for decision in remark.decisions:
        yield Text.assemble(_NOTE, one_line(told(decision)))


def _passage(passage: Passage, width: int, lead: str = "") -> Iterator[Text]:
    yield Text.assemble(_NOTE, printable(f"{lead}{shown(passage.path)}, {passage.place.locator}:"))
    for line in textwrap.wrap(f"“{one_line(passage.quote)}”", width):
        yield Text(f"      {line}", "italic")


def _explanation(remark: Remark, width: int) -> Iterator[Text]:
    """What backs a supported claim, who ruled, and on which measurements."""
    item = remark.item
    if not (isinstance(item, Finding) and item.judge):
        return
    for passage in () if item.verdict.flagged else item.evidence:
        yield from _passage(passage, width)
    sure = "" if item.confidence is None else f", {item.confidence:.0%} sure"
    yield Text.assemble(_NOTE, f"why: the {item.judge} judge{sure}")
    measured = " ".join(f"{name}={round(value, 2):g}" for name, value in item.signals.items())
    yield from (Text(f"      {line}", "dim") for line in textwrap.wrap(measured, width))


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
