"""From rows of cells to tables: finding the header, and wording each row for the judge."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from dac.evidence.source import Content, Row, Table, Unit
from dac.findings import Place, Span

Line = tuple[int, Span, list[str]]  # A row's number, its stretch of the text and its cells.

_FIGURE = re.compile(r"[(\-−+]?[$€£¥]? ?[(\-−]?\d[\d,. ]*[%$€£¥]?\)?")
_YEAR = re.compile(r"(19|20)\d\d")
_PIECE = re.compile(r"\S.{0,399}(?= |$)|\S{1,400}")
_UNIT = re.compile(
    r"[-–%]|[(\[]\D{1,20}[)\]]|[$€£¥] ?(?:[km]|bn|'?000s?)?|[kmc]?[gm]|[kMG]Wh?|°C|USD|EUR|GBP"
    r"|thousands|millions|tonnes"
)
_NAME_LENGTH = 100
_ROW_LENGTH = 600
_MOST_CELLS = 20_000_000  # One stray cell far to the right makes every row that wide.


def refuse_too_many_cells(count: int) -> None:
    if count > _MOST_CELLS:
        raise OverflowError(f"a table is past the limit of {_MOST_CELLS:,} cells")


def add_table(
    content: Content,
    lines: Sequence[Line],
    locate: Callable[[int, Span], Place],
    title: str = "",
    headings: tuple[str, ...] = (),
    *,
    titled_rows: bool = False,
) -> None:
    """With `titled_rows` each row reads with its title, which may be all that gives the year."""
    tidy = [(n, span, _tidy(cells)) for n, span, cells in lines]
    header: list[str] = []
    for group in _groups([line for line in tidy if line[2]]):
        columns = max(len(cells) for _, _, cells in group)
        refuse_too_many_cells(columns * len(group))
        above, names, body = _divide(group)
        # Rows under a subheading still belong to the header further up.
        header = _padded(names or (header if len(header) == columns > 1 else []), columns)
        for number, span, cells in above:
            for reading in _PIECE.findall(" ".join(filter(None, cells))):
                content.units.append(Unit(span, reading, locate(number, span), headings))
        heading = " ".join([title, *(c for line in above for c in line[2] if c)]).strip()
        if any(len(name) > _NAME_LENGTH for name in names):  # Rows give only its start.
            body = [group[len(group) - len(body) - 1], *body]
        titles = ", ".join(filter(None, [title, heading[len(title) :].strip()]))
        lead = f"{titles[:150].rstrip('.')}: " if titled_rows and heading else ""
        table = Table(heading, [(name,) if name else () for name in header], [])
        for number, span, cells in body:
            repeated = _padded(cells, columns) == header
            if sum(map(bool, cells)) > 1 and not repeated:
                table.rows.append(Row(len(content.units), number, _padded(cells, columns)))
            for reading in readings([] if repeated else header, cells):
                content.units.append(Unit(span, lead + reading, locate(number, span), headings))
        if table.rows:
            content.tables.append(table)


def _tidy(cells: list[str]) -> list[str]:
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _padded(cells: list[str], columns: int) -> list[str]:
    return cells + [""] * (columns - len(cells))


def _divide(group: list[Line]) -> tuple[list[Line], list[str], list[Line]]:
    """The lines above the header, the names of the columns if there are any, and the rows."""
    filled = [sum(map(bool, cells)) for _, _, cells in group]
    if max(filled) == 1:
        return [], [], group
    first = next(n for n, count in enumerate(filled) if count > 1)
    # A title and a date side by side are still no header of a wide table.
    while first + 2 < len(group) and _is_title(*(line[2] for line in group[first : first + 3])):
        first += 1
    names = group[first][2]
    if first and not _is_header(names) and len(group[first - 1][2]) == len(names):
        first, names = first - 1, group[first - 1][2]  # It names one column, and not the labels.
    if first + 1 == len(group) or not _is_header(names):
        return group[:first], [], group[first:]
    if first and _spans(group[first - 1][2], names):
        return group[: first - 1], _stacked(group[first - 1][2], names), group[first + 1 :]
    if first + 2 < len(group) and _spans(names, group[first + 1][2]):
        return group[:first], _stacked(names, group[first + 1][2]), group[first + 2 :]
    if first + 2 < len(group) and _are_units(units := group[first + 1][2]):
        pairs = zip_longest(names, (unit.strip("()[]-–") for unit in units), fillvalue="")
        return group[:first], [f"{n} ({u})" if u else n for n, u in pairs], group[first + 2 :]
    return group[:first], names, group[first + 1 :]


def _is_title(line: list[str], second: list[str], third: list[str]) -> bool:
    filled, below = sum(map(bool, line)), sum(map(bool, second))
    if filled * 2 <= below:
        return _is_header(second)
    return bool(line[0]) and filled < below and not _figures(second) and _figures(third) > 0


def _are_units(cells: list[str]) -> bool:
    return all(not cell or _UNIT.fullmatch(cell) for cell in cells)


def _spans(upper: list[str], lower: list[str]) -> bool:
    """Whether names such as 2022 and 2023 each stand over several, such as Q1, Q2, Q1, Q2."""
    named = [name for name in lower if name]
    gaps = any(name and not above for above, name in zip_longest(upper[1:], lower[1:]))
    return gaps and any(upper[1:]) and len(set(named)) < len(named) and not _figures(lower)


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    names, over = [], ""
    for above, name in zip_longest(upper, lower, fillvalue=""):
        over = above or over
        names.append(name if name == over else f"{over} {name}".strip())
    return names


def _figures(cells: list[str]) -> int:
    return sum(bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell) for cell in cells)


def _is_header(cells: list[str]) -> bool:
    return _figures(cells) * 2 < sum(map(bool, cells))


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    """Tables under one another: after a gap in rows of figures, words alone start a new one."""
    group: list[Line] = []
    figures = False
    for line in lines:
        worded = not _figures(line[2])
        if figures and worded and line[0] > group[-1][0] + 1:
            yield group
            group, figures = [], False
        group.append(line)
        figures = figures or not worded
    if group:
        yield group


def readings(header: list[str], cells: list[str]) -> Iterator[str]:
    """Such as "Region is North; Units is 12". A long row is cut, each piece led by its label."""
    facts = [
        f"{name[:_NAME_LENGTH]} is {piece}" if name else piece
        for name, cell in zip_longest(header, cells, fillvalue="")
        for piece in _PIECE.findall(cell)
    ]
    reading = facts[0]
    for fact in facts[1:]:
        if len(reading) + len(fact) > _ROW_LENGTH:
            yield f"{reading}."
            reading = facts[0][:_NAME_LENGTH]
        reading += f"; {fact}"
    yield reading.removesuffix(".") + "."
