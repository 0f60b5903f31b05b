"""The draft's own tables: each value is a claim, read with its row, its column and the caption."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dac.drafts.claims import CellLabels, Claim, is_off
from dac.findings import Skipped, Span
from dac.text import sentences
from dac.text.prose import Block, Cell, Link, Markup, Table
from dac.text.words import words

_CAPTION = re.compile(r"(?:Table(?: [A-Z]{0,3}\d[\d.-]*| [IVX]+)? ?[:.–—-]|:) |Table \d+ (?=[A-Z])")
_SOURCES = re.compile(r"(?:data )?(?:sources?|ref(?:erence)?s?\.?|citations?)", re.I)
_NO_VALUE = re.compile(r"\W*|n[/.]?a\.?|tb[acd]", re.I)
_QUANTITY = re.compile(r"\W{0,3}(?!(?:19|20)\d\d(?![\d,.%]))\d[\d,. ]*(?:\W.{0,20}|[a-z]{0,2})")
_LONGEST_LABEL = 200

Line = list[Cell]  # A row with one entry for each column, so a wide cell is there several times.


def divide(
    path: Path, markup: Markup, switched_off: Sequence[Span]
) -> tuple[list[Claim], list[Skipped], list[Block]]:
    """The values, the labels, and the blocks that are left to be read as sentences."""
    claims, skipped, taken = [], [], set()
    written = [block for block in markup.blocks if block.prose]
    order = {id(block): n for n, block in enumerate(written)} if markup.tables else {}
    for table in markup.tables:  # A table in a cell comes before the table around it.
        caption = table.caption or _caption(table, written, order)
        for block, reading, links in _Reader(table, caption).blocks():
            if id(block) in taken or block.kind != "cell" or not block.prose or _is_prose(block):
                continue
            taken.add(id(block))
            span, prose = _extent(block), block.prose.without([])
            if is_off(span, switched_off):
                skipped.append(Skipped(path, span, "checking is off"))
            elif block.computed:
                skipped.append(Skipped(path, span, "computed"))
            elif isinstance(reading, str):
                skipped.append(Skipped(path, span, reading))
            else:
                claims.append(Claim(path, span, prose, links=links, labels=reading))
    return claims, skipped, [block for block in markup.blocks if id(block) not in taken]


def _is_prose(block: Block) -> bool:
    text = block.prose.text.rstrip()
    closed = text.rstrip("\"'”’)]").endswith((".", "!", "?")) and len(words(text)) >= 4
    return closed or len(sentences.split(text, block.code + block.maths)) > 1


def _extent(block: Block) -> Span:
    spans = [block.prose.origin(Span(0, len(block.prose.text.rstrip())))]
    spans += [outer for inner, outer in block.wrappers if inner.end > inner.start]
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _caption(table: Table, blocks: list[Block], order: dict[int, int]) -> Block | None:
    """A neighbour that calls itself a caption, or else a title or a lead-in just above."""
    held = (id(block) for row in table.rows for cell in row.cells for block in cell.blocks)
    if not (places := [order[key] for key in held if key in order]):
        return None
    above = [b for b in blocks[max(places[0] - 1, 0) : places[0]] if b.kind != "cell"]
    below = [b for b in blocks[places[-1] + 1 : places[-1] + 2] if b.kind != "cell"]
    named = (block for block in above + below if _CAPTION.match(block.prose.text))
    titles = (
        block
        for block in above
        if block.kind in ("heading", "paragraph")
        and len(block.prose) <= _LONGEST_LABEL
        and not block.prose.text.rstrip().endswith((".", "!", "?"))
    )
    return next(named, None) or next(titles, None)


class _Reader:
    def __init__(self, table: Table, caption: Block | None) -> None:
        rows = [row for row in table.rows if any(cell.text for cell in row.cells)]
        lines = [[cell for cell in row.cells for _ in range(cell.width)] for row in rows]
        self._width = max(map(len, lines), default=0)
        self._lines = lines if len(lines) > 1 and self._width > 1 else []  # Or it is only layout.
        self._titles = [Cell([caption])] if caption else []
        self._top = 0  # The first row below any title inside the table.
        while self._top < len(self._lines) - 1 and _is_title(lines[self._top]):
            self._titles.append(lines[self._top][0])
            self._top += 1
        stated = sum(any(cell.text for cell in row.cells) for row in table.rows[: table.header])
        self._body = self._header_end(stated) if self._lines else 0

    def blocks(self) -> Iterator[tuple[Block, CellLabels | str, tuple[Link, ...]]]:
        """Each block with its labels and what it cites, or with the reason that it is no claim."""
        header, body = self._lines[self._top : self._body], self._lines[self._body :]
        for line in self._lines[: self._body]:
            yield from ((block, "table label", ()) for cell in line for block in cell.blocks)
        columns = [[line[n] for line in header if n < len(line)] for n in range(self._width)]
        citing = {n for n, column in enumerate(columns) if n and _SOURCES.fullmatch(_label(column))}
        naming = _naming([line for line in body if not _is_title(line)], self._width)
        caption = _label(self._titles).rstrip(":.")
        caption = caption[lead.end() :] if (lead := _CAPTION.match(caption)) else caption
        group: list[Cell] = []
        names: list[Cell] = []
        for line in body:
            if _is_title(line):
                group, names = line[:1], []
            else:
                names = _inherited(line[naming.start : naming.stop], names)
            cited = [cell for n, cell in enumerate(line) if n in citing or not cell.text]
            for n, cell in enumerate(line):
                if n and cell is line[n - 1]:
                    continue
                over = [above for column in columns[n : n + cell.width] for above in column]
                reading: CellLabels | str = CellLabels(_label(group + names), _label(over), caption)
                if n < naming.stop:
                    reading = "table label"
                elif n in citing:
                    reading = "citation"
                elif _NO_VALUE.fullmatch(cell.text):
                    reading = "table cell"
                links = _links([cell]) or _links(cited + names + over + group + self._titles)
                yield from ((block, reading, links) for block in cell.blocks)

    def _header_end(self, stated: int) -> int:
        lines, end = self._lines, self._top
        if stated > end and stated < len(lines):
            end = stated
        elif not any(_QUANTITY.fullmatch(cell.text) for cell in lines[end][1:]):
            end += 1
        # A name over several columns has their own names under it.
        while self._top < end < len(lines) - 1 and _spans(lines[end - 1], lines[end]):
            end += 1
        return end


def _is_title(line: Line) -> bool:
    return all(cell is line[0] or not cell.text for cell in line)


def _spans(upper: Line, lower: Line) -> bool:
    wide = any(cell.width > 1 and cell.text for cell in upper[1:]) or not lower[0].text
    figures = any(_QUANTITY.fullmatch(cell.text) for cell in lower[1:])
    return wide and not figures and not _is_title(lower)


def _naming(body: list[Line], width: int) -> range:
    """The leading columns that it takes to tell the rows apart, after any that numbers them."""
    counted = all(line[0].text.rstrip(".") == str(n) for n, line in enumerate(body, 1))
    first = int(counted and width > 2 and not _has_quantities(body, 1))
    end = first + 1
    while end < width - 1 and not _has_quantities(body, end):
        names = [tuple(cell.text for cell in line[first:end]) for line in body]
        if len(set(names)) == len(names) and all(map(any, names)):
            break
        end += 1
    return range(first, end)


def _has_quantities(body: list[Line], column: int) -> bool:
    return any(_QUANTITY.fullmatch(line[column].text) for line in body if column < len(line))


def _inherited(names: list[Cell], above: list[Cell]) -> list[Cell]:
    """Blank labels at the start of a row repeat those above."""
    blank = next((n for n, cell in enumerate(names) if cell.text), len(names))
    return above[:blank] + names[len(above[:blank]) :]


def _label(cells: list[Cell]) -> str:
    return ", ".join(dict.fromkeys(filter(None, (cell.text[:_LONGEST_LABEL] for cell in cells))))


def _links(cells: list[Cell]) -> tuple[Link, ...]:
    return tuple(dict.fromkeys(k for cell in cells for b in cell.blocks for _, k in b.links))
