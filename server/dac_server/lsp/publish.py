"""Sending a document's diagnostics, always with the version that they are for."""

import asyncio

from lsprotocol.types import PublishDiagnosticsParams

from dac_server.lsp import diagnostics, status
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server


def publish(server: Server, document: Document) -> None:
    if document.timer:
        document.timer.cancel()
        document.timer = None
    found = diagnostics.of_document(document)
    if (found or document.published[1]) and (document.version, found) != document.published:
        document.published = document.version, found
        params = PublishDiagnosticsParams(document.uri, found, document.version)
        server.text_document_publish_diagnostics(params)
    status.send(server, document)
    server.changed.set()


def publish_soon(server: Server, document: Document) -> None:
    """Findings from the cache come by the hundred, and each message repeats all before it."""
    if not document.timer:
        delay = max(0.05, len(document.findings) / 2000)
        document.timer = asyncio.get_running_loop().call_later(delay, publish, server, document)


def withdraw(server: Server, document: Document) -> None:
    if document.published[1]:
        params = PublishDiagnosticsParams(document.uri, [], document.version)
        server.text_document_publish_diagnostics(params)
    server.changed.set()
