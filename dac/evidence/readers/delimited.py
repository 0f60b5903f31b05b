"""CSV and TSV, located by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dac.errors import DacError
from dac.evidence.readers.grid import Line, refuse_too_many_cells
from dac.evidence.readers.spellings import respell
from dac.evidence.readers.tables import add_table
from dac.evidence.source import Content
from dac.findings import Place, Span
from dac.text.files import SOURCE_LIMIT, decode_source
from dac.text.lines import Lines

SUFFIXES = ".csv .tsv"
PROSE = False


def read(data: bytes, path: Path) -> Content:
    text = decode_source(data, path.name)
    lines = Lines(text)
    csv.field_size_limit(SOURCE_LIMIT)
    stated = re.match(r"sep=([,;|\t])[\r\n]", text)  # Excel's own hint, which it does not show.
    delimiter = stated[1] if stated else _delimiter(text[:100_000])
    refuse_too_many_cells(text.count(delimiter))
    rows = list(_rows(text, lines, delimiter, path))
    if stated:
        rows = [(number - 1, span, cells) for number, span, cells in rows[1:]]
    content = Content(text, errors=respell(rows, path.name, comma_likely=delimiter == ";"))

    def locate(number: int, span: Span) -> Place:
        line = lines.locate(span.start)[0] + 1
        return Place(locator=f"row {number}", line=line, cell=f"A{number}")

    add_table(content, rows, locate)
    return content


def _rows(text: str, lines: Lines, delimiter: str, path: Path) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    first = 0
    for number, cells in enumerate(reader, 1):
        span = Span(lines.span(first).start, lines.span(reader.line_num - 1).end)
        if reader.line_num > first + 1 and span.of(text).count('"') % 2:
            message = f"In {path.name}, a quotation mark on line {first + 1} never closes."
            raise DacError(f"{message} Close it or remove it.", "corrupt")
        first = reader.line_num
        yield number, span, [cell.strip() for cell in cells]


def _delimiter(text: str) -> str:
    """The one that gives the most rows of equal width. csv.Sniffer trips over title rows."""

    def fit(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    best = max("\t;|,", key=fit)
    return best if fit(best) else ","
