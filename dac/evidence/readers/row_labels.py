"""What names each row of a table: its leading cells, and the subheadings above it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dac.evidence.readers.grid import Kind, Line, Looks, at, filled, first_filled, kind, spaced
from dac.evidence.source import Row

_TOTAL = re.compile(r"(?:grand )?totals?\b|all$", re.I)
_LONGEST = 150
_MOST_LABELS = 8
_SAMPLE = 20_000


class _Open(NamedTuple):
    """A subheading that holds for the rows to come."""

    text: str
    depth: tuple[int, int]
    indents: bool  # Whether its rows are set further in, which shows where they end.
    panel: bool  # Whether it stands over the figures, and so over other subheadings too.


def under_subheadings(body: list[Line], looks: Looks) -> Iterator[tuple[Line, tuple[str, ...]]]:
    """Each line with the subheadings that it stands under."""
    gaps_count = not spaced(body)
    lone = [n for n, line in enumerate(body) if filled(line[2]) == 1]
    if not lone and not looks.indents:
        yield from ((line, ()) for line in body)
        return
    names = [cells[0] for _, _, cells in body[:_SAMPLE] if filled(cells) > 1 and cells[0]]
    # A lone label may be a row whose values are missing, unless the table is built in sections.
    sectioned = lone[:1] == [0] or len(set(names)) * 1.5 <= len(names)
    stack: list[_Open] = []
    for n, line in enumerate(body):
        number, _, cells = line
        text, depth = cells[first_filled(cells)], _depth(line, looks)
        gap = gaps_count and n > 0 and number > body[n - 1][0] + 1
        below = body[n + 1] if n + 1 < len(body) else line
        nests = _depth(below, looks) > depth and kind(below[2][first_filled(below[2])]) != "figure"
        if filled(cells) == 1:
            marked = number in looks.bold or number in looks.widths or text.endswith(":")
            if kind(text) in ("words", "period") and (sectioned or marked or gap or nests):
                run = n > 0 and filled(body[n - 1][2]) == 1
                stack = _kept(
                    stack, depth, run=run, outer=filled(below[2]) == 1, panel=not cells[0]
                )
                yield line, tuple(entry.text for entry in stack)
                stack.append(_Open(text[:_LONGEST].rstrip(":"), depth, nests, not cells[0]))
                continue
        ends = (gap and filled(body[n - 1][2]) > 1) or bool(re.fullmatch(r"(?i)grand total", text))
        stack = [e for e in stack if (e.depth < depth if e.indents else e.panel or not ends)]
        yield line, tuple(entry.text for entry in stack)
        parent = nests and filled(cells) > 1 and first_filled(below[2]) == first_filled(cells)
        if parent and kind(text) == "words" and not _TOTAL.match(text):
            stack.append(_Open(text[:_LONGEST], depth, indents=True, panel=False))


def _depth(line: Line, looks: Looks) -> tuple[int, int]:
    return first_filled(line[2]), looks.indents.get(line[0], 0)


def _kept(
    stack: list[_Open], depth: tuple[int, int], *, run: bool, outer: bool, panel: bool
) -> list[_Open]:
    """The subheadings that stay open past a new one. Of two in a run, the first is the outer."""
    if run:
        return stack[-3:]
    if panel and depth[0] > 0 and not any(e.indents and e.depth < depth for e in stack[:1]):
        return []
    stack = [entry for entry in stack if not entry.indents or entry.depth < depth]
    flat = [n for n, e in enumerate(stack) if not e.indents and not e.panel]
    return stack[: flat[0 if outer else -1]] if flat else stack


def label_count(rows: list[Row], kinds: dict[int, Kind]) -> int:
    """The fewest leading columns that tell the rows apart. Fills in outer labels given once."""
    width = len(rows[0].cells)
    skip = int(kinds.get(0) == "figure" and kinds.get(min(set(kinds) - {0}, default=0)) == "words")
    first_value = min((n for n, k in kinds.items() if k == "figure" and n >= skip), default=width)
    most = max(1, min(first_value, width - 1, _MOST_LABELS))
    if first_value < width:
        _fill_down(rows, skip, most)
    sample = rows[:_SAMPLE]
    for count in range(skip + 1, most + 1):
        names = {(row.headings, *row.cells[skip:count]) for row in sample}
        if len(names) == len(sample) and count - 1 in kinds:
            return count
    return most if first_value < width else 1


def _fill_down(rows: list[Row], start: int, end: int) -> None:
    """As in a pivot table, where North stands once beside Q1, Q2, Q3 and Q4."""
    used = [n for n in range(start, end) if any(at(row.cells, n) for row in rows[:_SAMPLE])]
    for column, beside in reversed(list(pairwise(used))):
        inner = [text for row in rows[:_SAMPLE] if (text := at(row.cells, beside))]
        outer = [text for row in rows[:_SAMPLE] if (text := row.cells[column])]
        once = all(a != b for a, b in pairwise(outer))
        if not (rows[0].cells[column] and once and len(set(inner)) < len(inner)):
            continue
        for above, row in pairwise(rows):
            follows = row.cells[beside] and not any(row.cells[start : column + 1])
            if follows and above.headings == row.headings:
                row.cells[column] = above.cells[column]
