"""Sources outside a draft's project: copying them in, or widening the project to hold them."""

import asyncio
import os
import shutil
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from dac.errors import DacError, cause
from dac.evidence.ocr import NEEDS_OCR
from dac.text.links import SOURCE_SUFFIXES
from dac_server.lsp.checks import look_again
from dac_server.lsp.server import Server
from dac_server.lsp.sync import file_of
from dac_server.lsp.wording import listed

if TYPE_CHECKING:
    from dac.verify.plan import Plan

_PROJECT = "# This folder is a dac project: its drafts may link any file in it.\n"


def register(server: Server) -> None:
    server.offer("dac.makeProject", _make_project)
    server.offer("dac.copyEvidence", _copy_in)
    server.offer("dac.replaceCopies", _replace_copies)


def workspace_for(server: Server, plan: "Plan", paths: list[Path]) -> Path | None:
    """The open folder that would bring any of these files within reach, were it the project."""
    if server.root or plan.project.configured:
        return None
    root, workspace = plan.project.root, server.workspace
    uris = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri or ""]
    folders = {folder.resolve() for folder in map(file_of, uris) if folder}
    for folder in (folder for folder in root.parents if folder in folders):
        inner = [p.relative_to(folder) for p in map(Path.resolve, paths) if folder in p.parents]
        if any(not any(part.startswith(".") for part in path.parts) for path in inner):
            return folder
    return None


async def refuse_unreadable(server: Server, plan: "Plan", paths: list[Path]) -> None:
    """The check that follows finds each in the cache. A scan is let in, as OCR can be added."""
    library = (await server.engine.checker(plan.project.settings)).library
    library.forget_failures()
    for path in paths:
        try:
            if os.path.isdir(path):  # noqa: PTH112  # It does not raise on a long name.
                await asyncio.to_thread(_sources_in, path)
            else:
                await library.source(path)
        except DacError as error:
            if error.code != NEEDS_OCR:
                raise DacError(f"Nothing was linked. {error}", error.code) from error


def _sources_in(folder: Path) -> list[Path]:
    from dac.evidence.folders import walk
    from dac.evidence.pool import MAX_SOURCES, refuse_too_many

    sources = (file for file in walk(folder) if file.suffix.lower() in SOURCE_SUFFIXES)
    if not (found := list(islice(sources, MAX_SOURCES + 1))):
        raise DacError(f"{folder.name} holds no kind of source that dac reads.")
    refuse_too_many(len(found))
    return found


async def retire_copies(server: Server, plan: "Plan", linked: list[Path]) -> None:
    """Beside its original, an old copy would go on backing the old figures."""
    from dac.evidence.folders import evidence_folder
    from dac_server.lsp import memory

    home = evidence_folder(plan.path)
    copies = [
        copy
        for copy in plan.evidence.sources
        for path in linked
        if copy.is_relative_to(home / path.name) and not path.is_relative_to(home)
        if (path / copy.relative_to(home / path.name)).is_file()
    ]
    if server.root or not copies:
        return
    question = (
        f"{home.name} has a copy of {listed(copies)}. Delete it, now that the original is linked?"
    )
    if await server.ask(question, ["Delete the Copy", "Keep Both"]) != "Delete the Copy":
        return

    def delete() -> None:
        with memory.edited(memory.owner(plan)) as record:
            for copy in copies:
                try:
                    copy.unlink()
                except OSError as error:
                    raise DacError(f"{copy.name} cannot be deleted: {cause(error)}.") from error
                record.sources.pop(copy, None)
                record.originals.pop(copy, None)

    try:
        await asyncio.to_thread(delete)
    finally:
        look_again(server)


async def _make_project(server: Server, uri: str, *paths: str) -> bool:
    from dac.settings import PROJECT_FILE

    server.own_file(uri)
    plan = await server.survey(uri)
    if not (folder := workspace_for(server, plan, [plan.path.parent / path for path in paths])):
        raise DacError("No open folder holds both the draft and these files.")
    try:
        with (folder / PROJECT_FILE).open("x", encoding="utf-8") as file:
            file.write(_PROJECT)
    except OSError as error:
        raise DacError(f"{folder / PROJECT_FILE} cannot be written: {cause(error)}.") from error
    look_again(server)
    return True


async def _copy_in(server: Server, uri: str, *given: str) -> bool:
    """Whatever lies in the folder named after a draft is its evidence, with no link."""
    from dac.evidence import folders
    from dac_server.lsp import memory

    draft, plan = server.own_file(uri), await server.survey(uri)
    paths, home = [draft.parent / name for name in given], folders.evidence_folder(draft)
    await refuse_unreadable(server, plan, paths)
    originals = await asyncio.to_thread(_originals, paths, home)
    for copy in originals:
        plan.project.confine(copy)
    if taken := [copy for copy in originals if os.path.lexists(copy)]:
        question = f"{home.name} already has {listed(taken)}. Replace what is there?"
        if await server.ask(question, ["Replace", "Cancel"]) != "Replace":
            return False
    try:
        await asyncio.to_thread(_copy, memory.owner(plan), originals)
    finally:
        look_again(server)
    return True


def _originals(paths: list[Path], home: Path) -> dict[Path, Path]:
    """Each file to copy, by the place of its copy."""
    from dac.evidence.pool import refuse_too_many

    originals: dict[Path, Path] = {}
    for path in paths:
        for file in _sources_in(path) if path.is_dir() else [path]:
            copy = home / path.name.lstrip(".~") / file.relative_to(path)  # Not a hidden one.
            if originals.setdefault(copy, file) != file:
                raise DacError(f"Nothing was linked. Two of the files are named {copy.name}.")
        refuse_too_many(len(originals))
    return originals


async def _replace_copies(server: Server, uri: str) -> None:
    from dac_server.lsp import memory

    def replace(draft: Path) -> None:
        with memory.edited(draft) as record:
            originals = {copy: record.originals[copy].path for copy in record.outdated}
        _copy(draft, originals)

    server.own_file(uri)
    try:
        await asyncio.to_thread(replace, memory.owner(await server.survey(uri)))
    finally:
        look_again(server)


def _copy(draft: Path, originals: dict[Path, Path]) -> None:
    from dac_server.lsp import memory

    made = {}
    for copy, original in originals.items():
        made[copy] = memory.Original(path=original, mark=memory.mark(original))
        partial = copy.with_name(f".{copy.name}")  # Hidden, so that no check reads half of it.
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            shutil.copyfile(original, partial)
            partial.replace(copy)
        except OSError as error:
            raise DacError(f"{original.name} cannot be copied: {cause(error)}.") from error
    with memory.edited(draft) as record:
        record.originals |= made
