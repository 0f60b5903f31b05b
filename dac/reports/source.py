"""A source as dac reads it, for people and for programs."""

import json
from collections.abc import Iterator
from typing import Any

from dac.evidence.source import Source, Table, Unit
from dac.project import shown
from dac.reports.text import one_line

FORMAT = 1


def as_json(source: Source) -> str:
    whole = {
        "format": FORMAT,
        "path": shown(source.path),
        "passages": [_passage(unit) for unit in _prose(source)],
        "tables": [_table(source, table) for table in source.content.tables],
        "problems": _problems(source),
    }
    return json.dumps(whole, indent=2) + "\n"


def as_text(source: Source) -> str:
    lines, headings = [], tuple[str, ...]()
    for unit in source.content.units:
        if unit.headings != headings and (headings := unit.headings):
            lines += ["", f"# {' > '.join(headings)}"]
        speaker = f"{unit.speaker}: " if unit.speaker else ""
        lines.append(f"[{unit.place.locator}] {speaker}{unit.reading}")
    lines += [f"{problem['severity']}: {problem['message']}" for problem in _problems(source)]
    return "\n".join(map(one_line, lines)).strip() + "\n"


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
        | ({"unsure": True} if cell.column in cell.row.unsure else {})
        for cell in table.cells()
    ]
    return {"caption": table.title, "notes": table.notes, "cells": cells}


def _problems(source: Source) -> list[dict[str, str]]:
    errors = [{"severity": "error", "message": message} for _, message in source.content.errors]
    return errors + [{"severity": "warning", "message": text} for text in source.content.warnings]
