"""Saved web pages, without their scripts and menus, located by paragraph."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from dac.evidence.readers.grid import refuse_too_many_cells
from dac.evidence.readers.outline import Outline
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import decode
from dac.text.prose import raised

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
Rows = list[list[str]]


def read(data: bytes, path: Path) -> Content:
    writer = Writer()
    write_page(writer, decode(data, path.name))
    return writer.finish()


def write_page(writer: Writer, html: str) -> None:
    paragraphs, tables, before = 0, 0, ""
    page, outline, level = LexborHTMLParser(html), Outline(), 0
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
            writer.table(list(enumerate(part, 1)), partial(_row_place, tables), before[-200:])


def _meta(page: LexborHTMLParser, name: str) -> list[str]:
    contents = (node.attributes.get("content") for node in page.css(f'meta[name="{name}"]'))
    return [" ".join(content.split()) for content in contents if content]


def _title(page: LexborHTMLParser) -> str:
    title = page.css_first("head > title")
    return " ".join(title.text().split()) if title else ""


def _row_place(table: int, row: int) -> Place:
    return Place(locator=f"table {table}, row {row}")


def _parts(root: LexborNode) -> Iterator[str | Rows | int]:
    """The paragraphs and tables under an element, and the level of heading wherever it changes.

    Not recursive: pages nest without limit.
    """
    pieces: list[str] = []
    waiting: list[LexborNode | str | Rows | int | None] = [None, *reversed(_children(root))]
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
        elif node.tag == "table" and (rows := _rows(node)):
            waiting += [rows, None, *node.css("caption")[:1]]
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
    )


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in _children(row) if cell.tag in ("td", "th")]


def _is_fact(cells: list[LexborNode]) -> bool:
    """A label and its value, as in an encyclopaedia's box of facts."""
    return [cell.tag for cell in cells] == ["th", "td"]


def _rows(table: LexborNode) -> Rows:
    """The cells, unless the table only lays the page out."""
    lines = [row for part in _children(table) for row in _children(part) if row.tag == "tr"]
    grid = list(map(_cells, lines))
    if len(grid) < 2 or all(len(cells) < 2 or _is_fact(cells) for cells in grid):
        return []
    if any(cell.css_first("table") for cells in grid for cell in cells):
        return []
    rows = []
    hanging: dict[int, tuple[int, str]] = {}  # By column: the last row that a cell covers.
    for number, cells in enumerate(grid):
        row: list[str] = []
        for cell in cells:
            while hanging.get(len(row), (-1,))[0] >= number:
                row.append(hanging[len(row)][1])
            text = " ".join(part for part in _parts(cell) if isinstance(part, str))
            for piece in [text, *[""] * (_span(cell, "colspan") - 1)]:
                # A label holds for each row that it spans, but a figure must count once.
                label = piece if piece[:1].isalpha() else ""
                hanging[len(row)] = (number + _span(cell, "rowspan") - 1, label)
                row.append(piece)
        refuse_too_many_cells(len(row) * len(grid))
        rows.append(row)
    return rows


def _span(cell: LexborNode, name: str) -> int:
    match = re.match(r"[1-9]\d{0,2}", cell.attributes.get(name) or "")
    return min(int(match[0]), _WIDEST) if match else 1
