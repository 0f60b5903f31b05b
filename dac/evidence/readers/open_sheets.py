"""OpenDocument spreadsheets, which hold each value both as stored and as displayed."""

import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from dac.errors import DacError
from dac.evidence.readers.grid import refuse_too_many_cells
from dac.evidence.readers.spellings import number_spellings
from dac.evidence.readers.workbook import EMPTY, Sheet, Shown, written
from dac.evidence.source import Content
from dac.text.files import office_file

SUFFIXES = ".ods"
PROSE = False

_OFFICE, _TABLE, _TEXT, _STYLE, _FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "xsl-fo-compatible")
)
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")


def read(data: bytes, path: Path) -> Content:
    with zipfile.ZipFile(office_file(data, path.name)) as archive:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            message = f"{path.name} is locked with a password. Save a copy without one."
            raise DacError(message, "locked")
        return written(_sheets(archive))


def _sheets(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    styles: dict[str, dict[str, str]] = {}
    sheet, number, merges = Sheet(""), 1, list[tuple[int, int, int, int]]()
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_STYLE}style":
            looks = {name: value for part in element for name, value in part.items()}
            styles[element.get(f"{_STYLE}name", "")] = looks
        elif element.tag == f"{_TABLE}table-row":
            cells = _row(element, number, styles, merges)
            count = _count(element, "rows-repeated")
            refuse_too_many_cells(count * len(cells))
            for n in range(count if cells else 0):
                sheet.add(number + n, cells)
            number += count
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheet.name = element.get(f"{_TABLE}name", "")
            for merge in merges:
                sheet.merge(*merge)
            yield sheet
            sheet, number, merges = Sheet(""), 1, []


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", "1"))


def _row(
    row: Element,
    number: int,
    styles: dict[str, dict[str, str]],
    merges: list[tuple[int, int, int, int]],
) -> list[Shown]:
    cells: list[Shown] = []
    column = 0
    for cell in row:
        count = _count(cell, "columns-repeated")
        style = styles.get(cell.get(f"{_TABLE}style-name", ""), {})
        # A covered cell is hidden under a merged one.
        if cell.tag == f"{_TABLE}table-cell" and (shown := _shown(cell, style)).text:
            refuse_too_many_cells(column + count)
            cells += [EMPTY] * (column - len(cells)) + [shown] * count
            size = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if size != (1, 1):
                merges.append((number, column, *size))
        column += count
    return cells


def _shown(cell: Element, style: dict[str, str]) -> Shown:
    if style.get(f"{_STYLE}text-line-through-style", "none") != "none":
        return EMPTY
    text, stored = " ".join(map(_text, cell.iterfind(f"{_TEXT}p"))), ""
    day, value = cell.get(f"{_OFFICE}date-value"), cell.get(f"{_OFFICE}value")
    if day and not re.search(r"[^\W\d]{3}", text):  # Countries read 03/04/23 differently.
        text = day[:16].replace("T", " ") if ":" in text else day[:10]
    elif value and not text.startswith(("#", "Err:")):
        scale = 100 if cell.get(f"{_OFFICE}value-type") == "percentage" else 1
        text, stored = _number(text.strip() or value, Decimal(f"{float(value) * scale:.15g}"))
    indented = re.search(r"[1-9]", style.get(f"{_FO}margin-left", ""))
    return Shown(text, stored, style.get(f"{_FO}font-weight") == "bold", bool(indented))


def _number(text: str, value: Decimal) -> tuple[str, str]:
    """With a decimal point whatever the country, and with all its digits if the text rounds."""
    for spelling in number_spellings(text).values():
        if digits := _DIGITS.search(spelling):
            shown = Decimal(digits[0].replace(",", ""))
            if abs(shown - abs(value)) <= Decimal("0.5").scaleb(-len(digits[0].partition(".")[2])):
                exact = spelling.replace(digits[0], f"{abs(value):f}")
                return spelling, "" if shown == abs(value) else exact
    return text, ""


def _text(element: Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " " * min(int(element.get(f"{_TEXT}c", "1")), 20)
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
