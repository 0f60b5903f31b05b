"""Saved web pages, without their scripts and menus, located by paragraph."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from dac.errors import DacError
from dac.evidence.readers.outline import Outline
from dac.evidence.readers.units import Writer
from dac.evidence.readers.workbook import EMPTY, Sheet, Shown
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import not_text
from dac.text.prose import raised

SUFFIXES = ".html .htm"

_UNSEEN = frozenset(
    """script style noscript template svg iframe nav menu button select dialog del s strike
    annotation""".split()
)
_MENUS = frozenset("navigation menu menubar search contentinfo".split())
_BLOCKS = frozenset(
    """address article aside blockquote caption dd details div dl dt fieldset figcaption figure
    footer form header hr li main ol p pre section summary table td th title tr
    ul""".split()
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_WIDEST = 100  # Of a cell that spans others.
_DEEPEST = 10_000
_TAG = re.compile(rb"<(/?)([a-zA-Z][\w-]{0,40})(?=[\s>])(?![^<>]{0,2000}/>)")
# These have no end tag, or end when the next of their kind starts.
_SELF_CLOSING = frozenset(
    b"""a area base br col dd dt embed hr img input li link meta option p param source td th tr
    track wbr""".split()
)
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,60}line-through", re.I)
_LAYOUT = "data-dac-layout"


def read(data: bytes, path: Path) -> Content:
    writer = Writer()
    write_page(writer, data, path.name)
    content = writer.finish()
    # The parser puts this character for bytes that fit no encoding that the page declares.
    if "\ufffd" in content.text and "\ufffd".encode() not in data:
        raise not_text(path.name)
    return content


def write_page(writer: Writer, html: str | bytes, name: str) -> None:
    _refuse_too_deep(html if isinstance(html, bytes) else html.encode(), name)
    paragraphs, tables, before = 0, 0, ""
    page, outline, level = LexborHTMLParser(html, encoding=True), Outline(), 0
    _mark(page)
    writer.content.title = "".join(_meta(page, "citation_title")[:1]) or _title(page)
    writer.content.authors = "; ".join(_meta(page, "citation_author") or _meta(page, "author"))
    for part in _parts(page.root) if page.root else []:
        if isinstance(part, int):
            level = part
        elif isinstance(part, str):
            paragraphs, before = paragraphs + 1, part
            place = Place(locator=f"paragraph {paragraphs}", paragraph=paragraphs)
            if level:
                outline.close(level)
                writer.headings = outline.headings
                outline.open(level, part)
            writer.paragraph(part, place)
            writer.headings = outline.headings
        else:
            tables += 1
            rows, locate = list(part.rows.items()), partial(_row_place, tables)
            writer.table(rows, locate, before[-200:], looks=part.looks)


def _refuse_too_deep(html: bytes, name: str) -> None:
    """The parser's time grows with the square of the depth."""
    unclosed, depth = Counter[bytes](), 0
    for tag in _TAG.finditer(html.replace(b"\0", b"")):
        step, element = -1 if tag[1] else 1, tag[2].lower()
        if element not in _SELF_CLOSING and unclosed[element] + step >= 0:
            unclosed[element] += step
            if (depth := depth + step) > _DEEPEST:
                message = f"{name} nests elements past the limit of {_DEEPEST:,}. Save it as PDF."
                raise DacError(message, "too-deep")


def _mark(page: LexborHTMLParser) -> None:
    """Hide what the page's style sheets strike out, and mark each table that holds another."""
    for rule in (rule for style in page.css("style") for rule in style.text().split("}")):
        selector, _, declarations = rule.rpartition("{")
        if _STRUCK.search(declarations) and "@" not in selector:
            with suppress(SelectolaxError):  # A browser passes over a rule that it cannot parse.
                for node in page.css(selector.rpartition("*/")[2].strip()):
                    node.attrs["hidden"] = "hidden"
    for table in page.css("table table"):
        outer = table.parent
        while outer and outer.is_element_node and _LAYOUT not in outer.attrs:
            outer.attrs[_LAYOUT] = "1"
            outer = outer.parent


def _meta(page: LexborHTMLParser, name: str) -> list[str]:
    contents = (node.attributes.get("content") for node in page.css(f'meta[name="{name}"]'))
    return [" ".join(content.split()) for content in contents if content]


