"""Which rows of a table are its header, and what they call each column."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from dac.evidence.readers.grid import (
    ERROR,
    SAMPLE,
    Kind,
    Line,
    Looks,
    at,
    column_kinds,
    filled,
    has_figure,
    kind,
    spaced,
)

_UNIT = re.compile(
    r"[-–%]|[(\[]\D{1,20}[)\]]|[$€£¥] ?(?:[km]|bn|'?000s?)?|[kmc]?[gm]|[kMG]Wh?|°C|USD|EUR|GBP"
    r"|thousands|millions|tonnes"
)
_GENERIC = re.compile(r"\b(?:value|description|definition|label|details?|notes?|meaning)\b", re.I)
_MOST_LEVELS = 6
_LONG_LIST = 30  # A longer list is of records, and not of the facts about one thing.


class Header(NamedTuple):
    start: int  # The lines before it are titles.
    end: int
    columns: list[tuple[str, ...]]
    unsure: frozenset[int] = frozenset()  # Columns that a name may or may not stand over.


def find_header(lines: list[Line], looks: Looks) -> Header:
    """For a table with none, `start` and `end` are both its first row."""
    lines = lines[:SAMPLE]
    if not any(filled(cells) > 1 for _, _, cells in lines):
        return Header(0, 0, [])
    first = _first_row(lines)
    kinds = column_kinds(lines[first + 1 :])
    values = [n for n, found in kinds.items() if found == "figure" and n]
    stated = sum(number <= looks.header for number, _, _ in lines)
    if first < stated < len(lines):
        end = stated
    elif _is_header(lines[first:], kinds, looks):
        end = first + 1
    elif first and values and _names_values(lines[first - 1][2], values, every=True):
        first, end = first - 1, first  # It names the figures, and not the labels.
    else:
        return Header(first, first, [])
    while end - first < _MOST_LEVELS and end + 1 < len(lines):
        if not _is_lower_level(lines[first:end], lines[end][2], values):
            break
        end += 1
    wide = spaced(lines)
    while first and end - first < _MOST_LEVELS:
        near = wide or lines[first - 1][0] + 1 == lines[first][0]
        if not (near and _is_upper_level(lines[first - 1], lines[first][2], values, looks)):
            break
        first -= 1
    return Header(first, end, *_columns(lines[first:end], values, looks))


def _first_row(lines: list[Line]) -> int:
    """Past titles, and past lines such as "Exported, 3 May" that are narrower than the table."""
    counts = [filled(cells) for _, _, cells in lines]
    several = sorted(count for count in counts if count > 1)
    usual = several[(len(several) - 1) * 3 // 4]
    first = next(n for n, count in enumerate(counts) if count > 1)
    for n in range(first + 1, min(first + 40, len(lines) - 1)):
        before = max(counts[first:n])
        if before >= usual and n > first + 1:
            break
        if counts[n] > before and not has_figure(lines[n][2]):
            figures = any(has_figure(line[2]) for line in lines[n + 1 : n + 5])
            apart = lines[n][0] > lines[n - 1][0] + 1
            if before * 2 <= counts[n] or (figures and lines[first][2][0]) or apart:
                return n
    return first


def _is_header(lines: list[Line], kinds: dict[int, Kind], looks: Looks) -> bool:
    (number, _, names), *rest = lines
    body = [cells for _, _, cells in rest if filled(cells) > 1 and cells != names]
    if not body:
        return False
    if not names[0] and all(cells[0] for cells in body):  # An empty corner.
        return True
    numeric = [n for n, found in kinds.items() if found == "figure"]
    figures = sum(kind(at(names, n)) == "figure" for n in numeric)
    marked = number in looks.bold and not {line[0] for line in rest} <= looks.bold
    if figures * 2 >= len(numeric) > 0 or sum(kind(n) == "figure" for n in names) * 2 >= filled(
        names
    ):
        return False
    dated = [n for n, found in kinds.items() if found == "period"]
    if dated and all(kind(at(names, n)) == "period" for n in dated):
        return False
    named = Counter(
        n for cells in body for n, cell in enumerate(cells) if cell == at(names, n) != ""
    )
    if marked:
        return True
    over_figures = numeric and _names_values(names, numeric, every=True)
    # A column does not hold its own name.
    if not over_figures and any(count > 1 for count in named.values()):
        return False
    return max(filled(names), len(kinds)) > 2 or _heads_two_columns(names, body)


def _heads_two_columns(names: list[str], body: list[list[str]]) -> bool:
    """Or else they are labels down the side, each with its value."""
    if any(name.endswith(":") for name in names):
        return False
    column = len(names) - 1
    held = [cell for cells in body if kind(cell := at(cells, column)) not in ("", "missing")]
    worded = sum(kind(cell) == "words" for cell in held)
    if _GENERIC.search(names[-1]) or len(body) > _LONG_LIST:
        return True
    # Under a name the cells are alike: all figures, or words that recur.
    mixed = {kind(cell) for cell in held if not cell.isdecimal() or kind(cell) == "figure"}
    if worded * 5 <= len(held):
        return len(mixed - {"words"}) < 2
    return worded == len(held) and len(set(held)) < len(held)


def _names_values(cells: list[str], values: list[int], *, every: bool = False) -> bool:
    named = [kind(at(cells, n)) in ("words", "period") for n in values]
    return all(named) if every else any(named)


def _are_units(cells: list[str]) -> bool:
    return all(not cell or _UNIT.fullmatch(cell) for cell in cells) and bool(
        set(cells) - {"", "-", "–"}
    )


def _is_lower_level(above: list[Line], cells: list[str], values: list[int]) -> bool:
    upper = above[-1][2]
    if _are_units(cells) or (
        values and _are_units(cells[1:]) and re.match(r"(?i)units?$", cells[0])
    ):
        return True
    if filled(cells) < 2 and not (values and len(cells) > values[0] and len(values) == 1):
        return False
    if has_figure(cells):
        return False
    named = {n for _, _, names in above for n, name in enumerate(names) if name}
    fills = any(cell and n not in named for n, cell in enumerate(cells))
    if not values:
        below = [cell for cell in cells if cell]
        return fills and len(set(below)) < len(below) and cells[0] in ("", upper[0])
    if _names_values(cells, values):
        under = bool(cells[0]) and cells[0] != upper[0] and 0 in named
        gaps = any(at(cells, n) and not at(upper, n) for n in values)
        return gaps or not under
    return fills and len(cells) <= values[0]  # It names the labels, under a row that does not.


def _is_upper_level(line: Line, lower: list[str], values: list[int], looks: Looks) -> bool:
    number, _, cells = line
    over = [n for n, cell in enumerate(cells) if cell and n >= (values[0] if values else 1)]
    if not over or has_figure(cells) or cells[0].endswith(":"):
        return False
    if any(n in looks.widths.get(number, {}) for n in over):
        return True
    names = [name for name in lower if name]
    if len(set(names)) < len(names):
        return True
    return bool(values) and (len(over) > 1 or (over != values[:1] and not cells[0]))


def _columns(
    levels: list[Line], values: list[int], looks: Looks
) -> tuple[list[tuple[str, ...]], frozenset[int]]:
    width = max(len(cells) for _, _, cells in levels)
    rows = [["" if ERROR.fullmatch(c) else c for c in cells] for _, _, cells in levels]
    rows = [cells + [""] * (width - len(cells)) for cells in rows]
    units = rows.pop() if len(rows) > 1 and _are_units(rows[-1][1:]) else [""] * width
    unsure: set[int] = set()
    for n in reversed(range(len(rows))):
        merged = looks.widths.get(levels[n][0], {})
        for start, count in merged.items():
            if 0 <= start < width:
                rows[n][start : start + count] = [rows[n][start]] * min(count, width - start)
        if not merged and n + 1 < len(rows):
            starts = {c for cells in rows[:n] for c, name in enumerate(cells) if name}
            unsure |= _spread(rows[n], rows[n + 1], values[0] if values else 1, starts)
    columns = []
    for n in range(width):
        names = [*dict.fromkeys(cells[n] for cells in rows if cells[n])]
        if values and n < values[0]:  # What stands further up speaks of the other columns.
            names = names[-1:] if len(rows) > 1 and n + 1 < values[0] else names
        if (unit := units[n].strip("()[]-–")) and (n or _UNIT.fullmatch(units[n])):
            names[-1:] = [f"{names[-1]} ({unit})" if names else unit]
        columns.append(tuple(names))
    return columns, frozenset(unsure)


def _spread(upper: list[str], lower: list[str], first: int, outer: set[int]) -> set[int]:
    """Write each name over all the columns that it stands for. Gives those that are a guess."""
    starts = [n for n in range(first, len(upper)) if upper[n]]
    counts = Counter(filter(None, lower[first:]))
    repeated = [n for n in range(first, len(lower)) if counts[lower[n]] > 1]
    if not starts or (len(starts) == 1 and not repeated and starts != [first]):
        return set()
    # Q1, Q2, Q1, Q2 shows where each group starts, even if its name is centred over it.
    runs = [n for n in repeated if lower[n] == lower[repeated[0]] != lower[n - 1]]
    ends = [*runs[1:], len(upper)]
    if len(runs) == len(starts) and all(
        a <= n < b for a, n, b in zip(runs, starts, ends, strict=True)
    ):
        for run, start in zip(runs, starts, strict=True):
            upper[start], upper[run] = "", upper[start]
        starts = runs
    widest = max((b - a for a, b in pairwise(starts)), default=len(upper))
    guessed = set()
    for start, end in pairwise([*starts, len(upper)]):
        for n in range(start + 1, end):
            if not lower[n] or n in outer:
                break
            upper[n] = upper[start]
            if n - start >= widest or (repeated and counts[lower[n]] == 1):
                guessed.add(n)
    return guessed
