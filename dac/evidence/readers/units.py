"""From blocks of prose to units: what most readers share."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from dac.evidence.readers.grid import Looks
from dac.evidence.readers.outline import Outline, levels
from dac.evidence.readers.tables import add_table, readings
from dac.evidence.source import Box, Content, Origin, Row, Table, Unit
from dac.findings import Place, Span
from dac.text import prose, sentences
from dac.text.prose import Block, Markup

Locate = Callable[[int], Place]
Boxes = Callable[[Span], tuple[Box, ...]]

# A longer sentence is stored in pieces, so that any unit fits the judge's window.
_PIECE = re.compile(
    r"\S.{0,599}$|\S.{200,598}[;:](?= )|\S.{200,598},(?= )|\S.{0,599}(?= )|\S{1,600}"
)


def pieces(text: str, span: Span) -> Iterator[Span]:
    return (Span(*match.span()) for match in _PIECE.finditer(text, *span))


def add_block(
    content: Content, block: Block, locate: Locate, headings: tuple[str, ...] = ()
) -> None:
    text = block.prose.text
    for sentence in sentences.split(text, block.code + block.maths):
        for piece in pieces(text, sentence):
            if any(map(str.isalnum, piece.of(text))):
                span = block.prose.origin(piece)
                content.units.append(Unit(span, piece.of(text), locate(span.start), headings))


def from_markup(text: str, markup: Markup, locate: Locate) -> Content:
    content = Content(text)
    tables = sorted(filter(_holds_data, markup.tables), key=lambda table: table.rows[0].span)
    starts = [table.rows[0].span.start for table in tables]
    done, outline = 0, Outline()
    blocks = [block for block in markup.blocks if block.prose]
    for block, level in zip(blocks, levels(text, blocks), strict=True):
        start = block.prose.origin(Span(0, 1)).start
        reached = bisect_right(starts, start)
        for table in tables[done:reached]:
            _add_table(content, table, locate, outline.headings)
        done = max(done, reached)
        if level:
            outline.close(level)
        if not (block.kind == "cell" and reached and start < tables[reached - 1].rows[-1].span.end):
            # Notes are gathered at the end, away from the section that they belong to.
            add_block(content, block, locate, () if block.kind == "note" else outline.headings)
        if level:
            outline.open(level, block.prose.text)
    return content


def _holds_data(table: prose.Table) -> bool:
    """A table of one row or one column is layout, and is read as prose."""
    rows = [cells for _, cells in table.grid if any(cells)]
    return len(rows) > 1 and max(map(len, rows)) > 1


def _add_table(
    content: Content, table: prose.Table, locate: Locate, headings: tuple[str, ...]
) -> None:
    looks = Looks(header=table.header)
    for number, row in enumerate(table.rows, 1):
        starts = accumulate((cell.width for cell in row.cells), initial=0)
        if widths := {
            n: c.width for n, c in zip(starts, row.cells, strict=False) if c.width > 1 and c.text
        }:
            looks.widths[number] = widths
    lines = [(n, span, cells) for n, (span, cells) in enumerate(table.grid, 1)]
    title = table.caption.prose.text.strip() if table.caption else _lead_in(content.units)
    add_table(
        content, lines, lambda _, span: locate(span.start), title[:200], headings, looks=looks
    )


def _lead_in(units: list[Unit]) -> str:
    """The sentence before a table, with the "Table 2." that may have been split from it."""
    last = [unit.reading for unit in units[-2:]]
    return " ".join(last if last and re.fullmatch(r"Table \S{1,6}", last[0]) else last[-1:])


class Writer:
    """Builds the text of a source that has none of its own to point into."""

    def __init__(self) -> None:
        self.content = Content("")
        self._pieces: list[str] = []
        self._length = 0
        self.headings: tuple[str, ...] = ()  # These two hold for what is written next.
        self.origin: Origin = "stated"

    def write(self, text: str, end: str = "\n\n") -> Span:
        span = Span(self._length, self._length + len(text))
        self._pieces += [text, end]
        self._length = span.end + len(end)
        return span

    def paragraph(
        self, text: str, place: Place | Locate, speaker: str = "", boxes: Boxes = lambda _: ()
    ) -> None:
        """`boxes` is a function of a span in `text`, and `place` may be one of an offset."""
        start, first = self.write(text).start, len(self.content.units)
        block = Block()
        block.prose.copy(text, Span(0, len(text)), shift=start)
        if isinstance(place, Place):
            add_block(self.content, block, lambda _: place)
        else:
            add_block(self.content, block, lambda offset: place(offset - start))
        self.content.units[first:] = [
            replace(
                unit, headings=self.headings, speaker=speaker, origin=self.origin,
                boxes=boxes(unit.span.shifted(-start)),
            )
            for unit in self.content.units[first:]
        ]  # fmt: skip

    def known_table(self, table: Table, places: Sequence[tuple[Place, tuple[Box, ...]]]) -> None:
        """A table whose header the reader has found. Each row is given its unit here."""
        units, rows = self.content.units, list[Row]()
        self.write(" | ".join(table.header), "\n")
        for row, (place, boxes) in zip(table.rows, places, strict=True):
            span = self.write(" | ".join(row.cells).rstrip(" |"), "\n")
            rows.append(replace(row, unit=len(units)))
            headings = (*self.headings, *filter(None, [table.title]), *row.headings)
            for reading in readings(table.header, row.cells):
                units.append(Unit(span, reading, place, headings, "", boxes, self.origin))
        self.write("", "\n")
        self.content.tables.append(replace(table, rows=rows))

    def table(
        self,
        rows: list[tuple[int, list[str]]],
        locate: Callable[[int], Place],
        title: str = "",
        *,
        titled_rows: bool = False,
        looks: Looks | None = None,
    ) -> None:
        lines = [(n, self.write(" | ".join(c).rstrip(" |"), "\n"), c) for n, c in rows]
        self.write("", "\n")
        add_table(
            self.content,
            lines,
            lambda number, _: locate(number),
            title,
            self.headings,
            titled_rows=titled_rows,
            looks=looks,
        )

    def finish(self) -> Content:
        return replace(self.content, text="".join(self._pieces))
