"""Two cells set against each other: a change, a gap, a ratio or a share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

import numpy as np

from dac.findings import Span
from dac.judges.tables import amounts
from dac.judges.tables.answer import Answer, checked, contrast, shown, subject
from dac.judges.tables.grid import At
from dac.judges.tables.labels import GENERIC
from dac.judges.tables.lookups import CHANGE_LABEL, counts_something_else, is_plain
from dac.judges.tables.match import Match
from dac.judges.tables.question import Focus
from dac.text.figures import Number

_SHARE = re.compile(r"\b(?:share|proportion|account\w+ for|ma[dk]es? up|represent\w+|margin)\b")
_TIME = re.compile(
    r"(?i)\d|\b(?:years?|quarters?|months?|weeks?|decades?|period|before|earlier|ago|then|last)\b"
)
_UNBOUNDED = re.compile(r"(?i)\b(?:most|since(?! .{0,12}\d{4}))\b")


def subjects(match: Match, focus: Focus, known: Sequence[At]) -> list[At]:
    """The cells that a calculation may start from. `known` hold the claim's other figures."""
    best = [at for at in match.best(focus, 8) if not _is_change(match, at)]
    if not best:
        return []
    top = match.score(focus, best[0])
    levels = [at for at in known if not _is_change(match, at)]
    found = [at for at in levels if match.score(focus, at) > top - 0.9]
    found.sort(key=lambda at: -match.score(focus, at))
    found += [at for at in best[:4] if match.score(focus, at) > top - 0.2]
    return [at for at in dict.fromkeys(found) if match.grid.numbers(at)]


def in_time(match: Match, at: At) -> list[At]:
    """The same thing at other times."""
    grid, head = match.grid, match.heads[at.column]
    if any(head.period):
        plain = {term for term in head.terms if term[0] != "@" and not term.isdigit()}
        cells = [
            At(at.row, c)
            for c in grid.measures
            if any(match.heads[c].period)
            and {t for t in match.heads[c].terms if t[0] != "@" and not t.isdigit()} == plain
        ]
    elif grid.row_periods[at.row]:
        rows = grid.series(at.row) & (grid.row_periods > 0)
        cells = [At(int(row), at.column) for row in np.flatnonzero(rows)[-2000:]]
    else:
        cells = []
    own = grid.period(at)
    return [
        other for other in cells if grid.period(other) != own and not np.isnan(grid.values[other])
    ]


def changes(match: Match, figure: Number, known: Sequence[At]) -> Iterator[Answer]:
    """The change, gap or ratio that a figure may be, the likeliest reading first."""
    question = match.question
    clause = question.clause(figure.span)
    for answer in _pairs(match, Span(clause.start, figure.span.end), clause, known):
        new, old = (match.grid.numbers(at)[0] for at in answer.cells)
        gap = abs(new.value - old.value)
        if counts_something_else(match, figure, answer.cells[0]):
            answer = replace(answer, fit=answer.fit * 0.6)
        sizes = []
        if figure.kind == "ratio" and old.value > 0 and new.value > 0:
            sizes = [amounts.amount(new.value / old.value, "ratio")]
            if figure.value > 1 and new.value < old.value:  # "Three times lower".
                sizes += [amounts.amount(old.value / new.value, "ratio")] * bool(
                    question.moves(clause)
                )
        elif figure.kind == "percent":
            sizes = [amounts.amount(100 * gap / abs(old.value), "percent")] if old.value else []
            sizes += [amounts.amount(gap, "points")] * (old.kind == "percent")
        elif figure.kind == "points" or old.kind == "percent":
            sizes = [amounts.amount(gap, "points")]
        elif figure.kind != "ratio":
            sizes = [amounts.like(new, gap)]
        for size in sizes:
            worded = f"a {'ratio' if size.kind == 'ratio' else 'difference'} of {amounts.say(size)}"
            sure = answer.certain and len(sizes) == 1
            found = replace(answer, sentence=f"{answer.sentence}, {worded}", certain=sure)
            size = replace(size, kind=figure.kind) if size.kind == "points" else size
            found = checked(replace(found, kind="worked"), figure, size)
            # Something that has "doubled" may have a little more than doubled.
            if size.kind == "ratio" and not found.agrees and 1 < size.value / figure.value < 1.5:
                found = replace(found, certain=False, fit=found.fit * 0.7)
            yield found


