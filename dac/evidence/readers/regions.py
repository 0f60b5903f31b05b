"""Where the tables of a sheet lie: side by side, and under one another."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dac.evidence.readers.grid import (
    SAMPLE,
    Line,
    Looks,
    at,
    column_kinds,
    filled,
    first_filled,
    has_figure,
    kind,
    spaced,
)

NOTE = re.compile(r"(?:(?:foot)?notes?|sources?|nb)\b|[*†‡¹²³]|[(\[]\w[)\]]", re.I)
_TITLE = re.compile(r"(?:table|figure|exhibit|panel) [A-Z]?[\d.]*\b", re.I)
_MOST_ABREAST = 50


def regions(lines: list[Line], looks: Looks) -> Iterator[tuple[int, list[Line]]]:
    """Each table with its titles and notes, and how many columns lie to its left."""
    for offset, strip in _abreast(lines):
        for part in _stacked(strip, looks):
            for more, table in _abreast(part):
                yield offset + more, table


def _abreast(lines: list[Line]) -> Iterator[tuple[int, list[Line]]]:
    """An empty column parts two tables if the one on the right has labels of its own."""
    used: set[int] = set()
    width = max(len(cells) for _, _, cells in lines)
    for _, _, cells in lines:
        used.update(n for n, cell in enumerate(cells) if cell)
        if len(used) == width:
            break
    columns = sorted(used)
    edges = [columns[0]]
    starts = [b for a, b in pairwise(columns) if b > a + 1][:_MOST_ABREAST]
    for start, end in pairwise([*starts, width]):
        if _are_apart(_cut(lines[:SAMPLE], edges[-1], start), _cut(lines[:SAMPLE], start, end)):
            edges.append(start)
    for start, end in pairwise([*edges, width]):
        yield start, lines if (start, end) == (0, width) else _cut(lines, start, end)


def _cut(lines: list[Line], start: int, end: int) -> list[Line]:
    cut = [(number, span, cells[start:end]) for number, span, cells in lines]
    for _, _, cells in cut:
        while cells and not cells[-1]:
            cells.pop()
    return [line for line in cut if line[2]]


def _are_apart(left: list[Line], right: list[Line]) -> bool:
    full_left, full_right = ([r for r in side if filled(r[2]) > 1] for side in (left, right))
    if len(full_left) < 2:
        return False
    if len(full_right) < 2:  # Remarks in the margin, unless a header names their column.
        beside = {line[0] for line in right}
        worded = all(kind(cells[0]) == "words" for _, _, cells in right)
        return bool(right) and worded and full_left[0][0] not in beside
    ours, theirs = column_kinds(full_left[1:]), column_kinds(full_right[1:])
    if theirs.get(0) == "figure":  # Or else the gap only sets off a group of columns.
        return full_left[0][2][0] == full_right[0][2][0] != ""
    level = {line[0] for line in full_left} == {line[0] for line in full_right}
    valued = "figure" in list(ours.values())[1:] or set(ours.values()) == {"words"}
    return 0 in theirs and valued and ("figure" in ours.values() or not level or len(theirs) > 1)


def _stacked(lines: list[Line], looks: Looks) -> Iterator[list[Line]]:
    start, last, rows = 0, -1, 0  # `last` is the latest line with several cells.
    numeric: set[int] = set()
    header: list[str] = []
    gaps_count = not spaced(lines)
    for n, (number, _, cells) in enumerate(lines):
        if filled(cells) < 2:
            continue
        gap = gaps_count and number - lines[last][0] > n - last
        # A header that comes again with no title of its own goes on with its table.
        again = n == last + 1 and rows > 1 and cells == header
        apart = rows > 1 and (gap or n > last + 1) and not again
        if apart and _opens(lines, last, n, numeric, looks, gap=gap):
            cut = _first_title(lines, last + 1, n)
            yield lines[start:cut]
            start, rows, numeric = cut, 0, set()
        if not rows:
            header = cells
        if rows < SAMPLE:
            numeric.update(c for c, cell in enumerate(cells) if kind(cell) == "figure")
        last, rows = n, rows + 1
    yield lines[start:]


def _opens(
    lines: list[Line], last: int, n: int, numeric: set[int], looks: Looks, *, gap: bool
) -> bool:
    """Whether a row that stands apart from those above it starts another table."""
    number, _, cells = lines[n]
    below = [line for line in lines[n + 1 : n + 6] if filled(line[2]) > 1]
    if not below or NOTE.match(cells[first_filled(cells)]):
        return False
    if any(_TITLE.match(line[2][-1]) for line in lines[last + 1 : n]):
        return True
    wider = gap and filled(cells) >= 2 * len(lines[last][2])
    if has_figure(cells):
        return wider or (gap and not cells[0] and _is_scale(cells))
    if not numeric:
        bold = number in looks.bold and below[0][0] not in looks.bold
        return gap and (bold or (n > last + 1 and len(cells) != len(lines[last][2])))
    over = [kind(at(cells, c)) for c in numeric if c or len(numeric) == 1]
    # A lone 2010 is as likely a figure as a year.
    named = "words" in over or ("period" in over and (not cells[0] or _is_scale(cells)))
    figures = any(has_figure(line[2]) for line in below)
    return wider or (named and (gap or figures)) or (gap and figures and not any(over))


def _is_scale(cells: list[str]) -> bool:
    """Whether numbers go in even steps, as years do across a header, or dates stand in a row."""
    values = [cell for cell in cells if kind(cell) in ("figure", "period")]
    if not all(cell.isdecimal() for cell in values):
        return all(kind(cell) == "period" for cell in values)
    steps = {int(b) - int(a) for a, b in pairwise(values)}
    years = all(kind(cell) == "period" for cell in values)
    return bool(steps) and (max(map(abs, steps)) <= 10 if years else steps == {1})


def _first_title(lines: list[Line], start: int, end: int) -> int:
    """Of the single cells between two tables, the first that belongs to the lower one."""
    for n in range(start, end):
        if _TITLE.match(lines[n][2][-1]):
            return n
    for n in range(end - 1, start - 1, -1):
        if NOTE.match(lines[n][2][-1]):
            return n + 1
    return next((n for n in range(start, end + 1) if lines[n][0] > lines[n - 1][0] + 1), start)
