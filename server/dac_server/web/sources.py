"""What the page is told about a source: a stretch of its text, or a page of a PDF."""

import re
from collections.abc import Sequence
from typing import Any

from dac.evidence import long_tables
from dac.evidence.library import Library
from dac.evidence.source import Source
from dac.findings import Span
from dac_server.web import pdf_pages

_WINDOW = 120  # Units on either side of the place asked for.
_BREAK = re.compile(r"\n\s*(?:\n|[-*•#]|\d+\. )")


def is_pdf(source: Source) -> bool:
    return source.path.suffix.lower() == ".pdf"


def stretch(source: Source, at: int, marks: Sequence[Span]) -> dict[str, Any]:
    """The paragraphs and tables around an offset, with the units under `marks` marked."""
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
        item = {"unit": near[rank[n]] if long else n, "start": unit.span.start}
        item |= {"marked": any(unit.span.overlaps(mark) for mark in marks)}
        if table:
            if not parts or parts[-1].get("table") is not table:
                parts.append({"table": table, "header": table.header, "rows": []})
            parts[-1]["rows"].append(item | {"number": rows[n].number, "cells": rows[n].cells})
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
