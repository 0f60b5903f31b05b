"""Rows of cells as a file gives them, and the kinds of thing that a cell can hold."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from dac.findings import Span

Line = tuple[int, Span, list[str]]  # A row's number, its stretch of the text and its cells.
Kind = Literal["", "figure", "period", "missing", "words"]

SAMPLE = 200  # How many rows are looked at to tell what a column holds.
ERROR = re.compile(r"#(?:[A-Z][A-Z/0_]{2,12}[!?]|N/A)|Err:\d{3}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_PERIOD = re.compile(
    rf"(?:(?:\d\d? )?{_MONTH} (?:\d\d?, )?)?(?:1[89]|20)\d\d(?:[-/–]\d{{2,4}}){{0,2}}"
    r"(?:[ T][\d:]+)?",
    re.I,
)
_FIGURE = re.compile(
    r"[<>≤≥~]? ?[(\-−–+]?(?:[A-Z]{0,2}[$€£¥])? ?[(\-−]?\.?\d[\d,. ]*(?:[eE][+-]?\d+)?"
    r"(?: ?[%$€£¥]|[kmM]|bn)?\)?(?: ?[*†‡]+| ?\[\w\]| ?\([\d.,%–\- ]+\)| ?± ?[\d.]+)?"
)
_MISSING = re.compile(
    rf"[-–—.…:*xX?]+|\(?(?i:n[./]?a\.?|nan|null|none)\)?|[(\[]\w[)\]]|{ERROR.pattern}"
)
_MOST_CELLS = 20_000_000  # One stray cell far to the right makes every row that wide.


@dataclass
class Looks:
    """What a file says of its cells beside their text. Rows go by number, and columns from 0."""

    header: int = 0  # How many rows it marks as the header.
    bold: set[int] = field(default_factory=set)  # Rows with nothing but bold cells.
    indents: dict[int, int] = field(default_factory=dict)  # Of each row's first filled cell.
    widths: dict[int, dict[int, int]] = field(default_factory=dict)  # Of cells merged across.
    stored: dict[int, dict[int, str]] = field(default_factory=dict)


def refuse_too_many_cells(count: int) -> None:
    if count > _MOST_CELLS:
        raise OverflowError(f"a table is past the limit of {_MOST_CELLS:,} cells")


@lru_cache(maxsize=10_000)
def kind(cell: str) -> Kind:
    if not cell or len(cell) > 40:
        return "words" if cell else ""
    if _PERIOD.fullmatch(cell):
        return "period"
    return (
        "figure" if _FIGURE.fullmatch(cell) else "missing" if _MISSING.fullmatch(cell) else "words"
    )


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def first_filled(cells: list[str]) -> int:
    return next(n for n, cell in enumerate(cells) if cell)


def at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def has_figure(cells: list[str]) -> bool:
    """A bound such as "<5" is as likely the name of a band."""
    return any(kind(cell) == "figure" and cell[0] not in "<>≤≥" for cell in cells)


def column_kinds(lines: list[Line]) -> dict[int, Kind]:
    """What most cells hold, for each column that holds anything."""
    counts: dict[int, dict[Kind, int]] = {}
    for _, _, cells in lines[:SAMPLE]:
        if filled(cells) > 1:
            for n, cell in enumerate(cells):
                if (found := kind(cell)) not in ("", "missing"):
                    counts.setdefault(n, {"figure": 0, "period": 0, "words": 0})[found] += 1
    kinds: dict[int, Kind] = {}
    for n, count in sorted(counts.items()):
        if count["words"] > count["figure"] + count["period"]:
            kinds[n] = "words"
        else:  # Some figures look like years.
            kinds[n] = "figure" if count["figure"] * 4 > count["period"] else "period"
    return kinds


def spaced(lines: list[Line]) -> bool:
    """Whether empty rows stand between most rows, and so mean nothing."""
    sample = [line for line in lines[:SAMPLE] if filled(line[2]) > 1]
    gaps = sum(b[0] > a[0] + 1 for a, b in pairwise(sample))
    return gaps > 1 and gaps > 0.8 * (len(sample) - 1)
