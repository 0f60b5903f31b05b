"""From the runs of a paragraph to its prose and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from docx.oxml.ns import qn

from dac.findings import Span
from dac.text import superscripts
from dac.text.prose import Block, Link
from dac.text.word import citations, equations
from dac.text.word.fields import Field, Fields
from dac.text.word.runs import Styles, is_raised, shown, value

_MATHS = qn("m:oMath")
_STYLES = {qn("w:b"): "strong", qn("w:i"): "em"}
_NARRATIVE = re.compile(r"[^\W\d].*[(\[][^()]*\d[^()]*[)\]]\s*")  # As in "Moss (2019)".


@dataclass
class Stretch:
    """A run, an equation, or an end of a comment's range."""

    element: Any
    text: str
    span: Span
    raised: bool = False
    fields: tuple[Field, ...] = ()
    style: str = ""

    @property
    def citation(self) -> Field | None:
        return next((field for field in self.fields if field.cites), None)


def stretches(paragraph: Any, start: int, styles: Styles, fields: Fields) -> Iterator[Stretch]:
    style = value(paragraph, "w:pPr", "w:pStyle")
    for element in fields.walk(paragraph):
        text, look, held = "", styles.look(element, style), fields.open
        for part in [] if element.tag == _MATHS else element:
            fields.follow(part)
            if all(field.showing for field in fields.open) and (more := shown(part, look)):
                text, held = text + more, fields.open
        if element.tag == _MATHS:
            text = equations.linear(element, styles)
        style_names = " ".join(name for tag, name in _STYLES.items() if look.get(tag))
        span = Span(start, start + len(text))
        yield Stretch(element, text, span, is_raised(look), held, style_names)
        start += len(text)
    fields.end_paragraph()


def write(block: Block, parts: list[Stretch], sources: dict[str, str]) -> list[Span]:
    """Add them to the block, and give where each one stands in its prose."""
    places: dict[int, Span] = {}
    # Word cuts text into runs wherever it was once edited, even inside a citation mark.
    visible = (part for part in parts if part.text)
    groups = [list(g) for _, g in groupby(visible, lambda p: p.citation or p.raised or id(p))]
    for n, group in enumerate(groups):
        first, text = group[0], "".join(part.text for part in group)
        span, before = Span(first.span.start, group[-1].span.end), len(block.prose)
        if first.citation:
            _cite(block, first, text, span, sources)
        elif first.raised and any("NOTEREF" in field.code for field in first.fields):
            block.prose.drop_space()  # It counts in the notes, and not in the reference list.
            block.print(text, "raised")
        elif first.raised and re.search(r"\d", text) and len(text) < 200:
            after = groups[n + 1][0].text if n + 1 < len(groups) else ""
            superscripts.add(block, text, span, after)
        else:
            block.prose.copy(text, Span(0, len(text)), shift=span.start)
        at = block.since(before)
        block.look.styles += [(at, first.style)] * bool(first.style)
        if first.element.tag == _MATHS:
            block.maths.append(at)
        for field in first.fields:
            field.hold(block)
            if at.end > at.start and not first.citation and (link := field.link(span)):
                block.links.append((at, link))
        places |= {id(part): at for part in group}
    found, end = [], 0
    for part in parts:
        found.append(places.get(id(part), Span(end, end)))
        end = found[-1].end
    return [Span(min(a, len(block.prose)), min(b, len(block.prose))) for a, b in found]


def _cite(block: Block, first: Stretch, text: str, span: Span, sources: dict[str, str]) -> None:
    field = first.citation
    assert field
    works = citations.works(field.code, field.data, sources)
    links = [Link("reference", work.description, span, work.page) for work in works]
    described = [
        Link("reference", re.sub(r"[][()]", "", part).strip(), span) for part in text.split(";")
    ]
    if block.kind != "note" and _NARRATIVE.fullmatch(text):
        block.name_authors(text.strip(), span)
    else:
        block.print(text, "raised" if first.raised else "citation")
    for link in links or superscripts.numbers(text, span) or described:
        block.mark(link)
    if text.endswith(" "):
        block.prose.put(" ", span)
