"""Edits to a document. Each names the version that it was made for, so it lands on no other."""

from lsprotocol import types

from dac.errors import DacError
from dac.findings import Fix
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server

CHANGED = "The draft changed in the meantime, so nothing was done. Choose the action again."


def workspace_edit(server: Server, document: Document, fix: Fix) -> types.WorkspaceEdit:
    edit = types.TextEdit(document.text.range(fix.span), fix.text)
    if not server.can("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={document.uri: [edit]})
    which = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(which, [edit])])


def by_command(title: str, kind: str | None, command: str, *arguments: object) -> types.CodeAction:
    """An action whose work is done only if it is chosen."""
    return types.CodeAction(title, kind, command=types.Command(title, command, arguments=arguments))


async def apply(server: Server, document: Document, fix: Fix) -> None:
    if not server.can("workspace.apply_edit"):
        raise DacError("This editor does not let a language server edit. Make the change by hand.")
    params = types.ApplyWorkspaceEditParams(workspace_edit(server, document, fix))
    if not (await server.workspace_apply_edit_async(params)).applied:
        raise DacError(CHANGED)


def unchanged(server: Server, uri: str, version: int) -> Document:
    """The document that an action was offered for."""
    if (document := server.document(uri)).version != version:
        raise DacError(CHANGED)
    return document