def direction(match: Match, word: re.Match[str], known: Sequence[At]) -> Answer | None:
    """Whether the cells bear out a word such as "rose" or "fewer"."""
    span = Span(*word.span())
    clause = match.question.clause(span)
    comparing = re.fullmatch(r"more|less|above|below|\w+er", word[0].lower())
    if comparing and not match.question.against(Span(span.start, clause.end)):
        return None
    pairs = _pairs(match, Span(clause.start, span.end), clause, known)
    others = [bears_out(pair, word) for pair in islice(pairs, 4)]
    first = others.pop(0) if others else None
    # Where the words leave open which cells are meant, it matters only if they tell another story.
    if first and any(a.agrees != first.agrees and a.fit > 0.8 * first.fit for a in others):
        return replace(first, span=None, certain=False, fit=0.8 * first.fit)
    return first


def from_to(word: re.Match[str], answers: Sequence[Answer]) -> Answer | None:
    """For "rose from 5 to 6", whose two cells have been found."""
    ends: dict[str, Answer] = {}
    for answer in answers:
        text = answer.match.question.text
        if answer.kind == "cell" and answer.span and answer.span.start > word.start():
            lead = re.search(r"\b(from|to) (?:[a-z]+ ){0,2}$", text[word.end() : answer.span.start])
            ends = {lead[1]: answer} | ends if lead else ends
    if len(ends) < 2 or ends["from"].match is not ends["to"].match:
        return None
    match, new, old = ends["to"].match, ends["to"].cells[0], ends["from"].cells[0]
    if new.column != old.column and old not in in_time(match, new) and any(match.grid.period(new)):
        return None
    gap = match.grid.numbers(new)[0].value - match.grid.numbers(old)[0].value
    fit = min(answer.fit for answer in ends.values())
    certain = all(answer.certain for answer in ends.values())
    return bears_out(
        Answer(match, (new, old), _compared(match, new, old, gap), fit, certain=certain), word
    )


def bears_out(pair: Answer, word: re.Match[str]) -> Answer:
    new, old = (pair.match.grid.numbers(at)[0].value for at in pair.cells)
    agrees = new != old and (new < old) == bool(word["low"])
    # A loss that grows is a figure that falls.
    signed = min(new, old) < 0
    return replace(
        pair,
        kind="comparison",
        span=Span(*word.span()),
        agrees=agrees or (max(new, old) < 0 and new != old),
        fix=None,
        fit=pair.fit * (0.6 if signed else 1),
        certain=pair.certain and not signed,
    )


def first_time(match: Match, figure: Number) -> Answer | None:
    """When a series first reached a figure, as in "first topped $5 in 2022"."""
    question, grid = match.question, match.grid
    focus = question.focus_on(figure)
    asked = re.search(r"\bfirst\b", question.text[slice(*question.clause(figure.span))])
    if not asked or figure.hedge not in ("above", "at least") or not focus.years:
        return None
    for at in match.best(focus, 1):
        for cell in sorted([at, *times], key=grid.period) if (times := in_time(match, at)) else []:
            given = grid.numbers(cell)[0]
            value = max(
                [given, *amounts.guesses(figure, given)],
                key=lambda n: (n.value < 3 * figure.value, n.value),
            )
            if value.value >= figure.value:
                sentence = f"{subject(match, cell)} is the first to reach {figure.text}"
                sentence += f", at {shown(match, cell)}"
                agrees = grid.period(cell).year in focus.years
                return Answer(
                    match, (cell, at), sentence, match.fit(focus, at), "worked", figure.span, agrees
                )
    return None


