"""A copy of a Word draft, with findings as comments and fixes as tracked changes."""

import io
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, pairwise
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.run import Run

from dac.errors import DacError
from dac.evidence.own_reports import UNTOUCHED
from dac.findings import Fix, Report, Span
from dac.reports.remarks import RULES, Remark, remarks, summary
from dac.reports.text import one_line, printable
from dac.text import word
from dac.text.files import SOURCE_LIMIT, read_bytes

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def render(report: Report, checked: str, signoff: bool = False, every: bool = False) -> bytes:
    """`checked` is the draft's text as the report saw it. `every` claim may get a comment."""
    file = word.parse(read_bytes(report.path, SOURCE_LIMIT), report.path.name)
    if file.text != checked:
        raise DacError(f"{report.path.name} was changed during the check. Check it again.")
    if file.strict:
        raise DacError(
            f"{report.path.name} is Strict Open XML, which dac reads but does not write. "
            "Save it as an ordinary Word Document to get a copy with comments."
        )
    found = [remark for remark in remarks(report, signoff) if every or _needs_attention(remark)]
    fixes = sorted(
        {fix for remark in found if not remark.item.signed_off for fix in remark.fixes},
        key=lambda fix: (fix.span, fix.text),
    )
    copy = _Copy(file, [*(remark.item.span for remark in found), *(fix.span for fix in fixes)])
    problems = [f"{p.severity.capitalize()}: {p.message}" for p in report.problems]
    if problems:
        copy.comment_on_top([summary([report]), *problems])
    for remark in found:
        copy.comment(remark)
    for fix in fixes:
        copy.track(fix)
    data = io.BytesIO()
    file.document.save(data)
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = UNTOUCHED
    return data.getvalue()


def _needs_attention(remark: Remark) -> bool:
    """A reviewer's note or a confirmed error is for the writer, whatever the verdict now is."""
    told = any(decision.action in ("note", "confirm") for decision in remark.decisions)
    return not remark.item.signed_off and (remark.rule in RULES or told)


class _Copy:
    def __init__(self, file: word.WordFile, spans: Iterable[Span]) -> None:
        """Runs are cut at the ends of `spans`, so that each span is made of whole runs."""
        self._file = file
        cuts = sorted({end for span in spans for end in span})
        self._runs = [
            piece
            for paragraph in file.paragraphs
            for span, run in paragraph.runs
            for piece in _cut(run, span, cuts)
            if piece[0].end > piece[0].start
        ]
        self._tracked = 0  # Where the last tracked change ended.
        taken = [str(n) for n in file.document.element.xpath("//@w:id")]
        self._ids = count(max((int(n) for n in taken if n.isdecimal()), default=0) + 1)

    def comment(self, remark: Remark) -> None:
        span = remark.item.span
        first, *rest = remark.lines()
        lines = [f"{remark.rule.capitalize()}: {first}", *rest]
        runs = self._in(span)
        # Word takes no comment in a note or a text box, so it goes where that is attached.
        host = self._host(span, runs)
        if host is None and runs:
            self._add(runs[0], runs[-1], lines)
            return
        lines.insert(0, f"On “{remark.item.text}”")
        if host is None:
            self.comment_on_top(lines)
        else:
            self._add(host, host, lines)

    def comment_on_top(self, lines: list[str]) -> None:
        document = self._file.document
        paragraph = next(document.element.body.iter(qn("w:p")), None)
        run = OxmlElement("w:r")
        paragraph = document.add_paragraph()._p if paragraph is None else paragraph
        paragraph.insert(int(paragraph.pPr is not None), run)
        self._add(run, run, lines)

    def track(self, fix: Fix) -> None:
        """Where a change cannot be tracked, the comment still gives the fix."""
        runs = self._in(fix.span)
        whole = "".join(word.piece(c) for run in runs for c in run) == fix.span.of(self._file.text)
        if not (runs and whole) or fix.span.start < self._tracked:
            return
        if self._host(fix.span, runs) is not None or runs[-1].getparent().tag == qn("w:moveTo"):
            return
        self._tracked = fix.span.end
        new = _run_like(runs[0], _text(printable(fix.text)))
        for run in runs:
            run.addprevious(last := self._change("w:del"))
            last.append(run)
            for text in run.findall(qn("w:t")):
                text.tag = qn("w:delText")
        if (theirs := last.getparent()).tag == qn("w:ins"):  # Insertions cannot be nested.
            if following := list(last.itersiblings()):
                theirs.addnext(rest := theirs.makeelement(theirs.tag, theirs.attrib))
                rest.set(qn("w:id"), str(next(self._ids)))
                rest.extend(following)
            last = theirs
        last.addnext(insertion := self._change("w:ins"))
        insertion.append(new)

    def _in(self, span: Span) -> list[Any]:
        ends = (bisect_left(self._runs, end, key=lambda piece: piece[0].start) for end in span)
        return [run for _, run in self._runs[slice(*ends)]]

    def _host(self, span: Span, runs: list[Any]) -> Any:
        paragraphs = self._file.paragraphs
        at = bisect_right(paragraphs, span.start, key=lambda paragraph: paragraph.span.start) - 1
        if (anchor := paragraphs[at].anchor) is not None:
            return anchor
        around = list(runs[0].iterancestors(qn("w:r"))) if runs else []
        return around[-1] if around else None

    def _add(self, first: Any, last: Any, lines: list[str]) -> None:
        document = self._file.document
        runs = [Run(first, document), Run(last, document)]
        document.add_comment(runs, "\n".join(map(one_line, lines)), word.AUTHOR, word.AUTHOR)

    def _change(self, tag: str) -> Any:
        date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        values = {"w:id": str(next(self._ids)), "w:author": word.AUTHOR, "w:date": date}
        return OxmlElement(tag, {qn(name): value for name, value in values.items()})


def _cut(run: Any, span: Span, cuts: list[int]) -> Iterator[tuple[Span, Any]]:
    """A run that a cut touches becomes one run for each stretch of text, mark or picture."""
    own = cuts[bisect_left(cuts, span.start) : bisect_right(cuts, span.end)]
    children = [child for child in run if child.tag != qn("w:rPr")]
    if not own or span.start == span.end:
        yield span, run
        return
    at, last = span.start, None
    for child in children:
        run.remove(child)
    for child in children:
        text, start = word.piece(child), at
        at += len(text)
        for a, b in pairwise([start, *(cut for cut in own if start < cut < at), at]):
            content = _text(text[a - start : b - start]) if child.tag == qn("w:t") else child
            if last is None:
                (last := run).append(content)
            else:
                last.addnext(_run_like(run, content))
                last = last.getnext()
            yield Span(a, b), last


def _run_like(model: Any, content: Any) -> Any:
    run = OxmlElement("w:r")
    if model.rPr is not None:
        run.append(deepcopy(model.rPr))
    run.append(content)
    return run


def _text(text: str) -> Any:
    element = OxmlElement("w:t", {_SPACE: "preserve"})
    element.text = text
    return element
