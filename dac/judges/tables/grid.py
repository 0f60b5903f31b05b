"""A table made ready for look-ups: its labels indexed, and its figures in arrays."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray

from dac.evidence.long_tables import LongTable
from dac.evidence.source import Row, Table
from dac.judges.tables import amounts, labels
from dac.judges.tables.labels import Label, Period, label
from dac.text.figures import Number

Mask = NDArray[np.bool_]
HEADINGS = -1  # In place of a column: the subheadings that rows stand under.
_SUMMARY = re.compile(
    r"(?i:(?:grand |sub-? ?)?totals?|all|sum|overall|average|mean|world)(?:,? [a-z(][^A-Z]*)?"
)
_DATED = re.compile(
    r"(?:19|20)\d\d(?:[-/–]\d{1,4}){0,2}(?: \(\d+\)|\.0)?|\d\d?[-/.]\d\d?[-/.]\d{4}"
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d?:")
_IDENTIFIER = re.compile(
    r"(?i)(?<![a-z])(?:id|fips|geoid|zip|code|sku|isbn)(?![a-z])|^(?:item|no|#)\W*$"
)
_SAMPLE = 200  # Rows, to tell a column of figures from one of names.
_MOST_NAMES = 60_000  # A column with more different texts is left to the search by words.


class At(NamedTuple):
    """A cell, by its place in `Table.rows` and `Table.columns`."""

    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Key:
    """A column whose cells name rows."""

    column: int
    texts: list[str]  # Each different text once.
    codes: NDArray[np.intp]  # For each row, the place of its text in `texts`.

    @cached_property
    def labels(self) -> list[Label]:
        return list(map(label, self.texts))

    @cached_property
    def dated(self) -> bool:
        timed = sum(any(name.period) and len(name.core) < 2 for name in self.labels)
        return timed * 2 > len(self.texts)

    @cached_property
    def precision(self) -> int:
        """How many of year, month and day tell its dates apart: 2 if all are a month's first."""
        periods = {name.period for name in self.labels}
        if len(periods) > 2 and len({period[1:] for period in periods}) == 1:
            return 1
        return 2 if sum(period.day == 1 for period in periods) * 4 > len(periods) else 3

    @cached_property
    def index(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for code, name in enumerate(self.labels):
            for term in name.terms:
                found[term].append(code)
        return found

    @cached_property
    def is_proper(self) -> bool:
        """Whether its texts are written as names are."""
        sample = self.texts[:_SAMPLE]
        return sum(map(str.istitle, sample)) > 0.8 * len(sample)

    def weight(self, term: str) -> float:
        """A word that many of its texts share, such as "County", does little to name one."""
        return 0.25 if len(self.index[term]) > max(5, len(self.texts) / 8) else 1

    def shares(self, term: str) -> tuple[list[int], NDArray[np.float32]]:
        """The texts that a term helps to name, and how much of each it is."""
        codes = [code for code in self.index[term] if term in self.labels[code].core]
        return codes, self.weight(term) / self._sizes[codes]

    @cached_property
    def _sizes(self) -> NDArray[np.float32]:
        return np.array([sum(map(self.weight, name.core)) for name in self.labels], np.float32)

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def like(self, row: int) -> Mask:
        return np.asarray(self.codes == self.codes[row])


class Grid:
    def __init__(
        self, table: Table, meanings: tuple[str, ...], name: str, long: LongTable | None
    ) -> None:
        self.table: Table = proxy(table)  # The cache of grids must not keep their tables alive.
        self.meanings = meanings
        self.long = long
        self.rows: Sequence[Row] = long or table.rows
        self.height, self.width = len(self.rows), len(table.columns)
        self.names = [
            (meaning,) if meaning else levels
            for meaning, levels in zip(meanings, table.columns, strict=True)
        ]
        self.heads = [label(" ".join(levels)) for levels in self.names]
        self.caption = table.title or re.sub(r"[-_]+", " ", name)
        self.title = label(self.caption)
        self.measures = [c for c in range(self.width) if self._holds_figures(c)]
        self.identifiers = {c for c in self.measures if _IDENTIFIER.search(table.header[c])}
        self.values = np.full((self.height, self.width), np.nan, order="F")
        self.keys = self._fill(long.stretches() if long else [[row.cells for row in table.rows]])
        named = {key.column for key in self.keys}
        self.unindexed = [c for c in range(self.width) if c not in {*named, *self.measures}]
        self.parents = np.zeros(self.height, bool)  # Rows that sum up those below them.
        if any(row.headings for row in table.rows):
            seen: dict[str, int] = {}
            codes = _coded((", ".join(row.headings) for row in table.rows), seen)
            self.keys.insert(0, Key(HEADINGS, list(seen), codes))
        else:
            self._find_groups()
        self._numbers: dict[At, list[Number]] = {}

    def text(self, at: At) -> str:
        return self.rows[at.row].cells[at.column]

    def numbers(self, at: At) -> list[Number]:
        """The figures in a cell, the first of them also as stored if its format rounds it."""
        if at not in self._numbers:
            row = self.rows[at.row]
            names = " ".join([*self.names[at.column], *self.table.row_labels(row)])
            caption = f"{self.table.title} {self.table.notes[:200]}"
            self._numbers[at] = amounts.in_context(amounts.written(self.text(at)), names, caption)
        return self._numbers[at]

    def stored(self, at: At) -> Number | None:
        """The figure as the file stores it, where its format shows fewer digits."""
        exact = amounts.written(self.rows[at.row].stored.get(at.column, ""))
        if not exact or not (shown := self.numbers(at)):
            return None
        # A format may also show it as a percentage, or in thousands.
        values = (exact[0].value.scaleb(power) for power in (0, 2, 3, 6, 9))
        value = min(values, key=lambda value: abs(value - shown[0].value))
        close = abs(value - shown[0].value) <= shown[0].step
        return replace(shown[0], value=value, step=exact[0].step) if close else None

    def period(self, at: At) -> Period:
        order = int(self.row_periods[at.row])
        own = (order // 10_000, order // 100 % 100, order % 100)
        return Period(*(a or b for a, b in zip(self.heads[at.column].period, own, strict=True)))

    def series(self, row: int) -> Mask:
        """The rows that are about the same thing as this one, at any time."""
        naming = [
            k
            for k in self.keys
            if not k.dated and (k is self.name_key or k.column < self.table.labels)
        ]
        rows = np.ones(self.height, bool)
        for key in naming:
            rows &= key.like(row)
        # Other keys count only if they are needed: a country may change its currency.
        for key in self.keys:
            if not key.dated and (rows & (self.row_periods == self.row_periods[row])).sum() > 1:
                rows &= key.like(row)
        return rows

    @property
    def dates_are_facts(self) -> bool:
        """If each name comes once, a date is a fact about it, such as a birthday."""
        return self.name_key is not None and len(self.name_key.texts) == self.height

    def of_its_time(self, row: int) -> Mask:
        return np.asarray((self.row_periods == self.row_periods[row]) | self.dates_are_facts)

    def peers(self, at: At) -> Mask:
        """The rows that one can be ranked among: of its time and level, and no totals."""
        rows = self.of_its_time(at.row) & ~np.isnan(self.values[:, at.column])
        return np.asarray(rows & ~self.totals & (self.parents == self.parents[at.row]))

    def total(self, rows: NDArray[np.intp], column: int) -> Decimal:
        return Decimal(f"{self.values[rows, column].sum():.14g}") + 0

    def hides_total(self, rows: NDArray[np.intp], column: int) -> bool:
        """Whether one of some rows may be the sum of the others, though it is not called so."""
        values = self.values[rows, column]
        summed = len(values) > 2 and np.isclose(values.sum(), 2 * values.max(), rtol=0.005)
        return bool(summed and np.argmax(values) in (0, len(values) - 1))

    def without_total(self, rows: NDArray[np.intp], column: int) -> NDArray[np.intp]:
        hidden = len(rows) > 4 and self.hides_total(rows, column)
        return np.delete(rows, np.argmax(self.values[rows, column])) if hidden else rows

    @cached_property
    def row_periods(self) -> NDArray[np.int32]:
        fields = np.zeros((self.height, 3), np.int32)
        for key in self.keys:
            if key.dated or key.column < self.table.labels:
                given = np.array([name.period for name in key.labels], np.int32)[key.codes]
                fields = np.where(fields, fields, given)
        return np.asarray(fields @ np.array([10_000, 100, 1], np.int32))

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        """All its figures."""
        return np.unique(np.abs(np.append(self.values, self.later_figures[1])))

    @cached_property
    def periods(self) -> NDArray[np.int32]:
        return np.unique(self.row_periods)

    @cached_property
    def name_key(self) -> Key | None:
        """The column that people would call its rows by."""

        def worth(key: Key) -> tuple[bool, bool, bool, int]:
            wordy = sum(bool(re.search(r"[a-z]{2}|[A-Z]{5}", text)) for text in key.texts[:_SAMPLE])
            varied = len(key.texts) * 2 > max(len(k.texts) for k in plain)
            return key.column >= 0, varied, wordy * 2 > len(key.texts[:_SAMPLE]), -key.column

        plain = [key for key in self.keys if not key.dated]
        return max(plain, key=worth, default=None)

    @cached_property
    def totals(self) -> Mask:
        """The rows that are named as sums or averages of others."""
        found = np.zeros(self.height, bool)
        for key in self.keys:
            if key.column < self.table.labels or key is self.name_key:
                named = np.array([bool(_SUMMARY.fullmatch(text)) for text in key.texts])
                found |= named[key.codes] & (not named.all())
        return found

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        named = (name.terms for name in (self.title, *self.heads))
        return frozenset().union(*named, *(key.index for key in self.keys))

    @cached_property
    def initials(self) -> frozenset[str]:
        """Its abbreviations, unless it has so many, as codes, that some would match by chance."""
        texts = [*self.table.header, *(text for key in self.keys for text in key.texts[:_SAMPLE])]
        found = set(re.findall(r"\b[A-Z]{3,4}\b", " ".join(texts)))
        return frozenset(map(str.lower, found if len(found) < 20 else ()))

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for term in self.vocabulary:
            if len(term) >= 4 and term.isalpha():
                found[term[:4]].append(term)
        return found

    def spellings(self, term: str, capital: bool, extra: frozenset[str]) -> dict[str, float]:
        """The table's terms, with `extra`, that a claim's term may stand for, and how surely."""
        found = {t: 0.75 for t in labels.synonyms(term) if t in self.vocabulary or t in extra}
        if term in self.vocabulary or term in extra:
            return found | {term: 1.0}
        alike = self._by_start.get(term[:4], ())
        return found | {other: 0.85 for other in alike if labels.akin(term, other, capital)}

    @cached_property
    def later_figures(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The places and values of figures that are not the first in their cell."""
        places, values = [], []
        for r, row in enumerate(self.rows[:2000]):
            for c in self.measures:
                if re.search(r"\d\D*[ (/–-]\D*\d", row.cells[c]):
                    for number in amounts.written(row.cells[c]):
                        places.append((r, c))
                        values.append(float(number.value))
        return np.array(places, np.intp).reshape(-1, 2), np.array(values)

    def _fill(self, stretches: Iterable[list[list[str]]]) -> list[Key]:
        """Set `values`, and give the keys."""
        seen: dict[int, dict[str, int]] = {c: {} for c in range(self.width)}
        codes = {c: np.zeros(self.height, np.intp) for c in seen if c not in self.measures}
        end = 0
        for rows in stretches:
            start, end = end, end + len(rows)
            for c, cells in enumerate(zip(*rows, strict=False)):
                if c in self.measures:
                    self.values[start:end, c] = np.fromiter(map(amounts.first_value, cells), float)
                elif len(seen[c]) > _MOST_NAMES:
                    codes.pop(c, None)
                elif self.long and _MOMENT.match(cells[0]):  # Days are few, and moments are not.
                    codes[c][start:end] = _coded((cell[:10] for cell in cells), seen[c])
                else:
                    codes[c][start:end] = _coded(cells, seen[c])
        # A data frame saves a year as 2017.0.
        return [Key(c, [t[:4] if t[4:] == ".0" else t for t in seen[c]], codes[c]) for c in codes]

    @cached_property
    def _sample(self) -> Sequence[Row]:
        return self.rows[:: max(self.height // _SAMPLE, 1)]

    def _holds_figures(self, column: int) -> bool:
        rows = self._sample
        filled = [text for row in rows if (text := row.cells[column]).strip("-–—.* ")]
        if sum(bool(_DATED.fullmatch(t) or _MOMENT.match(t)) for t in filled) > 0.9 * len(filled):
            return False
        share = sum(not np.isnan(amounts.first_value(text)) for text in filled) / (len(filled) or 1)
        if column < min(self.table.labels, self.width - 1):
            # Numbers down the side, such as doses, name rows. Ranks and codes beside names do not.
            named = any(re.search(r"[^\W\d]{3}", cell) for cell in rows[-1].cells[column + 1 :])
            return share > 0.9 and named and len(set(filled)) == len(filled)
        return share >= 0.4

    def _find_groups(self) -> None:
        """Where a state's row is followed by its counties', make it their subheading."""
        names = self.name_key
        for key in self.keys:
            starts = np.flatnonzero(np.diff(key.codes, prepend=-1))
            sizes = np.diff(starts, append=self.height)
            if not names or key is names or len(starts) != len(key.texts) or sum(sizes > 3) < 2:
                continue
            values = np.nan_to_num(self.values[:, self.measures])
            first, sums = values[starts][sizes > 3], np.add.reduceat(values, starts)[sizes > 3]
            adds_up = (first > 0) & np.isclose(sums, 2 * first, rtol=0.01)
            if (adds_up.mean(axis=0) > 0.7).any():
                self.parents[starts] = True
                codes = np.where(self.parents, 0, np.repeat(np.arange(len(starts)) + 1, sizes))
                self.keys.insert(0, Key(HEADINGS, ["", *map(names.text, starts.tolist())], codes))
                return


def _coded(cells: Iterable[str], seen: dict[str, int]) -> NDArray[np.intp]:
    return np.fromiter((seen.setdefault(cell, len(seen)) for cell in cells), np.intp)


_grids: WeakKeyDictionary[Table, Grid] = WeakKeyDictionary()
_building = threading.Lock()


def grid_of(table: Table, meanings: tuple[str, ...], name: str, long: LongTable | None) -> Grid:
    """`name` stands in for a caption."""
    with _building:
        if table not in _grids or _grids[table].meanings != meanings:
            _grids[table] = Grid(table, meanings, name, long)
        return _grids[table]
