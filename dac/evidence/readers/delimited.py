"""CSV and TSV, located by cell."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from dac.evidence.readers.tables import Line, add_table
from dac.evidence.source import Content
from dac.findings import Place, Span
from dac.text.files import SOURCE_LIMIT, decode
from dac.text.lines import Lines

_DECIMAL_COMMA = re.compile(r"(\D{0,4})(\d{1,3}(?:[. \u00a0\u202f]\d{3})+|\d+)(?:,(\d+))?(\D{0,4})")
_COMMA_FOR_SURE = re.compile(
    r"\D{0,4}(?:[\d. ]+,(?:\d{1,2}|\d{4,})|0,\d+|\d+(?:\.\d{3}){2,})\D{0,4}"
)
_POINT_FOR_SURE = re.compile(
    r"\D{0,4}(?:[\d,]+\.(?:\d{1,2}|\d{4,})|0\.\d+|\d+(?:,\d{3}){2,})\D{0,4}"
)
_EITHER = re.compile(r"\D{0,4}[1-9]\d{0,2}[.,]\d{3}\D{0,4}")


def read(data: bytes, path: Path) -> Content:
    text = decode(data, path.name)
    lines = Lines(text)
    csv.field_size_limit(SOURCE_LIMIT)
    stated = re.match(r"sep=(.)\r?\n", text)  # Excel's own hint.
    delimiter = stated[1] if stated else _delimiter(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=False)
    rows: list[Line] = []
    first = 0
    for number, cells in enumerate(reader, 1):
        span = Span(lines.span(first).start, lines.span(reader.line_num - 1).end)
        first = reader.line_num
        if not (stated and number == 1):
            rows.append((number, span, [cell.strip() for cell in cells]))
    content = Content(text)
    every = [cell for _, _, cells in rows for cell in cells]
    commas, points = (any(map(p.fullmatch, every)) for p in (_COMMA_FOR_SURE, _POINT_FOR_SURE))
    if commas and not points:
        rows = [(n, span, [_with_point(cell) for cell in cells]) for n, span, cells in rows]
    elif (
        commas == points
        and delimiter == ";"
        and (cell := next(filter(_EITHER.fullmatch, every), ""))
    ):
        content.errors.append(
            (
                "ambiguous-number",
                f"In {path.name}, {cell} could be a whole number or a decimal. "
                "Save the file with no thousands separators, or as an Excel workbook.",
            )
        )

    def locate(number: int, span: Span) -> Place:
        return Place(
            locator=f"row {number}", line=lines.locate(span.start)[0] + 1, cell=f"A{number}"
        )

    add_table(content, rows, locate)
    return content


def _delimiter(text: str) -> str:
    """The one that gives the most rows of equal width. csv.Sniffer trips over title rows."""

    def fit(delimiter: str) -> int:
        rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    return max("\t;|,", key=fit) if any(map(fit, "\t;|,")) else ","


def _with_point(cell: str) -> str:
    if not (match := _DECIMAL_COMMA.fullmatch(cell)):
        return cell
    before, whole, fraction, after = match.groups()
    return before + re.sub(r"\D", ",", whole) + (f".{fraction}" if fraction else "") + after
