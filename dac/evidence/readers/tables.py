"""From rows of cells to tables: finding the header, and wording each row for the judge."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from dac.evidence.source import Content, Row, Table, Unit
from dac.findings import Place, Span

Line = tuple[int, Span, list[str]]  # A row's number, its stretch of the text and its cells.

_FIGURE = re.compile(r"[(\-−+]?[$€£¥]? ?\d[\d,. ]*%?\)?")
_YEAR = re.compile(r"(19|20)\d\d")
_ROW_LENGTH = 600


def add_table(
    content: Content, lines: Sequence[Line], locate: Callable[[int, Span], Place], title: str = ""
) -> None:
    tidy = [(n, span, [" ".join(cell.split()) for cell in cells]) for n, span, cells in lines]
    for group in _groups([line for line in tidy if any(line[2])]):
        width = max(_filled(line) for line in group)
        first = next(n for n, line in enumerate(group) if _filled(line) > 1 or width == 1)
        # A title and a date side by side are still no header of a wide table.
        while first + 2 < len(group) and _filled(group[first]) * 2 <= _filled(group[first + 1]):
            first += 1
        header = group[first][2]
        headed = first + 1 < len(group) and width > 1 and _is_header(header)
        body = group[first + headed :]
        for number, span, cells in group[:first]:
            reading = " ".join(filter(None, cells))[:_ROW_LENGTH]
            content.units.append(Unit(span, reading, locate(number, span)))
        heading = " ".join([title, *(c for line in group[:first] for c in line[2] if c)]).strip()
        columns = max(len(cells) for _, _, cells in group)
        header = [*(header if headed else []), *[""] * columns][:columns]
        table = Table(heading, header, [])
        for number, span, cells in body:
            row = Row(len(content.units), number, [*cells, *[""] * columns][:columns])
            if width > 1 and sum(map(bool, cells)) > 1:
                table.rows.append(row)
            for reading in _readings(header, cells):
                content.units.append(Unit(span, reading, locate(number, span)))
        if table.rows:
            content.tables.append(table)


def _filled(line: Line) -> int:
    return sum(map(bool, line[2]))


def _is_header(cells: list[str]) -> bool:
    figures = [cell for cell in cells if _FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell)]
    return len(figures) * 2 < sum(map(bool, cells))


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    """Tables under one another: after a gap in rows of figures, words alone start a new one."""
    group: list[Line] = []
    figures = False
    for line in lines:
        worded = not any(_FIGURE.fullmatch(c) and not _YEAR.fullmatch(c) for c in line[2])
        if figures and worded and line[0] > group[-1][0] + 1:
            yield group
            group, figures = [], False
        group.append(line)
        figures = figures or not worded
    if group:
        yield group


def _readings(header: list[str], cells: list[str]) -> Iterator[str]:
    """Such as "Region is North; Units is 12". A long row is cut, each piece led by its label."""
    facts = [
        f"{name[:100]} is {piece}" if name else piece
        for name, cell in zip_longest(header, cells, fillvalue="")
        for piece in re.findall(r"\S.{0,399}(?= |$)|\S{1,400}", cell)
    ]
    reading = facts[0]
    for fact in facts[1:]:
        if len(reading) + len(fact) > _ROW_LENGTH:
            yield f"{reading}."
            reading = facts[0][:100]
        reading += f"; {fact}"
    yield reading.removesuffix(".") + "."
