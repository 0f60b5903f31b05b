"""Tables, from where a page's words and rules stand."""

import re
from itertools import pairwise

from dac.evidence.readers.pdf.lines import levels
from dac.evidence.readers.pdf.page import Page, Run, Stroke, Word
from dac.evidence.readers.pdf.tables import body, captions, cells, header, regions
from dac.evidence.readers.pdf.tables.bounds import Bounds
from dac.evidence.readers.pdf.tables.columns import Column, Level, find_columns
from dac.evidence.readers.pdf.tables.grid import Grid
from dac.evidence.readers.pdf.tables.ruling import Ruling

_TYPED_RULE = re.compile(r"[-=_—─]{10,}")
_MOST_SEEDS = 60  # On a page. More are the labels of a chart or a map.


def page_tables(
    page: Page, words: list[Word], strokes: list[Stroke], known: set[str]
) -> tuple[list[Grid], list[Word]]:
    """The page's tables, and the words that are in none."""
    grids: list[Grid] = []
    taken: set[Word] = set()
    typed = {word for word in words if _TYPED_RULE.fullmatch(word.text) and not word.angle}
    strokes = [
        *strokes,
        *(((w.left, w.y + w.size / 4), (w.right, w.y + w.size / 4)) for w in typed),
    ]
    for angle in (0, 90, 180, 270):
        if own := [word for word in words if word.angle == angle and word not in typed]:
            finder = _Finder(page, own, Ruling(strokes, angle), known)
            grids += finder.find()
            taken |= finder.taken
    return grids, [word for word in words if word not in taken]


class _Finder:
    def __init__(self, page: Page, words: list[Word], ruling: Ruling, known: set[str]) -> None:
        self.page, self.words, self.ruling, self.known = page, words, ruling, known
        self.prose = cells.flowing(words)
        self.free = cells.pieces(words, ruling)
        self.taken: set[Word] = set()

    def find(self) -> list[Grid]:
        grids, tried = [], set[Run]()
        for _ in range(_MOST_SEEDS):
            seeds = regions.seeds([piece for piece in self.free if piece not in tried])
            if not seeds:
                break
            grid, lines = self._grow(seeds[0])
            used = {piece for line in lines for piece in line}
            if grid:
                grids.append(grid)
                self._take(used)
            tried |= (used & set(seeds[0])) or set(seeds[0])
        grids.sort(key=lambda grid: -grid.top)
        return [half for grid in grids for half in grid.halves() if half.rows]

    def _take(self, used: set[Run]) -> None:
        self.free = [piece for piece in self.free if piece not in used]
        kept = {word for piece in self.free for word in piece.words}
        # Leaders are in no piece, and go with the table that they stand in.
        reach = Column(min(p.left for p in used), max(p.right for p in used))
        low, high = min(p.y for p in used) - 2, max(p.y for p in used) + 2
        inside = (w for w in self.words if low < w.y < high and reach.share(w) > -1)
        self.taken.update(word for word in inside if word not in kept)

    def _grow(self, seed: list[Run]) -> tuple[Grid | None, list[Level]]:
        reach = regions.extent(seed, self.free, self.prose, self.ruling)
        reach = Column(reach.left - seed[0].size, reach.right + seed[0].size)
        lines = levels(piece for piece in self.free if reach.share(piece) > 0)
        members = set(seed)
        seeded = [n for n, line in enumerate(lines) if members.intersection(line)]
        found = None
        for _ in range(2):  # The second time, with the columns of the body alone.
            columns = find_columns([lines[n] for n in seeded], self.ruling)
            bounds = Bounds(lines, seeded, columns, self.prose, self.ruling)
            if len(columns) < 2 or not (found := bounds.find()):
                return None, []
            seeded = [n for n in found[1] if any(cells.is_value(p.text) for p in lines[n][1:])]
            if not seeded:
                return None, [lines[n] for n in found[1]]
        assert found
        top, start, stop = found[0].start, found[1].start, found[1].stop
        names = header.names(lines[top:start], columns, self.ruling, self.known)
        rows = body.rows(lines[start:stop], columns, self.ruling, self.known)
        grid = Grid(self.page, columns, names, rows, lines[top:start])
        grid.tidy()
        if not _is_table(grid, self.prose):
            return None, lines[start:stop]
        last = lines[stop - 1][0]
        grid.caption = captions.caption(lines[:top], lines[top][0].y) or captions.caption_below(
            lines[stop:], last.y
        )
        grid.notes = captions.notes(lines[stop:], last.y, last.size)
        return grid, lines[top:stop]


def _is_table(grid: Grid, prose: set[Word]) -> bool:
    """Charts, lists and formulas set figures under one another too."""
    rows, width = grid.rows, len(grid.columns)
    if width < 2 or len(rows) < (1 if grid.named and width > 2 else 2 if grid.named else 3):
        return False
    filled = sum(bool(cell) for row in rows for cell in row.cells[1:])
    # Labels may stand in several columns, each filled only where it changes.
    firsts = (next(filter(None, row.cells[:-1]), "") for row in rows)
    labelled = sum(
        bool(row.cells[0] or (first and not cells.is_value(first)))
        for row, first in zip(rows, firsts, strict=True)
    )
    words = [word for row in rows for line in row.lines for piece in line for word in piece.words]
    unsure = sum(len(row.unsure) for row in rows)
    return (
        filled >= max(0.35 * len(rows) * (width - 1), 4 * unsure, 2)
        and labelled >= 0.6 * len(rows)
        and sum(word in prose for word in words) < len(words) * 0.7
        and not _is_axis([row.cells[0] for row in rows])
    )


def _is_axis(labels: list[str]) -> bool:
    """Whether they count down in even steps, and are not years."""
    try:
        values = [
            float(text.strip("%$€£").replace(",", "").replace("−", "-")) for text in labels if text
        ]
    except ValueError:
        return False
    steps = {round(a - b, 6) for a, b in pairwise(values)}
    return 0 < len(steps) < 3 and min(steps) > 0 and not cells.is_period(labels[0])
