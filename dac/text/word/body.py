"""The paragraphs, tables, text boxes, notes and comments of a Word document, in reading order."""

import re
from bisect import insort
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from dac.findings import Span
from dac.text.links import cited_in_note, files_named
from dac.text.numbering import numeral
from dac.text.prose import Block, Cell, Link, Look, Markup, Printed, Row, Table
from dac.text.word import citations, paragraphs
from dac.text.word.fields import Fields
from dac.text.word.numbering import Numbering
from dac.text.word.paragraphs import Stretch
from dac.text.word.runs import OBJECT, Styles, child, inside, piece, value

AUTHOR = "dac"  # Of the comments that dac writes, which are not the writer's citations.

_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
_BLOCKS = {qn("w:p"), qn("w:tbl"), qn("w:commentRangeEnd")}
_UNREAD = {
    "aFChunk": "an embedded document",
    "subDocument": "a subdocument",
    "diagramData": "a SmartArt diagram",
}
_WIDEST = 63  # Word's limit on columns.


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
    strict: bool = False
    text: str = ""
    markup: Markup = field(default_factory=Markup)
    paragraphs: list[Paragraph] = field(default_factory=list)


def read(file: WordFile) -> WordFile:
    """Fill in the text and the markup of `file.document`."""
    _Reader(file).run()
    kinds = {relation.reltype.rpartition("/")[2] for relation in file.document.part.rels.values()}
    file.markup.missed = [
        f"It holds {what}, whose text is not read." for k, what in _UNREAD.items() if k in kinds
    ]
    return file


