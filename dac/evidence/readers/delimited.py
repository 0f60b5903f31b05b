"""CSV and TSV, located by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from dac.errors import DacError
from dac.evidence.readers import spellings
from dac.evidence.readers.grid import Line, filled, refuse_too_many_cells
from dac.evidence.readers.tables import add_table
from dac.evidence.source import BLOCK, Block, Content, Long
from dac.findings import Place, Span
from dac.text.files import SOURCE_LIMIT, decode_source
from dac.text.lines import Lines

SUFFIXES = ".csv .tsv"
PROSE = False

LONG = 2_000_000  # Characters. A longer table is left in its text: see dac.evidence.long_tables.
_OPENING = 200  # The rows from which a long table's header is found.
_SAMPLED = 20  # Rows of each block, from which its numbers' and dates' conventions are found.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read(data: bytes, path: Path) -> Content:
    text = decode_source(data, path.name)
    stated = re.match(r"sep=([,;|\t])(?:\r\n?|\n)", text)  # Excel's own hint, which it hides.
    delimiter, start = (stated[1], stated.end()) if stated else (_delimiter(text[:100_000]), 0)
    if len(text) > LONG and (content := _long(text, delimiter, path, start)):
        return content
    refuse_too_many_cells(text.count(delimiter))
    lines = list(rows(text, delimiter, path, start))
    errors = spellings.respell(lines, path.name, comma_likely=delimiter == ";")[1]
    return _content(text, lines, errors)


def rows(text: str, delimiter: str, path: Path, start: int, first: int = 1) -> Iterator[Line]:
    """From the offset `start`, where row number `first` begins."""
    csv.field_size_limit(SOURCE_LIMIT)
    after, last, taken = start, "", 0

    def lines() -> Iterator[str]:
        nonlocal after, last
        for line in _LINE.finditer(text, start):
            after, last = line.end(), line[0]
            yield last

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    for number, cells in enumerate(reader, first):
        span = Span(start, after - len(last) + len(last.rstrip("\r\n")))
        if reader.line_num > taken + 1 and span.of(text).count('"') % 2:
            line = line_ends(text[:start]) + 1
            message = f"In {path.name}, a quotation mark on line {line} never closes."
            raise DacError(f"{message} Close it or remove it.", "corrupt")
        start, taken = after, reader.line_num
        yield number, span, list(map(str.strip, cells))


def body(lines: Iterable[Line], header: list[list[str]]) -> Iterator[Line]:
    return (line for line in lines if any(line[2]) and line[2] not in header)


def place(number: int, line: int) -> Place:
    return Place(locator=f"row {number}", line=line, cell=f"A{number}")


def line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _content(text: str, lines: list[Line], errors: list[tuple[str, str]]) -> Content:
    content, index = Content(text, errors=errors), Lines(text[: lines[-1][1].end if lines else 0])
    add_table(content, lines, lambda n, span: place(n, index.locate(span.start)[0] + 1))
    return content


def _long(text: str, delimiter: str, path: Path, start: int) -> Content | None:
    """None unless the file is one plain table."""
    opening = list(islice(rows(text, delimiter, path, start), _OPENING))
    tables = _content(text, opening, []).tables
    if len(tables) != 1 or tables[0].offset or any(row.headings for row in tables[0].rows):
        return None
    width, first = len(tables[0].columns), tables[0].rows[0].number
    long = Long(delimiter, [cells for _, _, cells in opening[: first - 1]], [], 0, {})
    at, line, last, sample = 0, 1, first - 1, list[Line]()
    every = rows(text, delimiter, path, opening[first - 1][1].start, first)
    for n, (number, span, cells) in enumerate(body(every, long.header)):
        # Words alone after a gap are the header of another table.
        apart = number > last + 1 and filled(cells) > 1 and not re.search(r"\d", "".join(cells))
        if apart or any(cells[width:]):
            return None
        if n % BLOCK == 0:
            at, line = span.start, line + line_ends(text[at : span.start])
            long.blocks.append(Block(at, number, line))
            refuse_too_many_cells(n * width // 2)
        if n % BLOCK < _SAMPLED and number > _OPENING:
            sample.append((number, span, cells))
        long.count, last = n + 1, number
    long.spellings, errors = spellings.respell(
        opening + sample, path.name, comma_likely=delimiter == ";"
    )
    content = _content(text, opening, errors)
    content.long = long
    return content


def _delimiter(text: str) -> str:
    """The one that gives the most rows of equal width. csv.Sniffer trips over title rows."""

    def fit(delimiter: str) -> int:
        found = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        widths = Counter(len(row) for row in found if len(row) > 1)
        return max(widths.values(), default=0)

    csv.field_size_limit(SOURCE_LIMIT)
    best = max("\t;|,", key=fit)
    return best if fit(best) else ","
