"""Sending a document's diagnostics, always with the version that they are for."""

import asyncio

from lsprotocol.types import Diagnostic, PublishDiagnosticsParams

from dac_server.lsp import diagnostics, status
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server


def publish(server: Server, document: Document) -> None:
    if document.timer:
        document.timer.cancel()
        document.timer = None
    found, opened = diagnostics.of_document(document), server.open_files()
    for part in document.parts.values():
        theirs = diagnostics.of_document(part)
        found += diagnostics.of_part(document, part, theirs)
        if part.file not in opened:
            _send(server, part, theirs)
    _send(server, document, found)
    status.send(server, document)
    server.changed.set()


def publish_soon(server: Server, document: Document) -> None:
    """Findings from the cache come by the hundred, and each message repeats all before it."""
    if not document.timer:
        delay = max(0.05, sum(len(file.findings) for file in document.files) / 2000)
        document.timer = asyncio.get_running_loop().call_later(delay, publish, server, document)


def withdraw(server: Server, document: Document) -> None:
    for file in document.files:
        _send(server, file, [])
    # The file may be a part of another open draft, whose findings then take the place of these.
    gone = {file.file for file in document.files if file.file}
    for main in server.documents.values():
        for path in gone & main.parts.keys():
            if main.parts[path] is not document:
                main.parts[path].published = -1, main.parts[path].published[1]
                publish_soon(server, main)
    server.changed.set()


def _send(server: Server, document: Document, found: list[Diagnostic]) -> None:
    if (found or document.published[1]) and (document.version, found) != document.published:
        document.published = document.version, found
        params = PublishDiagnosticsParams(document.uri, found, document.version)
        server.text_document_publish_diagnostics(params)
