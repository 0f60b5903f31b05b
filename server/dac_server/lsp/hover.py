"""The verdict on the sentence under the cursor, with its passages and decisions."""

import re
from collections.abc import Iterator

from lsprotocol import types

from dac.findings import Finding, Span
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
    here = [(placed.span, placed.finding) for placed in document.touching(Span(at, at))]
    decided = [(s, item) for s, item in document.unjudged.items() if s.contains(Span(at, at))]
    markdown = types.MarkupKind.Markdown in (ls.can("text_document.hover.content_format") or ())
    lines = [line for _, finding in here for line in _verdict(finding, markdown)]
    record = (line for _, sentence in (*here, *decided) for line in record_of(sentence))
    lines += [_inert(line, markdown) for line in dict.fromkeys(record)]
    if not lines:
        return None
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    span = (here or decided)[0][0]
    return types.Hover(types.MarkupContent(kind, "\n\n".join(lines)), document.text.range(span))


def _verdict(finding: Finding, markdown: bool) -> Iterator[str]:
    bold, quote = ("**", "> ") if markdown else ("", "")
    verdict = "Wrong calculation" if finding.kind == "arithmetic" else finding.verdict.capitalize()
    for fault in finding.faults:
        yield f"{bold}{verdict}{bold} · {_inert(fault.message, markdown)}"
        for passage in fault.evidence:
            yield f"{quote}“{_inert(passage.quote, markdown)}” — {_inert(passage.where, markdown)}"


def _inert(text: str, markdown: bool) -> str:
    line = excerpt(text, 1500)
    return _ACTIVE.sub(r"\\\g<0>", line) if markdown else line
