"""The verdict on the sentence under the cursor, with its passages and decisions."""

import re
from collections.abc import Iterator

from lsprotocol import types

from dac.findings import Finding, Span, Verdict
from dac_server.lsp import diagnostics
from dac_server.lsp.server import Server
from dac_server.lsp.wording import excerpt, record_of

# All that starts markup, HTML or a bare link in mid-line. A user's text never starts a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>&~@]|:(?=//)|(?<=www)\.", re.I)


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (document := ls.documents.get(params.text_document.uri)):
        return None
    at = document.text.offset(params.position)
    found = list(document.touching(Span(at, at)))
    here = [(placed.span, placed.finding) for placed in found]
    decided = [(s, item) for s, item in document.unjudged.items() if s.contains(Span(at, at))]
    markdown = types.MarkupKind.Markdown in (ls.can("text_document.hover.content_format") or ())
    lines: list[str] = []
    for placed in found:
        marks = [document.text.span(d.range) for d in diagnostics.of_finding(document, placed)]
        told = len(marks) == 1 and marks[0].contains(Span(at, at))
        lines += _verdict(placed.finding, told, markdown)
    record = (line for _, sentence in (*here, *decided) for line in record_of(sentence))
    lines += [_inert(line, markdown) for line in dict.fromkeys(record)]
    if not lines:
        return None
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    span = (here or decided)[0][0]
    return types.Hover(types.MarkupContent(kind, "\n\n".join(lines)), document.text.range(span))


def _verdict(finding: Finding, told: bool, markdown: bool) -> Iterator[str]:
    """If a diagnostic at the cursor has `told` what is wrong, editors show that beside this."""
    bold, quote = ("**", "> ") if markdown else ("", "")
    verdict = "Wrong calculation" if finding.kind == "arithmetic" else finding.verdict.capitalize()
    if finding.confirmed and finding.verdict is not Verdict.CONTRADICTED:
        verdict = "Error confirmed"
    for fault in finding.faults:
        lead = fault.evidence[0].where if told and fault.evidence else fault.message
        yield f"{bold}{verdict}{bold} · {_inert(lead, markdown)}"
        for passage in fault.evidence:
            named = len(fault.evidence) == 1 and passage.where in lead
            where = "" if named else f" — {_inert(passage.where, markdown)}"
            yield f"{quote}“{_inert(passage.quote, markdown)}”{where}"
        if fault.nearest:
            where = _inert(fault.nearest.where, markdown)
            yield f"{quote}Nearest: “{_inert(fault.nearest.quote, markdown)}” — {where}"


def _inert(text: str, markdown: bool) -> str:
    line = excerpt(text, 1500)
    return _ACTIVE.sub(r"\\\g<0>", line) if markdown else line
