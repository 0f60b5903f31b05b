"""What a table answers to one part of a claim, and how that is worded and cited."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from string import ascii_uppercase
from typing import Literal

from dac.findings import Fix, Passage, Span
from dac.judges.exact.rewrite import correction, smallest
from dac.judges.tables import amounts
from dac.judges.tables.grid import HEADINGS, At, Key
from dac.judges.tables.labels import GENERIC, label
from dac.judges.tables.match import NAMED, Match
from dac.text.dates import MONTHS
from dac.text.figures import Number

Kind = Literal["cell", "worked", "rank", "comparison"]
_SHOWN_ROWS = 12
_LABEL_WORDS = 14


@dataclass(frozen=True)
class Answer:
    match: Match
    cells: tuple[At, ...]  # The one that the claim is about comes first.
    sentence: str
    fit: float
    kind: Kind = "cell"
    span: Span | None = None  # What it checks, if anything.
    agrees: bool = False
    fix: Fix | None = None
    certain: bool = False  # No other cells, and no other calculation, could be meant.
    used: tuple[Span, ...] = ()  # Other words of the claim that it accounts for.
    working: str = ""  # The sum behind it.
    distance: float = 0  # From the claim's figure, in powers of ten.
    also: "Answer | None" = None  # Another cell that the reader should see beside it.


def checked(answer: Answer, figure: Number, value: Number) -> Answer:
    """`answer`, whose result is `value`, set against a figure of the claim."""
    text = answer.match.question.text
    given = amounts.comparable(figure, value) or value
    certain = answer.certain and (given.value < 0) == (figure.value < 0)
    certain &= value.kind != "number" or figure.kind not in ("quantity", "percent", "points")
    answer = replace(
        answer, span=figure.span, certain=certain, distance=amounts.distance(figure, given)
    )
    if amounts.agrees(figure, given):
        # The model cannot round, so it is told that the claim's wording is fair.
        said = figure.whole.of(text)
        if figure.hedge == "at least" and figure.whole == figure.span:  # As in "passed 100".
            said = f"at least {said}"
        digits = rf"(?<![\d.,]){re.escape(figure.digits.of(text))}(?![.,]?\d)"
        plain = re.search(digits, answer.sentence) and not figure.worded
        alike = plain and said == figure.text and figure.scale == value.scale
        said = said.lower() if said.partition(" ")[0].isalpha() and not figure.whole.start else said
        sentence = answer.sentence if alike else f"{answer.sentence}, that is {said}"
        return replace(answer, agrees=True, sentence=sentence)
    if figure.value > 0 > given.value:
        given = replace(given, value=-given.value)
    fix = correction(text, figure, amounts.for_writer(figure, given))
    certain &= amounts.surely_differs(figure, given)
    return replace(answer, fix=fix and smallest(text, fix), certain=certain)


def row_names(match: Match, row: int, without: Sequence[Key] = ()) -> list[str]:
    grid, names = match.grid, []
    for key in sorted((k for k in grid.keys if k not in without), key=lambda key: key.dated):
        text = key.text(row)
        labelling = key.column < grid.table.labels and grid.name_key is not None
        coded = (
            key is not grid.name_key and not re.search(r"[a-z]", text) and key.column != HEADINGS
        )
        if key.dated:
            names += [_dated(text, key.precision)]
        elif key is grid.name_key or (labelling and not coded):
            names.append(
                _headed(match, key.column, text) if not re.search(r"[^\W\d]", text) else text
            )
        elif match.covers[key][key.codes[row]] >= NAMED and not (coded and len(text) == 3):
            names.append(_headed(match, key.column, text))
    return [short(name) for name in dict.fromkeys(names) if name]


def column_names(match: Match, column: int) -> list[str]:
    return [short(name) for name in dict.fromkeys(match.names[column]) if name]


def subject(match: Match, at: At) -> str:
    """Such as "Late rate for Quayside", or "Revenue in 2024"."""
    return _joined(row_names(match, at.row), column_names(match, at.column))


def contrast(match: Match, first: At, second: At) -> tuple[str, str, str]:
    """What two cells share, and what is particular to each."""
    rows = [row_names(match, at.row) for at in (first, second)]
    columns = [column_names(match, at.column) for at in (first, second)]
    if all(len(names) == 1 for names in columns):
        columns = _divided(columns[0][0], columns[1][0])
    shared = _joined(*([name for name in a if name in b] for a, b in (rows, columns)))
    own = (
        ", ".join(
            name for names in (rows, columns) for name in names[n] if name not in names[1 - n]
        )
        for n in (0, 1)
    )
    return shared, next(own) or "one", next(own) or "another"


def shown(match: Match, at: At) -> str:
    """A cell's text, with its unit and scale."""
    text, found = match.grid.text(at), match.grid.numbers(at)
    if len(found) == 1 and not re.search(r"[^\W\d]{2}|[<>≤≥]", text):
        return amounts.say(found[0])
    if len(found) == 2 and found[1].kind == "percent" != found[0].kind and text.endswith(")"):
        return f"{amounts.say(found[0])} ({amounts.say(found[1])})"
    return short(text, 2 * _LABEL_WORDS)


