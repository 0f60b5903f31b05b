"""What the page is told about a source: a stretch of its text, or a page of a PDF."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from openpyxl.utils import get_column_letter, range_boundaries

from dac.errors import DacError
from dac.evidence import long_tables
from dac.evidence.library import Library
from dac.evidence.source import Source, Table
from dac.findings import Passage, Place, Span
from dac.review.records import Quotation
from dac_server.web import pdf_pages

_WINDOW = 120  # Units on either side of the place asked for.
_CELLS = re.compile(r"[A-Z]{1,3}\d{1,9}(?::[A-Z]{1,3}\d{1,9})?")
_BREAK = re.compile(r"\n\s*(?:\n|[-*•#]|\d+\. )")


def is_pdf(source: Source) -> bool:
    return source.path.suffix.lower() == ".pdf"


def picked(source: Source, units: Sequence[int]) -> dict[Passage, str]:
    """The passages that a reviewer chose. A row comes with a reading that has its headers."""
    long = long_tables.of(source)
    if not all(0 <= unit < len(long or source.content.units) for unit in units):
        raise DacError(f"That passage is not in {source.path.name}.")
    if long:
        source = long.excerpt(units, around=False)
        units = list(source.table_of)
    rows = {source.content.units[n].span: _row(source, n) for n in units if n in source.table_of}
    return {passage: rows.get(passage.span, "") for passage in source.passages(units)}


def _row(source: Source, unit: int) -> str:
    table = source.table_of[unit]
    row = next(row for row in table.rows if row.unit == unit)
    named = (
        ": ".join(filter(None, pair))
        for pair in zip(table.header, row.cells, strict=False)
        if pair[1]
    )
    return "; ".join([*row.headings, *named])


def find(sources: Sequence[Source], quotation: Quotation) -> Passage:
    """Where a passage that was attached now stands. Of several alike, the one at its old place."""
    words = re.compile(r"\s+".join(map(re.escape, quotation.quote.split())))
    found = []
    for source in sources:
        for match in islice(words.finditer(source.content.text), 50):
            span, near = Span(*match.span()), source
            if long := long_tables.of(source):
                near = long.excerpt([long.row_at(span.start)], around=False)
            places = (unit.place for unit in near.content.units if unit.span.overlaps(span))
            found += [source.passage(span, place) for place in islice(places, 1)]
    if not found:
        raise DacError(f"That passage is no longer in {quotation.source}.", "missing")
    return max(found, key=lambda passage: passage.place.locator == quotation.locator)


def stretch(
    source: Source, at: int, marks: Sequence[Span], cells: Sequence[str] = ()
) -> dict[str, Any]:
    """The paragraphs and tables around an offset, with the units under `marks` marked.

    In those, so are the `cells`, such as C4 or C2:C5.
    """
    ranges = [range_boundaries(name) for name in cells if _CELLS.fullmatch(name)]
    if long := long_tables.of(source):
        row = long.row_at(at)
        near = range(len(long))[max(row - _WINDOW - 1, 0) : row + _WINDOW + 1]
        source = long.excerpt(near, around=False)
    units, text = source.content.units, source.content.text
    centre = min(range(len(units)), key=lambda n: abs(units[n].span.start - at))
    first, last = max(centre - _WINDOW, 0), min(centre + _WINDOW, len(units))
    rows = {row.unit: row for table in source.content.tables for row in table.rows}
    rank = {unit: n for n, unit in enumerate(rows)}  # A long table's units go by their rows.
    parts: list[dict[str, Any]] = []
    for n in range(first, last):
        unit, before, table = units[n], units[n - 1] if n > first else None, source.table_of.get(n)
        if n and units[n - 1].span == unit.span:
            continue  # A long row is several units.
        item: dict[str, Any] = {"unit": near[rank[n]] if long else n, "start": unit.span.start}
        item |= {"marked": any(unit.span.overlaps(mark) for mark in marks)}
        if table:
            if not parts or parts[-1].get("table") is not table:
                parts.append(_grid(table, unit.place))
            number = rows[n].number
            item["columns"] = [
                column - table.offset - 1
                for left, top, right, bottom in (ranges if item["marked"] else [])
                if left and right and top and bottom and top <= number <= bottom
                for column in range(left, right + 1)
            ]
            parts[-1]["rows"].append(item | {"number": number, "cells": rows[n].cells})
            continue
        written = unit.span.of(text)
        row = is_pdf(source) and " | " in written
        gap = text[before.span.end : unit.span.start] if before else ""
        if not parts or "units" not in parts[-1] or row or _BREAK.search(gap[:200]):
            parts.append({"where": unit.place.locator, "units": []})
        parts[-1]["units"].append(item | {"text": written if row else unit.reading})
    return {
        "sha256": source.sha256,
        "parts": [{k: v for k, v in part.items() if k != "table"} for part in parts],
        "earlier": units[first].span.start if first else None,
        "later": units[last].span.start if last < len(units) else None,
    }


def _grid(table: Table, place: Place) -> dict[str, Any]:
    """Only a sheet or a CSV has letters for its columns."""
    columns = range(table.offset + 1, table.offset + len(table.columns) + 1)
    return {
        "table": table,
        "sheet": place.sheet,
        "title": table.title.removeprefix(place.sheet or "").strip(),
        "letters": [get_column_letter(n) for n in columns] if place.cell else None,
        "header": table.header,
        "rows": [],
    }


async def page(
    library: Library, source: Source, number: int, marks: Sequence[Span]
) -> dict[str, Any]:
    """A PDF's page, with the boxes of each unit on it."""
    units, text = source.content.units, source.content.text
    count, size = await library.run(pdf_pages.measure, source.path, number)
    boxes = {
        n: [box[1:] for box in unit.boxes if box.page == number]
        for n, unit in enumerate(units)
        if not n or unit.span != units[n - 1].span  # A long row is several units.
    }
    return {
        "sha256": source.sha256,
        "pages": count,
        "size": size,
        "units": [
            {
                "unit": n,
                "start": units[n].span.start,
                "text": units[n].span.of(text),
                "marked": any(units[n].span.overlaps(mark) for mark in marks),
                "boxes": found,
            }
            for n, found in boxes.items()
            if found
        ],
    }
