"""A source as dac reads it, for people and for programs."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from dac.evidence.source import Row, Source, Table, Unit
from dac.project import shown
from dac.reports.text import one_line

FORMAT = 1
_WIDEST = 40  # A longer cell pushes the rest of its own row along.


def as_json(source: Source) -> str:
    whole = {
        "format": FORMAT,
        "path": shown(source.path),
        "title": source.content.title or None,
        "authors": source.content.authors or None,
        "passages": [_passage(unit) for unit in _prose(source)],
        "tables": [_table(source, table) for table in source.content.tables],
        "problems": _problems(source),
    }
    return json.dumps(whole, indent=2) + "\n"


def as_text(source: Source) -> str:
    content = source.content
    firsts = {table.rows[0].unit: table for table in content.tables if table.rows}
    prose, headings = {id(unit) for unit in _prose(source)}, tuple[str, ...]()
    about = {"Title": content.title, "Authors": content.authors}
    lines = [one_line(f"{name}: {value}") for name, value in about.items() if value]
    for n, unit in enumerate(content.units):
        if n in firsts:
            lines += ["", *_table_lines(source, firsts[n]), ""]
        elif id(unit) in prose:
            if unit.headings != headings and (headings := unit.headings):
                lines += ["", one_line(f"# {' > '.join(headings)}")]
            speaker = f"{unit.speaker}: " if unit.speaker else ""
            how = ", by OCR" if unit.origin == "ocr" else ""
            lines.append(one_line(f"[{unit.place.locator}{how}] {speaker}{unit.reading}"))
    lines += [one_line(f"{p['severity']}: {p['message']}") for p in _problems(source)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"


def _table_lines(source: Source, table: Table) -> Iterator[str]:
    """As a Markdown table, with " > " between the levels of a label."""
    rows = [["", *(" > ".join(levels) for levels in table.columns)]]
    for row in table.rows:
        cells = [_marked(row, n) for n in range(len(row.cells))]
        cells[0] = " > ".join(filter(None, [*row.headings, cells[0]]))
        rows.append([source.content.units[row.unit].place.locator, *cells])
    rows = [[one_line(cell).replace("|", "\\|") for cell in row] for row in rows]
    widths = [
        min(max(3, *map(len, column)), _WIDEST) for column in zip_longest(*rows, fillvalue="")
    ]
    rows.insert(1, ["-" * width for width in widths])
    yield one_line(f"Table: {table.title}") if table.title else "Table"
    for cells in rows:
        yield f"| {' | '.join(map(str.ljust, cells, widths))} |"
    if more := _more_rows(source, table):
        yield f"And {more:,} more rows, which are read too."
    if table.notes:
        yield one_line(f"Notes: {table.notes}")


def _marked(row: Row, column: int) -> str:
    stored = f" [{row.stored[column]}]" if column in row.stored else ""
    unsure = " (?)" if row.cells[column] and column in row.unsure else ""
    return row.cells[column] + stored + unsure


def _prose(source: Source) -> Iterator[Unit]:
    rows = {source.content.units[n].span for n in source.table_of}
    return (unit for unit in source.content.units if unit.span not in rows)


def _passage(unit: Unit) -> dict[str, Any]:
    return {
        "text": unit.reading,
        "locator": unit.place.locator,
        "page": unit.place.page,
        "headings": unit.headings,
        "speaker": unit.speaker or None,
        "origin": unit.origin,
    }


def _table(source: Source, table: Table) -> dict[str, Any]:
    cells = [
        {
            "page": source.content.units[cell.row.unit].place.page,
            "value": cell.value,
            "row": cell.row_labels,
            "column": cell.column_labels,
        }
        | ({"stored": cell.row.stored[cell.column]} if cell.column in cell.row.stored else {})
        | ({"unsure": True} if cell.column in cell.row.unsure else {})
        for cell in table.cells()
    ]
    more = _more_rows(source, table)
    return {"caption": table.title, "notes": table.notes, "cells": cells, "more_rows": more}


def _more_rows(source: Source, table: Table) -> int:
    return source.content.long.count - len(table.rows) if source.content.long else 0


def _problems(source: Source) -> list[dict[str, str]]:
    errors = [{"severity": "error", "message": message} for _, message in source.content.errors]
    return errors + [{"severity": "warning", "message": text} for text in source.content.warnings]
