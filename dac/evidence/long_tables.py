"""The rows of a long CSV, parsed from its text when they are asked for.

An object for each row and cell takes seventy times the room of the file.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import overload
from weakref import WeakKeyDictionary

from dac.evidence.readers import delimited
from dac.evidence.readers.grid import Line
from dac.evidence.readers.spellings import respelt
from dac.evidence.readers.tables import readings
from dac.evidence.source import BLOCK, Content, Row, Source, Unit
from dac.findings import Span
from dac.text.words import terms

_OCCURRENCES = 3000  # A word that stands more often than this is left to the table look-up.
_FOUND = 40
_known: "WeakKeyDictionary[Source, LongTable]" = WeakKeyDictionary()


def of(source: Source) -> "LongTable | None":
    if source.content.long and source not in _known:
        _known[source] = LongTable(source)
    return _known.get(source)


class LongTable(Sequence[Row]):
    def __init__(self, source: Source) -> None:
        assert source.content.long
        self._path, self._sha256, self._content = source.path, source.sha256, source.content
        self._layout, self._table = source.content.long, source.content.tables[0]
        self._starts = [block.start for block in self._layout.blocks]
        self._block = lru_cache(8)(self._parse)
        self.matching = lru_cache(8)(self._matching)

    def __len__(self) -> int:
        return self._layout.count

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[n] for n in range(len(self))[at]]
        number, _, cells = self._line(range(len(self))[at])
        return Row(0, number, cells)

    def stretches(self) -> Iterator[list[list[str]]]:
        """The cells of every row, a block at a time."""
        return ([cells for _, _, cells in self._parse(n)] for n in range(len(self._starts)))

    def row_at(self, offset: int) -> int:
        block = max(bisect_right(self._starts, offset) - 1, 0)
        within = bisect_right(self._block(block), offset, key=lambda line: line[1].start)
        return block * BLOCK + max(within - 1, 0)

    def excerpt(self, rows: Iterable[int], *, around: bool = True) -> Source:
        """An ordinary source with only these rows, in this order, and the text around the table."""
        units, kept, text = list[Unit](), list[Row](), self._content.text
        for row in rows:
            number, span, cells = self._line(row)
            start, _, line = self._layout.blocks[row // BLOCK]
            place = delimited.place(number, line + delimited.line_ends(text[start : span.start]))
            kept.append(Row(len(units), number, cells))
            units += [Unit(span, reading, place) for reading in readings(self._table.header, cells)]
        if around:
            units += [unit for unit in self._content.units if unit.span.start < self._starts[0]]
        content = Content(text, units, [replace(self._table, rows=kept)])
        return Source(self._path, self._sha256, content)

    def _matching(self, claim: str) -> list[int]:
        """The rows that hold the claim's rarer words. A scan needs none of an index's memory."""
        text, merit = self._content.text, defaultdict[Span, float](float)
        typed = re.findall(r"\w+(?:[-.]\w+)*", re.sub(r"(?<=\d),(?=\d{3})", "", claim))
        words = [word for word in dict.fromkeys(typed) if len(word) > 2 and terms(word)]
        for word in words:
            for form in dict.fromkeys([word, word.lower(), word.title(), word.upper()]):
                found = list(islice(_offsets(text, form, self._starts[0]), _OCCURRENCES))
                for line in {_around(text, at) for at in found if len(found) < _OCCURRENCES}:
                    merit[line] += 1 / len(found)

        def rank(line: Span) -> tuple[int, float]:
            held = line.of(text).casefold()
            return sum(word.casefold() in held for word in words), merit[line]

        best = sorted(merit, key=rank, reverse=True)[:_FOUND]
        return sorted({self.row_at(line.start) for line in best})

    def _line(self, row: int) -> Line:
        return self._block(row // BLOCK)[row % BLOCK]

    def _parse(self, block: int) -> list[Line]:
        start, number, _ = self._layout.blocks[block]
        width, ways = len(self._table.columns), self._layout.spellings
        rows = delimited.rows(self._content.text, self._layout.delimiter, self._path, start, number)
        lines = list(islice(delimited.body(rows, self._layout.header), BLOCK))
        for _, _, cells in lines:
            cells[width:] = []
            cells += [""] * (width - len(cells))
            for column, conventions in ways.items():
                cells[column] = respelt(cells[column], conventions)
        return lines


def _offsets(text: str, word: str, at: int) -> Iterator[int]:
    while (at := text.find(word, at)) >= 0:
        yield at
        at += len(word)


def _around(text: str, at: int) -> Span:
    """The line, as far as it is near."""
    start, end = max(at - 2000, 0), text.find("\n", at, at + 2000)
    return Span(text.rfind("\n", start, at) + 1 or at, end if end >= 0 else at + 2000)
