"""From rows of cells to tables, and the wording of each row for the judge."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from dac.evidence.readers.grid import (
    ERROR,
    Line,
    Looks,
    at,
    column_kinds,
    filled,
    first_filled,
    has_figure,
    refuse_too_many_cells,
)
from dac.evidence.readers.headers import find_header
from dac.evidence.readers.regions import NOTE, regions
from dac.evidence.readers.row_labels import label_count, under_subheadings
from dac.evidence.source import Content, Row, Table, Unit
from dac.findings import Place, Span

_PIECE = re.compile(r"\S.{0,399}(?= |$)|\S{1,400}")
_NAME_LENGTH = 100
_ROW_LENGTH = 600
_CAPTION_LENGTH = 2000


def add_table(
    content: Content,
    lines: Sequence[Line],
    locate: Callable[[int, Span], Place],
    title: str = "",
    headings: tuple[str, ...] = (),
    *,
    titled_rows: bool = False,
    looks: Looks | None = None,
) -> None:
    """With `titled_rows` each row reads with its title, which may be all that gives the year."""
    tidy = [(n, span, kept) for n, span, cells in lines if (kept := _tidy(cells))]
    looks = looks or Looks()
    sheet = _Sheet(content, locate, title, headings, titled_rows)
    for offset, region in regions(tidy, looks) if tidy else []:
        sheet.add(region, _shifted(looks, region, offset), offset)


def _tidy(cells: list[str]) -> list[str]:
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [] if all(ERROR.fullmatch(cell) for cell in cells if cell) else cells


def _shifted(looks: Looks, region: list[Line], offset: int) -> Looks:
    """With columns counted from the region's own first."""
    if not offset:
        return looks
    widths, stored = {}, {}
    for number, _, cells in region:
        inside = range(offset, offset + len(cells))
        if found := {n - offset: w for n, w in looks.widths.get(number, {}).items() if n in inside}:
            widths[number] = found
        stored[number] = {
            n - offset: v for n, v in looks.stored.get(number, {}).items() if n in inside
        }
    return replace(looks, widths=widths, stored=stored)


@dataclass
class _Sheet:
    content: Content
    locate: Callable[[int, Span], Place]
    title: str
    headings: tuple[str, ...]
    titled_rows: bool

    def add(self, lines: list[Line], looks: Looks, offset: int) -> None:
        header = find_header(lines, looks)
        end = _end(lines, header.end)
        above, body, below = lines[: header.start], lines[header.end : end], lines[end:]
        if not body:
            self._text(lines)
            return
        width = max(len(cells) for _, _, cells in body)
        refuse_too_many_cells(width * len(body))
        columns = [*header.columns[:width], *[()] * (width - len(header.columns))]
        caption = ", ".join(filter(None, [self.title, _joined(above)]))
        table = Table(
            " ".join(filter(None, [self.title, _joined(above)])), columns, [],
            notes=_joined(below), offset=offset,
        )  # fmt: skip
        levels = lines[header.start : header.end]
        # Rows give only the start of a long name, and nothing of one over an empty column.
        unsaid = len(header.columns) > width or any(len(n) > _NAME_LENGTH for n in table.header)
        self._text([*above, *levels] if unsaid else above)
        repeats = [cells for _, _, cells in levels]
        placed = list(under_subheadings([line for line in body if line[2] not in repeats], looks))
        rows = {
            number: Row(
                0, number, cells + [""] * (width - len(cells)), under,
                looks.stored.get(number, {}), header.unsure,
            )
            for (number, _, cells), under in placed
            if filled(cells) > 1
        }  # fmt: skip
        labels = label_count(list(rows.values()), column_kinds(body)) if rows else 1
        lead = f"{caption[:150].rstrip('.')}: " if self.titled_rows and caption else ""
        for (number, span, cells), under in placed:
            if row := rows.get(number):
                table.rows.append(replace(row, unit=len(self.content.units)))
            start = lead + "".join(f"{heading}: " for heading in under)
            place, within = self.locate(number, span), (*self.headings, *under)
            for reading in readings(table.header, row.cells[: len(cells)] if row else cells):
                self.content.units.append(Unit(span, start + reading, place, within))
        self._text(below)
        if table.rows:
            self.content.tables.append(replace(table, labels=labels))

    def _text(self, lines: list[Line]) -> None:
        for number, span, cells in lines:
            for reading in _PIECE.findall(" ".join(filter(None, cells))):
                place = self.locate(number, span)
                self.content.units.append(Unit(span, reading, place, self.headings))


def _joined(lines: list[Line]) -> str:
    return " ".join(cell for line in lines[:50] for cell in line[2] if cell)[:_CAPTION_LENGTH]


def _end(lines: list[Line], start: int) -> int:
    """Where the notes under a table start."""
    figures = any(has_figure(cells[1:]) for _, _, cells in lines[start : start + 20])
    end = len(lines)
    while end > start:
        cells = lines[end - 1][2]
        mark = cells[first_filled(cells)]
        keyed = filled(cells) == 2 and (NOTE.match(mark) or (len(mark) < 4 and len(cells[-1]) > 30))
        if filled(cells) > 1 and not (figures and keyed and not has_figure(cells[1:])):
            break
        end -= 1
    return end


def readings(header: list[str], cells: list[str]) -> Iterator[str]:
    """Such as "Region is North; Units is 12". A long row is cut, each piece led by its label."""
    facts = [
        f"{name[:_NAME_LENGTH]} is {piece}" if (name := at(header, n)) else piece
        for n, cell in enumerate(cells)
        for piece in _PIECE.findall(cell)
    ]
    reading = facts[0]
    for fact in facts[1:]:
        if len(reading) + len(fact) > _ROW_LENGTH:
            yield f"{reading}."
            reading = facts[0][:_NAME_LENGTH]
        reading += f"; {fact}"
    yield reading.removesuffix(".") + "."
