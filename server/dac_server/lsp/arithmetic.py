"""Code actions on a multiplication: its product, its working, and a model's attempt at it."""

import asyncio
import re

from lsprotocol import types
from lsprotocol.types import CodeAction, CodeActionKind

from dac.arithmetic.numerals import abridged
from dac.arithmetic.working import working
from dac.arithmetic.written import Written, multiplication_at
from dac.errors import DacError
from dac.findings import Fix, Span
from dac.text.formats import TEXT_FORMATS
from dac.text.lines import line_end
from dac_server.lsp import edits
from dac_server.lsp.change import Change
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server

_SHORT = 5000  # Characters in a line. Longer ones are read, and multiplied, off the loop.
_PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:[\r\n]|\Z)|\Z")
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)", re.M)


def register(server: Server) -> None:
    server.offer("dac.multiply", _multiply)


async def actions(server: Server, document: Document, offset: int) -> list[CodeAction]:
    text = document.text
    line = text.lines.span(text.lines.locate(offset)[0])
    if short := line.end - line.start <= _SHORT:
        written = multiplication_at(text.string, offset)
    else:
        written = await asyncio.to_thread(multiplication_at, text.string, offset)
    if written is None:
        return []

    def later(title: str, what: str) -> CodeAction:
        arguments = document.uri, document.version, offset, what
        return edits.by_command(title, CodeActionKind.RefactorRewrite, "dac.multiply", *arguments)

    found = []
    if not short:
        found.append(later("Insert the exact product", "product"))
    elif (fix := written.completion(text.string)).text != fix.span.of(text.string):
        title = f"Insert the exact product, {abridged(written.product())}"
        edit = edits.workspace_edit(server, document, fix)
        found.append(CodeAction(title, CodeActionKind.RefactorRewrite, edit=edit))
    found.append(later("Insert the divide-and-conquer working", "working"))
    if document.settings and document.settings.judge == "openai":
        found.append(later("Have the model work it, checked step by step", "model"))
    return found


async def _multiply(server: Server, uri: str, version: int, offset: int, what: str) -> None:
    document = edits.unchanged(server, uri, version)
    text = document.text.string
    if not (written := await asyncio.to_thread(multiplication_at, text, offset)):
        raise DacError("There is no multiplication of two whole numbers here.")
    if what == "product":
        fix = await asyncio.to_thread(written.completion, text)
        return await edits.apply(server, edits.unchanged(server, uri, version), fix)
    if what == "model":
        lines = await _by_model(server, document, written)
    else:
        lines = await asyncio.to_thread(asyncio.run, working(written.a, written.b))
    # A model takes its time, and the writer may well have gone on elsewhere in the draft.
    document = server.document(uri)
    if not (span := Change(text, document.text.string).follow(written.span)):
        raise DacError(edits.CHANGED)
    return await edits.apply(server, document, _after_paragraph(document, span.end, lines))


async def _by_model(server: Server, document: Document, written: Written) -> str:
    from dac.arithmetic.prompted import attempt

    if not (settings := document.settings) or settings.judge != "openai":
        raise DacError("No chat judge is set. Set `judge` to openai in your own settings.")
    checker = await server.engine.checker(settings)
    from dac.judges.chat.client import ChatClient  # The checker has imported it, off the loop.

    client = ChatClient(settings, checker.cache, checker.stats)
    server.show(types.MessageType.Info, "The model is working on the multiplication.")
    try:
        result = await attempt(written.a, written.b, client.ask, concurrency=settings.concurrency)
    finally:
        await client.close()
    return f"{result.working}\n{result.summary}"


def _after_paragraph(document: Document, offset: int, block: str) -> Fix:
    text, lines = document.text.string, block.splitlines()
    match = _PARAGRAPH_END.search(text, offset)
    assert match
    at = match.start()
    form = TEXT_FORMATS.get(document.path.suffix.lower())
    if form == "latex":  # As comments, since pdfLaTeX stops at the tree's characters.
        lines = [f"% {line}" for line in lines]
    elif form == "markdown" and len(_FENCE.findall(text, 0, at)) % 2 == 0:
        lines = ["```text", *lines, "```"]
    return Fix(Span(at, at), line_end(text).join(["", "", *lines]))
