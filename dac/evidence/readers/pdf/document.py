"""From the words of each page to a source's content."""

import re
from bisect import bisect_right
from collections import deque
from itertools import accumulate

from dac.evidence.readers.pdf import headings, margins
from dac.evidence.readers.pdf.lines import Line, page_lines
from dac.evidence.readers.pdf.page import Page, Stroke, Word
from dac.evidence.readers.pdf.paragraphs import CAPTION, Paragraph, paragraphs, pieces
from dac.evidence.readers.pdf.tables import page_tables
from dac.evidence.readers.pdf.tables.grid import Grid, as_table
from dac.evidence.readers.units import Writer
from dac.evidence.source import Box, Content
from dac.findings import Place, Span


class Document:
    def __init__(self, length: int) -> None:
        self._length = length
        self._pages: list[list[Line]] = []
        self._tables: list[list[Grid]] = []  # Each in its parts, if it runs over pages.
        self._line_numbers = margins.LineNumbers()
        self._known: set[str] = set()  # Its words, which tell how a broken one is spelled.

    def add(self, page: Page, words: list[Word], strokes: list[Stroke]) -> None:
        text = " ".join(word.text for word in words).lower()
        self._known.update(re.findall(r"\w+(?:-\w+)*", text))
        words = self._line_numbers.without(words)
        listed = margins.contents(page_lines(words, page), self._length)
        words = [word for word in words if word not in listed]
        grids, words = page_tables(page, words, strokes, self._known)
        self._pages.append(page_lines(words, page))
        for grid in grids:
            if self._tables and grid.continues(before := self._tables[-1][-1]):
                grid.names = before.names
                self._tables[-1].append(grid)
            else:
                self._tables.append([grid])

    def content(self) -> Content:
        heads = margins.running_heads(self._pages)
        found = paragraphs([[line for line in page if line not in heads] for page in self._pages])
        texts = ["".join(pieces(paragraph, self._known)) for paragraph in found]
        writer, tables = Writer(), deque(self._tables)
        over = headings.headings(found, texts, margins.sections(heads))
        for paragraph, above in zip(found, over, strict=True):
            while tables and _comes_before(tables[0][0], paragraph[0]):
                _write_table(writer, tables.popleft())
            writer.headings = above
            self._write_paragraph(writer, paragraph)
        for parts in tables:
            _write_table(writer, parts)
        # A head may be all that names the report or its year, so each is kept once, out of the way.
        writer.headings = ()
        for text, line in {re.sub(r"\d", "", h.text): h for h in reversed(heads)}.items():
            if len(text) > 10:
                self._write_paragraph(writer, [line])
        if title := headings.title(found):
            writer.content.title = "".join(pieces(title, self._known))
        return writer.finish()

    def _write_paragraph(self, writer: Writer, lines: Paragraph) -> None:
        texts = pieces(lines, self._known)
        starts = [0, *accumulate(map(len, texts))]

        def line_at(offset: int) -> int:
            return bisect_right(starts, offset) - 1

        def boxes(span: Span) -> tuple[Box, ...]:
            found = range(line_at(span.start), line_at(span.end - 1) + 1)
            return tuple(_box(lines[n], span.shifted(-starts[n])) for n in found)

        writer.origin = "ocr" if any(line.page.origin == "ocr" for line in lines) else "layout"
        writer.paragraph("".join(texts), lambda at: _place(lines[line_at(at)].page), boxes=boxes)


def _comes_before(grid: Grid, line: Line) -> bool:
    if grid.page != line.page:
        return grid.page.number < line.page.number
    return line.y < grid.top and line.right > grid.columns[0].left


def _write_table(writer: Writer, parts: list[Grid]) -> None:
    table = as_table(parts)
    if CAPTION.match(table.title):  # A numbered table floats, and may land in any section.
        writer.headings = ()
    writer.origin = "ocr" if any(part.page.origin == "ocr" for part in parts) else "layout"
    places = [
        (_place(part.page), (part.page.box([piece for line in row.lines for piece in line]),))
        for part in parts
        for row in part.rows
    ]
    writer.known_table(table, places)


def _place(page: Page) -> Place:
    return Place(locator=f"page {page.number}", page=page.number)


def _box(line: Line, span: Span) -> Box:
    starts = [0, *accumulate(len(word.text) + 1 for word in line.words[:-1])]
    first, last = (max(bisect_right(starts, at) - 1, 0) for at in (span.start, span.end - 1))
    return line.page.box(line.words[first : last + 1])
