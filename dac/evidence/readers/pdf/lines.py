"""From the words of a page to its lines, in reading order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from dac.evidence.readers.pdf.page import Page, Run, Word

GAP = 0.9  # In ems. A wider space parts two cells or columns.


@dataclass(eq=False, slots=True, kw_only=True)
class Line(Run):
    cells: list[Run]
    page: Page


def page_lines(words: list[Word], page: Page) -> list[Line]:
    lines = []
    for cells in _rows(_in_columns(list(runs(words)))):
        r = Run.of([word for cell in cells for word in cell.words])
        shape = r.left, r.right, r.y, r.size, r.font, r.angle
        lines.append(Line(r.text, *shape, r.words, cells=cells, page=page))
    return lines


def runs(words: list[Word]) -> Iterator[Run]:
    """Words that are drawn one after another, and stand close together."""
    start = 0
    for n, (a, b) in enumerate(pairwise(words), 1):
        if not _follows(a, b) or b.left - a.right > GAP * max(a.size, b.size):
            yield Run.of(words[start:n])
            start = n
    if words:
        yield Run.of(words[start:])


def levels(items: Iterable[Run]) -> list[list[Run]]:
    """What shares a baseline, from the top down and from left to right."""
    found: list[list[Run]] = []
    for item in sorted(items, key=lambda item: -item.y):
        if found and found[-1][0].y - item.y < 0.45 * max(item.size, found[-1][0].size):
            found[-1].append(item)
        else:
            found.append([item])
    return [sorted(level, key=lambda item: item.left) for level in found]


def same_size(a: Word, b: Word) -> bool:
    return abs(a.size - b.size) < 0.07 * a.size


def _follows(before: Word, word: Word) -> bool:
    size = max(before.size, word.size)
    level = before.angle == word.angle and abs(word.y - before.y) < 0.6 * size
    return level and word.left > before.right - size


def _rows(runs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in runs:
        if rows and _follows(rows[-1][-1], run):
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
