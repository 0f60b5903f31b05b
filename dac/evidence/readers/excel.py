"""Excel workbooks, with values as displayed."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from dac.evidence.readers.cell_formats import displayed, unrounded
from dac.evidence.readers.office import package, title_and_authors
from dac.evidence.readers.workbook import EMPTY, Sheet, Shown, written
from dac.evidence.source import Content

SUFFIXES = ".xlsx .xlsm"
PROSE = False

# The streaming reader tells of neither, and the other one holds a whole workbook in memory.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w{2,10})"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<>]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def read(data: bytes, path: Path) -> Content:
    errors: list[tuple[str, str]] = []
    with warnings.catch_warnings(action="ignore"):  # About features that it would not save again.
        book = openpyxl.load_workbook(package(data, path.name), read_only=True, data_only=True)
        content = written(_sheet(sheet, path, errors) for sheet in book.worksheets)
    content.errors = errors
    content.title, content.authors = title_and_authors(data)
    return content


def _sheet(source: Any, path: Path, errors: list[tuple[str, str]]) -> Sheet:
    with source._get_source() as file:
        xml = file.read()
    if formula := _NEVER_CALCULATED.search(xml):
        message = (
            f"{path.name} has formulas with no value, such as {source.title}!"
            f"{formula[1].decode()}. Open it in Excel or LibreOffice and save it again."
        )
        errors.append(("not-calculated", message))
    sheet = Sheet(source.title)
    source.reset_dimensions()  # Many programs state a wrong size.
    styles: dict[int, tuple[str, bool, int, bool]] = {}
    for number, row in enumerate(source.iter_rows(), 1):
        sheet.add(number, list(_cells(row, styles)))
    for merged in _MERGED.findall(xml):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged.decode()))
        sheet.merge(top, left - 1, bottom - top + 1, right - left + 1)
    return sheet


def _cells(row: Any, styles: dict[int, tuple[str, bool, int, bool]]) -> Iterator[Shown]:
    for cell in row:
        if cell.value is None:
            yield EMPTY
            continue
        if cell._style_id not in styles:  # Looking a style up takes longer than reading a cell.
            indent = int(cell.alignment.indent or 0)
            styles[cell._style_id] = cell.number_format, cell.font.b, indent, cell.font.strike
        code, bold, indent, struck = styles[cell._style_id]
        text = displayed(cell.value, code)
        yield EMPTY if struck else Shown(text, unrounded(cell.value, code), bold, indent)
