"""Single cells: the one that a claim's words point at, and the one that holds its figure."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from dac.findings import Span
from dac.judges.tables import amounts
from dac.judges.tables.answer import (
    Answer,
    checked,
    column_names,
    listed,
    row_names,
    shown,
    subject,
)
from dac.judges.tables.grid import At
from dac.judges.tables.labels import GENERIC
from dac.judges.tables.match import NAMED, Match
from dac.judges.tables.question import Focus
from dac.text.figures import Number

CHANGE_LABEL = re.compile(
    r"(?i)change|\bdiff|growth|increase|decrease|\bvs\b|yoy|y/y|effect|ratio\b"
)
_MARGIN = 0.25  # By how much of a word one cell must beat another for the words to tell them apart.


def is_label(match: Match, figure: Number) -> bool:
    """Whether a figure names a row or a column, as in "at 28 weeks" or "aged 65"."""
    question = match.question
    focus = question.focus(question.clause(figure.span))
    words = [
        n
        for n, word in enumerate(question.words)
        if word.term[0].isdigit() and figure.digits.overlaps(word.span)
    ]
    return not question.cell and any(
        match.strength(n, at) >= (0.5 if figure.kind == "quantity" else 0.7)
        and match.fit(focus, at) >= 0.4
        for at in match.best(focus, 2)
        for n in words
    )


def holder(match: Match, figure: Number, focus: Focus) -> Answer | None:
    """Of the cells that hold the figure, the one that fits the claim's words best."""
    cells = [*match.best(focus, 3), *match.holding(focus, figure)]
    cells.sort(key=lambda at: -match.score(focus, at))
    for n, at in enumerate(cells):
        given = match.grid.numbers(at)
        exact = [*filter(None, [match.grid.stored(at)])]
        guessed = [guess for number in given[:1] for guess in amounts.guesses(figure, number)]
        for number in (*given, *exact, *guessed):
            value = amounts.comparable(figure, number)
            if not value or not amounts.agrees(figure, value):
                continue
            # Nearly any cell is "more than 5".
            if n and amounts.distance(figure, value) > 0.15:
                continue
            if _is_chance(match, figure, focus, at):
                continue
            answer = describe(match, at, focus)
            if counts_something_else(match, figure, at) and amounts.digits(figure) < 3:
                answer = replace(
                    answer, fit=answer.fit * (0.4 if amounts.digits(figure) < 2 else 0.8)
                )
            if number in guessed:
                sure = amounts.digits(figure) > 2 and not figure.hedge
                answer = replace(answer, certain=False, fit=answer.fit * (0.95 if sure else 0.8))
            return checked(
                replace(answer, certain=answer.certain and len(given) == 1), figure, number
            )
    return None


def _is_chance(match: Match, figure: Number, focus: Focus, at: At) -> bool:
    """Among many rows, some row that the claim does not name holds nearly any short figure."""
    digits, height = amounts.digits(figure), match.grid.height
    if not match.in_period(focus, at) and (digits < 3 or match.row_fit(at.row) < 0.5):
        return True
    unnamed = match.is_unnamed(at.row) and not match.grid.totals[at.row]
    return unnamed and height > 100 and digits < math.log10(height) + 0.5


def pointed_at(match: Match, figure: Number, focus: Focus, taken: Collection[At]) -> Answer | None:
    """The cell that ought to hold the figure, going by the claim's words."""
    change = match.question.is_change(figure)
    options = []
    for at in match.best(focus):
        if at in taken or (change and not CHANGE_LABEL.search(subject(match, at))):
            continue
        if not match.in_period(focus, at) or (match.grid.height > 100 and match.is_unnamed(at.row)):
            continue
        given = match.grid.numbers(at)
        for n, number in enumerate(given):
            if n and number.kind == given[0].kind:
                continue  # A margin of error, or an end of an interval.
            readings = [number, *amounts.guesses(figure, number)]
            if not figure.scale and figure.kind != "percent":
                readings = [number, *amounts.guesses(figure, number)][: 1 + bool(number.scale)]
            values = [value for r in readings if (value := amounts.comparable(figure, r))]
            if values:
                value = min(values, key=lambda value: amounts.distance(figure, value))
                distance = min(amounts.distance(figure, value), 3)
                merit = match.score(focus, at) - 0.2 * distance + 0.1 * (number.kind == figure.kind)
                options.append((merit, at, number if value is values[0] else value, distance))
    if not options:
        return None
    _, at, number, distance = max(options, key=lambda option: option[0])
    answer = describe(match, at, focus)
    # Words that fit another cell better, or as well, leave it open which is meant.
    rivals = {other for _, other, _, far in options if other != at and far < distance + 0.7}
    tied = any(_ties(match, focus, at, other) for other in rivals)
    beaten = match.score(focus, match.best(focus)[0]) - match.score(focus, at) > 0.7 and not taken
    fit = answer.fit * (0.85 if tied else 1) * (0.6 if beaten else 1)
    if counts_something_else(match, figure, at):
        if figure.worded:
            return None
        fit *= 0.55
    certain = answer.certain and number in match.grid.numbers(at)[:1]
    answer = checked(replace(answer, fit=fit, certain=certain), figure, number)
    return replace(answer, fix=None) if tied else answer