def _title(page: LexborHTMLParser) -> str:
    title = page.css_first("head > title")
    return " ".join(title.text().split()) if title else ""


def _row_place(table: int, row: int) -> Place:
    return Place(locator=f"table {table}, row {row}")


def _parts(root: LexborNode) -> Iterator[str | Sheet | int]:
    """The paragraphs and tables under an element, and the level of heading wherever it changes.

    Not recursive: pages nest without limit.
    """
    pieces: list[str] = []
    waiting: list[LexborNode | str | Sheet | int | None] = [None, *reversed(_children(root))]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif not isinstance(node, LexborNode):  # The edge of a block.
            if text := " ".join("".join(pieces).split()):
                yield text
            pieces = []
            if node is not None:
                yield node
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.tag == "br":
            if pieces[-1:] == ["\n"]:  # Two breaks make a paragraph.
                waiting.append(None)
            pieces.append("\n")
        elif node.tag == "sup":
            if not (node.css_first("a") or node.text().startswith("[")):  # Not a footnote mark.
                pieces.append(raised(node.text(), pieces[-1] if pieces else ""))
        elif node.tag == "table" and (sheet := _sheet(node)):
            waiting += [sheet, None, *node.css("caption")[:1]]
        elif node.tag == "tr" and _is_fact(cells := _cells(node)):
            waiting += [None, *_children(cells[1])[::-1], ": ", *_children(cells[0])[::-1], None]
        else:
            waiting += reversed(_inside(node))


def _inside(node: LexborNode) -> Sequence[LexborNode | int | None]:
    if node.tag in _HEADINGS:
        return [_HEADINGS[node.tag], *_children(node), 0]
    return [None, *_children(node), None] if node.tag in _BLOCKS else _children(node)


def _children(node: LexborNode) -> list[LexborNode]:
    children = node.iter(include_text=True)
    return [c for c in children if c.is_text_node or (c.is_element_node and _is_seen(c))]


def _is_seen(node: LexborNode) -> bool:
    attributes = node.attributes
    return not (
        node.tag in _UNSEEN
        or attributes.get("role") in _MENUS
        or attributes.get("hidden", "until-found") != "until-found"
        or re.search(r"display: ?none", attributes.get("style") or "")
        or _STRUCK.search(attributes.get("style") or "")
    )


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in _children(row) if cell.tag in ("td", "th")]


def _is_fact(cells: list[LexborNode]) -> bool:
    """A label and its value, as in an encyclopaedia's box of facts."""
    return [cell.tag for cell in cells] == ["th", "td"]


def _sheet(table: LexborNode) -> Sheet | None:
    """The cells, unless the table only lays the page out."""
    if _LAYOUT in table.attrs:
        return None
    parts = sorted(_children(table), key=lambda part: part.tag == "tfoot")
    lines = [row for part in parts for row in _children(part) if row.tag == "tr"]
    grid = list(map(_cells, lines))
    if len(grid) < 2 or all(len(cells) < 2 or _is_fact(cells) for cells in grid):
        return None
    sheet, merges = Sheet(""), []
    covered: dict[int, int] = {}  # By column: the last row that a cell reaches.
    for number, (line, cells) in enumerate(zip(lines, grid, strict=True), 1):
        row: list[Shown] = []
        for cell in cells:
            while covered.get(len(row), 0) >= number:
                row.append(EMPTY)
            height, width = _span(cell, "rowspan"), _span(cell, "colspan")
            merges += [(number, len(row), height, width)] * (height * width > 1)
            covered |= dict.fromkeys(range(len(row), len(row) + width), number + height - 1)
            text = " ".join(part for part in _parts(cell) if isinstance(part, str))
            row += [Shown(text, bold=cell.tag == "th"), *[EMPTY] * (width - 1)]
        sheet.add(number, row)
        head = (line.parent and line.parent.tag == "thead") or all(c.tag == "th" for c in cells)
        sheet.looks.header += bool(head) and sheet.looks.header == number - 1
    for merge in merges:
        sheet.merge(*merge)
    return sheet


def _span(cell: LexborNode, name: str) -> int:
    match = re.match(r"[1-9]\d{0,2}", cell.attributes.get(name) or "")
    return min(int(match[0]), _WIDEST) if match else 1
