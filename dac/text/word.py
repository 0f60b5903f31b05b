"""Word documents as they read with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from dac.errors import DacError, cause
from dac.findings import Span
from dac.text.files import office_file
from dac.text.links import files_named, link_to
from dac.text.prose import Block, Link, Markup

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {qn("w:del"), qn("w:moveFrom"), _FALLBACK}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
AUTHOR = "dac"  # Of the comments that dac writes, which are not the writer's citations.


@dataclass
class Paragraph:
    span: Span
    locator: str
    number: int | None  # In the body, counting those that hold text.
    runs: list[tuple[Span, Any]]
    anchor: Any = None  # For a note: the run in the body that refers to it.


@dataclass
class WordFile:
    document: Any
    text: str = ""
    markup: Markup = field(default_factory=Markup)
    paragraphs: list[Paragraph] = field(default_factory=list)


def piece(element: Any) -> str:
    """The text of one child of a run."""
    return (element.text or "") if element.tag == qn("w:t") else _CHARACTERS.get(element.tag, "")


def _inside(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost descendants of these kinds that have not been deleted."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE:
            yield from _inside(child, *tags)


def _text(element: Any) -> str:
    paragraphs = (_inside(p, qn("w:r")) for p in _inside(element, qn("w:p")))
    return " ".join("".join(piece(c) for run in runs for c in run) for runs in paragraphs).strip()


def parse(data: bytes, name: str) -> WordFile:
    file = office_file(data, name)
    try:
        return _Parser(docx.Document(file)).run()
    except Exception as error:  # A damaged package can raise nearly anything.
        message = f"{name} cannot be read as a Word file ({cause(error)}). Save a new copy."
        raise DacError(message, "corrupt") from error


class _Parser:
    def __init__(self, document: Any) -> None:
        self._file = WordFile(document)
        self._pieces: list[str] = []
        self._length = 0
        self._count = 0
        self._styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self._notes = {
            (kind, note.get(qn("w:id"))): (note, relation.target_part)
            for kind, relationship in _NOTES.items()
            for relation in document.part.rels.values()
            if relation.reltype == relationship
            for note in parse_xml(relation.target_part.blob)
        }
        self._comments = {
            str(comment.comment_id): _text(comment._comment_elm)
            for comment in document.comments
            if comment.author != AUTHOR
        }
        self._referred: list[tuple[tuple[str, str], Any]] = []

    def run(self) -> WordFile:
        self._container(self._file.document.element.body, "paragraph")
        counts = dict.fromkeys(_NOTES, 0)
        for key, anchor in list(self._referred):
            counts[key[0]] += 1
            for element in _inside(self._notes[key][0], qn("w:p")):
                if paragraph := self._paragraph(element, "note", self._notes[key][1]):
                    paragraph.locator = f"{key[0]} {counts[key[0]]}"
                    paragraph.number, paragraph.anchor = None, anchor
        self._file.text = "".join(self._pieces)
        return self._file

    def _container(self, element: Any, kind: str) -> None:
        for child in _inside(element, qn("w:p"), qn("w:tbl")):
            if child.tag == qn("w:tbl"):
                self._table(child)
                continue
            self._paragraph(child, kind, self._file.document.part)
            for box in _inside(child, qn("w:txbxContent")):
                self._container(box, kind)

    def _table(self, table: Any) -> None:
        grid = []
        for row in _inside(table, qn("w:tr")):
            start, cells = self._length, []
            for cell in _inside(row, qn("w:tc")):
                self._container(cell, "cell")
                merged = cell.find(f"{qn('w:tcPr')}/{qn('w:gridSpan')}")
                width = 1 if merged is None else min(int(merged.get(qn("w:val"))), 63)
                cells += [_text(cell), *[""] * (width - 1)]
            grid.append((Span(start, max(start, self._length - 2)), cells))
        self._file.markup.grids.append(grid)

    def _paragraph(self, element: Any, kind: Any, part: Any) -> Paragraph | None:
        style = self._styles.get(element.style, "")
        if style.startswith(("heading", "title", "subtitle", "toc", "bibliography")):
            kind = "heading"
        block = Block("code" if "code" in style or "preformatted" in style else kind)
        runs = list(_inside(element, qn("w:r")))
        texts = ["".join(map(piece, run)) for run in runs]
        if not "".join(texts).strip():
            return None
        start, placed = self._length, []
        for run, text in zip(runs, texts, strict=True):
            span = Span(self._length, self._length + len(text))
            before = len(block.prose)
            raised = run.find(f"{qn('w:rPr')}/{qn('w:vertAlign')}[@{qn('w:val')}='superscript']")
            if raised is not None and text.isdigit() and block.prose.text[-1:].isdigit():
                block.prose.put("^", span)
            block.prose.copy(text, Span(0, len(text)), shift=span.start)
            self._links(run, part, block, before, span)
            placed.append((span, run))
            self._length = span.end
        self._count += 1
        paragraph = Paragraph(
            Span(start, self._length), f"paragraph {self._count}", self._count, placed
        )
        self._pieces += [*texts, "\n\n"]
        self._length += 2
        self._file.markup.blocks.append(block)
        self._file.paragraphs.append(paragraph)
        return paragraph

    def _links(self, run: Any, part: Any, block: Block, before: int, span: Span) -> None:
        if link := self._hyperlink(run.getparent(), part, span):
            block.links.append((block.since(before), link))
        for child in run:
            key = (
                child.tag.rpartition("}")[2].removesuffix("Reference"),
                child.get(qn("w:id"), ""),
            )
            links: list[Link] = []
            if key in self._notes and child.tag.endswith("Reference"):
                self._referred.append((key, run))
                note, home = self._notes[key]
                found = (self._hyperlink(h, home, span) for h in note.iter(qn("w:hyperlink")))
                links = [link for link in found if link] or files_named(_text(note), span)
            elif key[0] == "comment":
                links = files_named(self._comments.get(key[1], ""), span)
            at = block.since(len(block.prose))
            block.links += [(at, link) for link in links]

    @staticmethod
    def _hyperlink(element: Any, part: Any, span: Span) -> Link | None:
        relation = part.rels.get(element.get(qn("r:id")))
        if element.tag != qn("w:hyperlink") or relation is None:
            return None
        link = link_to(f"{relation.target_ref}#{element.get(qn('w:anchor'), '')}", span)
        return replace(link, target=link.target.replace("\\", "/")) if link else None
