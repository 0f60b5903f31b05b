"""A source as the readers deliver it: its text, and the units that search ranks."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from dac.findings import Passage, Place, Span
from dac.text.words import terms


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence or a table row. `span` is verbatim; `reading` is the same without markup."""

    span: Span
    reading: str
    place: Place


@dataclass(frozen=True, slots=True)
class Row:
    unit: int
    number: int  # As a spreadsheet would number it.
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    header: list[str]
    rows: list[Row]


@dataclass
class Content:
    text: str
    units: list[Unit] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)  # Parts unread: code and message.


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
        return frozenset(re.findall(r"\b[a-z]+\b", self.content.text))

    @cached_property
    def table_of(self) -> dict[int, Table]:
        return {row.unit: table for table in self.content.tables for row in table.rows}

    def reading(self, units: Iterable[int]) -> str:
        return " ".join(self.content.units[n].reading for n in sorted(units))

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
