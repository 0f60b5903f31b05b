"""Which of the lines around a seed are a table's body, and which its header."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from statistics import median

from dac.evidence.readers.pdf.page import Word
from dac.evidence.readers.pdf.paragraphs import CAPTION
from dac.evidence.readers.pdf.tables.cells import is_figure, is_period, is_value
from dac.evidence.readers.pdf.tables.columns import Column, Level, place, under
from dac.evidence.readers.pdf.tables.ruling import Ruling

NOTE = re.compile(r"(?i:(?:data )?sources?|notes?|abbreviations?)\b ?[:.—]|[*†‡§¶¹²³ᵃᵇ]+ ?\w")


class Kind(Enum):
    DATA = auto()
    TEXT = auto()  # A subheading, or more of a cell that wraps.
    NAMES = auto()  # Words or years over columns of figures.
    WIDE = auto()  # A line of prose or a title.
    OUTSIDE = auto()  # A caption or a note.


@dataclass
class Bounds:
    lines: list[Level]  # All that stand in the table's reach, from the top of the page.
    seeded: list[int]  # Those that hold the seed.
    columns: list[Column]
    prose: set[Word]
    ruling: Ruling

    @cached_property
    def _figured(self) -> dict[int, bool]:
        """For each column of values, whether they are years."""
        rows = [place(self.lines[n], self.columns)[0] for n in self.seeded]
        filled = {c: [row[c] for row in rows if row[c]] for c in range(1, len(self.columns))}
        return {
            c: sum(map(is_period, cells)) > 0.6 * len(cells)
            for c, cells in filled.items()
            if sum(map(is_value, cells)) > len(cells) / 2
        }

    def kind(self, n: int) -> Kind:
        line = self.lines[n]
        cells, first = place(line, self.columns)[0], line[0]
        filled = [c for c in self._figured if cells[c]]
        values = [c for c in filled if is_value(cells[c])]
        if CAPTION.match(first.text) or (NOTE.match(first.text) and not values):
            return Kind.OUTSIDE
        long = first.left < self.columns[0].right and first.right > self.columns[1].middle
        if not values and long and not is_value(first.text):
            return Kind.WIDE
        if any(p.words[0] in self.prose and len(under(p, self.columns)) > 1 for p in line):
            return Kind.WIDE
        years = [c for c in values if is_period(cells[c]) and not self._figured[c]]
        if len(years) == len(values) > 0 and self._are_years([cells[c] for c in years], cells[0]):
            return Kind.NAMES
        if len(values) * 2 > len(filled) or (len(values) * 2 == len(filled) > 0 and cells[0]):
            return Kind.DATA
        return Kind.NAMES if filled and (len(line) > 1 or len(self.columns) == 2) else Kind.TEXT

    def _are_years(self, texts: list[str], label: str) -> bool:
        """Counts may look like years, but are seldom so close together."""
        years = [int(text.removeprefix("to ")[:4]) for text in texts]
        return max(years) - min(years) < 12 * len(years) and (len(years) > 1 or not label)

    def ruled(self, n: int) -> bool:
        """Whether a rule crosses the table above line `n`."""
        lower = self.lines[n][0].y if n < len(self.lines) else self.lines[-1][0].y - 20
        upper = self.lines[n - 1][0].y if n else lower + 30
        return bool(
            self.ruling.across(upper, lower, self.columns[0].middle, self.columns[-1].right)
        )

    def gap(self, n: int) -> float:
        """Above line `n`, in ems."""
        line = self.lines[n][0]
        return (self.lines[n - 1][0].y - line.y) / line.size

    def find(self) -> tuple[range, range] | None:
        """The lines of the header, and those of the body."""
        data = [n for n in self.seeded if self.kind(n) is Kind.DATA]
        if not data:
            return None
        limit = max(4.2, 2.2 * median(map(self.gap, data)))
        first, last = (self._walk(data[0], step, limit) for step in (-1, 1))
        first = self._below_header(first, last)
        last = self._before_next_header(first, last)
        last += self._trailing(last)
        first = self._with_subheadings(first)
        return range(self._header_top(first), first), range(first, last + 1)

    def _walk(self, start: int, step: int, limit: float) -> int:
        """The furthest row of figures that can be reached."""
        reached = n = start
        while 0 <= n + step < len(self.lines) and self.gap(max(n, n + step)) < limit:
            n += step
            kind, line = self.kind(n), self.lines[n]
            if kind is Kind.NAMES and step > 0 and self._is_worded_row(n):
                continue
            running = (
                line[0].words[0] in self.prose or line[0].size > 1.15 * self.lines[start][0].size
            )
            if kind in (Kind.OUTSIDE, Kind.NAMES) or (kind is Kind.WIDE and (running or step < 0)):
                break
            if kind is Kind.DATA:
                reached = n if len(line) > 1 or abs(n - reached) == 1 == self._close(n) else reached
            if abs(n - reached) > 7:
                break
        return reached

    def _close(self, n: int) -> bool:
        return self.gap(n) < 1.7

    def _is_worded_row(self, n: int) -> bool:
        """A row may say "not measured" in a few columns. A new header fills most."""
        cells = place(self.lines[n], self.columns)[0]
        words = [cells[c] for c in self._figured if cells[c] and not is_value(cells[c])]
        spans = any(len(under(piece, self.columns)) > 1 for piece in self.lines[n])
        return bool(words) and not spans and len(words) <= len(self._figured) / 2

    def _below_header(self, first: int, last: int) -> int:
        """A header may hold figures too: ages, sizes of samples, numbers of columns."""
        rows = range(first, last + 1)
        labels = [place(self.lines[n], self.columns)[0][0] for n in rows]
        named = any(self.kind(n) is Kind.NAMES for n in range(max(first - 3, 0), first))
        if named and self.ruled(first) and labels[0]:
            return first
        rules = [n for n in rows[1:] if self.ruled(n)]
        for n in rows[: min(3, len(rows) - 1)]:
            cells = place(self.lines[n], self.columns)[0]
            worded = any(cells[c] and not is_value(cells[c]) for c in self._figured)
            closed = any(n < rule <= n + 3 for rule in rules) and not (named and self.ruled(n))
            bare = not cells[0] and sum(map(bool, labels)) > len(labels) / 2
            bold = all(p.font.bold for p in self.lines[n]) and not self.lines[n + 1][-1].font.bold
            # Where every row is ruled, a rule sets off only a line that is unlike the next.
            ruled = n + 1 in rules and (len(rules) < len(rows) - 1 or self._is_unlike_next(n))
            over = n == first and not named and (ruled or bold or bare)
            counted = all(
                re.fullmatch(r"\(\d+\)(?: ?[-–+/] ?\(\d+\))*|\[\d+\]|", cell) for cell in cells[1:]
            )
            if not (over or counted or (closed and (bare or worded))):
                break
            first = n + 1
        while first < last and self.kind(first) is not Kind.DATA:
            first += 1
        return first

    def _is_unlike_next(self, n: int) -> bool:
        ours, theirs = (
            [re.sub(r"\d[\d,]*", "0", place(line, self.columns)[0][c]) for c in self._figured]
            for line in self.lines[n : n + 2]
        )
        return sum(map(str.__ne__, ours, theirs)) * 2 > len(ours)

    def _before_next_header(self, first: int, last: int) -> int:
        """A header of figures looks like a row, but repeats the name over the labels."""
        name = self.lines[first - 1][0] if first else None
        if not name or name.left > self.columns[0].right or is_value(name.text):
            return last
        for n in range(first + 1, last):
            if self.lines[n][0].text == name.text and len(self.lines[first - 1]) > 1:
                return max((m for m in range(first, n) if self.kind(m) is Kind.DATA), default=last)
        return last

    def _trailing(self, last: int) -> int:
        """How many more lines the last row has."""
        for count, n in enumerate(range(last + 1, min(last + 5, len(self.lines)))):
            line = self.lines[n]
            wraps = line[0].text[0].islower() or line[0].text[0] == "(" or self.gap(n) < 0.9
            boxed = any(self.ruled(m) for m in range(n + 1, n + 3) if m <= len(self.lines))
            inside = self.kind(n) is Kind.TEXT and self._close(n) and not self.ruled(n)
            if not (inside and (wraps or boxed)):
                return count
        return 0

    def _with_subheadings(self, first: int) -> int:
        start = first
        while start > max(first - 5, 0) and self.kind(start - 1) in (Kind.TEXT, Kind.WIDE):
            if self.ruled(start) and start < first and self.kind(start - 1) is Kind.WIDE:
                break
            start -= 1
        if not start or self.kind(start - 1) not in (Kind.NAMES, Kind.DATA):
            start = first - 1 if first and not self.ruled(first) else first
            return start if start < first and self._is_label(start) else first
        # What is above the header's rule, or runs on from the header, is part of it.
        if rule := next((n for n in range(start, first + 1) if self.ruled(n)), None):
            return rule
        while start < first and (not self._is_label(start) or self.lines[start][0].text.islower()):
            start += 1
        return start

    def _is_label(self, n: int) -> bool:
        line = self.lines[n]
        return len(line) == 1 and line[0].left < self.columns[0].right and self.kind(n) is Kind.TEXT

    def _header_top(self, first: int) -> int:
        top = first
        while top > max(first - 14, 0) and self.gap(top) < (4.5 if top == first else 3):
            kind, line = self.kind(top - 1), self.lines[top - 1]
            labelled = line[0].left < self.columns[0].right and is_figure(line[-1].text)
            if kind is Kind.OUTSIDE or (kind is Kind.WIDE and len(line) < 3):
                break
            if kind is Kind.DATA and labelled and top < first and self.ruled(top):
                break
            top -= 1
        # The table starts at its top rule, unless names stand over that.
        rules = [n for n in range(top, first) if self.ruled(n)]
        for upper, lower in pairwise([top, *rules]):
            boxed = upper in rules and self.ruling.beside(self.lines[upper][0])
            if boxed or any(len(self.lines[n]) > 1 for n in range(upper, lower)):
                break
            if upper in rules and self._is_spanner(lower - 1):
                break
            top = lower
        while top < first and not self.ruled(top) and self._is_title(top):
            top += 1
        return top

    def _is_spanner(self, n: int) -> bool:
        return self.lines[n][0].left > self.columns[0].right

    def _is_title(self, n: int) -> bool:
        line = self.lines[n]
        if len(line) > 1:
            return False
        follows = n and self.kind(n - 1) in (Kind.OUTSIDE, Kind.WIDE) and self.gap(n) < 1.4
        return not self._is_spanner(n) or bool(follows and len(self.columns) > 2)
