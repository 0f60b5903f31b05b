"""The parts of a LaTeX draft.

A main file is checked whole, as `dac check` does it, and has a document of its own for each part.
That document's diagnostics are sent only while the part is closed: an open part checks itself.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from dac_server.lsp.document import Document
from dac_server.lsp.publish import withdraw
from dac_server.lsp.server import Server

if TYPE_CHECKING:
    from dac_server.snapshot import Snapshot


def renew(server: Server, main: Document, snapshot: "Snapshot") -> None:
    """Bring the main file's parts into line with its newest snapshot."""
    old, main.parts = main.parts, {}
    for file in snapshot.plan.files[1:] if snapshot.plan else ():
        assert snapshot.plan
        text = server.text(file.text)
        part = old.pop(file.path, None) or Document(
            _uri(main, file.path), file.path, file.path, None, text
        )
        if part.text.string != text.string:
            part.edit(text, None)
        part.entry = snapshot.plan.entries[file.path][0]
        main.parts[file.path] = part
    for part in old.values():
        withdraw(server, part)


def take_over(server: Server, opened: Document) -> None:
    """A part that is opened starts with the main file's findings, so no underline blinks."""
    for part in (part for main in server.documents.values() for part in main.parts.values()):
        if part.file == opened.file:
            withdraw(server, part)
            if part.text.string == opened.text.string:
                opened.findings, opened.snapshot = dict(part.findings), part.snapshot


def readers(server: Server, document: Document) -> list[Document]:
    """The other open files of the same draft."""
    return [
        other
        for other in server.documents.values()
        if other.plan and other is not document and document.file in other.plan.inputs
    ]


def outdated(server: Server) -> list[Document]:
    """The documents that were planned with an earlier text of another, or without their main."""
    settled = {d.file: d for d in server.documents.values() if not d.planning}
    return [
        document
        for document in settled.values()
        if document.snapshot and (plan := document.plan)
        if any(settled[p].text.string != text for p, text in plan.inputs.items() if p in settled)
        or (not plan.part_of and server.main_of(document) != document.snapshot.request.main)
    ]


def _uri(main: Document, part: Path) -> str:
    """By way of the main file's folder as the editor spells it, which may be through a link."""
    folder = (main.file or main.path).parent
    spelt = Path(os.path.normpath(main.path.parent / os.path.relpath(part, folder)))
    return (spelt if spelt.resolve() == part else part).as_uri()
