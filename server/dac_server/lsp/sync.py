"""Documents being opened, changed, saved and closed, and settings being changed."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from dac.text.formats import TEXT_FORMATS
from dac_server.lsp import configuration, parts
from dac_server.lsp.checks import schedule, schedule_draft
from dac_server.lsp.document import Document
from dac_server.lsp.publish import withdraw
from dac_server.lsp.server import Server

_SUFFIXES = {"markdown": ".md", "latex": ".tex", "tex": ".tex", "plaintext": ".txt", "text": ".txt"}
_FIRST_DEBOUNCE = 0.5  # Until the settings have been read.


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_close)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_configure)
    server.feature("dac/visible")(_scroll)


def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _forget(ls, item.uri)
    file = file_of(item.uri)
    path = file or _stand_in(ls, item)
    prose = path.suffix.lower() in TEXT_FORMATS or (
        not path.suffix and item.language_id in _SUFFIXES
    )
    if prose and not ls.views.holds(path):
        file = file and Path(os.path.realpath(file))
        document = Document(item.uri, path, file, item.version, ls.text(item.text))
        parts.take_over(ls, document)
        ls.documents[item.uri] = document
        ls.engine.retry()
        schedule(ls, document, "save")


def _change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (document := ls.documents.get(params.text_document.uri)) and params.content_changes:
        document.edit(ls.text(params.content_changes[-1].text), params.text_document.version)
        settings = document.settings
        schedule(ls, document, "type", settings.debounce if settings else _FIRST_DEBOUNCE)


def _scroll(ls: Server, params: Any) -> None:
    if document := ls.documents.get(params.uri):
        ends = (
            types.Position(at.line, at.character) for at in (params.range.start, params.range.end)
        )
        document.shown = document.text.span(types.Range(*ends))


def _save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if document := ls.documents.get(params.text_document.uri):
        ls.engine.retry()
        schedule_draft(ls, document, "save")


def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _forget(ls, params.text_document.uri)


def _configure(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    configuration.remember(ls, params.settings)
    for document in ls.documents.values():
        document.editor = None
        schedule(ls, document, "save")


def _forget(server: Server, uri: str) -> None:
    if document := server.documents.pop(uri, None):
        document.stop()
        withdraw(server, document)
        for other in parts.readers(server, document):  # They read the saved file from now on.
            schedule(server, other, "save")


def file_of(uri: str) -> Path | None:
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return None
    # On POSIX too, pygls would take /c:/ for a drive.
    path = to_fs_path(uri) if os.name == "nt" else unquote(parts.path, errors="surrogateescape")
    return Path(path) if path and "\0" not in path and Path(path).is_absolute() else None


def _stand_in(server: Server, item: types.TextDocumentItem) -> Path:
    """A buffer with no file is checked as if it were saved in the first folder."""
    workspace = server.workspace
    uris = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri or ""]
    folder = server.root or next(filter(None, map(file_of, uris)), Path.cwd())
    name = PurePosixPath(re.sub(r"[^\w./ -]", "", unquote(urlsplit(item.uri).path))[-100:])
    suffix = name.suffix if name.suffix in TEXT_FORMATS else _SUFFIXES.get(item.language_id, ".bin")
    return folder / f"{name.stem.lstrip('.') or 'Untitled'}{suffix}"
