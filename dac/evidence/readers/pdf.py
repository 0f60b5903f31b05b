"""PDF, located by page."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import pypdfium2

from dac.errors import DacError
from dac.evidence.readers.pdf_layout import parts
from dac.evidence.readers.pdf_lines import Line, page_lines
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place

_STAMP = 100  # A scan may carry this many characters of real text: a stamp or a page number.
_KEEPS_HYPHEN = frozenset(
    "self well non half twenty thirty forty fifty sixty seventy eighty ninety".split()
)


def read(data: bytes, path: Path) -> Content:
    pages, scanned = [], []
    with _open(data, path) as document:
        for number, page in enumerate(document, 1):
            lines = page_lines(page, number)
            if _is_unreadable(page, "".join(line.text for line in lines)):
                scanned.append(number)
                lines = []
            pages.append(lines)
            page.close()
    if not any(pages):
        raise DacError(f"{path.name} has no text layer. Run OCR on it first.", "no-text-layer")
    content = _written(pages)
    if scanned:
        more = f" and {len(scanned) - 10} more" if len(scanned) > 10 else ""
        listed = f"page{'s' * (len(scanned) > 1)} {', '.join(map(str, scanned[:10]))}{more}"
        message = f"{path.name} has no text layer on {listed}. Run OCR on it first."
        if len(pages) > 4 and set(scanned) <= {1, len(pages)}:  # Most likely its covers.
            content.warnings.append(message)
        else:
            content.errors.append(("no-text-layer", message))
    return content


def _open(data: bytes, path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            message = f"{path.name} is locked with a password. Save a copy without one."
            raise DacError(message, "locked") from error
        message = f"{path.name} is damaged, or is not a PDF. Download or save it again."
        raise DacError(message, "corrupt") from error


def _is_unreadable(page: Any, text: str) -> bool:
    """Whether the page is a picture, or its fonts do not say what their characters are."""
    if len(text) > _STAMP:
        return len(re.findall(r"[\ufffd\ue000-\uf8ff]", text)) > len(text) / 3
    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 2)


def _place(line: Line) -> Place:
    return Place(locator=f"page {line.page}", page=line.page)


def _written(pages: list[list[Line]]) -> Content:
    writer = Writer()
    text = " ".join(line.text for page in pages for line in page).lower()
    known = set(re.findall(r"\w+(?:-\w+)*", text))
    for part in parts(pages):
        if part.rows:
            _write_table(writer, part.rows, _place(part.lines[0]))
        else:
            _write_paragraph(writer, part.lines, known)
    # Rows guessed from gaps can be quoted, but may be too incomplete to add up or rank.
    writer.content.tables.clear()
    return writer.finish()


def _write_table(writer: Writer, rows: list[list[str]], place: Place) -> None:
    writer.table(list(enumerate(rows, 1)), lambda _: place)


def _write_paragraph(writer: Writer, lines: list[Line], known: set[str]) -> None:
    pieces = [*(_ended(a.text, b.text, known) for a, b in pairwise(lines)), lines[-1].text]
    starts = [0, *accumulate(map(len, pieces))]
    writer.paragraph("".join(pieces), lambda at: _place(lines[bisect_right(starts, at) - 1]))


def _ended(line: str, following: str, known: set[str]) -> str:
    """A line with what joins it to the next. The rest of the file tells how a word is spelled."""
    if line.endswith("\u00ad"):
        return line[:-1]
    if not re.search(r"\w[-‐–—]$", line[-2:]):
        return f"{line} "
    head = re.search(r"[^\W\d]+(?=[-‐]$)", line[-40:])
    tail = re.match(r"[^\W\d]+", following)
    if not (head and tail) or (tail[0][0].isupper() and not head[0].isupper()):
        return line
    first, second = head[0].lower(), tail[0].lower()
    compound = first in _KEEPS_HYPHEN or f"{first}-{second}" in known
    compound = (
        compound or line[: -len(first) - 1].endswith("-") or following[tail.end() :][:1] == "-"
    )
    return line if compound and first + second not in known else line[:-1]
