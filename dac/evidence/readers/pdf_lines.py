"""From the characters of a PDF page to its lines, in reading order."""

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import Any

from pypdfium2 import raw

from dac.text.prose import raised

_GAP = 0.9  # In ems. A wider space parts two cells or columns.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?")  # PDFium gives \x02 for a hyphen at a line end.
# TeX's bitmap fonts do not say what their characters are.
_TEX = dict(zip(b"\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_TEX |= dict(zip(b"\x10\x11\x15\x16\x02", "“”–—-", strict=True))
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}


@dataclass(eq=False)
class Run:
    """A word, or words close together. `y` is the baseline, and grows up the page."""

    text: str
    left: float
    right: float
    y: float
    size: float


@dataclass(eq=False)
class Line(Run):
    cells: list[Run]
    page: int


def page_lines(page: Any, number: int) -> list[Line]:
    lines = []
    for cells in _rows(_in_columns(list(_runs(_words(page.get_textpage()))))):
        main = max(cells, key=lambda cell: len(cell.text))
        text = " ".join(cell.text for cell in cells)
        lines.append(Line(text, cells[0].left, cells[-1].right, main.y, main.size, cells, number))
    return lines


def _words(page: Any) -> Iterator[tuple[Run, bool]]:
    """Each word, and whether a space comes before it. A change of baseline ends a word."""
    codes = (raw.FPDFText_GetUnicode(page.raw, n) for n in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0xFFFE else "\ufffd" for code in codes)
    for match in _WORD.finditer(text):
        starts = [match.start()]
        # Only beside a digit does a superscript change the meaning: 10⁶ is not 106.
        if re.search(r"\d", match[0]) and 1 < len(match[0]) < 100:
            letters = [_measure(page, text, n, n + 1) for n in range(*match.span())]
            steps = enumerate(pairwise(letters), match.start() + 1)
            starts += [n for n, (a, b) in steps if abs(a.y - b.y) > 0.2 * max(a.size, b.size)]
        for start, end in pairwise([*starts, match.end()]):
            yield _measure(page, text, start, end), text[start - 1 : start] == " "


def _measure(page: Any, text: str, start: int, end: int) -> Run:
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), c_double(), c_double()
    raw.FPDFText_GetMatrix(page.raw, start, matrix)
    raw.FPDFText_GetCharOrigin(page.raw, start, x, y)
    raw.FPDFText_GetLooseCharBox(page.raw, end - 1, box)
    scale = math.hypot(matrix.a, matrix.b) or 1
    cos, sin = matrix.a / scale, matrix.b / scale  # Text on its side is turned upright.
    right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
    size = raw.FPDFText_GetFontSize(page.raw, start) * math.hypot(matrix.c, matrix.d)
    left, baseline = x.value * cos + y.value * sin, y.value * cos - x.value * sin
    # A bitmap font does not know its size either.
    return Run(text[start:end], left, right, baseline, size if size > 2 else 10)


def _level(before: Run, run: Run) -> bool:
    size = max(before.size, run.size)
    return abs(run.y - before.y) < 0.6 * size and run.left > before.right - size


def _runs(words: Iterator[tuple[Run, bool]]) -> Iterator[Run]:
    run: Run | None = None
    for word, spaced in words:
        if run and _level(run, word) and word.left - run.right < _GAP * max(run.size, word.size):
            if word.y - run.y > 0.2 * run.size and word.size < run.size:
                run.text += raised(word.text, run.text)
            else:
                if run.y - word.y > 0.2 * word.size and run.size < word.size:  # It began raised.
                    run = replace(run, text=raised(run.text, ""), y=word.y, size=word.size)
                apart = word.left - run.right > (0.05 if spaced else 0.15) * word.size
                run.text += " " * (apart or (spaced and word.y == run.y)) + word.text
            run.right = word.right
        else:
            if run:
                yield _tidied(run)
            run = word
    if run:
        yield _tidied(run)


def _tidied(run: Run) -> Run:
    text = run.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_TEX)
    text = re.sub(r"[ﬀ-ﬆ]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = re.sub(r"([´¨ˆ˜ˇ])([^\W\d])", lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
    return replace(run, text=re.sub(r"[\x00-\x1f]", "\ufffd", unicodedata.normalize("NFC", text)))


def _rows(runs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in runs:
        if rows and _level(rows[-1][-1], run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return rows


def _in_columns(runs: list[Run]) -> list[Run]:
    """Most programs write one column after the other. Some write across them, line by line."""
    prose = [run for run in runs if run.text.count(" ") >= 3]
    steps = [b.left for a, b in pairwise(prose) if b.left > a.right and abs(a.y - b.y) < 2 * a.size]
    if len(steps) < 3 or len(steps) < len(prose) / 5:
        return runs
    gutter = sorted(steps)[len(steps) // 4] - median(run.size for run in prose) / 2
    # In columns, lines wrap. In a table, each cell makes a fresh start.
    if sum(run.text[0].islower() for run in prose if run.right < gutter) < len(steps) / 5:
        return runs
    ordered = []
    downwards = sorted(runs, key=lambda run: (-round(run.y), run.left))
    for across, group in groupby(downwards, lambda run: run.left < gutter < run.right):
        band = list(group)
        left = [run for run in band if across or run.left < gutter]
        right = [run for run in band if not across and run.left >= gutter]
        ordered += [*left, *(_in_columns(right) if len(right) < len(runs) else right)]
    return ordered
