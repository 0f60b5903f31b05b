"""A LaTeX draft that is spread over several files."""

import re
from collections.abc import Iterator
from pathlib import Path

from dac.drafts.draft import Draft, read_draft
from dac.errors import DacError
from dac.findings import Problem
from dac.project import Project
from dac.text.files import DRAFT_LIMIT, read_text, refuse_past


def with_parts(
    main: Draft, project: Project, unsaved: Draft | None = None
) -> tuple[list[Draft], list[Problem]]:
    """`main` and every file that it takes in, in reading order."""
    files, problems = {main.path: main}, []
    waiting = [(main, link) for link in reversed(main.markup.includes)]
    while waiting:
        parent, link = waiting.pop()
        name = link.target if link.target.endswith(".tex") else f"{link.target}.tex"
        places = [main.path.parent / name, parent.path.parent / name]
        path = next((place for place in places if place.exists()), places[0])
        if not path.exists() and Path(link.target).suffix not in ("", ".tex"):
            continue  # A figure or a listing, such as plot.pgf.
        try:
            if (path := project.confine(path)) not in files:
                files[path] = unsaved if unsaved and unsaved.path == path else read_draft(path)
                waiting += [(files[path], part) for part in reversed(files[path].markup.includes)]
        except DacError as error:
            problems.append(Problem(error.code, str(error), path, link=(parent.path, link.span)))
        refuse_past(DRAFT_LIMIT, sum(len(file.text) for file in files.values()), main.path.name)
    return list(files.values()), problems


def possible_mains(part: Draft, top: Path | None = None) -> Iterator[Path]:
    """The files that may take `part` in: the one it names, then those in or above its folder."""
    if part.path.suffix != ".tex" or "\\documentclass" in part.text:
        return
    if named := re.search(r"(?im)^%\s*!\s*TEX\s+root\s*=\s*(.*\S)", part.text):
        yield part.path.parent / named[1]
    for folder in part.path.parents[:3]:
        if top and not folder.is_relative_to(top):
            return
        for path in sorted(folder.glob("*.tex")):
            try:
                inside = top is None or path.resolve().is_relative_to(top)
                if inside and "\\documentclass" in read_text(path, DRAFT_LIMIT):
                    yield path
            except DacError:
                continue  # Not this draft's concern.
