"""What a claim says about a table: which rows, which columns, which figures, and what else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from dac.evidence.source import Row, Table
from dac.findings import Span
from dac.judges.exact import figures
from dac.judges.exact.compare import Match, compare
from dac.judges.exact.dates import Date
from dac.judges.exact.figures import SCALES, Number
from dac.judges.exact.periods import abbreviated
from dac.text import words
from dac.text.words import terms

_SUMMARY = re.compile(r"(?:grand |sub-? ?)?totals?\b|(?:all|sum|overall|average|mean)$", re.I)
_LONGEST_LABEL = 8
# Words that say only that something has a value.
_EMPTY = frozenset(
    terms(
        """sold recorded reported posted stood reached came achieved saw got made took number
        figure amount value level table shows listed year times instances occasions different
        percent cent one scored played earned received accounted represented"""
    )
)


class Sheet:
    """A table with its cells understood."""

    def __init__(self, table: Table) -> None:
        self.header = table.header
        self.title = table.title
        self.rows = table.rows
        self.body = [row for row in table.rows if not _SUMMARY.match(self.label(row))]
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

    def _read(self, row: Row, column: int) -> Number | None:
        cell = row.cells[column]
        found = figures.find(cell) if len(cell) < 40 else ()
        if (
            len(found) != 1
            or isinstance(found[0], Date)
            or cell.replace(found[0].text, "").strip("+ *")
        ):
            return None
        number = found[0]
        if number.kind == "year":
            number = replace(number, kind="number")
        # "Revenue ($m)", "in thousands", "Margin (%)": said once for all the cells.
        notes = f"{self.header[column]} {self.label(row)} {self.title}"
        scale = re.search(
            r"\b(thousand|[mb]illion)s?\b|[$€£(] ?(k|m|bn)\b|['’$€£(](000)s?\b", notes
        )
        if scale and not number.scale and number.kind != "percent":
            power = SCALES.get(scale[1] or scale[2], 3)
            number = replace(
                number,
                value=number.value.scaleb(power),
                step=number.step.scaleb(power),
                scale=power,
            )
        if number.kind == "number" and "%" in self.header[column] + self.label(row):
            number = replace(number, kind="percent")
        return number

    def _is_measure(self, column: int) -> bool:
        filled = [row for row in self.body[:50] if row.cells[column].strip("-– ")]
        if all(re.fullmatch(r"(19|20)\d\d", row.cells[column]) for row in filled):
            return False
        return sum(self.number(row, column) is not None for row in filled) * 4 >= len(filled) * 3

    @cached_property
    def labels(self) -> dict[tuple[str, ...], dict[int, list[Row]]]:
        """The rows that hold each text, by column."""
        found: dict[tuple[str, ...], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for column, cell in enumerate(row.cells):
                if column in self.measures or len(cell) > 100:
                    continue
                spellings = {cell, re.sub(r"\(.*", "", cell), *re.split(r" ?[,/] ", cell)}
                for key in {tuple(terms(text)) for text in spellings}:
                    if key and not (len(key) == 1 and len(key[0]) < 2):
                        found[key][column].append(row)
        return found


_sheets: WeakKeyDictionary[Table, Sheet] = WeakKeyDictionary()


@dataclass(frozen=True)
class Key:
    """Words of the claim that pick out rows."""

    span: Span
    column: int
    rows: list[Row]
    exact: bool = True  # False if other rows hold these words too, among others.


@dataclass
class Mentions:
    sheet: Sheet
    keys: list[Key] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    figures: list[Number] = field(default_factory=list)
    counts: list[Number] = field(default_factory=list)  # "The four regions": of rows, and right.
    rest: list[Span] = field(default_factory=list)  # Words that the table lacks.
    unclear: bool = False  # Whether the claim could as well be about other cells.

    @property
    def rows(self) -> list[Row]:
        """Those that fit every column's mentions. Two mentions in one column are alternatives."""
        fitting: dict[int, set[int]] = defaultdict(set)
        for key in self.keys:
            fitting[key.column] |= {row.unit for row in key.rows}
        rows = self.sheet.rows if self.keys else self.sheet.body
        return [row for row in rows if all(row.unit in units for units in fitting.values())]


