"""A table with its cells understood."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from dac.evidence.source import Row, Table
from dac.text import figures
from dac.text.dates import Date
from dac.text.figures import Number
from dac.text.units import CURRENCIES, SCALES, UNITS
from dac.text.words import terms

_SUMMARY = re.compile(
    r"(?i:(?:grand |sub-? ?)?totals?|all|sum|overall|average|mean|world)(?: [a-z(][^A-Z]*)?"
)
_SCALE = re.compile(r"\b(thousand|[mb]illion)s?\b|[$€£(] ?(k|m|bn)\b|['’$€£(](000)s?\b")


def label_terms(text: str) -> tuple[str, ...]:
    """As `terms`, but a label in capitals, such as US or A, is no stop word."""
    return (text,) if text.isupper() and not terms(text) else tuple(terms(text))


class Sheet:
    def __init__(self, table: Table) -> None:
        self.header = table.header
        self.title = table.title
        self.rows = table.rows
        self.body = [row for row in table.rows if not _SUMMARY.fullmatch(self.label(row))]
        self._numbers: dict[tuple[int, int], Number | None] = {}
        self.measures = [c for c in range(len(table.header)) if self._is_measure(c)]

    @property
    def label_column(self) -> int:
        return self.rows[0].cells.index(self.label(self.rows[0]))

    @staticmethod
    def label(row: Row) -> str:
        return next((cell for cell in row.cells if re.search(r"[^\W\d]", cell)), row.cells[0])

    def number(self, row: Row, column: int) -> Number | None:
        if (row.unit, column) not in self._numbers:
            self._numbers[row.unit, column] = self._read(row, column)
        return self._numbers[row.unit, column]

    def may_hold_a_total(self, column: int) -> bool:
        """Whether a row that is taken for one of many may be the sum of others."""
        if any(re.search(r"total", self.label(row), re.I) for row in self.body):
            return True
        values = [n.value for row in self.body if (n := self.number(row, column))]
        return len(values) > 2 and sum(values) in (2 * values[0], 2 * values[-1])

    @cached_property
    def labels(self) -> dict[tuple[str, ...], dict[int, list[Row]]]:
        """The rows that hold each text, by column."""
        found: dict[tuple[str, ...], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for column, cell in enumerate(row.cells):
                if column in self.measures or len(cell) > 100:
                    continue
                spellings = {cell, re.sub(r"\(.*", "", cell), *re.split(r" ?[,/] ", cell)}
                for key in set(map(label_terms, spellings)):
                    if key and (len("".join(key)) > 1 or cell.isupper()):
                        found[key][column].append(row)
        return found

    def _read(self, row: Row, column: int) -> Number | None:
        cell = row.cells[column]
        found = figures.find(cell) if len(cell) < 40 else ()
        if len(found) != 1 or isinstance(found[0], Date):
            return None
        number = replace(found[0], kind="number") if found[0].kind == "year" else found[0]
        if cell.replace(number.text, "").strip("+ *"):
            return None
        # "Revenue ($m)", "Weight (kg)", "in thousands": said once for all the cells.
        heading = f"{self.header[column]} {self.label(row)}"
        if number.kind == "number":
            number = _with_unit(number, heading)
        scale = _SCALE.search(f"{heading} {self.title}")
        if scale and not number.scale and number.kind in ("number", "money"):
            power = SCALES.get(scale[1] or scale[2], 3)
            value, step = number.value.scaleb(power), number.step.scaleb(power)
            number = replace(number, value=value, step=step, scale=power)
        return number

    def _is_measure(self, column: int) -> bool:
        filled = [row for row in self.body[:50] if row.cells[column].strip("-– ")]
        if all(re.fullmatch(r"(19|20)\d\d", row.cells[column]) for row in filled):
            return False
        return sum(self.number(row, column) is not None for row in filled) * 4 >= len(filled) * 3


def _with_unit(number: Number, heading: str) -> Number:
    if "%" in heading:
        return replace(number, kind="percent")
    if currency := next((c for c in re.findall(r"[$€£¥]|\w+", heading) if c in CURRENCIES), None):
        return replace(number, kind="money", unit=CURRENCIES[currency])
    # A bare "(m)" is more often millions than metres.
    spellings = [*re.findall(r"\((?:in )?([^()]+)\)", heading), heading.split(" ")[0].lower()]
    if unit := next((UNITS[s] for s in spellings if s in UNITS and s != "m"), None):
        return replace(number, kind="quantity", unit=unit)
    return number


_sheets: WeakKeyDictionary[Table, Sheet] = WeakKeyDictionary()


def sheet_of(table: Table) -> Sheet:
    if table not in _sheets:
        _sheets[table] = Sheet(table)
    return _sheets[table]
