"""A PDF's pages as pictures, and where words stand on them. Only for the readers' worker."""

import ctypes
import io
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz

from dac.errors import DacError

Box = tuple[float, float, float, float]  # Left, top, right and bottom, as shares of the page.

_PIXELS = 1900  # Along the longer side.
_GRID = 10_000
_PART = 15  # The fewest letters that count as a part of a sentence.


def picture(path: Path, number: int) -> bytes:
    with _page(path, number) as (_, page):
        file = io.BytesIO()
        page.render(scale=_PIXELS / max(page.get_size())).to_pil().save(
            file, "PNG", compress_level=1
        )
        return file.getvalue()


def locate(
    path: Path, number: int, quotes: Sequence[str]
) -> tuple[int, tuple[float, float], list[list[Box]]]:
    """The number of pages, this one's size, and for each quotation a box a line.

    The extracted text has been de-hyphenated and re-flowed, so only letters and digits are matched.
    """
    import pypdfium2

    with _page(path, number) as (count, page):
        text = page.get_textpage()
        codes = (pypdfium2.raw.FPDFText_GetUnicode(text, n) for n in range(text.count_chars()))
        letters = [(c, n) for n, code in enumerate(codes) for c in _letters(chr(code))]
        free = "".join(letter for letter, _ in letters)
        found = []
        for quote in map(_letters, quotes):
            boxes = []
            for start, end in _stretches(quote, free):
                # Each stretch is used once, so that a repeated sentence finds its own copy.
                free = free[:start] + " " * (end - start) + free[end:]
                first, last = letters[start][1], letters[end - 1][1]
                boxes += [text.get_charbox(n, loose=True) for n in range(first, last + 1)]
            found.append([_on_page(page, line) for line in _lines(boxes)])
        return count, page.get_size(), found


@contextmanager
def _page(path: Path, number: int) -> Iterator[tuple[int, Any]]:
    import pypdfium2

    with pypdfium2.PdfDocument(path) as document:
        if not 1 <= number <= len(document):
            raise DacError(f"{path.name} has no page {number}.", "missing")
        yield len(document), document[number - 1]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _stretches(quote: str, page: str) -> list[tuple[int, int]]:
    if not quote:
        return []
    if (start := page.find(quote)) >= 0:
        return [(start, start + len(quote))]
    if len(quote) < len(page) and (
        near := fuzz.partial_ratio_alignment(quote, page, score_cutoff=93)
    ):
        return [(near.dest_start, near.dest_end)]
    # It runs on from another page or column, or the page holds its lines in another order.
    found, at = [], 0
    while at + _PART <= len(quote):
        size = _PART
        if quote[at : at + size] not in page:
            at += 1
            continue
        while at + size < len(quote) and quote[at : at + size + 1] in page:
            size += 1
        start = page.find(quote[at : at + size])
        found.append((start, start + size))
        at += size
    return found


def _lines(boxes: list[Box]) -> list[Box]:
    """Characters' boxes, in the PDF's own coordinates, joined along each line."""
    boxes = [box for box in boxes if box[2] > box[0] and box[3] > box[1]]
    lines = boxes[:1]
    for before, box in pairwise(boxes):
        height = max(before[3] - before[1], box[3] - box[1])
        if abs(box[1] - before[1]) < height * 0.6 and box[0] > before[0] - height:
            line = lines.pop()
            box = min(line[0], box[0]), min(line[1], box[1]), box[2], max(line[3], box[3])
        lines.append(box)
    return lines


def _on_page(page: Any, box: Box) -> Box:
    """PDFium knows the page's rotation and crop."""
    import pypdfium2

    xs, ys = [], []
    for corner in (box[:2], box[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        pypdfium2.raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        xs.append(x.value / _GRID)
        ys.append(y.value / _GRID)
    return min(xs), min(ys), max(xs), max(ys)
