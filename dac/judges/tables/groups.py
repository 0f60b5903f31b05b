"""Many rows at once: a count, a total or an average, of those that meet the claim's condition."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from dac.findings import Span
from dac.judges.tables import amounts, pairs
from dac.judges.tables.answer import Answer, checked, column_names, contrast, listed, short, shown
from dac.judges.tables.grid import At, Key, Mask
from dac.judges.tables.match import NAMED, Match
from dac.judges.tables.question import AVERAGE, TOTAL, Focus
from dac.text.figures import Number

_CITED = 200  # Cells.
_COUNTED = re.compile(
    r"(?: of(?: the| its| their)?(?: [\d,]+)?)?(?: [\w'’-]+){0,3}? (\w+s|people)\b"
)
_SPAN_OF_YEARS = re.compile(r"(?:between \d{4} and |\d{4} ?(?:[-–]|to|through) ?)\d{4}", re.I)
_BOUNDS = {
    "above": np.greater,
    "at least": np.greater_equal,
    "below": np.less,
    "at most": np.less_equal,
}


def selected(match: Match, focus: Focus, ignoring: Key | None = None) -> tuple[Mask, list[str]]:
    """The rows that have every label that the claim names, and those labels."""
    grid, names = match.grid, []
    rows = ~grid.totals
    for key in grid.keys:
        named = np.zeros(len(rows), bool) if key.dated or key is ignoring else match.named(key)
        if (rows & named).any() and not named.all():
            rows = rows & named
            names.append(listed([short(key.texts[n]) for n in np.unique(key.codes[rows])[:6]]))
    years = sorted(focus.years)
    if len(years) == 2 and _SPAN_OF_YEARS.search(match.question.text):
        years = list(range(years[0], years[1] + 1))
    months = [int(t[2:]) * (3 if t[1] == "q" else 1) for t in match.said if t[:2] in ("@m", "@q")]
    for wanted, given in (
        (years, grid.row_periods // 10_000),
        (months, grid.row_periods // 100 % 100),
    ):
        if wanted and (rows & (fitting := np.isin(given, wanted))).any():
            rows = rows & fitting
            said = (
                w.span.of(match.question.text) for w in match.question.words if w.term[0] == "@"
            )
            names += [f"{years[0]} to {years[-1]}"] if len(years) > 2 else [*filter(None, said)]
    if (rows & ~grid.parents).any():
        rows = rows & ~grid.parents
    return rows, list(dict.fromkeys(names))


def sums(match: Match, figure: Number) -> Iterator[Answer]:
    question, grid = match.question, match.grid
    clause = question.clause(figure.span)
    focus = question.focus(clause, figure)
    total, average = (cue.search(question.text, *clause) for cue in (TOTAL, AVERAGE))
    cue = average or total
    chosen, names = selected(match, focus)
    best = match.best(focus, 1)
    columns = match.best_columns(focus, 4)
    for column in columns:
        rows = np.flatnonzero(chosen & ~np.isnan(grid.values[:, column]))
        if len(rows) < 2 or (not cue and not names and len(rows) > 2000):
            continue
        cells = tuple(At(int(row), column) for row in rows[:_CITED])
        model = grid.numbers(cells[0])[0]
        value = grid.total(rows, column).scaleb(model.scale)
        working = _sum(match, cells, len(rows))
        word = "total"
        if average and average["median"]:
            value, word, working = Decimal(str(np.median(grid.values[rows, column]))), "median", ""
            value = value.scaleb(model.scale)
        elif average:
            value, word, working = value / len(rows), "average", f"({working}) / {len(rows):,}"
        size = amounts.like(model, value)
        if not amounts.comparable(figure, size):
            continue
        what = ", ".join(column_names(match, column))
        over = f"{len(rows):,} rows for {', '.join(names)}" if names else f"{len(rows):,} rows"
        fit = match.fit(focus, cells[0], 1 if names else 0.7) * (0.9 if cue else 0.7)
        rivals = [At(best[0].row, c) for c in columns if c != column]
        lead = min(
            (match.score(focus, At(best[0].row, column)) - match.score(focus, at) for at in rivals),
            default=1,
        )
        whole = len(rows) == chosen.sum() and not grid.hides_total(rows, column)
        alike = len({(n.kind, n.unit, n.scale) for at in cells for n in grid.numbers(at)}) == 1
        answer = Answer(
            match,
            cells,
            f"The {word} of {what} over the {over} is {size.text}",
            fit * (1 if lead > -0.1 else 0.7),
            "worked",
            certain=bool(cue)
            and whole
            and alike
            and lead > 0.25
            and (model.kind != "percent" or bool(average)),
            used=(Span(*cue.span()),) if cue else (),
            working=working and f"{working} = {size.text}",
        )
        answer = checked(answer, figure, size)
        # A table's own total, or a column of averages, is likelier to be meant than our sum.
        # A claim that names a column of counts and no row is about them all, unless one has it.
        near = 0 < size.value < 2 * figure.value < 4 * size.value and model.step >= 1
        implied = (
            near and lead >= 0 and not grid.row_periods.any() and match.row_fit(best[0].row) < 0.5
        )
        implied &= float(figure.value.scaleb(-model.scale)) not in grid.values[rows, column]
        stated = (
            (grid.totals.any() and not names)
            or "averag" in match.said
            or "mean" in match.said
            or "median" in match.said
        )
        if (answer.agrees and (cue or figure.hedge not in _BOUNDS)) or (
            (cue or implied) and not stated and (average or model.kind != "percent")
        ):
            yield answer


def added(match: Match, figure: Number, known: Sequence[At]) -> Iterator[Answer]:
    """A figure as the sum of a few cells that the claim names, along a row or down a column."""
    question, grid = match.question, match.grid
    focus = question.focus(question.clause(figure.span), figure)
    lines = [list(known)]
    for at in match.best(focus, 1):
        named = [
            c for c in grid.measures if match.heads[c].core and match.cover(match.heads[c]) >= NAMED
        ]
        lines += [[At(at.row, c) for c in named], [at, *pairs.in_time(match, at)]]
        lines += [
            [At(row, at.column) for row in match.best_rows(focus, n, None, at.column)]
            for n in (2, 3)
        ]
    for cells in lines:
        parts = [number for at in cells for number in grid.numbers(at)[:1]]
        if 1 < len(cells) == len(parts) < 7 and min(match.row_fit(at.row) for at in cells) >= 0.3:
            size = amounts.like(parts[0], sum((part.value for part in parts), Decimal()))
            names = [
                f"{contrast(match, at, cells[n - 1])[1]} ({shown(match, at)})"
                for n, at in enumerate(cells)
            ]
            shared = contrast(match, *cells[:2])[0] or "The total"
            sentence = f"{shared} for {listed(names)} together is {size.text}"
            fit = 0.8 * min(match.fit(focus, at) for at in cells)
            answer = checked(Answer(match, tuple(cells), sentence, fit, "worked"), figure, size)
            if (
                answer.agrees
                and amounts.comparable(figure, size)
                and size.value < Decimal("1.3") * figure.value
            ):
                yield answer


def counts(match: Match, figure: Number) -> Iterator[Answer]:
    """As in "Two branches are in Aldwick", or "12 counties had a rate above 30%"."""
    question, grid = match.question, match.grid
    noun = _COUNTED.match(question.text, figure.span.end)
    if not noun or figure.kind != "number" or figure.value % 1 or figure.value > 2 * grid.height:
        return
    focus = question.focus(Span(0, len(question.text)), figure)
    words = [n for n, word in enumerate(question.words) if word.span == noun.span(1)]
    counted = [
        key
        for key in grid.keys
        for n in words
        for term in match.spellings[n]
        if (key.column >= 0 and term in match.heads[key.column].terms)
        or len(key.index.get(term, ())) > max(2, len(key.texts) / 3)
    ]
    part = question.phrase(figure.span)
    bounds = (f for f in question.figures if f.hedge in _BOUNDS and part.contains(f.span))
    bound = next((f for f in bounds if f is not figure), None)
    for ignoring in dict.fromkeys([None, grid.name_key]):
        chosen, names = selected(match, focus, ignoring)
        key = next((key for key in grid.keys if (match.covers[key] >= NAMED).any()), None)
        column, condition = max(key.column if key else 0, 0), ""
        used, plain = [Span(*noun.span(1))], True
        if bound and (best := match.best(question.focus(question.clause(bound.span), bound), 1)):
            column, model = best[0].column, grid.numbers(best[0])[0]
            limit = float(bound.value.scaleb(-model.scale))
            chosen = chosen & _BOUNDS[bound.hedge](grid.values[:, column], limit)
            condition = (
                f" with {', '.join(column_names(match, column))} {bound.whole.of(question.text)}"
            )
            used.append(bound.whole)
            plain = match.column_fit(column) == 1 and model.kind in (bound.kind, "number")
            plain &= bool(focus.years) or not any(match.heads[column].period)
        rows = np.flatnonzero(chosen)
        n = len(np.unique(counted[0].codes[rows])) if counted else len(rows)
        cells = tuple(At(int(row), column) for row in rows[:_CITED]) or (At(0, column),)
        where = f" for {', '.join(names)}" if names else ""
        sentence = f"The table lists {n:,} {noun[1] if counted else 'rows'}{where}{condition}"
        fit = 0.25 + 0.25 * bool(counted) + 0.15 * bool(names or condition)
        fit += 0.3 * match.explained(focus, *cells[:3])
        sure = (
            bool(counted) and plain and n == len(rows) and not ignoring and not grid.parents.any()
        )
        answer = Answer(match, cells, sentence, fit, "worked", certain=sure, used=tuple(used))
        answer = checked(answer, figure, amounts.amount(Decimal(n), text=f"{n:,}"))
        if answer.agrees and (counted or names or condition or n > 9):
            yield answer
        elif counted and n > (0 if bound else 1):
            # "Eight of the ten" counts among rows that we have not picked out.
            some = re.match(
                r" of (?:the |its )?(?:\d|\w+ \w+(?:st|-))", question.text[figure.span.end :]
            )
            yield replace(answer, fit=fit * (1 if condition or (names and not some) else 0.6))


def _sum(match: Match, cells: tuple[At, ...], count: int) -> str:
    texts = [shown(match, at) for at in cells[:8]]
    return " + ".join(texts if count <= 8 else [*texts[:6], "…"])
