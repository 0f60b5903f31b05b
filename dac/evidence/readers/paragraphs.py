"""What the passes over a source's units share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dac.evidence.source import Content, Unit
from dac.findings import Span


def row_spans(content: Content) -> set[Span]:
    return {content.units[row.unit].span for table in content.tables for row in table.rows}


def starts_line(text: str, before: Unit | None, unit: Unit) -> bool:
    if before is None or before.span.end > unit.span.start:
        return before is None or before.span != unit.span
    gap = text[before.span.end : unit.span.start]
    return "\n" in gap or "\r" in gap


def with_units(content: Content, replacements: Sequence[Iterable[Unit]]) -> Content:
    """Put any number of units in the place of each. A row goes when its unit does."""
    units: list[Unit] = []
    moved = {}
    for n, new in enumerate(replacements):
        first = len(units)
        units += new
        if len(units) > first:
            moved[n] = first
    tables = [
        replace(table, rows=rows)
        for table in content.tables
        if (rows := [replace(row, unit=moved[row.unit]) for row in table.rows if row.unit in moved])
    ]
    return replace(content, units=units, tables=tables)