class _Reader:
    def __init__(self, file: WordFile) -> None:
        document = file.document
        self._file = file
        self._blocks = file.markup.blocks
        self._pieces: list[str] = []
        self._length = 0
        self._styles = Styles(document)
        self._sources = citations.own_sources(document)
        self._fields = Fields(document.part)
        self._items: Counter[str] = Counter()  # How many each numbered list has had.
        self._numbering = Numbering(document)
        self._notes = {
            (kind, note.get(qn("w:id"))): (note, relation.target_part)
            for kind, relationship in _NOTES.items()
            for relation in document.part.rels.values()
            if relation.reltype == relationship
            for note in parse_xml(relation.target_part.blob)
        }
        self._comments = {
            str(comment.comment_id): _plain(comment._comment_elm)
            for comment in document.comments
            if comment.author != AUTHOR
        }
        self._open: dict[str, list[Link]] = {}  # The comments now in force.
        self._referred: list[tuple[tuple[str, str], Any, Block, Span, Span]] = []

    def run(self) -> None:
        self._container(self._file.document.element.body, "paragraph")
        self._open.clear()
        counts = dict.fromkeys(_NOTES, 0)
        for key, anchor, host, at, span in list(self._referred):
            if key not in self._notes:  # A note is read once, however often it is referred to.
                continue
            counts[key[0]] += 1
            note, part = self._notes.pop(key)
            first, self._fields = len(self._blocks), Fields(part)
            self._container(note, "note")
            for paragraph in self._file.paragraphs[first:]:
                paragraph.locator = f"{key[0]} {counts[key[0]]}"
                paragraph.number, paragraph.anchor = None, anchor
            mark = numeral(counts[key[0]], "1" if key[0] == "footnote" else "i")
            insort(host.printed, Printed(at, mark, "raised"), key=lambda printed: printed.at)
            for block in self._blocks[first : first + 1]:
                block.look.label = mark
            cited = cited_in_note(self._blocks[first:])
            host.links += [(at, replace(link, span=span)) for link in cited]
        self._file.text = "".join(self._pieces)

    def _container(self, element: Any, kind: str) -> None:
        joined: list[Any] = []
        for part in self._fields.walk(element, _BLOCKS):
            if part.tag == qn("w:commentRangeEnd"):
                self._open.pop(part.get(qn("w:id")), None)
                continue
            if part.tag == qn("w:p"):
                joined.append(part)
                if _runs_on(part):
                    continue
            self._paragraph(joined, kind)
            joined = []
            if part.tag == qn("w:tbl"):
                self._table(part)
        self._paragraph(joined, kind)

    def _table(self, element: Any) -> None:
        table = Table()
        for row in inside(element, qn("w:tr")):
            if child(row, "w:trPr", "w:del") is not None:
                continue
            start, skipped = self._length, _count(value(row, "w:trPr", "w:gridBefore"))
            cells = [Cell() for _ in range(skipped)]
            for cell in inside(row, qn("w:tc")):
                if child(cell, "w:tcPr", "w:cellDel") is not None:
                    continue
                first, width = len(self._blocks), _count(value(cell, "w:tcPr", "w:gridSpan")) or 1
                self._container(cell, "cell")
                if cells and _continues(cell, "w:hMerge"):
                    cells[-1].width += width
                    cells[-1].blocks += self._blocks[first:]
                else:
                    cells.append(Cell(self._blocks[first:], width, _continues(cell, "w:vMerge")))
            table.header += table.header == len(table.rows) and bool(
                value(row, "w:trPr", "w:tblHeader")
            )
            table.rows.append(Row(Span(start, max(start, self._length - 2)), cells))
        self._file.markup.tables.append(table)

    def _paragraph(self, elements: list[Any], kind: str) -> None:
        """Several elements make one paragraph where the marks between them are deleted."""
        start, parts = self._length, list[Stretch]()
        for element in elements:
            at = parts[-1].span.end if parts else start
            parts += paragraphs.stretches(element, at, self._styles, self._fields)
        text = "".join(part.text for part in parts)
        if text.replace(OBJECT, "").strip():
            block = self._block(elements[-1], kind, text)
            block.look = self._look(elements[-1])
            places = paragraphs.write(block, parts, self._sources)
            runs = [(p.span, p.element) for p in parts if _is_verbatim(p)]
            number, span = len(self._blocks) + 1, Span(start, start + len(text))
            self._blocks.append(block)
            self._file.paragraphs.append(Paragraph(span, f"paragraph {number}", number, runs))
            self._pieces += [text, "\n\n"]
            self._length = span.end + 2
        else:
            block, places = Block(), [Span(0, 0)] * len(parts)
        for part, place in zip(parts, places, strict=True):
            self._marks(part, block, place)
        for element in elements:
            for box in inside(element, qn("w:txbxContent")):
                self._container(box, kind)

    def _block(self, element: Any, kind: Any, text: str) -> Block:
        style = self._styles.name(value(element, "w:pPr", "w:pStyle"))
        outline = self._styles.setting(element, "w:outlineLvl") or "9"
        if style.startswith(("toc", "table of figures")):
            return Block("heading", role="contents")
        if named := re.match(r"heading ?([1-9])?|title|subtitle", style):
            return Block("heading", level=int(named[1] or named[0] == "title"))
        if outline in "012345678" and len(text) < 200 and kind == "paragraph":
            return Block("heading", level=int(outline) + 1)
        block = Block("code" if re.search(r"\bcode\b|preformatted", style) else kind)
        if style.endswith("bibliography"):
            block.role = "reference"
        listed = self._styles.setting(element, "w:numPr", "w:numId")
        if listed not in (None, "0") and not value(element, "w:pPr", "w:numPr", "w:ilvl"):
            self._items[str(listed)] += 1
            block.number = self._items[str(listed)]
        return block

    def _look(self, element: Any) -> Look:
        style = self._styles.name(value(element, "w:pPr", "w:pStyle"))
        look = Look(quoted=style.endswith(("quote", "block text")), title=style == "title")
        if (key := self._styles.setting(element, "w:numPr", "w:numId")) and key != "0":
            level = min(_count(self._styles.setting(element, "w:numPr", "w:ilvl") or ""), 8)
            # Word's styles "List Bullet 2" and the like are lists of their own, set further in.
            named = re.fullmatch(r"list \w+ ([2-5])", style)
            look.label = self._numbering.label(key, level)
            look.depth = int(named[1]) if named and not level else level + 1
        return look

    def _marks(self, part: Stretch, block: Block, at: Span) -> None:
        """Follow the comments and the references to notes."""
        run, end = part.element, Span(at.end, at.end)
        if run.tag == qn("w:commentRangeStart"):
            if links := self._commented(run, part.span):
                self._open[run.get(qn("w:id"))] = links
        elif run.tag == qn("w:commentRangeEnd"):
            self._open.pop(run.get(qn("w:id")), None)
        elif at.end > at.start:
            for comment, links in self._open.items():
                block.links += [(at, link) for link in links]
                self._comments.pop(comment, None)  # It has found its text.
        for mark in run:
            kind = str(mark.tag).rpartition("}")[2]
            if kind == "commentReference":  # All that a comment on no stretch of text has.
                self._open.pop(mark.get(qn("w:id")), None)
                block.links += [(end, link) for link in self._commented(mark, part.span)]
            elif kind in ("footnoteReference", "endnoteReference"):
                key = (kind.removesuffix("Reference"), mark.get(qn("w:id")))
                self._referred.append((key, run, block, end, part.span))

    def _commented(self, mark: Any, span: Span) -> list[Link]:
        return files_named(self._comments.get(mark.get(qn("w:id")), ""), span)


def _plain(element: Any) -> str:
    runs = (inside(paragraph, qn("w:r")) for paragraph in inside(element, qn("w:p")))
    return " ".join("".join(piece(part) for run in line for part in run) for line in runs).strip()


def _runs_on(paragraph: Any) -> bool:
    """Its mark is deleted, or it is only the large first letter of the next one."""
    frame = child(paragraph, "w:pPr", "w:framePr")
    initial = frame is not None and frame.get(qn("w:dropCap"), "none") != "none"
    changes = (child(paragraph, "w:pPr", "w:rPr", tag) for tag in ("w:del", "w:moveFrom"))
    return initial or any(change is not None for change in changes)


def _continues(cell: Any, merge: str) -> bool:
    return value(cell, "w:tcPr", merge) in ("on", "continue")


def _count(setting: str) -> int:
    return min(int(setting), _WIDEST) if re.fullmatch(r"[0-9]{1,9}", setting) else 0


def _is_verbatim(part: Stretch) -> bool:
    return bool(part.element.tag == qn("w:r") and part.text == "".join(map(piece, part.element)))
