"""Excel workbooks, with values as displayed, located by sheet and cell."""

import re
import warnings
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from dac.evidence.readers.cell_formats import displayed
from dac.evidence.readers.tables import refuse_too_many_cells
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import office_file

# The streaming reader tells of neither, and the other one holds a whole workbook in memory.
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w{2,10})"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<>]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def read(data: bytes, path: Path) -> Content:
    writer = Writer()
    with warnings.catch_warnings(action="ignore"):  # About features that it would not save again.
        file = office_file(data, path.name)
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            _write_sheet(writer, sheet, path)
    return writer.finish()


def _write_sheet(writer: Writer, sheet: Any, path: Path) -> None:
    with sheet._get_source() as source:
        xml = source.read()
    if formula := _NEVER_CALCULATED.search(xml):
        message = (
            f"{path.name} has formulas with no value, such as {sheet.title}!{formula[1].decode()}. "
            "Open it in Excel or LibreOffice and save it again."
        )
        writer.content.errors.append(("not-calculated", message))
    rows = _rows(sheet)
    for merged in _MERGED.findall(xml):
        _fill_down(rows, merged.decode())

    def locate(row: int) -> Place:
        return Place(locator=f"sheet {sheet.title}, row {row}", sheet=sheet.title, cell=f"A{row}")

    if rows:
        writer.write(f"[{sheet.title}]", "\n")
        title = "" if re.fullmatch(r"Sheet ?\d*", sheet.title) else sheet.title
        writer.table(list(rows.items()), locate, title, titled_rows=True)


def _rows(sheet: Any) -> dict[int, list[str]]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    rows, count = {}, 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if c.value is None else displayed(c.value, c.number_format) for c in row]
        refuse_too_many_cells(count := count + len(cells))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows[number] = cells
    return rows


def _fill_down(rows: dict[int, list[str]], merged: str) -> None:
    """A label holds for each row that it spans, but a figure must count once."""
    column, top, _, bottom = (bound or 1 for bound in range_boundaries(merged))
    label = "".join(rows.get(top, [])[column - 1 : column])
    if re.fullmatch(r"[^\W\d].*|(?:19|20)\d\d", label):
        for number in range(top + 1, min(bottom, top + 1000) + 1):
            if len(rows.get(number, [])) >= column:
                rows[number][column - 1] = label
