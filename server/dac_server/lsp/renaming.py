"""Keeping a draft's evidence folder and decision log with it when it is renamed or moved."""

import asyncio
import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types

from dac.errors import DacError, cause
from dac.findings import Fix, Span
from dac_server.lsp import edits
from dac_server.lsp.checks import look_again
from dac_server.lsp.server import Server
from dac_server.lsp.sync import file_of
from dac_server.lsp.wording import listed


def register(server: Server) -> None:
    every = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")
    options = types.FileOperationRegistrationOptions([every])
    server.feature(types.WORKSPACE_DID_RENAME_FILES, options)(_renamed)
    server.offer("dac.moveEvidence", _move_on_request)


def _renamed(ls: Server, params: types.RenameFilesParams) -> None:
    pairs = [(file_of(file.old_uri), file_of(file.new_uri)) for file in params.files]
    for old, new in pairs:
        if old and new and not ls.root:
            ls.spawn(_offer(ls, old.parent.resolve() / old.name, new.parent.resolve() / new.name))


async def _offer(server: Server, old: Path, new: Path) -> None:
    await server.engine.load()
    try:
        if left := await asyncio.to_thread(_note, old, new):
            look_again(server)  # If the question goes unanswered, the draft still shows a warning.
            question = f"Move {listed(left)} along with {new.name}?"
            if await server.ask(question, ["Move", "Not Now"]) == "Move":
                await _move(server, new)
    except DacError as error:
        server.show(types.MessageType.Error, str(error))


def _note(old: Path, new: Path) -> list[Path]:
    """Record the new name, and give what has stayed behind."""
    from dac.drafts.draft import DRAFT_SUFFIXES
    from dac_server.lsp import memory

    if new.is_dir():
        memory.follow(old, new)
    elif {old.suffix.lower(), new.suffix.lower()} <= DRAFT_SUFFIXES:
        with memory.edited(old) as record:
            record.draft, record.former = new, record.former or old
            if not (left := list(record.left_behind)):
                record.former = None
        return left
    return []


async def _move_on_request(server: Server, uri: str) -> None:
    await _move(server, server.own_file(uri))


async def _move(server: Server, draft: Path) -> None:
    try:
        plan = (document := server.open_files().get(draft)) and document.plan
        top = plan.surroundings if plan else draft.parent
        moved = await asyncio.to_thread(_move_files, draft, top)
    finally:
        look_again(server)
    for document in [d for d in server.documents.values() if d.file == draft]:
        for old, new in moved.items():
            if fix := _relinked(document.text.string, old.name, new.name):
                await edits.apply(server, document, fix)


def _move_files(draft: Path, top: Path) -> dict[Path, Path]:
    """Nothing is overwritten. Gives the evidence folder's old and new place, if it was moved."""
    from dac.drafts.draft import read_draft
    from dac.review import log_path, renames
    from dac_server.lsp import memory

    with memory.edited(draft) as record:
        # A draft that was renamed outside the editor is known by the decisions in its old log.
        record.former = record.former or next(iter(renames.strays(read_draft(draft), top)), None)
        moves = record.left_behind
        for old, new in moves.items():
            if new != log_path(draft) and os.path.lexists(new):
                raise DacError(f"{new.name} exists already. Move the files of {old.name} into it.")
        for old, new in moves.items():
            if os.path.lexists(new):
                renames.reattach(old, read_draft(draft))
                continue
            try:
                shutil.move(old, new)
            except OSError as error:
                raise DacError(f"{old.name} cannot be moved: {cause(error)}.") from error
            record.follow(old, new)
        record.former = None
    return {old: new for old, new in moves.items() if new != log_path(draft)}


def _relinked(text: str, old: str, new: str) -> Fix | None:
    """One edit that renames the evidence folder wherever a path starts with it."""
    names = "|".join(map(re.escape, [old, quote(old)]))
    # A Markdown link's target cannot hold a space, unless it stands in angle brackets.
    pattern = re.compile(rf"(\]\()?(?<![\w./\\%-])(\./)?(?:{names})(?![\w-]|\.\w)")
    if old == new or not (found := list(pattern.finditer(text))):
        return None
    span = Span(found[0].start(), found[-1].end())
    renamed = pattern.sub(
        lambda m: f"{m[1] or ''}{m[2] or ''}{quote(new) if m[1] else new}", span.of(text)
    )
    return Fix(span, renamed)
