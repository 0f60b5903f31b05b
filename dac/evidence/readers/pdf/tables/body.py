"""From the lines of a table's body to its rows: wrapped cells joined, subheadings set over."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from dac.evidence.readers.pdf.paragraphs import ended
from dac.evidence.readers.pdf.tables.cells import is_value
from dac.evidence.readers.pdf.tables.columns import Column, Level, nearest, place
from dac.evidence.readers.pdf.tables.ruling import Ruling

_OPEN = re.compile(r"(?:[,&/\-–]|\b(?:and|or|of|the|for|in|to|with|from|by|on|at|a|per))$")
_TOTAL = re.compile(r"(?:grand |sub-?)?total\b", re.I)


@dataclass
class Entry:
    """A row, or one of its lines."""

    lines: list[Level]
    cells: list[str]
    unsure: set[int]
    headings: tuple[str, ...] = ()
    parents: tuple[str, ...] = field(default=(), repr=False)  # Rows with figures count here too.

    @property
    def figured(self) -> bool:
        return any(map(is_value, self.cells[1:]))

    @property
    def is_heading(self) -> bool:
        alone = all(len(line) == 1 for line in self.lines) and sum(map(bool, self.cells)) == 1
        return alone and not self.figured

    def take(self, other: "Entry", known: set[str]) -> None:
        self.lines += other.lines
        self.unsure |= other.unsure
        for n, (mine, more) in enumerate(zip(self.cells, other.cells, strict=True)):
            self.cells[n] = ended(mine, more, known) + more if mine and more else mine or more


def rows(lines: list[Level], columns: list[Column], ruling: Ruling, known: set[str]) -> list[Entry]:
    entries = [Entry([line], *place(line, columns)) for line in lines]
    drops = [a[0].y - b[0].y for a, b in pairwise(lines)]
    rules = [_is_ruled(a, b, columns, ruling) for a, b in pairwise(lines)]
    # If rules part nearly all the rows, what no rule parts is one row.
    boxed = sum(rules) >= max(2, 0.75 * (sum(e.figured and bool(e.cells[0]) for e in entries) - 1))
    pitch = median(drops) if drops else 0
    found = entries[:1]
    for n, entry in enumerate(entries[1:]):
        if rules[n]:
            joins = False
        elif boxed:
            joins = not (found[-1].figured and entry.figured) or _completes(found[-1], entry)
        else:
            following = drops[n + 1] if n + 1 < len(drops) else 99
            joins = _wraps(found[-1], entry, columns[0], drops[n], following, pitch)
        if joins:
            found[-1].take(entry, known)
        else:
            found.append(entry)
    _share_labels(found, columns, ruling)
    return _under_headings(found)


def _is_ruled(upper: Level, lower: Level, columns: list[Column], ruling: Ruling) -> bool:
    """A rule stops short of an outer label that holds for several rows."""
    label = columns[0 if is_value(lower[0].text) else nearest(lower[0], columns[:-1])]
    return all(ruling.across(upper[0].y, lower[0].y, c.left, c.right) for c in (label, columns[-1]))


def _share_labels(entries: list[Entry], columns: list[Column], ruling: Ruling) -> None:
    """A label may be set half way down the rows that it holds for, each with a label of its own."""
    if len(columns) < 3 or entries[0].cells[0] or not all(e.cells[1] for e in entries[:3]):
        return
    if any(is_value(entry.cells[1]) for entry in entries):
        return
    first, start = columns[0], 0
    for n, (a, b) in enumerate(pairwise([*entries, None]), 1):
        group = entries[start:n]
        named = [at for at, entry in enumerate(group) if entry.cells[0]]
        ruled = (
            a and b and ruling.across(a.lines[-1][0].y, b.lines[0][0].y, first.left, first.right)
        )
        below = len(group) - 2 * named[0] if named else -1  # More rows under the label than over.
        if (ruled and below >= 0) or (len(named) == 1 and below == 1) or not b:
            label, start = " ".join(group[at].cells[0] for at in named), n
            for entry in group:
                entry.cells[0] = label


def _completes(row: Entry, line: Entry) -> bool:
    """Whether the line has no figures but those in brackets, or those the row lacks."""
    pairs = [(a, b) for a, b in zip(row.cells[1:], line.cells[1:], strict=True) if a and b]
    fresh = line.cells[0][:1].isupper() or (bool(line.cells[0]) and not pairs)
    wrapped = (b[0] in "([" or _OPEN.search(a) or not is_value(b) for a, b in pairs)
    return not fresh and all(wrapped) and not (line.cells[0] and row.cells[0] and _alike(pairs))


def _alike(pairs: list[tuple[str, str]]) -> bool:
    return any(a[0] == b[0] == "(" for a, b in pairs)


def _wraps(
    row: Entry, line: Entry, labels: Column, drop: float, following: float, pitch: float
) -> bool:
    before, piece = row.lines[-1][0], line.lines[0][0]
    label, more = row.cells[0], line.cells[0]
    if drop > 1.8 * piece.size:
        return False
    if row.figured and line.figured:
        return _completes(row, line)
    if drop < 0.85 * piece.size:
        return True  # The figures are set half way down a label.
    runs_on = more[:1].islower() or more[:1] == "(" or bool(_OPEN.search(label))
    if row.figured:
        if not more:
            return (
                not line.is_heading
                or (drop < following * 1.1 and piece.text[0].islower())
                or (
                    any(
                        a and b and not is_value(a)
                        for a, b in zip(row.cells, line.cells, strict=True)
                    )
                )
            )
        return (
            not label or (runs_on and drop < 1.15 * following) or drop < 0.8 * min(pitch, following)
        )
    if not more:
        return bool(label)
    if not label or label.endswith(":") or before.font.bold != piece.font.bold:
        return False
    # A short line would have had room for the next word, so it is a subheading.
    full = before.right + piece.words[0].width > labels.right - 2 * piece.size
    long = more[0] != "(" and before.width > (labels.right - labels.left) / 2
    close = drop < 0.85 * following < 80
    return bool(_OPEN.search(label)) or (runs_on and (full or long)) or (full and close)


def _under_headings(entries: list[Entry]) -> list[Entry]:
    """A subheading holds over the rows indented under it, or else until the next."""
    stack: list[tuple[Entry, bool]] = []  # With whether what follows it is indented.
    centred: tuple[str, ...] = ()
    found = []
    for entry, after in zip(entries, [*entries[1:], None], strict=True):
        if entry.is_heading and not entry.cells[0]:
            centred, stack = (max(entry.cells),), []
            continue
        while stack and entry.cells[0] and _closes(entry, *stack[-1], after):
            stack.pop()
        entry.headings = (*centred, *(e.cells[0].rstrip(":") for e, _ in stack if e.is_heading))
        entry.parents = (*centred, *(e.cells[0].rstrip(":") for e, _ in stack))
        indents = bool(after and after.cells[0] and _indent(after) > _indent(entry) + 2)
        if entry.cells[0] and (entry.is_heading or indents):
            stack.append((entry, indents))
        if not entry.is_heading or not after:
            found.append(entry)
    # A row with figures of its own heads others only where they could not be told apart without.
    counts = Counter((entry.headings, entry.cells[0]) for entry in found)
    for entry in found:
        if counts[entry.headings, entry.cells[0]] > 1:
            entry.headings = entry.parents
    return found


def _indent(entry: Entry) -> float:
    return entry.lines[0][0].left


def _closes(entry: Entry, heading: Entry, indents: bool, after: Entry | None) -> bool:
    if _indent(entry) < _indent(heading) - 2 and not heading.is_heading:
        return True
    if indents:
        return _indent(entry) < _indent(heading) + 2
    bold, outer = entry.lines[0][0].font.bold, heading.lines[0][0].font.bold
    if entry.is_heading:
        return bold or not outer
    return not after and bool(_TOTAL.match(entry.cells[0]))
