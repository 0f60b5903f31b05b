"""For each figure, rank and comparison of a claim, the best answer that any table gives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dac.findings import Span
from dac.judges.tables import amounts, groups, lookups, pairs, ranks
from dac.judges.tables.answer import Answer, column_names, row_names
from dac.judges.tables.grid import At
from dac.judges.tables.labels import GENERIC
from dac.judges.tables.match import Match
from dac.judges.tables.question import EXTREME, Question
from dac.text.figures import Number

_LEAST_FIT = 0.4
_MOST_FIGURES = 8
# How much it adds to a cell's fit that it has a figure of one, two, or three and more digits.
_HOLDING = (0.1, 0.1, 0.22, 0.35)


def answer_all(question: Question, matches: Sequence[Match]) -> tuple[list[Answer], bool]:
    """Also whether every figure, rank and comparison has its answer."""
    numeric = [match for match in matches if match.measures]
    answers = _figures(question, numeric)
    used = [span for answer in answers for span in (answer.span, *answer.used) if span]
    complete = all(any(map(figure.span.overlaps, used)) for figure in question.figures)
    for word in [] if question.cell else EXTREME.finditer(question.text):
        found = (ranks.rank(match, word, _known(match, answers)) for match in numeric)
        answers += _best(found, answers)
        used.append(Span(*word.span()))
    for word in [] if question.cell else question.moves(Span(0, len(question.text))):
        span = Span(*word.span())
        # A word that is in a label, as in "Lower Saxony" or "Increase in cash", claims nothing.
        if any(map(span.overlaps, used)) or any(_in_label(a, span) for a in answers):
            continue
        if question.is_negated(span) or question.is_universal(span):
            continue
        clause = question.clause(span)
        sized = [a for a in answers if a.span and clause.contains(a.span) and len(a.cells) == 2]
        if stated := pairs.from_to(word, answers):
            answers.append(stated)
        elif sized and sized[0].kind == "worked" and " or " not in sized[0].sentence:
            answers.append(pairs.bears_out(sized[0], word))
        else:
            found = (pairs.direction(match, word, _known(match, answers)) for match in numeric)
            answers += _best(found, answers)
    if not complete or not any(answer.fit >= 0.6 for answer in answers):
        rows = sorted((a for m in numeric for a in lookups.named_rows(m)), key=lambda a: -a.fit)
        answers += [answer for answer in rows[:3] if answer.fit >= max(0.5, rows[0].fit - 0.15)]
    return answers, complete


def _figures(question: Question, matches: Sequence[Match]) -> list[Answer]:
    figures = question.figures[:_MOST_FIGURES]
    focuses = {f: question.focus_on(f) for f in figures}
    options: dict[Number, list[Answer]] = {figure: [] for figure in figures}
    named: dict[Number, float] = {}
    for match in matches:
        held = {figure: lookups.holder(match, figure, focuses[figure]) for figure in figures}
        # A cell that plainly answers one figure is not what another figure should have been.
        plain = {
            figure: answer.cells[0]
            for figure, answer in held.items()
            if answer
            and answer.fit >= _LEAST_FIT
            and match.score(focuses[figure], answer.cells[0]) > match.top(focuses[figure]) - 0.5
        }
        for figure, focus in focuses.items():
            if lookups.is_label(match, figure):
                named[figure] = max(named.get(figure, 0), match.fit(focus, match.best(focus)[0]))
                continue
            if first := pairs.first_time(match, figure):
                options[figure].append(first)
                continue
            known = [at for other, at in plain.items() if other is not figure]
            pointed = lookups.pointed_at(match, figure, focus, known)
            if answer := lookups.settle(held[figure], pointed, focus):
                # The figures of one sentence tend to share a row or a column.
                row, column = answer.cells[0]
                beside = any(at.row == row or at.column == column for at in known)
                options[figure].append(
                    replace(answer, fit=answer.fit + 0.2 * beside * (1 - answer.fit))
                )
            if figure not in plain or amounts.digits(figure) < 3:
                options[figure] += _worked(match, figure, known or match.anchors)
    answers: list[Answer] = []
    for figure, found in options.items():
        found = [answer for answer in found if _is_telling(answer, figure)]
        found = [a for a in found if not any(_outbids(other, a) for other in found)]
        best = max(found, key=lambda answer: _merit(answer, figure), default=None)
        if best and _merit(best, figure) >= max(
            _LEAST_FIT + 0.05, named.get(figure, 0) + 0.2 * (figure in named)
        ):
            # If another table fits as well and says otherwise, either may be meant.
            rivals = (a for a in found if a.match is not best.match and a.agrees != best.agrees)
            contested = any(rival.fit > best.fit - 0.1 for rival in rivals)
            answers.append(replace(best, certain=False) if contested else best)
    # The 2,000 of "three sold more than 2,000" is part of the count.
    bounds = [span for answer in answers for span in answer.used]
    return [a for a in answers if not any(a.span and span.contains(a.span) for span in bounds)]


def _worked(match: Match, figure: Number, known: Sequence[At]) -> Iterator[Answer]:
    question = match.question
    if question.is_change(figure) or (question.cell and lookups.CHANGE_LABEL.search(question.text)):
        yield from pairs.changes(match, figure, known)
        return
    if figure.kind == "percent":
        yield from pairs.shares(match, figure, known)
    yield from groups.sums(match, figure)
    yield from groups.added(match, figure, known)
    yield from groups.counts(match, figure)
    if word := EXTREME.search(question.text, *question.clause(figure.span)):
        yield from filter(None, [ranks.extreme_figure(match, word, figure)])


def _is_telling(answer: Answer, figure: Number) -> bool:
    """A cell of quite another size is about something else, whether it passes a bound or not."""
    if answer.agrees and figure.hedge not in ("", "about", "nearly"):
        if answer.kind == "cell" and answer.match.question.is_universal(figure.span):
            return False
        return answer.certain or answer.distance < 0.4
    return answer.agrees or answer.distance < (1 if not answer.certain else 4)


def _outbids(differing: Answer, agreeing: Answer) -> bool:
    """Of two tables alike, the one whose labels hold more of the claim's words is meant."""
    pair = differing, agreeing
    if differing.agrees or not agreeing.agrees or any(a.kind != "cell" for a in pair):
        return False
    ours, theirs = (
        {
            term
            for n, (term, _) in enumerate(a.match.question.words[: a.match.question.own])
            if term not in GENERIC and a.match.strength(n, a.cells[0])
        }
        for a in pair
    )
    rows, columns = (
        [row_names(a.match, a.cells[0].row)[-1:] for a in pair],
        [column_names(a.match, a.cells[0].column)[-1:] for a in pair],
    )
    alike = rows[0] == rows[1] and columns[0] == columns[1]
    return differing.match is not agreeing.match and alike and ours > theirs


