"""A table as it stands on a page, and as it is handed on."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from dac.evidence.readers.pdf.page import Page
from dac.evidence.readers.pdf.tables.body import Entry
from dac.evidence.readers.pdf.tables.cells import MARKS, is_figure, is_value
from dac.evidence.readers.pdf.tables.columns import Column, Level
from dac.evidence.source import Row, Table

_CONTINUED = re.compile(r"[\s(—–,.-]*\b(?:continued|cont'?d?|concluded|con)\b\.?\)?", re.I)


@dataclass
class Grid:
    page: Page
    columns: list[Column]
    names: list[tuple[str, ...]]
    rows: list[Entry]
    header: list[Level]
    caption: str = ""
    notes: str = ""

    @property
    def named(self) -> bool:
        return any(self.names[1:])

    @property
    def top(self) -> float:
        return (self.header or self.rows[0].lines)[0][0].y

    def join_columns(self, n: int) -> None:
        """Column `n` turns out to be more of the one before it."""
        self.columns[n - 1 : n + 1] = [Column(self.columns[n - 1].left, self.columns[n].right)]
        self.names[n - 1 : n + 1] = [self.names[n - 1] or self.names[n]]
        for row in self.rows:
            row.cells[n - 1 : n + 1] = [" ".join(filter(None, row.cells[n - 1 : n + 1]))]
            row.unsure = {c - (c >= n) for c in row.unsure}

    def tidy(self) -> None:
        for n in reversed(range(1, len(self.columns))):
            a, b = self.names[n - 1 : n + 1]
            pairs = [(row.cells[n - 1], row.cells[n]) for row in self.rows if row.cells[n]]
            apart = not any(left for left, _ in pairs)
            added = n > 1 and not any(re.match(r"[-−–<>$€£]?\.?\w", cell) for _, cell in pairs)
            marks = not any(cell.strip(MARKS) for _, cell in pairs)
            if (a == b or not b or (apart and not a)) and (
                added or marks or (apart and self.named)
            ):
                self.join_columns(n)

    def halves(self) -> list["Grid"]:
        """A long narrow table may be folded, or two set side by side: the header then repeats."""
        count, lowest = len(self.names), [levels[-1:] for levels in self.names]
        for size in range(2, count // 2 + 1):
            if count % size == 0 and lowest[0] and lowest == lowest[:size] * (count // size):
                return [self._part(slice(n, n + size)) for n in range(0, count, size)]
        return [self]

    def _part(self, cut: slice) -> "Grid":
        reach = Column(self.columns[cut][0].left, self.columns[cut][-1].right)
        rows = []
        for row in self.rows:
            lines = [own for line in row.lines if (own := [p for p in line if reach.share(p) > 0])]
            unsure = {n - cut.start for n in row.unsure if cut.start <= n < cut.stop}
            if lines and any(row.cells[cut]):
                rows.append(Entry(lines, row.cells[cut], unsure, () if cut.start else row.headings))
        return replace(self, columns=self.columns[cut], names=self.names[cut], rows=rows)

    def continues(self, before: "Grid") -> bool:
        pages = self.page.number - before.page.number
        if pages > 1 or len(self.columns) != len(before.columns):
            return False
        if self.named:
            own, earlier = (_CONTINUED.sub("", grid.caption)[:40] for grid in (self, before))
            said = own != self.caption[:40] and earlier.startswith(own[:8])
            side = self.columns[0].left > before.columns[-1].right and self.header is before.header
            alike = said or not own or own == earlier
            return self.names == before.names and alike and bool(pages or side)
        # Facing pages have different margins, so only the spacing of the columns is compared.
        shift = self.columns[-1].right - before.columns[-1].right
        pairs = zip(self.columns[1:], before.columns[1:], strict=True)
        aligned = all(a.left - shift < b.right and b.left < a.right - shift for a, b in pairs)
        last = before.rows[-1].lines[-1][0]
        if pages:
            next_to = self.top > last.y and not before.notes
        else:
            next_to = 0 < last.y - self.top < 9 * last.size and abs(shift) < 2 * last.size
        fresh = self.caption and not _CONTINUED.search(self.caption) and pages
        return aligned and next_to and abs(shift) < 40 and not fresh


def as_table(parts: list[Grid]) -> Table:
    """One table from its parts on successive pages."""
    first = parts[0]
    entries = [entry for part in parts for entry in part.rows]
    labels = _label_columns(entries)
    counts = Counter(first.names[labels:])
    # Nothing tells apart columns that have one name, so a level of header was probably missed.
    alike = {n for n in range(labels, len(first.names)) if counts[first.names[n]] > 1}
    rows: list[Row] = []
    for number, entry in enumerate(entries, 2):
        cells = [_bare(cell) if n >= labels else cell for n, cell in enumerate(entry.cells)]
        if labels > 1 and rows and not cells[0]:
            cells[0] = rows[-1].cells[0]
        unsure = frozenset(n for n in entry.unsure | alike if cells[n])
        rows.append(Row(0, number, cells, entry.headings, unsure=unsure))
    notes = " ".join(dict.fromkeys(part.notes for part in parts if part.notes))
    return Table(first.caption, first.names, rows, labels, notes)


def _label_columns(entries: list[Entry]) -> int:
    """The second column names the rows too, if it holds words and the first alone does not do."""
    names = [(entry.headings, entry.cells[0]) for entry in entries]
    repeats = len(names) - len({name for name in names if name[1]})
    ranks = all(re.fullmatch(r"\d{1,3}\.?|", entry.cells[0]) for entry in entries)
    worded = sum(bool(e.cells[1]) and not is_value(e.cells[1]) for e in entries) > len(entries) / 2
    return 2 if len(entries[0].cells) > 2 and worded and (ranks or repeats > len(names) / 4) else 1


def _bare(cell: str) -> str:
    """A figure without the marks of its notes."""
    if not is_figure(cell):
        return cell
    cell = re.sub(r"(?<=[$€£¥]) ", "", cell)
    return re.sub(r"(?<=[\d)]) (?=%|\)$)", "", cell).strip(MARKS[:-5] + " ") or cell