def read(claim: str, table: Table) -> Mentions:
    if table not in _sheets:
        _sheets[table] = Sheet(table)
    sheet = _sheets[table]
    found = Mentions(sheet)
    tokens = [(span, t[0]) for span in words.spans(claim) if (t := terms(span.of(claim)))]
    used = _keys(found, claim, tokens)
    said = {term for span, term in tokens if not any(map(span.overlaps, used))}
    named = [set(terms(re.sub(r"\(.*", "", abbreviated(name)))) for name in sheet.header]
    fits = {c: named[c] & said for c in sheet.measures}
    whole = [c for c in sheet.measures if named[c] and fits[c] == named[c]]
    # "Units" yields to "Units returned"; a part of a heading will do if it fits one column best.
    found.columns = [c for c in whole if not any(named[c] < named[other] for other in whole)]
    partial = [
        c
        for c in sheet.measures
        if any(map(str.isalpha, fits[c])) and not any(map(str.isdigit, named[c] - said))
    ]
    if not found.columns and len(partial) == 1:
        found.columns = partial
    elif not any(fits.values()) and len(sheet.measures) == 1 and len(sheet.header) <= 3:
        found.columns = sheet.measures
    heading = {term for name in sheet.header for term in terms(abbreviated(name))}
    periods = {
        term for term in heading | set(terms(sheet.title)) if re.fullmatch(r"(19|20)\d\d", term)
    }
    for figure in figures.find(claim):
        if (
            any(span.contains(figure.span) or figure.span.contains(span) for span in used)
            or figure.text in periods
        ):
            continue
        if isinstance(figure, Number) and (
            figure.kind != "year"
            or (
                found.columns
                and not re.search(
                    r"(?:[Ii]n|since|after|before|from|of|and|to) $", claim[: figure.span.start]
                )
            )
        ):
            found.figures.append(
                replace(figure, kind="number") if figure.kind == "year" else figure
            )
            used.append(figure.whole)
    # A heading that the claim names, and that plays no part, means that it was misread.
    playing = {*found.columns, *(key.column for key in found.keys), sheet.label_column}
    idle = (heading & said) - {term for c in playing for term in terms(sheet.header[c])}
    found.unclear |= bool(idle - _EMPTY - periods - set(terms(sheet.title)))
    found.unclear |= any(f.kind in ("ordinal", "code") for f in found.figures)
    found.unclear |= any(re.match(r" ?[-–] ?\d", claim[f.span.end :]) for f in found.figures)
    for figure in list(found.figures):
        definite = re.search(r"(?i)\b(?:the|all|its|our|their) $", claim[: figure.span.start])
        if definite and figure.value in (len(found.rows), len(sheet.body)):
            found.figures.remove(figure)
            found.counts.append(figure)
    known = heading | set(terms(sheet.title)) | _EMPTY
    found.rest = [s for s, term in tokens if term not in known and not any(map(s.overlaps, used))]
    return found


def _keys(found: Mentions, claim: str, tokens: list[tuple[Span, str]]) -> list[Span]:
    """Find the cells that the claim names, the longest wording first."""
    sheet, used = found.sheet, list[Span]()
    for date in (f for f in figures.find(claim) if isinstance(f, Date) and f.month):
        for column in set(range(len(sheet.header))) - set(sheet.measures):
            rows = [
                row
                for row in sheet.body
                if any(compare(date, f) is Match.SAME for f in figures.find(row.cells[column]))
            ]
            if rows and date.span not in used:
                found.keys.append(Key(date.span, column, rows))
                used.append(date.span)
    headings = {tuple(terms(name)) for name in sheet.header}
    for length in range(_LONGEST_LABEL, 0, -1):
        for start in range(len(tokens) - length + 1):
            run = tokens[start : start + length]
            span, key = Span(run[0][0].start, run[-1][0].end), tuple(term for _, term in run)
            if key in sheet.labels and key not in headings and not any(map(span.overlaps, used)):
                (column, rows), *elsewhere = sheet.labels[key].items()
                found.unclear |= bool(elsewhere)
                text = span.of(claim).lower()
                holding = sum(text in row.cells[column].lower() for row in sheet.rows)
                found.keys.append(Key(span, column, rows, holding <= len(rows)))
                used.append(span)
    found.keys.sort(key=lambda key: key.span)
    return used
