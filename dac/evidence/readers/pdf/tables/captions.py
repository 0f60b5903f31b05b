"""What is written over and under a table. It stays in the prose as well."""

import re

from dac.evidence.readers.pdf.margins import CLOSED
from dac.evidence.readers.pdf.paragraphs import CAPTION
from dac.evidence.readers.pdf.tables.bounds import NOTE
from dac.evidence.readers.pdf.tables.columns import Level

_UNITS = re.compile(r"^[(\[].*[)\]]$|\bin (?:thousands|millions|billions|percent)\b", re.I)


def text(line: Level) -> str:
    return " ".join(piece.text for piece in line)


def caption(above: list[Level], top: float) -> str:
    """From the lines over a table, the nearest last."""
    near = _unbroken(above[:-8:-1], top, first=5, then=2.6)
    for n, line in enumerate(near):
        if CAPTION.match(text(line)):
            return " ".join(map(text, near[n::-1]))[:500]
        if len(line) > 3:
            break
    title = []
    for line in near[:3]:
        words = text(line)
        stands_out = line[0].bold or words.isupper() or _UNITS.search(words)
        if len(line) > 2 or not stands_out or CLOSED.search(words.rstrip(":")):
            break
        title.append(words)
    if not title and near and text(near[0]).endswith(":") and text(near[0])[0].isupper():
        return text(near[0])
    return " ".join(reversed(title))


def caption_below(below: list[Level], bottom: float) -> str:
    near = _unbroken(below[:3], bottom, first=3.5, then=1.4)
    words = " ".join(map(text, near))
    return words if CAPTION.match(words) and words[:3].lower() == "tab" else ""


def notes(below: list[Level], bottom: float, size: float) -> str:
    near = _unbroken(below[:14], bottom, first=3.5, then=1.9)
    if not near or not (NOTE.match(text(near[0])) or near[0][0].size < 0.97 * size):
        return ""
    found = []
    for line in near:
        if CAPTION.match(text(line)) or line[0].size > 1.1 * max(piece.size for piece in near[0]):
            break
        found.append(text(line))
    return " ".join(found)[:1500]


def _unbroken(lines: list[Level], edge: float, first: float, then: float) -> list[Level]:
    for n, line in enumerate(lines):
        if abs(line[0].y - edge) > (then if n else first) * max(piece.size for piece in line):
            return lines[:n]
        edge = line[0].y
    return lines
