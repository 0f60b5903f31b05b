"""What a claim says about a table: which rows, which columns, which figures, and what else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from dac.evidence.source import Row, Table
from dac.findings import Span
from dac.judges.exact.compare import Match, compare
from dac.judges.exact.periods import abbreviated
from dac.judges.tables.sheet import Sheet, label_terms, sheet_of
from dac.text import figures, words
from dac.text.dates import Date
from dac.text.figures import Number
from dac.text.words import terms

_LONGEST_LABEL = 8
# Words that say only that something has a value.
_EMPTY = frozenset(
    terms(
        """sold recorded reported posted stood reached came achieved saw got made took number
        figure amount value level table shows listed year times instances occasions different
        percent cent scored played earned received accounted represented generated produced
        employed carried shipped weighed cost spent registered logged brought"""
    )
)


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
    sheet = sheet_of(table)
    found = Mentions(sheet)
    tokens = [(span, t[0]) for span in words.spans(claim) if (t := _terms(claim, span))]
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
    for figure in figures.numbers(claim):
        taken = any(span.contains(figure.span) or figure.span.contains(span) for span in used)
        # 1500 is a figure in "sold 1500", and a year in "since 1500".
        when = re.search(r"\b(?:[Ii]n|since|from|of|and|to) $", claim[: figure.span.start])
        if (
            taken
            or figure.kind == "ratio"
            or figure.text in periods
            or (figure.kind == "year" and (when or not found.columns))
        ):
            continue
        found.figures.append(replace(figure, kind="number") if figure.kind == "year" else figure)
        used.append(figure.whole)
    # A heading that the claim names, and that plays no part, means that it was misread.
    playing = {*found.columns, *(key.column for key in found.keys), sheet.label_column}
    idle = (heading & said) - {term for c in playing for term in terms(sheet.header[c])}
    found.unclear |= bool(idle - _EMPTY - periods - set(terms(sheet.title)))
    found.unclear |= any(f.kind in ("ordinal", "code") for f in found.figures)
    found.unclear |= any(figures.is_entangled(claim, figure) for figure in found.figures)
    for figure in list(found.figures):
        definite = re.search(r"(?i)\b(?:the|all|its|our|their) $", claim[: figure.span.start])
        if definite and figure.value in (len(found.rows), len(sheet.body)):
            found.figures.remove(figure)
            found.counts.append(figure)
    known = heading | set(terms(sheet.title)) | _EMPTY
    found.rest = [s for s, term in tokens if term not in known and not any(map(s.overlaps, used))]
    return found


def _terms(claim: str, span: Span) -> tuple[str, ...]:
    word = span.of(claim)
    return () if word == "A" and not span.start else label_terms(word)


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