def _merit(answer: Answer, figure: Number) -> float:
    if not answer.agrees:
        # A calculation that the claim asks for outranks any one of its cells.
        return answer.fit + 0.12 * (answer.kind != "cell" and bool(answer.used))
    return answer.fit + _HOLDING[min(amounts.digits(figure), 3)] + 0.15 * (answer.fit >= 0.5)


def _known(match: Match, answers: Sequence[Answer]) -> list[At]:
    """The cells that answer the claim's figures."""
    found = [a.cells[0] for a in answers if a.match is match and a.kind == "cell" and a.span]
    return found or match.anchors


def _best(found: Iterator[Answer | None], answers: Sequence[Answer]) -> list[Answer]:
    """A table that has answered the claim's figures is the likeliest to be meant."""
    used = {answer.match for answer in answers if answer.agrees}
    fitting = [answer for answer in found if answer and answer.fit >= _LEAST_FIT]
    return sorted(fitting, key=lambda a: -(a.fit + 0.3 * (a.match in used) + 0.1 * a.agrees))[:1]


def _in_label(answer: Answer, span: Span) -> bool:
    words = enumerate(answer.match.question.words)
    return any(
        word.span == span and word.term in answer.match.spellings[n]
        for n, word in words
        if answer.match.strength(n, answer.cells[0]) > 0.5
    )
