"""From the lines of a PDF to its paragraphs and tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from dac.evidence.readers.pdf_lines import Line, Run

_BULLET = re.compile(r"[•◦▪‣⁃●\uf0b7\uf0a7]|[-*–] [A-Z]")
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.) [\dIVX.]{1,6}[:.] ")
_CLOSED = re.compile(r"[.!?:][\"'”’)\]]{0,3}[⁰¹²³⁴-⁹]{0,3}$")
_FIGURE = re.compile(r"[(\-−–+]?[$€£¥]? ?\d[\d,. ]*(?: ?[%a-z]{1,2})?\)?")
_INTERRUPTIONS = 30  # Footnotes, captions and the like between the halves of a sentence.


@dataclass
class Part:
    lines: list[Line]
    rows: list[list[str]] | None = None  # For a table: the cells of each line.

    @property
    def floats(self) -> bool:
        return bool(self.rows or _CAPTION.match(self.lines[0].text))


def parts(pages: list[list[Line]]) -> list[Part]:
    heads = _running_heads(pages)
    found: list[Part] = []
    for page in pages:
        for part in _on_page([line for line in page if line not in heads]):
            if earlier := _continued(found, part):
                earlier.lines += part.lines
            else:
                found.append(part)
    # A head may be all that names the report or its year, so each is kept once, out of the way.
    once = {re.sub(r"\d", "", line.text): line for line in reversed(heads)}
    return found + [Part([line]) for text, line in once.items() if len(text) > 10]


def _running_heads(pages: list[list[Line]]) -> dict[Line, None]:
    """Lines apart at the top or foot that recur from page to page, or hold the page's number."""
    alike: dict[tuple[object, ...], list[Line]] = defaultdict(list)
    for line in (line for page in pages for line in _edges(page)):
        text, height = line.text[:200], round(line.y / 4)
        if text[0].islower() and text.count(" ") > 3:
            continue
        alike[height, text].append(line)
        if _CLOSED.search(text) or len(line.cells) > 3:
            continue
        for number in re.finditer(r"(?<![\d.,])\d{1,4}(?![\d.,%])", text):
            shift, rest = int(number[0]) - line.page, text[: number.start()] + text[number.end() :]
            alike[height, shift, rest].append(line)
            if number[0] in (line.cells[0].text, line.cells[-1].text) and abs(shift) < 1500:
                alike[(shift,)].append(line)  # A chapter's first page has it elsewhere.
    heads = {line for lines in alike.values() if lines[0].page != lines[-1].page for line in lines}
    heads.update(line for page in pages for line in _edges(page) if line.text == str(line.page))
    return {line: None for page in pages for line in page if line in heads}


def _edges(page: list[Line]) -> Iterator[Line]:
    downwards = sorted(page, key=lambda line: -line.y)
    for lines in (downwards[:4], downwards[:-5:-1]):
        for count, (outer, inner) in enumerate(pairwise(lines), 1):
            if abs(outer.y - inner.y) > 1.7 * min(outer.size, inner.size):
                yield from lines[:count]
                break


def _on_page(lines: list[Line]) -> Iterator[Part]:
    drops = [(a.y - b.y) / a.size for a, b in pairwise(lines) if 0.9 < (a.y - b.y) / a.size < 3]
    leading = median(drops) if drops else 1.2
    paragraph: list[Line] = []
    n = 0
    while n < len(lines):
        table = _table_at(lines, n)
        if paragraph and (table or _breaks(lines, n, leading)):
            yield Part(paragraph)
            paragraph = []
        if table:
            yield table
        else:
            paragraph.append(lines[n])
        n += len(table.lines) if table else 1
    if paragraph:
        yield Part(paragraph)


def _breaks(lines: list[Line], n: int, leading: float) -> bool:
    """Whether line `n` starts a paragraph."""
    before, line = lines[n - 1 : n + 1]
    drop = (before.y - line.y) / before.size
    if not _same_size(before, line) or _BULLET.match(line.text) or not 0 < drop < 3:
        return True
    spaced = drop > 1.2 * leading
    if line.text[0].islower() or before.text.endswith((",", "-")):
        return spaced and bool(_CLOSED.search(before.text[-9:]))
    if spaced or before.right - before.left < 8 * before.size:
        return True
    near = [o for o in lines[max(n - 4, 0) : n + 3] if abs(o.left - before.left) < 3 * before.size]
    room = max(other.right for other in near) - before.right
    return room > (len(line.text.split(" ")[0]) + 4) * 0.6 * line.size  # The word would have fit.


def _same_size(a: Run, b: Run) -> bool:
    return abs(a.size - b.size) < 0.07 * a.size


def _continued(found: list[Part], part: Part) -> Part | None:
    """The paragraph that broke off at the foot of a column or page, if `part` takes it up."""
    first = part.lines[0]
    for earlier in [] if part.floats else found[: -_INTERRUPTIONS - 1 : -1]:
        last = earlier.lines[-1]
        if earlier.floats or not _same_size(last, first) or last.text.count(" ") < 3:
            continue
        turned = first.page == last.page + 1 or (
            first.page == last.page and first.left > last.right
        )
        if not turned or _BULLET.match(first.text):
            return None
        widest = max(line.right - line.left for line in earlier.lines[-5:] + part.lines[:5])
        full = last.right - last.left > 0.85 * widest
        if not _CLOSED.search(last.text[-9:]) and (first.text[0].islower() or full):
            return earlier
        if not first.text[0].islower():
            return None
    return None


def _table_at(lines: list[Line], start: int) -> Part | None:
    """Lines of cells under one another, of which the second or the first holds a figure."""
    if not any(_FIGURE.fullmatch(c.text) for o in lines[start : start + 2] for c in o.cells[1:]):
        return None
    end = start
    while end < len(lines) and len(lines[end].cells) > 1:
        if end > start and not 0 < lines[end - 1].y - lines[end].y < 3 * lines[end].size:
            break
        end += 1
    if end - start < 2:
        return None
    columns = max((line.cells for line in reversed(lines[start:end])), key=len)
    return Part(lines[start:end], [_placed(line.cells, columns) for line in lines[start:end]])


def _placed(cells: list[Run], columns: list[Run]) -> list[str]:
    if len(cells) == len(columns):
        return [cell.text for cell in cells]
    row = [""] * len(columns)
    for cell in cells:
        shared = [min(cell.right, c.right) - max(cell.left, c.left) for c in columns]
        n = shared.index(max(shared))
        row[n] = f"{row[n]} {cell.text}".strip()
    return row
