"""A source as the readers deliver it: its text, its tables, and the units that search ranks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from dac.findings import Passage, Place, Span
from dac.text.words import terms

# How text was obtained: stated by the file, inferred from its layout, or read from a picture.
Origin = Literal["stated", "layout", "ocr"]


class Box(NamedTuple):
    """In fractions of the page as it is shown, from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence or a table row. `span` is verbatim; `reading` is the same without markup."""

    span: Span
    reading: str
    place: Place
    headings: tuple[str, ...] = ()  # Outermost first.
    speaker: str = ""
    boxes: tuple[Box, ...] = ()
    origin: Origin = "stated"


@dataclass(frozen=True, slots=True)
class Row:
    unit: int
    number: int  # As a spreadsheet would number it.
    cells: list[str]  # As shown.
    headings: tuple[str, ...] = ()  # The subheading rows that it stands under, outermost first.
    stored: dict[int, str] = field(default_factory=dict)  # By column, where the format rounds.
    unsure: frozenset[int] = frozenset()  # Columns whose cell may belong elsewhere.


class Cell(NamedTuple):
    row: Row
    column: int
    row_labels: tuple[str, ...]  # Outermost first.
    column_labels: tuple[str, ...]

    @property
    def value(self) -> str:
        return self.row.cells[self.column]


@dataclass(frozen=True, eq=False)
class Table:
    title: str  # Its caption, with any units that the caption gives.
    columns: list[tuple[str, ...]]  # Each column's levels of header, outermost first.
    rows: list[Row]
    labels: int = 1  # How many leading columns name the row.
    notes: str = ""
    offset: int = 0  # How many of its sheet's columns lie to its left.

    @cached_property
    def header(self) -> list[str]:
        return [" ".join(levels) for levels in self.columns]

    def row_labels(self, row: Row) -> tuple[str, ...]:
        return (*row.headings, *filter(None, row.cells[: self.labels]))

    def cells(self) -> Iterator[Cell]:
        for row in self.rows:
            labels = self.row_labels(row)
            for n in range(self.labels, len(row.cells)):
                if row.cells[n]:
                    yield Cell(row, n, labels, self.columns[n])


BLOCK = 500  # Rows.


class Block(NamedTuple):
    start: int
    number: int  # Of its first row.
    line: int


@dataclass
class Long:
    """How to find the rows of a table that is too long to hold as objects."""

    delimiter: str
    header: list[list[str]]  # The rows above its first, which are left out wherever they recur.
    blocks: list[Block]
    count: int
    spellings: dict[int, list[str]]  # The conventions of the columns that need respelling.


@dataclass
class Content:
    text: str
    units: list[Unit] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)  # Parts unread: code and message.
    title: str = ""  # This and `authors` are what the file says of itself, if anything.
    authors: str = ""
    long: Long | None = None  # If so, `units` and the one table hold only its first rows.


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    sha256: str
    content: Content

    @cached_property
    def terms(self) -> list[list[str]]:
        return [terms(unit.reading) for unit in self.content.units]

    @cached_property
    def frequencies(self) -> Counter[str]:
        """In how many units each term occurs."""
        return Counter(term for unit in self.terms for term in set(unit))

    @cached_property
    def lower_case(self) -> frozenset[str]:
        """The words that it writes without a capital."""
        readings = " ".join(unit.reading for unit in self.content.units)
        return frozenset(re.findall(r"\b[a-z]+\b", readings))

    @cached_property
    def table_of(self) -> dict[int, Table]:
        return {row.unit: table for table in self.content.tables for row in table.rows}

    def reading(self, units: Iterable[int]) -> str:
        chosen = (self.content.units[n] for n in sorted(units))
        return " ".join(
            f"{u.speaker} said: {u.reading}" if u.speaker else u.reading for u in chosen
        )

    def passage(self, span: Span, place: Place) -> Passage:
        return Passage(path=self.path, quote=span.of(self.content.text), place=place, span=span)

    def passages(self, units: Iterable[int]) -> tuple[Passage, ...]:
        """One passage for each run of neighbours, led by the run that holds the first unit."""
        ranked = list(units)
        runs: list[list[int]] = []
        for n in sorted(set(ranked)):
            if runs and runs[-1][-1] == n - 1 and self._joins(n):
                runs[-1].append(n)
            else:
                runs.append([n])
        runs.sort(key=lambda run: min(map(ranked.index, run)))
        ends = ((self.content.units[run[0]], self.content.units[run[-1]]) for run in runs)
        return tuple(self.passage(Span(a.span.start, b.span.end), a.place) for a, b in ends)

    def _joins(self, n: int) -> bool:
        before, unit = self.content.units[n - 1 : n + 1]
        near = 0 <= unit.span.start - before.span.end <= 2
        prose = n not in self.table_of and n - 1 not in self.table_of
        return near and prose and before.place.page == unit.place.page
