"""Where a cell stands among its like: "the highest", "third-largest", "more than any other"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dac.findings import Fix, Span
from dac.judges.exact.rewrite import ordinal
from dac.judges.tables import groups, pairs
from dac.judges.tables.answer import Answer, checked, contrast, short, shown, subject
from dac.judges.tables.grid import At
from dac.judges.tables.labels import GENERIC
from dac.judges.tables.lookups import CHANGE_LABEL, is_plain
from dac.judges.tables.match import NAMED, Match
from dac.judges.tables.question import MOVES, Focus
from dac.text import figures

_AMONG = re.compile(r"\b(?:of|than|in) (?:any|all|the \d+)\b[^,;.]*|\b[Aa]mong\b[^,;.]*")
_IN_TIME = re.compile(r"\b(?:record|since|ever|peak\w*|history|its|their|years|to date)\b")
_OWN_GROUP = re.compile(
    r"\b(?:in|of) (?:the|its|that|their) "
    r"(?:state|region|province|sector|category|group|class|county)"
)
_VAGUE = re.compile(r"(?i)\b(?:one of|among|some of) (?:the|its|their|\w+['’]s) $")


def rank(match: Match, word: re.Match[str], known: Sequence[At]) -> Answer | None:
    question, span = match.question, Span(*word.span())
    clause = question.clause(span)
    among = _AMONG.search(question.text, *clause)
    comma = question.text.find(",", span.end, clause.end)
    part = Span(clause.start, comma if comma > span.end + 4 else clause.end)
    focus = question.focus(part, apart=Span(*among.span()) if among else None)
    near = [at for at in known if match.score(focus, at) > match.top(focus) - 0.45]
    if not (cells := near or match.best(focus, 1)):
        return None
    if question.is_negated(span) and not question.text[: span.start].lower().endswith("no "):
        return None
    cells.sort(key=lambda at: -match.score(focus, at))
    found = [a for at in cells[:3] if (a := _rank_of(match, word, focus, at, stated=bool(near)))]
    return next((answer for answer in found if answer.agrees), found[0] if found else None)


def _rank_of(
    match: Match, word: re.Match[str], focus: Focus, at: At, *, stated: bool
) -> Answer | None:
    """`stated`: the claim gives the cell's figure."""
    question, grid = match.question, match.grid
    span = Span(*word.span())
    clause = question.clause(span)
    moved = MOVES.match(question.text, span.end + 1)
    if moved and not CHANGE_LABEL.search(subject(match, at)):
        return None  # "The biggest rise" ranks changes, which the table does not list.
    if not stated and not _is_named(match, focus, at):
        return extreme(match, word, focus, at.column)
    place = figures.numbers(word["nth"] or word["place"] or "")
    wanted = int(place[0].value) if place else 1
    low = bool(word["low"] or word["under"] or word["none"])
    either = word["either"] or grid.values[at] < 0
    vague = _VAGUE.search(question.text[: span.start]) or word[0].lower() == "top"
    answers = []
    for rivals, timed in _rivals(match, at, focus, clause):
        values = (
            np.array([grid.values[other] for other in rivals]) if isinstance(rivals, list) else None
        )
        answers += [
            _ranked(match, at, rivals, values, timed, lowest, wanted, bool(vague))
            for lowest in ([low, not low] if either else [low])
        ]
    if not answers:
        return None
    answer = next((answer for answer in answers if answer.agrees), answers[0])
    heading = " ".join(match.names[at.column])
    sure = len(answers) == 1 and not (
        place or vague or re.search(r"(?i)rank|place|position", heading)
    )
    sure = sure and answer.certain and is_plain(match, at, focus)
    sure = sure and bool(match.heads[at.column].core) and not _IN_TIME.search(question.text)
    fit = match.fit(focus, at) * (
        0.95 if answer.agrees or match.column_fit(at.column) >= NAMED or stated else 0.6
    )
    fix = (
        _rename(match, *answer.cells[:2])
        if not answer.agrees and wanted == 1 and not stated
        else None
    )
    return replace(answer, span=span, fit=fit, certain=sure, fix=fix)


def extreme(match: Match, word: re.Match[str], focus: Focus, column: int) -> Answer | None:
    """The highest or lowest of the rows that meet the claim's condition."""
    grid = match.grid
    chosen, names = groups.selected(match, focus)
    rows = grid.without_total(np.flatnonzero(chosen & ~np.isnan(grid.values[:, column])), column)
    if len(rows) < 2:
        return None
    at = At(int(rows[(np.argmin if word["low"] else np.argmax)(grid.values[rows, column])]), column)
    among = f"{len(rows):,} rows" + f" for {', '.join(names)}" * bool(names)
    end = "lowest" if word["low"] else "highest"
    sentence = f"{subject(match, at)} is the {end} of the {among}, at {shown(match, at)}"
    return Answer(match, (at,), sentence, 0.9 * match.fit(focus, at, 0.7), "rank")


