"""Workbooks of Excel 97 to 2003, with values as displayed."""

import io
from pathlib import Path
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from dac.errors import DacError
from dac.evidence.readers.cell_formats import displayed, unrounded
from dac.evidence.readers.workbook import EMPTY, Sheet, Shown, written
from dac.evidence.source import Content

SUFFIXES = ".xls"
PROSE = False


def read(data: bytes, path: Path) -> Content:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        message = f"{path.name} is locked with a password. Save a copy without one."
        raise DacError(message, "locked") from error
    return written(_sheet(book, sheet) for sheet in book.sheets())


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(source.name)
    for n in range(source.nrows):
        sheet.add(n + 1, [_shown(book, cell) for cell in source.row(n)])
    for top, bottom, left, right in source.merged_cells:
        sheet.merge(top + 1, left, bottom - top, right - left)
    return sheet


def _shown(book: Any, cell: Any) -> Shown:
    if cell.value == "":
        return EMPTY
    style = book.xf_list[cell.xf_index]
    font, known = book.font_list[style.font_index], book.format_map.get(style.format_key)
    code, value = (known and known.format_str) or "General", cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code[value]
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < 2_958_466:  # Up to the year 9999.
        epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
        value = from_excel(value, epoch, timedelta=is_timedelta_format(code))
    if font.struck_out:
        return EMPTY
    bold, indent = font.weight >= 700, style.alignment.indent_level
    return Shown(displayed(value, code), unrounded(value, code), bold, indent)
