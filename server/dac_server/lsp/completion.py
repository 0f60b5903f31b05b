"""Paths of sources, completed as they are typed."""

import asyncio
import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from lsprotocol import types

from dac.errors import DacError
from dac.findings import Span
from dac.text.links import SOURCE_SUFFIXES
from dac.text.plain import front_matter
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server

if TYPE_CHECKING:
    from dac.verify.plan import Plan

_LONGEST_LINE = 1000
_COMMENT = re.compile(r"\s*%+\s*evidence:\s*(.*)", re.I)
_FIELD = re.compile(r"""evidence: +(?:\[(?:.*,)? *)?["']?([^\[\],"']*)$""", re.I)
_ITEM = re.compile(r""" *- +["']?([^"']*)$""")
_KEY = re.compile(r"^([\w-]+):", re.M)
_LINK = re.compile(r"\]\(([^\s()<>:#]*)$")


def register(server: Server) -> None:
    options = types.CompletionOptions(trigger_characters=["/", " ", "("])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, options)(_complete)


async def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    document = ls.documents.get(params.text_document.uri)
    if not (document and document.snapshot and (plan := document.snapshot.plan)):
        return []
    text = document.text
    at = text.offset(params.position)
    if not (match := _being_typed(document, at, plan)):
        return []
    in_link = match.re is _LINK
    folder, slash, start = match[1].rpartition("/")
    folder = unquote(folder + slash) if in_link else folder + slash
    typed = text.range(Span(at - len(start), at))
    kinds = types.CompletionItemKind
    return [
        types.CompletionItem(
            name,
            kind=kinds.Folder if name.endswith("/") else kinds.File,
            sort_text=f"{not name.endswith('/')} {name}",
            text_edit=types.TextEdit(typed, quote(name) if in_link else name),
        )
        for name in await asyncio.to_thread(entries, plan, plan.path.parent / folder)
    ]


def _being_typed(document: Document, at: int, plan: "Plan") -> re.Match[str] | None:
    text = document.text.string
    start = at - min(document.text.lines.locate(at)[1], _LONGEST_LINE)
    line = text[start:at]
    if document.path.suffix.lower() == ".tex":
        return _COMMENT.match(line)
    if (matter := front_matter(text)[0]) and matter.start <= at < matter.end:
        keys = _KEY.findall(text[matter.start : at])
        listed = keys and keys[-1].lower() == "evidence"
        return (_FIELD.match(line) or _ITEM.match(line)) if listed else None
    return _LINK.search(line) if plan.opted_in else None


def entries(plan: "Plan", folder: Path) -> list[str]:
    """What a draft may link in a folder. Folders come first, and end in a slash."""
    try:
        paths = sorted(plan.project.confine(folder).iterdir())
    except (DacError, OSError, ValueError):
        return []
    folders, files = [], []
    for path in paths:
        try:
            found = plan.project.confine(path)
            if found.is_dir():
                folders.append(f"{path.name}/")
            elif path.suffix.lower() in SOURCE_SUFFIXES and found != plan.path:
                files.append(path.name)
        except (DacError, OSError):
            continue
    return folders + files