def extreme_figure(match: Match, word: re.Match[str], figure: figures.Number) -> Answer | None:
    """As in "The highest rate was 43%", which names no row."""
    question = match.question
    focus = question.focus(question.clause(figure.span), figure)
    best = match.best(focus, 1)
    if not best or word["nth"] or word["place"] or _is_named(match, focus, best[0]):
        return None
    answer = extreme(match, word, focus, best[0].column)
    return answer and checked(answer, figure, match.grid.numbers(answer.cells[0])[0])


def _is_named(match: Match, focus: Focus, at: At) -> bool:
    """Whether the claim says whose cell it is, and does not just give a condition."""
    grid = match.grid
    if not grid.name_key or grid.height == 1:
        return bool(focus.years)
    name = grid.name_key.labels[grid.name_key.codes[at.row]]
    said = any(
        weight >= 0.25 and match.spellings[n].keys() & name.core
        for n, weight in enumerate(focus.weights)
    )
    return (said and match.cover(name) >= 0.5) or (not name.core and match.row_fit(at.row) >= NAMED)


def _rivals(
    match: Match, at: At, focus: Focus, clause: Span
) -> Iterator[tuple[list[At] | np.ndarray, bool]]:
    """The sets that a cell may be ranked in, likeliest first, and whether each runs over time."""
    grid = match.grid
    times = [at, *pairs.in_time(match, at)]
    since = match.question.base_year()
    times = [
        other for other in times if not since or grid.period(other).year > since or other == at
    ]
    timed = len(times) > 1 and _IN_TIME.search(match.question.text, *clause)
    if timed:
        yield times, True
    rows = grid.peers(at)
    classes = [key for key in grid.keys if not key.dated and key is not grid.name_key]
    for key in classes:
        within = rows & key.like(at.row)
        if match.covers[key][key.codes[at.row]] >= NAMED and within.sum() > 1:
            rows = within
    # "In the state" is the row's own, and a subheading divides a table into lists.
    own = _OWN_GROUP.search(match.question.text, *clause)
    sets = [
        rows & key.like(at.row)
        for key in classes[:2]
        if own or (key.column < 0 and not grid.parents.any())
    ]
    found = [
        chosen
        for n, chosen in enumerate([*sets, rows])
        if chosen.sum() > 1 and (n == len(sets) or (chosen != rows).any())
    ]
    for chosen in found:
        yield grid.without_total(np.flatnonzero(chosen), at.column), False
    if not found and not timed and len(times) > 1:
        yield times, True
    # Groups may also run across the top.
    if match.heads[at.column].core - GENERIC and match.column_fit(at.column) >= NAMED:
        levels = match.names[at.column]
        across = [
            At(at.row, c)
            for c in grid.measures
            if not np.isnan(grid.values[at.row, c])
            and match.heads[c].period == match.heads[at.column].period
            and "total" not in match.heads[c].terms
            and len(match.names[c]) == len(levels)
            and sum(a != b for a, b in zip(match.names[c], levels, strict=True)) <= 1
            and (len(levels) == 1 or not _is_generic(match, c) or match.names[c][-1] == levels[-1])
        ]
        kinds = {number.kind for other in across for number in grid.numbers(other)[:1]}
        if len(across) > 2 and len(kinds) == 1 and at in across and grid.height < 200:
            yield across, False


def _is_generic(match: Match, column: int) -> bool:
    return bool(re.search(r"(?i)error|\bCI\b|\bS[DE]\b|percent|number", match.names[column][-1]))


def _ranked(
    match: Match,
    at: At,
    rivals: list[At] | np.ndarray,
    values: np.ndarray | None,
    timed: bool,
    lowest: bool,
    wanted: int,
    vague: bool,
) -> Answer:
    grid = match.grid
    values = grid.values[rivals, at.column] if values is None else values
    sign = 1 if lowest else -1
    place = int((sign * values < sign * grid.values[at]).sum()) + 1
    tied = int((values == grid.values[at]).sum())
    agrees = place <= max(5, len(values) / 5) if vague else place <= wanted < place + max(tied, 1)
    first = rivals[int(np.argmin(sign * values))]
    leader = first if isinstance(first, At) else At(int(first), at.column)
    end = "lowest" if lowest else "highest"
    rank = end if place == 1 else f"{ordinal(place)} {end}"
    among = f"{len(values):,} {'periods' if timed else 'listed'}"
    rank = "joint " * (tied > 1) + rank
    sentence = f"{subject(match, at)} is the {rank} of the {among}, at {shown(match, at)}"
    if place > 1:
        sentence += (
            f"; the {end} is {short(contrast(match, leader, at)[1])}, at {shown(match, leader)}"
        )
    plain = (
        not timed
        and not isinstance(first, At)
        and tied == 1
        and not grid.hides_total(np.asarray(rivals), at.column)
    )
    cells = (at, leader) if place > 1 else (at,)
    return Answer(match, cells, sentence, 0, "rank", agrees=agrees, certain=plain)


def _rename(match: Match, at: At, leader: At | None = None) -> Fix | None:
    """The edit that names the leader's row in place of the claim's."""
    key = match.grid.name_key
    if not key or not leader or key.text(leader.row) == key.text(at.row):
        return None
    start = match.question.text.find(key.text(at.row))
    return (
        Fix(Span(start, start + len(key.text(at.row))), key.text(leader.row))
        if start >= 0
        else None
    )
