"""A LaTeX draft that is spread over several files."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dac.drafts.draft import Draft, read_draft
from dac.errors import DacError
from dac.findings import Problem, Span
from dac.project import Project, named
from dac.text.files import DRAFT_LIMIT, read_text, refuse_past
from dac.text.prose import Link, Macro

_MAIN = re.compile(r"^[ \t]*\\documentclass(?!\[[^\]\n]{0,200}\]\{subfiles\})", re.M)
# Drawings, styles and bibliographies, which programs write.
_NO_PROSE = (".pgf", ".tikz", "_tex", ".pstex_t", ".pdf_t", ".sty", ".cls", ".cfg", ".def", ".bbl")


class Parts(NamedTuple):
    files: list[Draft]  # The main file and every file that it takes in, in reading order.
    problems: list[Problem]
    entries: dict[Path, tuple[Span, ...]]  # For each part, the commands that lead to it.


class Reader:
    """Reads a file from an editor's buffer if it has one, and notes all that it has read."""

    def __init__(self, buffers: Mapping[Path, str]) -> None:
        self._buffers = buffers
        self.texts: dict[Path, str] = {}

    def __call__(self, path: Path) -> Draft:
        text = self._buffers[path] if path in self._buffers else read_text(path, DRAFT_LIMIT)
        self.texts[path] = text
        return _parsed(path, text, ())


@lru_cache(maxsize=128)  # An edit changes one file; the others need not be parsed again.
def _parsed(path: Path, text: str, macros: tuple[tuple[str, Macro], ...]) -> Draft:
    return read_draft(path, text, dict(macros))


def with_parts(main: Draft, project: Project, read: Reader) -> Parts:
    files, problems, size = {main.path: main}, [], len(main.text)
    entries: dict[Path, tuple[Span, ...]] = {}
    waiting = [(main, link) for link in reversed(main.markup.includes)]
    while waiting:
        parent, link = waiting.pop()
        path = _place(link, main, parent, project)
        if link.target.endswith(_NO_PROSE):
            continue
        try:
            if (path := project.confine(path)) not in files:
                files[path], entries[path] = read(path), (*entries.get(parent.path, ()), link.span)
                waiting += [(files[path], part) for part in reversed(files[path].markup.includes)]
                size += len(files[path].text)
        except DacError as error:
            problems.append(Problem(error.code, str(error), path, link=(parent.path, link.span)))
        refuse_past(DRAFT_LIMIT, size, f"{main.path.name}, with its parts,")
    return Parts(_sharing_definitions(list(files.values()), project, read), problems, entries)


def _place(link: Link, main: Draft, parent: Draft, project: Project) -> Path:
    name = link.target.replace("\0", "").removesuffix(".tex")
    places = [file.path.parent / (name + end) for end in (".tex", "") for file in (main, parent)]
    for place in places:
        with suppress(DacError):
            if not project.lacks(place) and not os.path.isdir(project.confine(place)):  # noqa: PTH112
                return place
    return places[0]


def _sharing_definitions(files: list[Draft], project: Project, read: Reader) -> list[Draft]:
    """A figure is often a macro, defined in one file and printed in another."""
    main, macros, bibliographies = files[0], dict[str, Macro](), []
    for link in main.markup.preambles:
        with suppress(DacError):  # It may well be one of TeX's own files.
            preamble = read(project.confine(_place(link, main, main, project))).markup
            macros |= preamble.macros
            bibliographies += [replace(named, span=link.span) for named in preamble.bibliographies]
    for file in files:
        macros |= file.markup.macros
    for n, file in enumerate(files):
        if file.markup.undefined & macros.keys():
            files[n] = _parsed(file.path, file.text, tuple(macros.items()))
    if bibliographies:
        bibliographies += files[0].markup.bibliographies
        files[0] = replace(files[0], markup=replace(files[0].markup, bibliographies=bibliographies))
    return files


def possible_mains(part: Draft, top: Path | None = None) -> Iterator[Path]:
    """The files that may take `part` in: the one it names, then those in or above its folder."""
    if part.path.suffix.lower() != ".tex" or _MAIN.search(part.text):
        return
    if given := re.search(r"(?im)^% *! *TEX +root *=([^\0\r\n]{1,500})", part.text):
        root = Path(os.path.normpath(part.path.parent / given[1].strip()))
        if root.drive == part.path.drive:  # Not on a stranger's network share.
            yield root
    for folder in part.path.parents[:3]:
        for path in sorted(folder.glob("*.tex")):
            with suppress(DacError):  # Not this draft's concern.
                inside = named(path, top=top).is_relative_to(top or path.anchor)
                if inside and _MAIN.search(read_text(path, DRAFT_LIMIT)):
                    yield path
