"""Fields, hyperlinks and content controls: all that gives a stretch of text a meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from docx.oxml.ns import qn

from dac.findings import Span
from dac.text.links import link_to
from dac.text.prose import Block, Link
from dac.text.word.citations import CITATION
from dac.text.word.runs import is_gone, value

_ADDRESS = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]\S*))(?:.*?\\l\s+"([^"]*)")?', re.I)
_BIBLIOGRAPHY = re.compile(
    r"\s*(?:ADDIN\s+(?:ZOTERO_BIBL|EN\.REFLIST|Mendeley Bibliography)|BIBLIOGRAPHY\b)"
    r"|MENDELEY_BIBLIOGRAPHY"
)
_CONTENTS = re.compile(r"\s*(?:TOC|INDEX|TOA)\b")
_PARTS = {qn(tag) for tag in ("w:r", "m:oMath", "w:commentRangeStart", "w:commentRangeEnd")}
_MARK, _CODE, _DATA = qn("w:fldChar"), qn("w:instrText"), qn("w:fldData")
_DEEPEST = 20  # Word's own limit.


@dataclass(eq=False)
class Field:
    code: str = ""
    data: str = ""
    showing: bool = True  # Whether its code has ended, and its result begun.
    closed: bool = False
    blocks: list[Block] = field(default_factory=list)  # Those that hold its result.

    @property
    def cites(self) -> bool:
        return self.closed and bool(CITATION.match(self.code))

    def link(self, span: Span) -> Link | None:
        if not (match := _ADDRESS.match(self.code)):
            return None
        address = (match[1] or match[2]).replace("\\\\", "/").replace("\\", "/")
        return link_to(f"{address}#{match[3]}" if match[3] else address, span)

    def hold(self, block: Block) -> None:
        self.blocks.append(block)
        if self.closed:
            self.close()

    def close(self) -> None:
        """Only now is it known where a list ends. One that never ends takes no text with it."""
        self.closed = True
        while self.blocks:
            block = self.blocks.pop()
            if _BIBLIOGRAPHY.match(self.code):
                block.role = "reference"
            elif _CONTENTS.match(self.code):
                block.role = "contents"


class Fields:
    """Those in force at each point of the text. A field may run over many paragraphs."""

    def __init__(self, part: Any) -> None:
        self._part = part
        self._marked: list[Field] = []  # Opened by a mark in a run.
        self._around: list[Field] = []  # Elements that hold their result.

    @property
    def open(self) -> tuple[Field, ...]:
        return (*self._around, *self._marked)

    def walk(self, element: Any, tags: set[str] = _PARTS) -> Iterator[Any]:
        """The outermost visible descendants of these kinds, each met with its fields open."""
        for part in element:
            if is_gone(part):
                continue
            if part.tag in tags:
                yield part
            elif code := self._code(part):
                self._around.append(Field(code, part.findtext(_DATA, "")))
                yield from self.walk(part, tags)
                self._around.pop().close()
            else:
                yield from self.walk(part, tags)

    def follow(self, element: Any) -> None:
        """Take note of a child of a run."""
        marked = self._marked
        if element.tag == _CODE and not marked:  # Some programs write no opening mark.
            marked.append(Field(element.text or ""))
        elif element.tag == _CODE and not marked[-1].showing:
            marked[-1].code += element.text or ""
        elif element.tag == _MARK:
            step = element.get(qn("w:fldCharType"))
            if step == "begin":
                marked.append(Field(showing=False))
                del marked[:-_DEEPEST]
                for outer in marked[-2:]:  # EndNote keeps long data in a field inside its own.
                    outer.data = outer.data or element.findtext(_DATA, "")
            elif step == "separate" and marked:
                marked[-1].showing = True
            elif marked:
                marked.pop().close()

    def end_paragraph(self) -> None:
        """A code that never ends must not hide the rest of the document."""
        self._marked = [f for f in self._marked if f.showing and not CITATION.match(f.code)]

    def _code(self, element: Any) -> str:
        if element.tag == qn("w:fldSimple"):
            return str(element.get(qn("w:instr"), ""))
        if element.tag == qn("w:sdt"):
            tag = value(element, "w:sdtPr", "w:tag")
            return tag if tag.startswith("MENDELEY_") else ""
        relation = element.tag == qn("w:hyperlink") and self._part.rels.get(element.get(qn("r:id")))
        if relation:
            address = relation.target_ref.replace("\\", "/").replace('"', "%22")
            return f'HYPERLINK "{address}" \\l "{element.get(qn("w:anchor"), "")}"'
        return ""