def shares(match: Match, figure: Number, known: Sequence[At]) -> Iterator[Answer]:
    """A percentage as one cell's share of another, or as what a cell's percentage leaves over."""
    question, grid = match.question, match.grid
    clause = question.clause(figure.span)
    of = Span(figure.span.end, clause.end)
    asked = of.of(question.text).startswith(" of ") or _SHARE.search(question.text, *clause)
    focus = question.focus(clause, figure)
    for at in subjects(match, focus, known):
        part, *rest = grid.numbers(at)
        if part.kind == "percent" or part.value <= 0:
            continue
        wholes: list[tuple[Number, str, tuple[At, ...]]] = [
            (n, amounts.say(n), ()) for n in rest[:1] if "/" in grid.text(at)
        ]
        named = _other(match, at, question.focus(of, figure)) if asked else None
        for other in dict.fromkeys([*_totals(match, at), *known, *filter(None, [named])]):
            if (other.row == at.row) != (other.column == at.column) and grid.numbers(other):
                whole = grid.numbers(other)[0]
                wholes.append(
                    (whole, f"{contrast(match, other, at)[1]} ({amounts.say(whole)})", (other,))
                )
        rows = np.flatnonzero(grid.peers(at))
        if len(rows) > 1 and not any(grid.totals):
            whole = amounts.like(part, grid.total(rows, at.column).scaleb(part.scale))
            cells = tuple(At(int(row), at.column) for row in rows[:200])
            wholes.append((whole, f"the total of all {len(rows):,} rows ({whole.text})", cells))
        for whole, name, cells in wholes:
            if whole.value > part.value and whole.kind != "percent":
                size = amounts.amount(100 * part.value / whole.value, "percent")
                sentence = (
                    f"{subject(match, at)} is {shown(match, at)}, or {amounts.say(size)} of {name}"
                )
                fit = match.fit(focus, at) * (0.9 if asked else 0.7)
                sure = bool(asked) and len(wholes) == 1 and is_plain(match, at, focus)
                answer = Answer(match, (at, *cells), sentence, fit, "worked", certain=sure)
                answer = checked(answer, figure, size)
                alike = size.value / 3 < figure.value < size.value * 3 and len(wholes) < 3
                if answer.agrees:
                    wanted = figure.hedge in ("", "about", "nearly") or alike
                else:
                    wanted = bool(asked) and alike and match.column_fit(at.column) >= 0.5
                if wanted:
                    yield answer


def _pairs(match: Match, lead: Span, clause: Span, known: Sequence[At]) -> Iterator[Answer]:
    """The cell that a clause is about, and each that it may be compared with."""
    question, grid = match.question, match.grid
    against = question.against(Span(lead.end - len("above"), clause.end))
    focus = question.focus(Span(clause.start, against.start) if against else clause, apart=against)
    for n, at in enumerate(subjects(match, focus, known)):
        pairs: list[tuple[At, At]] = []
        if against and (other := _other(match, at, question.focus(against))):
            pairs.append((at, other))
        else:
            times = in_time(match, at) if not against or _is_time(match, against) else []
            stated = [other for other in known if other in times] or _times(match, at, times)
            pairs += [(at, o) if grid.period(o) < grid.period(at) else (o, at) for o in stated[:2]]
            if against or not times:
                beside = (o for o in known if (o.row == at.row) != (o.column == at.column))
                pairs += [(at, other) for other in beside if at == known[0]]
                pairs += [(at, other) for other in _totals(match, at) if against]
        for new, old in pairs:
            first, second = grid.numbers(new)[:1], grid.numbers(old)[:1]
            if first and second and (first[0].kind == "percent") == (second[0].kind == "percent"):
                fit = match.fit(focus, at) * (0.95 if (new, old) == pairs[0] and not n else 0.8)
                # "Most years" is more than two cells can show, and "since the war" has no cell.
                fit *= 0.65 if _UNBOUNDED.search(question.text, *clause) else 1
                alone = len(pairs) == 1 and _is_only_subject(match, focus, new, old)
                used = (Span(against.start, against.start + 4),) if against else ()
                sentence = _compared(match, new, old, first[0].value - second[0].value)
                yield Answer(match, (new, old), sentence, fit, certain=alone, used=used)


