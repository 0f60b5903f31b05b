"""The page's ways of changing the user's files: editing a draft, and its sources' folder."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError, cause
from dac.evidence.folders import evidence_folder
from dac.evidence.library import Stamp, stamp
from dac.findings import Fix, Span
from dac.review.records import storable
from dac.text.files import DRAFT_LIMIT, SOURCE_LIMIT, decode, read_bytes, refuse_past
from dac.text.lines import line_end
from dac.text.links import SOURCE_SUFFIXES
from dac.verify.plan import Plan

FILE_NAME = re.compile(r'[^.~/\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]{0,199}')


def editable(draft: Draft) -> bool:
    return draft.path.suffix.lower() != ".docx"


def changed(path: Path) -> DacError:
    return DacError(f"{path.name} has changed meanwhile. Look at it again first.", "stale")


def edit(draft: Draft, fix: Fix) -> tuple[Fix, str]:
    """Change the file if it still holds `draft`. Returns the way back, and the new text."""
    path = draft.path
    if not editable(draft):
        raise DacError(f"{path.name} is a Word file. Edit it in Word.")
    if not 0 <= fix.span.start <= fix.span.end <= len(draft.text):
        raise DacError(f"That place is not in {path.name}.")
    before, data = stamp(path), read_bytes(path, DRAFT_LIMIT)
    if decode(data, path.name) != draft.text:
        raise changed(path)
    if not os.access(path, os.W_OK):
        raise DacError(f"{path.name} is read-only. Make it writable first.")
    old = fix.span.of(draft.text)
    ending = line_end(draft.text[fix.span.start :] + draft.text)  # The one that its line has.
    text = re.sub(r"\r\n|\r|\n", ending, storable(fix.text))
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    edited = Fix(fix.span, text).apply(draft.text)
    data = mark + edited.encode()
    refuse_past(DRAFT_LIMIT, len(data), path.name)
    with _scratch(path) as scratch:
        with scratch.open("xb") as file:
            shutil.copymode(path, scratch)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if stamp(path) != before:
            raise changed(path)
        scratch.replace(path)
    return Fix(Span(fix.span.start, fix.span.start + len(text)), old), edited


async def add_source(plan: Plan, name: str, chunks: AsyncIterator[bytes]) -> Path:
    """Into the first folder that the draft links, or else the one named after it."""
    if not FILE_NAME.fullmatch(name):
        raise DacError(f"{name} cannot be a source's name. Rename the file.")
    if Path(name).suffix.lower() not in SOURCE_SUFFIXES:
        raise DacError(f"{name} is not a kind of source that dac reads. Save it as PDF or text.")
    linked = (path for path in plan.evidence.named.values() if path.is_dir())
    path = plan.project.confine(next(linked, evidence_folder(plan.path))) / name
    with _scratch(path) as scratch:
        path.parent.mkdir(exist_ok=True)
        with scratch.open("xb") as file:
            async for chunk in chunks:
                refuse_past(SOURCE_LIMIT, file.tell() + len(chunk), name)
                file.write(chunk)
            if not file.tell():
                raise DacError(f"{name} is empty.")
        try:
            path.touch(exist_ok=False)  # Takes the name, or fails.
        except FileExistsError:
            message = f"{path.parent.name} already has a {name}. Rename the new file to add it."
            raise DacError(message, "exists") from None
        scratch.replace(path)
    return path


def remove_source(path: Path, added: Stamp) -> None:
    if stamp(path) != added:
        raise DacError(f"{path.name} has changed since it was added, so it was kept.", "stale")
    try:
        path.unlink()
    except OSError as error:
        raise DacError(f"{path.name} cannot be removed: {cause(error)}.", "unwritable") from error


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    """A hidden name beside `path`, so that half a file is never seen under the real one."""
    scratch = path.with_name(f".dac-{secrets.token_hex(6)}.tmp")
    try:
        yield scratch
    except OSError as error:
        message = f"{path.name} cannot be written: {cause(error)}. Nothing was changed."
        raise DacError(message, "unwritable") from error
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()