def settle(held: Answer | None, pointed: Answer | None, focus: Focus) -> Answer | None:
    """The figure is misplaced if the claim's words clearly fit a cell that lacks it better."""
    if not held or not pointed or pointed.agrees or held.cells == pointed.cells:
        return held or pointed
    match, ours, theirs = held.match, held.cells[0], pointed.cells[0]
    lead = match.score(focus, theirs) - match.score(focus, ours)
    # A clause with words of its own for the cell need not be about what the one before was.
    near = focus.nearest
    lent = match.score(near, theirs) - match.score(near, ours) < _MARGIN
    lent = lent and ours.row == theirs.row and any(map(str.isalpha, match.question.content(near)))
    # One word in common with a long label is no reason to doubt a cell that has the figure.
    fit_of, axis = (match.column_fit, 1) if ours.row == theirs.row else (match.row_fit, 0)
    dated = match.grid.period(ours) != match.grid.period(theirs)
    named = dated or fit_of(theirs[axis]) >= (NAMED if axis else 0.5)
    sizes = np.abs([match.grid.values[ours], match.grid.values[theirs]])
    alike = not axis or not sizes.max() > 20 * sizes.min()
    if (
        lead > _MARGIN
        and named
        and alike
        and not lent
        and pointed.fit >= 0.45
        and match.fit(focus, theirs) > held.fit
    ):
        beside = held.fit > 0.2 or ours.row == theirs.row
        return replace(pointed, also=held if beside else None)
    if lead > 0.03 and pointed.fit >= 0.35:
        return replace(held, also=pointed, fit=held.fit * 0.85, certain=False)
    return held


def describe(match: Match, at: At, focus: Focus) -> Answer:
    sentence = f"{subject(match, at)} is {shown(match, at)}"
    return Answer(match, (at,), sentence, match.fit(focus, at), certain=is_plain(match, at, focus))


def is_plain(match: Match, at: At, focus: Focus) -> bool:
    """Whether the words point at this cell and no other."""
    score = match.score(focus, at)
    others = [other for other in match.best(focus, 2) if other != at]
    return all(score - match.score(focus, other) > _MARGIN for other in others)


def named_rows(match: Match) -> Iterator[Answer]:
    """The cells of the rows that a claim names, under the headers that it names: words too."""
    focus = match.question.focus(Span(0, len(match.question.text)))
    rows = match.best_rows(focus, 12)
    key = match.grid.name_key
    if key:  # One row for each name.
        rows = list({key.text(row): row for row in reversed(rows)}.values())[::-1]
    rows = [row for row in rows if not match.is_unnamed(row)]
    fits = [match.row_fit(row) for row in rows]
    for n, row in enumerate(rows[:3]):
        dated = not key and match.grid.period(At(row, 0)).year in focus.years
        if fits[n] >= (max(NAMED, fits[0] - 0.15) if n else 0.5) and (key or dated or not n):
            yield from filter(None, [_row(match, focus, row)])


def _row(match: Match, focus: Focus, row: int) -> Answer | None:
    grid = match.grid
    keys = {key.column: key for key in grid.keys}
    dates = [
        key
        for key in grid.keys
        if key.dated and key.column >= grid.table.labels and grid.dates_are_facts
        if match.cover(grid.heads[key.column]) >= 0.5
    ]
    names = row_names(match, row, without=dates)
    cells = [
        At(row, c)
        for c in range(min(grid.table.labels, grid.width - 1), grid.width)
        if (text := grid.text(At(row, c)))
        and text.count(" ") < 12  # Search does better on cells of prose.
        and (c in match.measures or c in keys)
        and not (c in keys and keys[c].dated and keys[c] not in dates)
        and not (c in keys and any(name.endswith(text) for name in names))
    ]
    cells.sort(key=lambda at: -match.score(focus, at))
    said = [at for at in cells if match.cover(match.heads[at.column]) >= 0.5]
    cells = said[:4] or cells[: 4 if len(cells) <= 4 else 3]
    if not cells:
        return None
    parts = (f"{', '.join(column_names(match, at.column))} is {shown(match, at)}" for at in cells)
    sentence = f"For {', '.join(names)}, {listed(part.strip() for part in parts)}"
    if (len(cells) == 1 and not dates) or not names:
        cells = cells[:1]
        sentence = describe(match, cells[0], focus).sentence
    return Answer(match, tuple(cells), sentence, match.fit(focus, cells[0]))


def likely_columns(answer: Answer) -> list[str]:
    """Some headers to choose from, if a claim names a row but none of its columns."""
    match, (row, column) = answer.match, answer.cells[0]
    grid, head = match.grid, match.heads[column]
    coded = [c for c in grid.measures if match.names[c] != grid.names[c]]
    found = not head.core - GENERIC or match.column_fit(column) >= (
        NAMED if column in coded else 0.3
    )
    if found or len(grid.measures) < 2 or match.row_fit(row) < NAMED:
        return []
    focus = match.question.focus(Span(0, len(match.question.text)))
    others = sorted(match.measures, key=lambda c: (c != column, -match.score(focus, At(row, c))))
    return [name for c in others[:4] if (name := grid.table.header[c])]


def counts_something_else(match: Match, figure: Number, at: At) -> bool:
    """As "four cities" and "twelve months" do, beside a table of prices."""
    given = match.grid.numbers(at)[0] if match.grid.numbers(at) else figure
    if figure.kind == "quantity" and given.kind == "number":
        words = [n for n, w in enumerate(match.question.words) if figure.span.contains(w.span)]
        timed = re.search(r"(?i)\b(?:age|time|duration)\b", subject(match, at))
        return not timed and not any(match.strength(n, at) for n in words[1:])
    words = match.question.counted(figure)
    if words and figure.worded and (given.kind != "number" or given.value % 1):
        return True
    unlike = amounts.distance(figure, given) > 0.5 or figure.worded
    return bool(words) and unlike and not any(match.strength(n, at) for n in words)


def _ties(match: Match, focus: Focus, at: At, other: At) -> bool:
    close = match.score(focus, at) - match.score(focus, other) < 0.04
    return close and match.grid.text(at) != match.grid.text(other)
