"""Word documents as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from dac.errors import DacError, cause
from dac.findings import Span
from dac.text.files import SOURCE_LIMIT, office_file, refuse_past
from dac.text.links import cited_in_note, files_named, link_to
from dac.text.prose import Block, Cell, Link, Markup, Row, Table, raised

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {qn("w:del"), qn("w:moveFrom"), _FALLBACK}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_PARTS = [qn(tag) for tag in ("w:r", "m:oMath", "w:commentRangeStart", "w:commentRangeEnd")]
_FIELD = re.compile(r'\s*HYPERLINK "([^"]+)"')  # Word's other way to store a link.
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


def _has(run: Any, look: str) -> Any:
    found = run.find(f"{qn('w:rPr')}/{qn(look)}")
    return None if found is None else found.get(qn("w:val"), "true")


def _run_text(run: Any) -> str:
    if run.tag == qn("m:oMath"):
        signs = {qn("m:sup"): "^", qn("m:den"): "/"}
        return "".join(
            signs.get(part.tag) or part.text or "" for part in run.iter(qn("m:t"), *signs)
        )
    return "" if _has(run, "w:vanish") in ("true", "1") else "".join(map(piece, run))


def _text(element: Any) -> str:
    paragraphs = (_inside(p, *_PARTS) for p in _inside(element, qn("w:p")))
    return " ".join("".join(map(_run_text, runs)) for runs in paragraphs).strip()


def parse(data: bytes, name: str, limit: int = SOURCE_LIMIT) -> WordFile:
    """`limit` is on the length of the text."""
    file = office_file(data, name)
    try:
        document = docx.Document(file)
        size = sum(len(part.text or "") for part in document.element.iter(qn("w:t")))
        refuse_past(limit, size, f"The text of {name}")
        return _Parser(document).run()
    except DacError:
        raise
    except Exception as error:  # A damaged package can raise nearly anything.
        message = f"{name} cannot be read as a Word file ({cause(error)}). Save a new copy."
        raise DacError(message, "corrupt") from error


class _Parser:
    def __init__(self, document: Any) -> None:
        self._file = WordFile(document)
        self._pieces: list[str] = []
        self._length = 0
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
        self._open: dict[str, list[Link]] = {}  # The comments and the field now in force.
        self._referred: list[tuple[tuple[str, str], Any, Block, Span, Span]] = []

    def run(self) -> WordFile:
        self._container(self._file.document.element.body, "paragraph")
        self._open.clear()
        counts = dict.fromkeys(_NOTES, 0)
        for key, anchor, host, at, span in list(self._referred):
            if key not in self._notes:  # A note is read once, however often it is referred to.
                continue
            counts[key[0]] += 1
            note, part = self._notes.pop(key)
            first = len(self._file.markup.blocks)
            for element in _inside(note, qn("w:p")):
                if paragraph := self._paragraph(element, "note", part):
                    paragraph.locator = f"{key[0]} {counts[key[0]]}"
                    paragraph.number, paragraph.anchor = None, anchor
            cited = cited_in_note(self._file.markup.blocks[first:])
            host.links += [(at, replace(link, span=span)) for link in cited]
        self._file.text = "".join(self._pieces)
        return self._file

    def _container(self, element: Any, kind: str) -> None:
        for child in _inside(element, qn("w:p"), qn("w:tbl"), qn("w:commentRangeEnd")):
            if child.tag == qn("w:tbl"):
                self._table(child)
            elif child.tag == qn("w:p"):
                self._paragraph(child, kind, self._file.document.part)
                for box in _inside(child, qn("w:txbxContent")):
                    self._container(box, kind)
            else:
                self._open.pop(child.get(qn("w:id")), None)

    def _table(self, element: Any) -> None:
        table, blocks = Table(), self._file.markup.blocks
        for row in _inside(element, qn("w:tr")):
            start, cells = self._length, []
            for cell in _inside(row, qn("w:tc")):
                first = len(blocks)
                self._container(cell, "cell")
                merged = cell.vMerge == "continue"
                cells.append(Cell(blocks[first:], min(cell.grid_span, 63), merged))
            table.rows.append(Row(Span(start, max(start, self._length - 2)), cells))
        self._file.markup.tables.append(table)

    def _paragraph(self, element: Any, kind: Any, part: Any) -> Paragraph | None:
        style = self._styles.get(element.style, "")
        if style.startswith(("heading", "title", "subtitle", "toc", "bibliography")):
            kind = "heading"
        block = Block("code" if re.search(r"\bcode\b|preformatted", style) else kind)
        if depth := re.fullmatch(r"heading (\d)|title", style):
            block.level = int(depth[1] or 1)
        start, texts, placed = self._length, [], []
        for run in _inside(element, *_PARTS):
            texts.append(text := _run_text(run))
            span = Span(self._length, self._length + len(text))
            self._length, before = span.end, len(block.prose)
            if _has(run, "w:vertAlign") == "superscript" and text.isdigit():
                block.prose.put(raised(text, block.prose.tail), span)
            else:
                block.prose.copy(text, Span(0, len(text)), shift=span.start)
            if run.tag == qn("m:oMath"):
                block.maths.append(block.since(before))
            elif run.tag == qn("w:r") and text == "".join(map(piece, run)):
                placed.append((span, run))
            self._links(run, part, block, block.since(before), span)
        if not block.prose:
            self._length = start
            return None
        number = len(self._file.paragraphs) + 1
        paragraph = Paragraph(Span(start, self._length), f"paragraph {number}", number, placed)
        self._pieces += [*texts, "\n\n"]
        self._length += 2
        self._file.markup.blocks.append(block)
        self._file.paragraphs.append(paragraph)
        return paragraph

    def _links(self, run: Any, part: Any, block: Block, at: Span, span: Span) -> None:
        if run.tag == qn("w:commentRangeStart"):
            if links := self._commented(run, span):
                self._open[run.get(qn("w:id"))] = links
        elif run.tag == qn("w:commentRangeEnd"):
            self._open.pop(run.get(qn("w:id")), None)
        elif at.end > at.start:
            for comment, links in self._open.items():
                block.links += [(at, link) for link in links]
                self._comments.pop(comment, None)  # It has found its text.
            if link := _hyperlink(run.getparent(), part, span):
                block.links.append((at, link))
        self._marks(run, block, block.since(at.end), span)

    def _marks(self, run: Any, block: Block, end: Span, span: Span) -> None:
        for child in run:
            kind = child.tag.rpartition("}")[2]
            if kind == "commentReference":  # All that a comment on no stretch of text has.
                self._open.pop(child.get(qn("w:id")), None)
                block.links += [(end, link) for link in self._commented(child, span)]
            elif kind == "instrText" and (match := _FIELD.match(child.text or "")):
                link = link_to(re.sub(r"\\+", "/", match[1]), span)
                self._open["field"] = [link] if link else []
            elif kind == "fldChar" and child.get(qn("w:fldCharType")) == "end":
                self._open.pop("field", None)
            elif kind in ("footnoteReference", "endnoteReference"):
                key = (kind.removesuffix("Reference"), child.get(qn("w:id")))
                self._referred.append((key, run, block, end, span))

    def _commented(self, mark: Any, span: Span) -> list[Link]:
        return files_named(self._comments.get(mark.get(qn("w:id")), ""), span)


def _hyperlink(element: Any, part: Any, span: Span) -> Link | None:
    relation = part.rels.get(element.get(qn("r:id")))
    if element.tag != qn("w:hyperlink") or relation is None:
        return None
    address = relation.target_ref.replace("\\", "/")
    anchor = element.get(qn("w:anchor"))
    return link_to(f"{address}#{anchor}" if anchor else address, span)