def _is_time(match: Match, against: Span) -> bool:
    """Whether what something is compared with may be itself at another time."""
    return bool(_TIME.search(against.of(match.question.text)))


def _is_only_subject(match: Match, focus: Focus, new: At, old: At) -> bool:
    top = max(match.score(focus, at) for at in (new, old))
    others = [at for at in match.best(focus, 3) if at not in (new, old)]
    return all(top - match.score(focus, at) > 0.25 for at in others)


def _compared(match: Match, new: At, old: At, gap: Decimal) -> str:
    shared, ours, theirs = contrast(match, new, old)
    after, before = shown(match, new), shown(match, old)
    periods = match.grid.period(new), match.grid.period(old)
    if periods[0] > periods[1] and any(periods[1]) and old in in_time(match, new):
        verb = "rose" if gap > 0 else "fell" if gap else "stayed level"
        return f"{shared or 'It'} {verb} from {before} in {theirs} to {after} in {ours}"
    word = "higher" if gap > 0 else "lower" if gap else "no higher"
    return f"{shared or 'It'} is {word} for {ours} ({after}) than for {theirs} ({before})"


def _times(match: Match, at: At, times: list[At]) -> list[At]:
    """The other end of a change: a period that the claim names, or else the one before."""
    question, period = match.question, match.grid.period
    own = period(at)
    times = sorted(times, key=lambda other: (period(other).month == own.month, period(other)))[::-1]
    years = set(question.years()) - {own.year}
    if named := [other for other in times if period(other).year in years]:
        return named[:1]
    if years:
        return []
    quarters = {3 * int(w.term[2:]) for w in question.words[: question.own] if w.term[:2] == "@q"}
    if named := [o for o in times if period(o).year == own.year and period(o).month in quarters]:
        return named[:1]
    if own.year and own.year == question.base_year():
        return [max(times, key=period)] if times else []
    before = [other for other in times if period(other) < own]
    last = sorted(before, key=period)[-1:]
    yearly = [other for other in before[:1] if period(other).year == own.year - 1]
    return list(dict.fromkeys(yearly + last * (not yearly or "year" not in question.spelled)))


def _other(match: Match, at: At, focus: Focus) -> At | None:
    """The cell in the row or column of `at` that some words name in its place."""
    grid, words = match.grid, match.question.words
    rows = np.flatnonzero(grid.of_its_time(at.row))
    rows = np.arange(grid.height) if focus.years - {grid.period(at).year} else rows
    cells = [At(int(r), at.column) for r in match.best_rows(focus, 3, rows, at.column)]
    cells += [At(at.row, c) for c in grid.measures if match.column_fit(c) >= 0.5]
    cells += in_time(match, at)[-50:]

    def is_named(other: At) -> bool:
        year = grid.period(other).year
        if year != grid.period(at).year and year in focus.years and not focus.earlier:
            return True
        return any(
            weight >= 0.4
            and (weight == 1 or words[n].term in ("all", "total", "overal"))
            and words[n].term not in GENERIC - {"all", "total", "overal"}
            and match.strength(n, other) > match.strength(n, at) + 0.2
            for n, weight in enumerate(focus.weights)
        )

    cells = [other for other in cells if not np.isnan(grid.values[other]) and is_named(other)]
    return max(cells, key=lambda other: match.score(focus, other), default=None)


def _totals(match: Match, at: At) -> list[At]:
    grid = match.grid
    rows = np.flatnonzero((grid.totals | grid.parents) & grid.of_its_time(at.row))
    above = rows[rows < at.row][-1:] if grid.parents.any() else rows[rows > at.row][:1]
    down = [At(int(row), at.column) for row in (*above, *rows[:1], *rows[-1:])]
    across = [
        At(at.row, c)
        for c in grid.measures
        if match.heads[c].terms & {"total", "all"} and grid.period(At(at.row, c)) == grid.period(at)
    ]
    return [other for other in dict.fromkeys([*down, *across[:2]]) if other != at]


def _is_change(match: Match, at: At) -> bool:
    return bool(CHANGE_LABEL.search(" ".join(match.names[at.column])))
