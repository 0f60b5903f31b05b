"""One file of a draft, divided into sentences."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from dac.drafts import cells, front_matter
from dac.drafts.claims import Claim, divide, is_off
from dac.errors import DacError
from dac.findings import Problem, Skipped, Span
from dac.text import formats
from dac.text.files import DRAFT_LIMIT, SOURCE_LIMIT, read_bytes, read_text, refuse_past
from dac.text.lines import Lines
from dac.text.prose import Link, Macro, Markup

DRAFT_SUFFIXES = frozenset([*formats.TEXT_FORMATS, ".docx"])
_UNCLOSED = "{} is never closed, so what follows it was checked as text."
_SWITCH = re.compile(r"\W*dac:\s*(off|on)\b")


@dataclass(frozen=True, eq=False)
class Draft:
    path: Path
    text: str
    markup: Markup
    problems: tuple[Problem, ...] = field(default=())

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def switched_off(self) -> list[Span]:
        """The stretches between a `dac: off` comment and a `dac: on`."""
        stretches, start = [], None
        for comment in sorted(self.markup.comments):
            match = _SWITCH.match(self.text, *comment)
            if match and match[1] == "off" and start is None:
                start = comment.end
            elif match and match[1] == "on" and start is not None:
                stretches.append(Span(start, comment.start))
                start = None
        return stretches if start is None else [*stretches, Span(start, len(self.text))]

    @cached_property
    def _divided(self) -> tuple[list[Claim], list[Skipped]]:
        values, labels, rest = cells.divide(self.path, self.markup, self.switched_off)
        claims, skipped = divide(self.path, rest, self.switched_off)
        by_place = attrgetter("span")
        return sorted(claims + values, key=by_place), sorted(skipped + labels, key=by_place)

    @property
    def claims(self) -> list[Claim]:
        return self._divided[0]

    @property
    def skipped(self) -> list[Skipped]:
        return self._divided[1]

    @property
    def citations(self) -> list[Link]:
        links = (link for block in self.markup.blocks for _, link in block.links)
        return [link for link in dict.fromkeys(links) if not is_off(link.span, self.switched_off)]


def read_draft(
    path: Path, text: str | None = None, macros: dict[str, Macro] | None = None
) -> Draft:
    """`text` stands in for the file: an editor's buffer. `macros` come from other LaTeX files."""
    if text is None and path.suffix.lower() == ".docx":
        from dac.text import word

        file = word.parse(read_bytes(path, SOURCE_LIMIT), path.name, DRAFT_LIMIT)
        notes = (Problem("unread-part", note, path, "warning") for note in file.markup.missed)
        return Draft(path, file.text, file.markup, tuple(notes))
    if text is None:
        if path.suffix and path.suffix.lower() not in DRAFT_SUFFIXES and os.path.lexists(path):
            raise DacError(
                f"{path.name} is not a kind of draft that dac reads. "
                "Save it as Markdown, plain text, LaTeX or Word (.docx).",
                "unknown-kind",
            )
        text = read_text(path, DRAFT_LIMIT)
    refuse_past(DRAFT_LIMIT, len(text), path.name)
    markup = formats.parse(text, path, macros)
    unclosed = (
        Problem("unclosed", _UNCLOSED.format(span.of(text)), path, "warning", (path, span))
        for span in markup.unclosed[:1]
    )
    return Draft(path, text, markup, (*front_matter.read(path, text, markup), *unclosed))