def short(text: str, most: int = _LABEL_WORDS) -> str:
    words = re.sub(r"[*†‡§¶]+|(?: ?\.){3,}", "", text).split()
    return " ".join(words[:most]).strip(" :,.") + "…" * (len(words) > most)


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def passages(match: Match, cells: Sequence[At]) -> tuple[Passage, ...]:
    rows = list(dict.fromkeys(at.row for at in cells[: 4 * _SHOWN_ROWS]))[:_SHOWN_ROWS]
    source = match.grid.long.excerpt(rows) if match.grid.long else match.source
    shown = source.content.tables[0].rows if match.grid.long else [match.grid.rows[n] for n in rows]
    first, *others = source.passages(row.unit for row in shown)
    if first.place.cell:
        name = _cell_names(match, cells)
        locator = f"cell{'s' * (not name.isalnum())} {name}"
        locator = f"sheet {first.place.sheet}, {locator}" if first.place.sheet else locator
        first = replace(first, place=replace(first.place, cell=name, locator=locator))
    return (first, *others)


def _joined(rows: list[str], columns: list[str]) -> str:
    row, column = ", ".join(rows), ", ".join(columns)
    if not row or not column:
        return row or column
    if any(label(column).period) and not label(column).core - GENERIC:
        return f"{row} in {column}"
    return f"{column} {'for' if label(row).core else 'in'} {row}"


def _divided(first: str, second: str) -> list[list[str]]:
    """Two headers, with the words that both start with as a level of their own."""
    ours, theirs = first.split(), second.split()
    n = len(list(takewhile(bool, map(str.__eq__, ours, theirs))))
    if not 0 < n < min(len(ours), len(theirs)):
        return [[first], [second]]
    return [[" ".join(words[:n]).rstrip(","), " ".join(words[n:])] for words in (ours, theirs)]


def _headed(match: Match, column: int, text: str) -> str:
    return f"{match.grid.table.header[column]} {text}".strip() if column >= 0 and text else text


def _dated(text: str, precision: int) -> str:
    if date := re.match(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?:[ T]00:00:00)?$", text):
        fields = [str(int(date[3])), MONTHS[int(date[2]) - 1], date[1]]
        return " ".join(fields[-precision:] if precision != 2 or date[3] == "01" else fields)
    return text


def _cell_names(match: Match, cells: Sequence[At]) -> str:
    """Such as C3, or C2:C5, or B3, C3."""
    table = match.grid.table
    places = sorted({(at.column + table.offset, match.grid.rows[at.row].number) for at in cells})
    names = [f"{_letters(column)}{number}" for column, number in places]
    (column, top), (last, bottom) = places[0], places[-1]
    if len(places) > 2 and column == last and bottom - top + 1 == len(places):
        return f"{names[0]}:{names[-1]}"
    return ", ".join(names[:_SHOWN_ROWS]) + ", …" * (len(names) > _SHOWN_ROWS)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]
